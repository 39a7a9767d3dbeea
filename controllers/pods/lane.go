package pods

import (
	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// laneOf returns the lane of a lab that has a Gateway. Build refuses a lab whose lane is unknown.
func laneOf(lab *v1alpha1.QALab) (lane prepare.Lane, hasGateway bool) {
	if lab.Spec.FetchOnly || SetupOf(lab).Tests {
		return lane, false
	}
	lane, err := prepare.LaneOf(lab.Spec.LabSettings)
	return lane, err == nil
}

// PartsOf lists the pods that a lab has.
func PartsOf(lab *v1alpha1.QALab) []string {
	setup := SetupOf(lab)
	switch {
	case lab.Spec.FetchOnly:
		return []string{Checkout}
	case setup.Tests:
		return []string{Gateway, Checkout}
	}
	parts := []string{Gateway, Provider}
	if lane, _ := laneOf(lab); lane.Transport.Server != nil {
		parts = append(parts, Server)
	}
	if setup.Checkout != nil || setup.OwnState {
		parts = append(parts, Checkout)
	}
	return parts
}

// SharedChannel returns the channel that a lab must have to itself, or "" if it needs none.
func SharedChannel(lab *v1alpha1.QALab) string {
	if lane, hasGateway := laneOf(lab); hasGateway && !lane.Transport.Isolated {
		return lane.Channel
	}
	return ""
}
