package lab

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// maxKept bounds the runtimes of one owner, since the scheduler counts a pod's requests for as long as it runs.
const maxKept = 3

// The reasons of the RuntimeKept condition: why a runtime is kept, why it is not, and why it is no longer.
const (
	keepNotWanted      outcome = "NotWanted"
	keepRequested      outcome = "Requested"
	keepTeardownFailed outcome = verdict.ReasonTeardownFailed
	keepExportFailed   outcome = "ExportFailed"
	keepOwnerDeleted   outcome = "OwnerDeleted"
	keepPodLost        outcome = verdict.ReasonPodLost
	keepLimitReached   outcome = "RetentionLimit"
	keepRetried        outcome = "Retried"
)

// reasonToKeep returns why a lab's runtime should stay after its teardown, or keepNotWanted.
func reasonToKeep(when v1alpha1.KeepWhen, status *v1alpha1.QALabStatus, scenarioFailed bool) outcome {
	switch {
	case len(status.TeardownErrors) > 0:
		return keepTeardownFailed
	case when == v1alpha1.KeepAlways || when == v1alpha1.KeepFailed && (scenarioFailed || status.Failure != nil):
		return keepRequested
	case exportFailed(status):
		return keepExportFailed
	}
	return keepNotWanted
}

func exportFailed(status *v1alpha1.QALabStatus) bool {
	exported := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionExported)
	return exported != nil && outcome(exported.Reason) == stepFailed
}

// overKeepLimit reports whether maxKept of the owner's other runtimes are to stay longer than this lab's.
func overKeepLimit(name string, until time.Time, labs []v1alpha1.LabSummary) bool {
	longer := 0
	for _, other := range labs {
		if other.Phase == v1alpha1.LabKept && other.KeptUntil != nil && cmp.Or(other.KeptUntil.Compare(until), cmp.Compare(other.Name, name)) > 0 {
			longer++
		}
	}
	return longer >= maxKept
}

// deadlineAfter returns now plus a duration, rounded up because the API stores whole seconds.
func deadlineAfter(now time.Time, duration time.Duration) *metav1.Time {
	return &metav1.Time{Time: now.Add(duration + time.Second).Truncate(time.Second)}
}
