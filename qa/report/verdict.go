package report

import (
	"cmp"

	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// Verdict adds the run up, and gives the counts in words.
func (r Run) Verdict() (phase verdict.Phase, reason, counts string) {
	var tally verdict.Tally
	for _, s := range r.Scenarios {
		last := verdict.Cancelled
		if n := len(s.Attempts); n > 0 {
			last = attemptOf(s.Attempts[n-1]).phase()
		}
		tally.Add(last, len(s.Attempts))
	}
	phase, reason = tally.Verdict(len(r.Errors) == 0)
	counts = tally.String()
	if r.Baseline != nil {
		pairs := r.Pairs()
		phase, reason = pairs.Verdict(len(r.Errors) == 0)
		counts = pairs.String() + compare.FlakyNote(tally.Flaky)
	}
	return cmp.Or(r.Phase, phase), reason, counts
}
