package suite

import (
	"cmp"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const maxChanges = 20

// sides is the number of QAScenarios that the suite makes of each scenario.
func sides(suite *v1alpha1.QASuite) int {
	if suite.Spec.CompareWith != nil {
		return 2
	}
	return 1
}

func expectedMembers(suite *v1alpha1.QASuite) int { return int(suite.Status.Total) * sides(suite) }

func pairsOf(members []*children.Member) compare.Pairs {
	ended := make([]compare.Ended, len(members))
	for i, member := range members {
		ended[i] = compare.Ended{ID: member.ID, Baseline: member.Baseline, Side: children.SideOf(member)}
	}
	return compare.Join(ended)
}

// compareSides fills in the comparison with the scenarios that are over, and returns these.
func compareSides(status *v1alpha1.QASuiteStatus, members []*children.Member, over bool) compare.Pairs {
	pairs := pairsOf(members)
	if over {
		pairs = append(pairs, make(compare.Pairs, max(0, int(status.Total)-len(pairs)))...) // These were deleted.
	} else {
		pairs = slices.DeleteFunc(pairs, func(p compare.Pair) bool { return p.Baseline.Phase == "" || p.Candidate.Phase == "" })
	}
	with := func(change compare.Change) int32 { return count(len(pairs.With(change))) }
	status.Comparison = &v1alpha1.Comparison{
		Regressed: with(compare.Regressed), Fixed: with(compare.Fixed), StillFailing: with(compare.StillFailing),
		Unchanged: with(compare.Unchanged), Undecided: with(compare.Undecided), Flaky: with(compare.Flaky),
	}
	changed := pairs.Changed()
	for _, pair := range changed[:min(len(changed), maxChanges)] {
		change := pair.Status()
		change.ID = runstatus.Cut(change.ID, 256)
		status.Comparison.Changes = append(status.Comparison.Changes, change)
	}
	return pairs
}

// concludeComparison is conclude for an upgrade check.
func concludeComparison(status *v1alpha1.QASuiteStatus, members []*children.Member, pairs compare.Pairs) (v1alpha1.Phase, v1alpha1.Cause) {
	phase, reason := pairs.Verdict(len(status.TeardownErrors) == 0)
	message := pairs.String() + compare.FlakyNote(int(status.Flaky))
	if stop := status.Run.Stop; stop != nil {
		message += "; " + stop.Message
		if phase != verdict.Failed {
			return runstatus.StopPhase(stop), v1alpha1.Cause{Reason: stop.Reason, Message: message}
		}
	}
	id, baseline, found := pairs.Culprit()
	if i := slices.IndexFunc(members, func(m *children.Member) bool { return found && m.ID == id && m.Baseline == baseline }); i >= 0 {
		culprit := failureOf(members[i])
		message += "; " + describe(culprit)
		if reason == verdict.ReasonScenariosErrored {
			reason = cmp.Or(culprit.Reason, reason)
		}
	}
	if len(status.TeardownErrors) > 0 {
		message += "; the teardown failed: " + status.TeardownErrors[0]
	}
	return phase, v1alpha1.Cause{Reason: reason, Message: message}
}

// failFast stops a run at its first failure, whose diagnosis it does not wait for, or an upgrade check at the first pair that fails it.
func failFast(suite *v1alpha1.QASuite, members []*children.Member) {
	if !suite.Spec.FailFast || !slices.ContainsFunc(members, unfinished) {
		return
	}
	var first string
	if suite.Spec.CompareWith != nil {
		pairs := pairsOf(members)
		if i := slices.IndexFunc(pairs, compare.Pair.Fails); i >= 0 {
			first = pairs[i].ID
		}
	} else if i := slices.IndexFunc(members, func(m *children.Member) bool { return failing(m) || m.Status.Diagnosis != nil }); i >= 0 {
		first = members[i].ID
	}
	if first != "" {
		runstatus.Stop(&suite.Status.RunStatus, verdict.ReasonFailFast, "failFast stopped the run after "+first)
	}
}

func failing(member *children.Member) bool {
	return member.Status.Phase == v1alpha1.PhaseFailed || member.Status.Phase == v1alpha1.PhaseError
}
