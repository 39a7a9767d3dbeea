package suite

import (
	"cmp"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func count(n int) int32 { return int32(n) } //nolint:gosec // A run has far fewer scenarios.

// summarize sets the suite's counts, phase and conditions, and says whether the run is over.
func (r *Reconciler) summarize(suite *v1alpha1.QASuite, run dispatch.Run) (over bool) {
	status, members := &suite.Status, run.Members
	tally := tallyUp(status, members)
	stop := status.Run.Stop
	over = !status.HasActiveLab() && !slices.ContainsFunc(members, unfinished) && (status.Total > 0 || stop != nil)
	var pairs compare.Pairs
	if suite.Spec.CompareWith != nil {
		pairs = compareSides(status, members, over)
	}
	if over {
		phase, cause := conclude(status, members, tally)
		if len(pairs) > 0 {
			phase, cause = concludeComparison(status, members, pairs)
		}
		runstatus.Set(&status.RunStatus, phase, cause)
		return true
	}
	phase := v1alpha1.PhasePending
	if slices.ContainsFunc(members, func(member *children.Member) bool { return len(member.Status.Attempts) > 0 }) {
		phase = v1alpha1.PhaseRunning
	}
	cause := r.Dispatcher.Progress(run, tally.String())
	if suite.Spec.Suspend && stop == nil {
		cause = v1alpha1.Cause{Reason: runstatus.ReasonSuspended, Message: "spec.suspend is set, so no scenario starts"}
	}
	runstatus.Set(&status.RunStatus, phase, cause)
	return false
}

func tallyUp(status *v1alpha1.QASuiteStatus, members []*children.Member) (tally verdict.Tally) {
	status.Failures = nil
	for _, member := range members {
		status.Artifacts.Error = cmp.Or(status.Artifacts.Error, member.Status.Artifacts.Error)
		if member.Baseline {
			continue
		}
		tally.Add(member.Status.Phase, len(member.Status.Attempts))
		if failing(member) && len(status.Failures) < runstatus.MaxLines {
			status.Failures = append(status.Failures, failureOf(member))
		}
	}
	for range int(status.Total) - tally.Total {
		tally.Add(verdict.Error, 0) // A scenario that was deleted.
	}
	status.Passed, status.Flaky, status.Failed = count(tally.Passed), count(tally.Flaky), count(tally.Failed)
	status.Errored, status.Skipped, status.Cancelled = count(tally.Errored), count(tally.Skipped), count(tally.Cancelled)
	status.Total = count(tally.Total)
	return tally
}

func failureOf(member *children.Member) v1alpha1.Failure {
	failure := v1alpha1.Failure{
		ID: runstatus.Cut(member.Label(), 256), Scenario: member.Name, Phase: member.Status.Phase, Step: member.Status.Step,
		Cause: runstatus.CauseOf(&member.Status.RunStatus), Transcript: member.Status.Transcript, OrderDependent: member.Status.OrderDependent,
	}
	if last := member.Status.LastAttempt(); last != nil {
		failure.Cause = last.Cause
	}
	return failure
}

func describe(failure v1alpha1.Failure) string {
	if failure.OrderDependent {
		failure.ID += " (order-dependent)"
	}
	return failure.ID + ": " + runstatus.AtStep(failure.Step, failure.Message)
}

// conclude gives the verdict, and a message that leads with the counts and goes on to the first cause.
func conclude(status *v1alpha1.QASuiteStatus, members []*children.Member, tally verdict.Tally) (v1alpha1.Phase, v1alpha1.Cause) {
	stop := status.Run.Stop
	if tally.Total == 0 {
		return runstatus.StopPhase(stop), *stop
	}
	phase, reason := tally.Verdict(len(status.TeardownErrors) == 0)
	message := tally.String()
	if stop != nil {
		message += "; " + stop.Message
		if phase != verdict.Failed && stop.Reason != verdict.ReasonFailFast {
			return runstatus.StopPhase(stop), v1alpha1.Cause{Reason: stop.Reason, Message: message}
		}
	}
	if i := slices.IndexFunc(members, func(m *children.Member) bool { return m.Status.Phase == phase }); i >= 0 && phase != verdict.Passed {
		first := failureOf(members[i])
		message += "; " + describe(first)
		if phase == verdict.Error {
			reason = cmp.Or(first.Reason, reason)
		}
	}
	if reason == verdict.ReasonNothingRan {
		message += "; no scenario ran, and a skip is no pass; " + describe(failureOf(members[0]))
	}
	if len(status.TeardownErrors) > 0 {
		message += "; the teardown failed: " + status.TeardownErrors[0]
	}
	return phase, v1alpha1.Cause{Reason: reason, Message: message}
}
