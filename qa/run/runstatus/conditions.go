// Package runstatus writes the status that suites and scenarios share, as kstatus, kubectl and people read it.
package runstatus

import (
	"cmp"
	"regexp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

var validReason = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]{0,63}$`)

// Set is the one place that sets the phase and the conditions. Ready stays Unknown until there is a verdict,
// so that False always means a bad result. An empty reason stands for the phase's name.
func Set(status *v1alpha1.RunStatus, phase v1alpha1.Phase, cause v1alpha1.Cause, now time.Time) {
	status.Phase = phase
	if !validReason.MatchString(cause.Reason) {
		cause.Reason = string(phase)
	}
	set := func(conditionType string, value metav1.ConditionStatus, message string) {
		meta.SetStatusCondition(&status.Conditions, metav1.Condition{
			Type: conditionType, Status: value, Reason: cause.Reason, Message: message, LastTransitionTime: metav1.NewTime(now),
		})
	}
	message := Cut(cause.Message, MessageBytes)
	switch {
	case !phase.Final():
		set(v1alpha1.ConditionReady, metav1.ConditionUnknown, message)
		set(v1alpha1.ConditionFinished, metav1.ConditionFalse, "")
		set(v1alpha1.ConditionReconciling, metav1.ConditionTrue, message)
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionStalled)
		return
	case phase == v1alpha1.PhasePassed:
		set(v1alpha1.ConditionReady, metav1.ConditionTrue, message)
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionStalled)
	default:
		set(v1alpha1.ConditionReady, metav1.ConditionFalse, message)
		set(v1alpha1.ConditionStalled, metav1.ConditionTrue, message)
	}
	set(v1alpha1.ConditionFinished, metav1.ConditionTrue, "")
	meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionReconciling)
	status.CompletionTime = cmp.Or(status.CompletionTime, &metav1.Time{Time: now})
}

// Observe marks the status and each condition as describing a generation.
func Observe(status *v1alpha1.RunStatus, generation int64) {
	status.ObservedGeneration = generation
	for i := range status.Conditions {
		status.Conditions[i].ObservedGeneration = generation
	}
}

// CauseOf returns the reason and message of the present phase.
func CauseOf(status *v1alpha1.RunStatus) v1alpha1.Cause {
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil {
		return v1alpha1.Cause{Reason: ready.Reason, Message: ready.Message}
	}
	return v1alpha1.Cause{}
}
