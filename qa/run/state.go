// Package run holds the rules of a run: which scenario starts in which lab, what is tried again, when the run stops,
// its verdict and its report. Every function is pure. A back end, which is the operator or a local run, loads a
// State, asks Next what to do and does it, and gives each attempt's result to Record.
package run

import (
	"cmp"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// State is a run at one moment. This package only reads it.
type State struct {
	Spec   *v1alpha1.QASuiteSpec
	Status *v1alpha1.RunStatus
	// Total is the number of scenarios that were selected, or zero until that is known. A comparison has two Scenarios for each.
	Total int
	// Scenarios are in the order of their positions.
	Scenarios []*Scenario
	Labs      []Lab
	// Concurrency is the most labs that the run may have now.
	Concurrency int
	// Cancelled is true once the user has asked for the run to stop.
	Cancelled bool
	// Timings are those of an earlier run, if there was one.
	Timings []v1alpha1.Timing
}

// Scenario is one scenario of a run, on one Gateway.
type Scenario struct {
	v1alpha1.ScenarioPlan
	// Name is that of its QAScenario, if it has one.
	Name       string
	Definition string
	// Checkout is the scenario's repoRoot, or nil.
	Checkout *catalog.Checkout
	Status   *v1alpha1.QAScenarioStatus
}

// Lab is a lab that exists.
type Lab struct {
	v1alpha1.LabSummary
	// Setup is that of the scenarios that it can serve.
	Setup    string
	Isolated bool
	// Failure says why it can run no more scenarios.
	Failure *v1alpha1.Cause
	// Ending is true once its teardown has been asked for.
	Ending bool
	// Spent is true if it may take no scenario, as is the case with a lab of an earlier run.
	Spent bool
	// Busy is true while the back end has a use of its own for it, such as a git fetch.
	Busy bool
}

// Plan turns the entries that were prepared into the scenarios of the run with that number.
func Plan(number int64, entries []prepare.Entry, live bool) []*Scenario {
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.Scenario.ID
	}
	evidenceNames := artifact.Names(ids)
	scenarios := make([]*Scenario, len(entries))
	for i, entry := range entries {
		file := entry.Scenario
		scenarios[i] = &Scenario{
			ScenarioPlan: v1alpha1.ScenarioPlan{
				Run: number, ID: file.ID, Position: int32(i), Source: file.Source, Theme: file.Theme, Setup: runstatus.Hash(entry.Setup),
				Isolated: entry.Isolated, Named: entry.Named, Baseline: entry.Baseline, Rehearsal: entry.Rehearsal,
				Live: live && !entry.Rehearsal, Retries: int32(entry.Retries), Repeat: entry.Repeat, PassRate: entry.PassRate,
				SkipReason: runstatus.Cut(entry.SkipReason, runstatus.MessageBytes), EvidenceName: evidenceNames[file.ID],
			},
			Definition: file.Text, Checkout: file.Checkout, Status: &v1alpha1.QAScenarioStatus{},
		}
	}
	return scenarios
}

// File returns the scenario's file, with its checkout at the commit that the run has recorded.
func (s *Scenario) File(status *v1alpha1.RunStatus) (file *catalog.Scenario, err error) {
	if s.Rehearsal {
		file = prepare.RehearsalFile(s.ID, s.Definition, nil)
	} else if file, err = catalog.Parse(s.Source, []byte(s.Definition)); err != nil {
		file = &catalog.Scenario{ID: s.ID, Title: s.ID, Source: s.Source}
	}
	file.Theme, file.Checkout = s.Theme, runstatus.Pinned(status, s.Checkout)
	return file, err
}

// Label names the scenario in a message.
func (s *Scenario) Label() string { return compare.Label(s.ID, s.Baseline) }

// AttemptDir is the directory for the evidence of one of its tries, counted from 1.
func (s *Scenario) AttemptDir(try int) string {
	return artifact.AttemptDir(cmp.Or(s.EvidenceName, s.ID), s.Baseline, try)
}

// NeedsLab says whether the scenario waits for a lab: for its first attempt, a retry or a diagnosis.
func (s *Scenario) NeedsLab() bool {
	return s.Status.Waiting() && (s.SkipReason == "" || len(s.Status.Attempts) > 0)
}

// group is equal for scenarios that can share a lab.
func (s *Scenario) group() string {
	if s.Isolated {
		return s.Label()
	}
	return s.Setup
}

func (s *Scenario) unfinished() bool { return !s.Status.Phase.Final() }

func (s *Scenario) failing() bool { return failing(s.Status.Phase) }

func failing(phase v1alpha1.Phase) bool {
	return phase == v1alpha1.PhaseFailed || phase == v1alpha1.PhaseError
}

// Expected is the number of Scenarios that the run has unless some were deleted.
func (s State) Expected() int {
	if s.Spec.CompareWith != nil {
		return 2*s.Total + s.rehearsalsPlanned()
	}
	return s.Total
}

// Unfinished says whether any scenario has yet to get its verdict.
func (s State) Unfinished() bool { return slices.ContainsFunc(s.Scenarios, (*Scenario).unfinished) }
