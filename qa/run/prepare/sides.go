package prepare

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// Label names the entry in a line of progress and in the artifacts.
func (e Entry) Label() string { return compare.Label(e.Scenario.ID, e.Baseline) }

// WithInputs completes a run with what its Gateways' settings refer to. Under compareWith, each scenario then has
// two entries, the baseline's first. A suite that cannot run gives a *verdict.Failure.
func (r Run) WithInputs(spec *v1alpha1.QASuiteSpec, read Read) (_ Run, err error) {
	if r.sides == nil {
		sides, err := SidesOf(spec, read)
		if err != nil {
			return Run{}, err
		}
		r.sides = &sides
	}
	baseline, candidate := r.sides.Baseline, r.sides.Candidate
	r.Untested = slices.Concat(r.Untested, candidate.Untested)
	for _, line := range baseline.Untested {
		if !slices.Contains(candidate.Untested, line) {
			r.Untested = append(r.Untested, "on the baseline, "+line)
		}
	}
	for i, line := range r.Untested {
		r.Untested[i] = r.sides.shorten(line)
	}
	selected := r.Entries
	r.Entries = nil
	if spec.Rehearses() {
		r.HasPairs = slices.ContainsFunc(selected, func(entry Entry) bool { return entry.Scenario.IsPair() })
		if r.Entries, selected, err = rehearsals(spec, selected, baseline, candidate); err != nil {
			return Run{}, err
		}
		r.Selected = len(selected)
	}
	for _, entry := range selected {
		if spec.CompareWith != nil {
			// A skip must stay one, to count as a regression.
			entry.Named = false
			if entry.Scenario.Execution.Kind != catalog.KindFlow {
				entry.SkipReason = "it starts no Gateway, so there is nothing to compare"
			}
			other := entry.given(baseline)
			other.Baseline = true
			if other.Setup, err = other.sharedSetup(spec.Side(true)); err != nil {
				return Run{}, err
			}
			r.Entries = append(r.Entries, other)
		}
		r.Entries = append(r.Entries, entry.given(candidate))
	}
	return r, nil
}

// Sides are the inputs of a run's Gateways. The baseline's are zero if it has none.
type Sides struct{ Baseline, Candidate Inputs }

// SidesOf reads what both Gateways refer to, and gives each the survey of both configs.
func SidesOf(spec *v1alpha1.QASuiteSpec, read Read) (s Sides, err error) {
	if spec.CompareWith != nil {
		if s.Baseline, err = baselineInputs(spec, read); err != nil {
			return Sides{}, fmt.Errorf("compareWith: %w", err)
		}
	}
	if s.Candidate, err = InputsOf(spec.LabSettings, s.Baseline.Account, read); err != nil || len(s.configs()) < 2 {
		return s, err
	}
	survey := userconfig.SurveyOf(s.configs()...)
	s.Baseline.Survey, s.Candidate.Survey = survey, survey
	return s, errors.Join(s.Baseline.storeConfig(), s.Candidate.storeConfig())
}

// configs returns those that the user has given, the baseline's first.
func (s Sides) configs() []userconfig.Config {
	return slices.DeleteFunc([]userconfig.Config{s.Baseline.Config, s.Candidate.Config}, func(c userconfig.Config) bool { return c.Settings == nil })
}

// shorten takes the ids of people and rooms out of a line for a status.
func (s Sides) shorten(line string) string {
	return redact.PersonalIDs(s.Candidate.Survey.Shorten(line))
}

func baselineInputs(spec *v1alpha1.QASuiteSpec, read Read) (Inputs, error) {
	if reflect.ValueOf(spec.CompareWith.Gateway).IsZero() {
		return Inputs{}, refusal(verdict.ReasonSpecInvalid, errors.New("gateway is empty, so the baseline would be the candidate"))
	}
	settings := spec.Side(true)
	if _, err := mergepatch.Parse(settings.Gateway.ConfigPatch); err != nil {
		return Inputs{}, refusal(verdict.ReasonSpecInvalid, fmt.Errorf("gateway.configPatch: %w", err))
	}
	return InputsOf(settings, "", read)
}

// given skips a built-in scenario that needs a tool which the user's config forbids. A user's own scenario may be
// there to show just that.
func (e Entry) given(in Inputs) Entry {
	e.Inputs, e.InputsFromSecret = in.Files, in.FromSecret
	if e.SkipReason != "" || !e.Scenario.Builtin {
		return e
	}
	var mock struct {
		Rules []struct {
			Calls []struct {
				Tool string
				When json.RawMessage
			}
		}
	}
	_ = json.Unmarshal(e.Scenario.Mock, &mock) // A scenario with no rules calls no tool.
	for _, rule := range mock.Rules {
		for i, call := range rule.Calls {
			isAlternative := i > 0 && call.When != nil
			if setting := in.Forbids(call.Tool); setting != "" && !isAlternative {
				e.SkipReason = fmt.Sprintf("needs the tool %s, which %s forbids to agent %s", call.Tool, setting, in.Agent)
				return e
			}
		}
	}
	return e
}
