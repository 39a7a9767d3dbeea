package suite

import (
	"cmp"
	"context"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const (
	maxChanges  = 20
	maxFindings = 50
	idBytes     = 256
)

// report puts the run's progress in the suite's status or, once its reports are stored, its verdict.
func (r *Reconciler) report(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run) error {
	status, sum := &suite.Status, run.Summarize(current.State)
	showCounts(status, sum)
	if suite.Spec.CompareWith != nil {
		status.Comparison, status.Rehearsal = comparisonOf(sum.Pairs, sum.Findings), sum.Rehearsal
	}
	for _, member := range current.Members {
		status.Artifacts.Error = cmp.Or(status.Artifacts.Error, member.Status.Artifacts.Error)
	}
	// Whoever waits for the verdict may delete the suite at once, so the reports and their upload come before it.
	err := r.publish(ctx, suite, current, sum)
	switch {
	case !sum.Phase.Final():
		sum.Cause = r.Dispatcher.Progress(current, sum.Cause)
	case err != nil:
		sum.Phase, sum.Cause = v1alpha1.PhaseRunning, v1alpha1.Cause{Message: sum.Counts() + "; storing the reports"}
	case status.Run.Stop == nil:
		status.Timings = run.Timings(current.State)
	}
	runstatus.Set(&status.RunStatus, sum.Phase, sum.Cause, r.Clock.Now())
	return err
}

// publish keeps the upload pod of a run that has a bucket, and stores the reports of one that has its verdict.
func (r *Reconciler) publish(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run, sum run.Summary) error {
	if len(current.Members) == 0 {
		return nil
	}
	switch starting, err := r.Artifacts.Buckets.Open(ctx, suite, current.Scope); {
	case err != nil || !sum.Phase.Final():
		return err
	case starting:
		return reconciling.ErrNotYet
	}
	return r.Artifacts.Publish(ctx, current.Scope, current.State, sum)
}

func showCounts(status *v1alpha1.QASuiteStatus, sum run.Summary) {
	tally := sum.Tally
	status.Total, status.Failures = int32(tally.Total), sum.Failures
	status.Passed, status.Flaky, status.Failed = int32(tally.Passed), int32(tally.Flaky), int32(tally.Failed)
	status.Errored, status.Skipped, status.Cancelled = int32(tally.Errored), int32(tally.Skipped), int32(tally.Cancelled)
}

func comparisonOf(pairs compare.Pairs, findings compare.Findings) *v1alpha1.Comparison {
	with := func(change compare.Change) int32 { return int32(len(pairs.With(change))) }
	comparison := &v1alpha1.Comparison{
		Regressed: with(compare.Regressed), Fixed: with(compare.Fixed), StillFailing: with(compare.StillFailing),
		Unchanged: with(compare.Unchanged), Undecided: with(compare.Undecided), Flaky: with(compare.Flaky),
	}
	changed := pairs.Changed()
	for _, pair := range changed[:min(len(changed), maxChanges)] {
		change := pair.Status()
		change.ID = runstatus.Cut(change.ID, idBytes)
		comparison.Changes = append(comparison.Changes, change)
	}
	comparison.Breaking, comparison.UnusedAccepts = int32(len(findings.Failing())), findings.UnusedAccepts
	for _, found := range findings.List[:min(len(findings.List), maxFindings)] {
		for _, text := range []*string{&found.Subject, &found.Baseline, &found.Candidate} {
			*text = runstatus.Cut(*text, idBytes)
		}
		comparison.Findings = append(comparison.Findings, found.Finding)
	}
	return comparison
}
