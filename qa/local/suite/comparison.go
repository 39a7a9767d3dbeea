package suite

import (
	"slices"

	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func (j *job) side() compare.Side {
	var attempts []compare.Try
	for _, result := range j.attempts {
		attempts = append(attempts, compare.TryOf(result))
	}
	return compare.SideOf(j.Baseline, attempts, compare.TryOf(j.diagnosis))
}

// failFast stops a run at its first failure, or an upgrade check at the first pair that fails it.
func (r *run) failFast(j *job) {
	phase := j.attempts[len(j.attempts)-1].Phase
	failed := phase == verdict.Failed || phase == verdict.Error
	if r.Spec.CompareWith != nil {
		var ended []compare.Ended
		for _, other := range r.jobs {
			if other.Scenario == j.Scenario && other.done {
				ended = append(ended, compare.Ended{Baseline: other.Baseline, Side: other.side()})
			}
		}
		failed = slices.ContainsFunc(compare.Join(ended), compare.Pair.Fails)
	}
	if r.Spec.FailFast && failed {
		r.stop(&verdict.Failure{Reason: verdict.ReasonFailFast, Message: j.Scenario.ID + " did not pass, and failFast is set"})
	}
}

// noteUntested prints the lines that are new, and keeps them for the report.
func (r *run) noteUntested(lines []string) {
	for _, line := range lines {
		if !slices.Contains(r.untested, line) {
			r.untested = append(r.untested, line)
			r.printf("%-9s %s", "Untested", line)
		}
	}
}

func (r *run) printChanges(summary report.Run) {
	for _, pair := range summary.Pairs().Changed() {
		r.printf("%s", report.ChangeLine(pair.Status()))
	}
}
