// Package prepare turns a suite's spec and sources into the list of scenarios to run, or refuses it with a reason.
// It evaluates nothing and starts nothing.
package prepare

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/run/lint"
	"github.com/clawqa/clawqa/qa/run/mybot"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Run is what a suite is going to do.
type Run struct {
	Entries []Entry
	// Selected is the number of scenarios. A comparison has two entries for each, and its rehearsals come first.
	Selected int
	// HasPairs is true if a rehearsal has a pair of the user's.
	HasPairs bool
	// Live is true if an attempt can have effects outside its lab.
	Live bool
	// Overrides has a line for each id that a later source took over.
	Overrides []string
	// Untested has a line for each part of the user's config that no lab exercises.
	Untested []string
	// Coverage is nil unless the run has the whole pack my-bot.
	Coverage *v1alpha1.Coverage

	// sides is nil until the inputs have been read.
	sides *Sides
}

// Only returns the run of those entries that match.
func (r Run) Only(matches func(Entry) bool) Run {
	all := r.Entries
	r.Entries, r.Selected = nil, 0
	for _, entry := range all {
		if matches(entry) {
			if r.Entries = append(r.Entries, entry); !entry.Baseline && !entry.Rehearsal {
				r.Selected++
			}
		}
	}
	return r
}

// Entry is one selected scenario.
type Entry struct {
	Scenario *catalog.Scenario
	// Baseline is true for the entry that runs on the Gateway of compareWith.
	Baseline bool
	// Rehearsal is true if the scenario's text is a rehearsal.Script.
	Rehearsal bool
	// Inputs are what its lab is given, and BaselineInputs what a rehearsal's baseline is. WithInputs sets them.
	Inputs, BaselineInputs labapi.Inputs
	// InputsFromSecret is true if any of them came from a Secret, so that only a Secret may store them.
	InputsFromSecret bool
	// SkipReason is set if the scenario does not fit the lane, and so needs no lab.
	SkipReason string
	// Setup is equal for entries that can share a lab. SharedSetup makes it.
	Setup    string
	Isolated bool
	// Named is true if the suite selects it by its id, so that it may not skip itself.
	Named   bool
	Retries int
	// Repeat and PassRate are zero for a scenario that runs once.
	Repeat, PassRate int32
}

// Suite is Load for a caller that reads no input. It has no pack my-bot, and leaves it to the lab to find out whether the
// user's config has a scenario's channel.
func Suite(spec *v1alpha1.QASuiteSpec, sources []catalog.Source) (Run, *verdict.Failure) {
	return suite(spec, sources, nil, mybot.Pack{})
}

func suite(spec *v1alpha1.QASuiteSpec, sources []catalog.Source, own *Sides, pack mybot.Pack) (Run, *verdict.Failure) {
	lane, err := LaneOf(spec.LabSettings)
	if err != nil {
		return Run{}, refusal(verdict.ReasonSpecInvalid, err)
	}
	if _, err := CredentialKind(spec.LabSettings); err != nil {
		return Run{}, refusal(verdict.ReasonSpecInvalid, err)
	}
	if _, err := mergepatch.Parse(spec.Gateway.ConfigPatch); err != nil {
		return Run{}, refusal(verdict.ReasonSpecInvalid, fmt.Errorf("spec.gateway.configPatch: %w", err))
	}
	loaded, err := catalog.Load(WithPack(sources, pack)...)
	if err != nil {
		return Run{}, refusal(verdict.ReasonScenarioInvalid, err)
	}
	lane.Checkout = slices.ContainsFunc(sources, func(source catalog.Source) bool { return source.Checkout != nil })
	if own != nil {
		lane.fitToUsersConfig(own.Candidate.Survey.Channels())
	} else if spec.Gateway.ConfigFrom != nil {
		var named []string
		for _, s := range loaded.Scenarios {
			named = append(named, s.Execution.Channel())
		}
		lane.fitToUsersConfig(named)
	}
	if len(pack.IDs) > 0 {
		lane.DefaultPack = mybot.Name
	}
	selected, err := loaded.Select(selector(spec.Select), lane.Capabilities)
	if err != nil {
		reason := catalog.ReasonInvalidSelection
		if selection, ok := errors.AsType[*catalog.SelectionError](err); ok {
			reason = selection.Reason
		}
		return Run{}, refusal(reason, err)
	}

	run := Run{Selected: len(selected), Live: lane.TouchesLiveService() || spec.Credentials != nil}
	for _, override := range loaded.Overrides {
		run.Overrides = append(run.Overrides, fmt.Sprintf("%s: %s overrides %s", override.ID, override.Source, override.Replaced))
	}
	var linting lint.Linter
	for _, s := range selected {
		entry, err := newEntry(s, spec, &linting)
		if err != nil {
			return Run{}, refusal(verdict.ReasonScenarioInvalid, err)
		}
		run.Entries = append(run.Entries, entry)
	}
	return run, nil
}

func newEntry(s catalog.Selected, spec *v1alpha1.QASuiteSpec, linting *lint.Linter) (entry Entry, err error) {
	if s.SkipReason == "" {
		if err := linting.Check(s.Scenario); err != nil {
			return Entry{}, err
		}
	}
	entry = Entry{
		Scenario:   s.Scenario,
		SkipReason: s.SkipReason,
		Named:      s.Named,
		Isolated:   spec.Isolation == v1alpha1.IsolationPerScenario || needs.Isolated(s.Scenario),
		Retries:    s.Scenario.Retries(int(spec.Retries)),
	}
	if spec.Repeat > 1 {
		entry.Repeat, entry.PassRate = spec.Repeat, cmp.Or(int32(s.Scenario.Execution.PassRate), spec.PassRate, 100)
	}
	entry.Setup, err = entry.sharedSetup(spec.LabSettings)
	return entry, err
}

func selector(s v1alpha1.Selector) catalog.Selector {
	return catalog.Selector{
		IDs: s.IDs, Exclude: s.Exclude, Packs: s.Packs, Themes: s.Themes,
		Categories: s.Categories, Capabilities: s.Capabilities, Lanes: s.Lanes, Risks: s.Risks,
	}
}

func refusal(reason string, err error) *verdict.Failure {
	return &verdict.Failure{Reason: reason, Message: err.Error()}
}
