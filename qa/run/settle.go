package run

import (
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Settlement is the final status of a scenario that gets no lab, or no further one.
type Settlement struct {
	// Scenario is an index into State.Scenarios.
	Scenario int
	Status   *v1alpha1.QAScenarioStatus
}

// settle ends the scenarios that are skipped, those whose set-up is broken, and all that wait once the run has stopped.
func (s State) settle(now time.Time) (settled []Settlement) {
	broken, stop := s.brokenSetups(), s.Status.Run.Stop
	for index, scenario := range s.Scenarios {
		brokenBy, isBroken := broken[scenario.Setup]
		if !scenario.Status.Waiting() || scenario.NeedsLab() && !isBroken && stop == nil {
			continue
		}
		status := scenario.Status.DeepCopy()
		switch last := status.LastAttempt(); {
		case last != nil:
			// With no retry or diagnosis to come, the last attempt stands.
			last.Retried, status.Diagnosis = false, nil
			restate(status, now)
		case scenario.SkipReason != "":
			runstatus.Set(&status.RunStatus, v1alpha1.PhaseSkipped, v1alpha1.Cause{Reason: verdict.ReasonNotApplicable, Message: scenario.SkipReason}, now)
		case isBroken:
			runstatus.Set(&status.RunStatus, v1alpha1.PhaseError, brokenBy, now)
		default:
			runstatus.Set(&status.RunStatus, v1alpha1.PhaseCancelled, *stop, now)
		}
		settled = append(settled, Settlement{Scenario: index, Status: status})
	}
	return settled
}

// brokenSetups gives the error of each set-up with which no lab can start.
func (s State) brokenSetups() map[string]v1alpha1.Cause {
	broken := map[string]v1alpha1.Cause{}
	for _, scenario := range s.Scenarios {
		// A config that a flow itself broke, in one of its steps, says nothing about the set-up.
		if last := scenario.Status.LastAttempt(); scenario.failing() && last != nil && last.Step == "" && breaksSetup(last.Reason) {
			broken[scenario.Setup] = last.Cause
		}
	}
	return broken
}

// breaksSetup says whether every lab with the same set-up would fail for the same reason.
func breaksSetup(reason string) bool {
	switch reason {
	case verdict.ReasonConfigRejected, verdict.ReasonInstallDirInvalid, verdict.ReasonPluginMissing, verdict.ReasonImageUnavailable,
		verdict.ReasonAdmissionRefused, verdict.ReasonPatchRefused, verdict.ReasonCredentialUnavailable, verdict.ReasonCredentialInvalid,
		verdict.ReasonGatewayUnsupported, verdict.ReasonNotConfined:
		return true
	}
	return false
}
