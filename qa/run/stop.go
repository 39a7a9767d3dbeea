package run

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// incomplete says whether the run has work left that a stop would cut short. A teardown is never cut short.
func (s State) incomplete() bool {
	return s.unplanned() || len(s.Scenarios) < s.Expected() || s.Unfinished()
}

// deadline is nil for a run that is suspended, which gets its whole timeout again when it goes on.
func (s State) deadline(now time.Time) *metav1.Time {
	switch run := s.Status.Run; {
	case !s.incomplete():
		return run.Deadline
	case s.Spec.Suspend || run.Stop != nil:
		return nil
	case run.Deadline != nil:
		return run.Deadline
	}
	// The API keeps whole seconds, so round up.
	return &metav1.Time{Time: now.Add(s.Spec.GetTimeout() + time.Second).Truncate(time.Second)}
}

// stop returns why the run ends early, or nil. The first cause stands.
func (s State) stop(now time.Time) *v1alpha1.Cause {
	if s.Status.Run.Stop != nil || !s.incomplete() {
		return s.Status.Run.Stop
	}
	cause := func(reason, message string) *v1alpha1.Cause {
		return &v1alpha1.Cause{Reason: reason, Message: runstatus.Cut(message, runstatus.MessageBytes)}
	}
	if s.Cancelled {
		return cause(verdict.ReasonCancelled, "the run was cancelled")
	}
	if deadline := s.deadline(now); deadline != nil && !deadline.After(now) {
		message := "the run reached its timeout of " + s.Spec.GetTimeout().String() + s.waitingFor()
		if runstatus.CauseOf(s.Status).Reason == verdict.ReasonWaitingForCapacity {
			message += "; it was waiting for room under the manager's --max-labs"
		}
		return cause(verdict.ReasonTimedOut, message)
	}
	if id := s.failsFastAt(); id != "" {
		return cause(verdict.ReasonFailFast, "failFast stopped the run after "+id)
	}
	if lab := s.blockingQuarantine(); lab != nil {
		return cause(verdict.ReasonStopUnconfirmed, "lab "+lab.Name+": "+lab.Message)
	}
	return nil
}

// failsFastAt returns the id of the first failure, whose diagnosis is not waited for, or of the first pair that fails a comparison.
func (s State) failsFastAt() string {
	if !s.Spec.FailFast {
		return ""
	}
	if failed := s.rehearsalThat(v1alpha1.PhaseFailed); failed != nil {
		return failed.ID
	}
	if s.Spec.CompareWith != nil {
		pairs := s.pairs()
		if i := slices.IndexFunc(pairs, compare.Pair.Fails); i >= 0 {
			return pairs[i].ID
		}
	} else if i := slices.IndexFunc(s.Scenarios, func(one *Scenario) bool { return one.failing() || one.Status.Diagnosis != nil }); i >= 0 {
		return s.Scenarios[i].ID
	}
	return ""
}

// blockingQuarantine returns a lab of the run that may still be running, if there is work left for new labs. A retry must
// not start beside it, its credential may never come free, and its failed teardown has ruled out a pass.
func (s State) blockingQuarantine() *Lab {
	i := slices.IndexFunc(s.Labs, func(lab Lab) bool { return lab.Phase == v1alpha1.LabQuarantined && lab.Run == s.Status.Run.Number })
	waitsForCredential := func(lab Lab) bool { return lab.Reason == verdict.ReasonWaitingForCredential && !lab.Ending }
	if i >= 0 && (slices.ContainsFunc(s.Scenarios, (*Scenario).NeedsLab) || slices.ContainsFunc(s.Labs, waitsForCredential)) {
		return &s.Labs[i]
	}
	return nil
}

// stopPhase is the verdict of work that a stop cut short.
func stopPhase(stop *v1alpha1.Cause) v1alpha1.Phase {
	if stop.Reason == verdict.ReasonCancelled || stop.Reason == verdict.ReasonFailFast {
		return v1alpha1.PhaseCancelled
	}
	return v1alpha1.PhaseError
}

// heldUp returns a lab that says why it cannot start, or nil.
func (s State) heldUp() *Lab {
	if i := slices.IndexFunc(s.Labs, func(lab Lab) bool { return lab.Phase == v1alpha1.LabPending && lab.Reason != "" }); i >= 0 {
		return &s.Labs[i]
	}
	return nil
}

func (s State) waitingFor() string {
	if lab := s.heldUp(); lab != nil {
		return fmt.Sprintf("; lab %s is waiting: %s", lab.Name, lab.Message)
	}
	return ""
}

// unplanned says whether the run has nothing in it yet.
func (s State) unplanned() bool { return s.Total == 0 && s.Status.Rehearsal == nil }
