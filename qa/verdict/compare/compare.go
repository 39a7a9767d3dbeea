// Package compare holds the rules of an upgrade check: what became of a scenario between a baseline and a candidate,
// and what that makes of the run.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Change is what became of a scenario.
type Change string

// The changes.
const (
	Regressed    Change = "Regressed"
	Undecided    Change = "Undecided"
	StillFailing Change = "StillFailing"
	Flaky        Change = "Flaky"
	Fixed        Change = "Fixed"
	Unchanged    Change = "Unchanged"
)

// Changes lists them, the worst first.
var Changes = []Change{Regressed, Undecided, StillFailing, Flaky, Fixed, Unchanged}

// Words spells a change for a sentence.
func (c Change) Words() string {
	return strings.ToLower(strings.Replace(string(c), "Failing", " failing", 1))
}

// Reasons for the verdict of a comparison.
const (
	ReasonRegressed       = "Regressed"
	ReasonUndecided       = "Undecided"
	ReasonNothingCompared = "NothingCompared"
)

// Pair is one scenario on both Gateways.
type Pair struct {
	ID                  string
	Baseline, Candidate Side
}

// Change judges the pair.
func (p Pair) Change() Change {
	change, _ := p.judge()
	return change
}

// Why explains a change that the two verdicts alone do not, and is otherwise empty.
func (p Pair) Why() string {
	_, why := p.judge()
	return why
}

// Status returns the pair as a suite's status lists it. A side that never ended shows as an Error.
func (p Pair) Status() v1alpha1.Change {
	return v1alpha1.Change{
		ID: p.ID, Change: string(p.Change()), Why: p.Why(),
		Baseline: cmp.Or(p.Baseline.Phase, verdict.Error), Candidate: cmp.Or(p.Candidate.Phase, verdict.Error),
	}
}

// judge says fixed and regressed only of the Gateway's own behaviour.
func (p Pair) judge() (change Change, why string) {
	before, after := p.Baseline, p.Candidate
	switch {
	case before.Phase == verdict.Passed && after.Accepted:
		return Unchanged, "the suite accepts it"
	case before.Phase == verdict.Passed && after.Phase == verdict.Passed && after.Retried && !before.Retried:
		return Flaky, "only the candidate needed a retry"
	case before.Phase == after.Phase && (after.Phase == verdict.Passed || after.Phase == verdict.Skipped):
		return Unchanged, ""
	case before.misbehaved() && after.Phase == verdict.Passed:
		return Fixed, ""
	case before.Phase == verdict.Passed && after.misbehaved() && before.Retried:
		return Regressed, "the baseline passed on a later try"
	case before.Phase == verdict.Passed && after.misbehaved():
		return Regressed, ""
	case before.Phase != verdict.Failed || !after.misbehaved():
		return Undecided, ""
	case after.failsSoonerThan(before):
		return Regressed, "the candidate fails sooner"
	case !before.alwaysFailsAt(before.Point):
		return Undecided, "the baseline does not always fail alike"
	case order(after.Point, before.Point) > 0:
		return Undecided, "the candidate fails later"
	case after.broken() || !after.alwaysFailsAt(before.Point):
		return Undecided, "the cause of the failure, or what the bot said, differs"
	case len(before.failures) < 2:
		return Undecided, "the baseline's failure was not seen again"
	}
	return StillFailing, ""
}

// Fails says whether the pair fails the run. It does if it regressed, and also if the candidate failed where the baseline
// showed nothing that could excuse it.
func (p Pair) Fails() bool {
	before := p.Baseline
	unexcused := p.Candidate.Phase == verdict.Failed && (before.Phase == verdict.Error || before.Phase == verdict.Skipped) && !before.cutShort()
	return unexcused || p.Change() == Regressed
}

// Blocks says whether the pair rules out a pass. A pass of what the baseline skips is undecided, but can hide no harm.
func (p Pair) Blocks() bool {
	change := p.Change()
	return change == Regressed || change == Undecided && (p.Baseline.Phase != verdict.Skipped || p.Candidate.Phase != verdict.Passed)
}

func (p Pair) has(phase verdict.Phase) bool {
	return p.Baseline.Phase == phase || p.Candidate.Phase == phase
}

func (p Pair) errored() bool {
	return p.Change() == Undecided && (p.has(verdict.Error) || p.has("")) && !p.has(verdict.Cancelled)
}

// Pairs are the scenarios of a run.
type Pairs []Pair

// With returns the pairs that have one of the changes, in the order of those.
func (p Pairs) With(changes ...Change) (found Pairs) {
	for _, change := range changes {
		for _, pair := range p {
			if pair.Change() == change {
				found = append(found, pair)
			}
		}
	}
	return found
}

// Changed returns the pairs that are not unchanged, the worst first.
func (p Pairs) Changed() Pairs { return p.With(Changes[:len(Changes)-1]...) }

// Verdict adds a run up. A failure outranks an error, because it is known whatever the rest would have shown.
func (p Pairs) Verdict(cleanTeardown bool) (phase verdict.Phase, reason string) {
	switch {
	case len(p.With(Regressed)) > 0:
		return verdict.Failed, ReasonRegressed
	case slices.ContainsFunc(p, Pair.Fails):
		return verdict.Failed, verdict.ReasonScenariosFailed
	case slices.ContainsFunc(p, Pair.errored):
		return verdict.Error, verdict.ReasonScenariosErrored
	case slices.ContainsFunc(p, func(pair Pair) bool { return pair.has(verdict.Cancelled) }):
		return verdict.Cancelled, verdict.ReasonCancelled
	case !cleanTeardown:
		return verdict.Error, verdict.ReasonTeardownFailed
	case p.tooLittle() != "":
		return verdict.Error, ReasonNothingCompared
	case slices.ContainsFunc(p, Pair.Blocks):
		return verdict.Error, ReasonUndecided
	}
	return verdict.Passed, verdict.ReasonPassed
}

// tooLittle says why too few scenarios passed for the run to show anything, or is empty.
func (p Pairs) tooLittle() string {
	var both, neither int
	for _, pair := range p {
		if !pair.has(verdict.Passed) {
			neither++
		} else if pair.Baseline.Phase == pair.Candidate.Phase {
			both++
		}
	}
	switch {
	case both == 0:
		return "no scenario passed on both"
	case 2*neither > len(p):
		return fmt.Sprintf("%d of %d scenarios passed on neither", neither, len(p))
	}
	return ""
}

// Culprit returns the scenario and the side that best explain a verdict other than a pass, if any does.
func (p Pairs) Culprit() (id string, baseline, found bool) {
	worst := p.With(Regressed, Undecided)
	for _, matches := range []func(Pair) bool{Pair.Fails, Pair.errored, Pair.Blocks} {
		if i := slices.IndexFunc(worst, matches); i >= 0 {
			before := worst[i].Baseline.Phase
			return worst[i].ID, !worst[i].Fails() && (before == verdict.Error || before == verdict.Cancelled || before == ""), true
		}
	}
	return "", false, false
}

// String reads like "1 regressed, 0 still failing, 2 fixed, 9 unchanged".
func (p Pairs) String() string {
	var parts []string
	for _, change := range Changes {
		if count := len(p.With(change)); count > 0 || change != Undecided && change != Flaky {
			parts = append(parts, fmt.Sprintf("%d %s", count, change.Words()))
		}
	}
	text := strings.Join(parts, ", ")
	switch _, reason := p.Verdict(true); reason {
	case ReasonNothingCompared:
		text += ", and " + p.tooLittle()
	case verdict.ReasonScenariosFailed:
		text += ", and the candidate failed where the baseline gave no verdict"
	}
	return text
}

// FlakyNote is what follows the counts if the candidate passed that many scenarios only on a retry.
func FlakyNote(flaky int) string {
	if flaky == 0 {
		return ""
	}
	return fmt.Sprintf("; %d flaky on the candidate (passed on a retry)", flaky)
}

// Ended is how a scenario ended on one of the Gateways.
type Ended struct {
	ID       string
	Baseline bool
	Side
}

// Join pairs the two sides up, in the order in which their ids first appear.
func Join(sides []Ended) (pairs Pairs) {
	positions := map[string]int{}
	for _, ended := range sides {
		if _, known := positions[ended.ID]; !known {
			positions[ended.ID], pairs = len(pairs), append(pairs, Pair{ID: ended.ID})
		}
		if pair := &pairs[positions[ended.ID]]; ended.Baseline {
			pair.Baseline = ended.Side
		} else {
			pair.Candidate = ended.Side
		}
	}
	return pairs
}
