package run

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// rehearsalTime stands in for the time of a rehearsal that has not run before: three boots and their turns.
const rehearsalTime = 90 * time.Second

// The outcomes and rollbacks, from the best to the worst. Not knowing is worse than good news.
var (
	outcomes  = []v1alpha1.UpgradeOutcome{v1alpha1.UpgradeWorks, "", v1alpha1.UpgradeNeedsRepair, v1alpha1.UpgradeBroken}
	rollbacks = []v1alpha1.Rollback{v1alpha1.RollbackSafe, "", v1alpha1.RollbackUnsafe}
)

// NoteRehearsals records in a run's status whether its scenarios include a rehearsal. A run that an earlier release has
// planned has none, whatever its spec.
func NoteRehearsals(status *v1alpha1.RunStatus, scenarios []*Scenario) {
	if slices.ContainsFunc(scenarios, func(one *Scenario) bool { return one.Rehearsal }) {
		status.Rehearsal = &v1alpha1.Rehearsal{}
	}
}

func (s State) rehearsalsPlanned() int {
	switch {
	case s.Status.Rehearsal == nil:
		return 0
	case s.Spec.CompareWith.StateFrom == nil:
		return 1
	}
	return 2
}

// rehearsal joins the results of the run's rehearsals: the worst outcome stands.
func (s State) rehearsal() *v1alpha1.Rehearsal {
	if s.Spec.CompareWith == nil || s.Status.Rehearsal == nil {
		return nil
	}
	var results []*v1alpha1.Rehearsal
	for _, one := range s.Scenarios {
		if one.Rehearsal && !one.unfinished() && one.Status.Rehearsal != nil {
			results = append(results, one.Status.Rehearsal)
		}
	}
	all := &v1alpha1.Rehearsal{}
	if len(results) == s.rehearsalsPlanned() {
		all.Outcome, all.Rollback = outcomes[0], rollbacks[0]
	}
	for _, one := range results {
		all.Outcome, all.Rollback = worse(outcomes, all.Outcome, one.Outcome), worse(rollbacks, all.Rollback, one.Rollback)
		all.MigrationMs, all.OwnState = max(all.MigrationMs, one.MigrationMs), cmp.Or(all.OwnState, one.OwnState.DeepCopy())
		addLists(all, one)
	}
	return all
}

func worse[T comparable](order []T, a, b T) T {
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

func addLists(to, from *v1alpha1.Rehearsal) {
	to.Rewritten, to.Untested = runstatus.AddUntested(to.Rewritten, from.Rewritten...), runstatus.AddLines(to.Untested, from.Untested...)
	to.Lost, to.LostOnRollback = runstatus.AddLines(to.Lost, from.Lost...), runstatus.AddLines(to.LostOnRollback, from.LostOnRollback...)
}

// boundedRehearsal returns what a status can hold of a runner's account.
func boundedRehearsal(found *v1alpha1.Rehearsal) *v1alpha1.Rehearsal {
	if found == nil {
		return nil
	}
	bounded := &v1alpha1.Rehearsal{MigrationMs: found.MigrationMs, OwnState: found.OwnState.DeepCopy()}
	if slices.Contains(outcomes, found.Outcome) && slices.Contains(rollbacks, found.Rollback) {
		bounded.Outcome, bounded.Rollback = found.Outcome, found.Rollback
	}
	addLists(bounded, found)
	return bounded
}

// rehearsalThat returns the first rehearsal with that verdict, or nil.
func (s State) rehearsalThat(phase v1alpha1.Phase) *Scenario {
	if i := slices.IndexFunc(s.Scenarios, func(one *Scenario) bool { return one.Rehearsal && one.Status.Phase == phase }); i >= 0 {
		return s.Scenarios[i]
	}
	return nil
}

// rehearsalWorseThan returns a rehearsal whose verdict outranks that of the run's scenarios, or nil.
func (s State) rehearsalWorseThan(phase v1alpha1.Phase) *Scenario {
	for _, worst := range []v1alpha1.Phase{v1alpha1.PhaseFailed, v1alpha1.PhaseError, v1alpha1.PhaseCancelled} {
		if worst == phase {
			break
		}
		if found := s.rehearsalThat(worst); found != nil {
			return found
		}
	}
	return nil
}

// rehearsalNote follows the counts of a comparison.
func rehearsalNote(r *v1alpha1.Rehearsal) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("; rehearsal: %s, rollback: %s", cmp.Or(string(r.Outcome), "no outcome"), cmp.Or(string(r.Rollback), "not known"))
}

// rehearsalCaveats says what a verdict on an upgrade does not cover.
func (s State) rehearsalCaveats() (caveats string) {
	r := s.rehearsal()
	switch {
	case r == nil && s.Spec.CompareWith != nil && s.Spec.ChangesRelease():
		return "; both sides started empty, so the upgrade itself went untested"
	case r == nil:
		return ""
	case r.OwnState == nil:
		caveats = "; your own state went untested"
	}
	if len(r.Untested) > 0 {
		caveats += fmt.Sprintf("; %d of the rehearsal's checks went untested", len(r.Untested))
	}
	if passed := s.rehearsalThat(v1alpha1.PhasePassed); passed != nil && len(passed.Status.Attempts) > 1 {
		caveats += "; the rehearsal passed only on a retry"
	}
	return caveats
}
