package main

import (
	"errors"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/placement"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// countBaselineBoots asks the planner how many labs the baseline pack opens at concurrency 1, if every scenario
// passes and every reset succeeds. A restart that a scenario itself makes is not among them.
func (b *bench) countBaselineBoots() error {
	run, refusal := prepare.Suite(&v1alpha1.QASuiteSpec{}, []catalog.Source{catalog.Builtin()})
	if refusal != nil {
		return refusal
	}
	var waiting []placement.Waiting
	for _, entry := range run.Entries {
		if entry.SkipReason == "" {
			waiting = append(waiting, placement.Waiting{Setup: entry.Setup, Isolated: entry.Isolated})
		}
	}
	b.note("baseline_scenarios", float64(len(waiting)))
	boots := 0
	for labs := []placement.Lab(nil); len(waiting) > 0; {
		decision := placement.Decide(waiting, labs, 1)
		if len(decision.Assign) != 1 {
			return errors.New("the planner starts no scenario")
		}
		boots += decision.Opens()
		next := decision.Assign[0]
		if labs = nil; !next.Last {
			labs = []placement.Lab{{Name: "lab", Setup: waiting[next.Waiting].Setup}}
		}
		waiting = slices.Delete(waiting, next.Waiting, next.Waiting+1)
	}
	b.note("baseline_boots", float64(boots))
	return nil
}
