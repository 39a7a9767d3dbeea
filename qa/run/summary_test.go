package run

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func stuckTeardown(s *State) { s.Status.TeardownErrors = []string{"stuck"} }

func TestSummarize(t *testing.T) {
	for _, test := range []struct {
		scenarios    string
		change       func(*State)
		suite, alone string
	}{
		{"-", nil, "Pending : 0 of 1 passed", "Pending : waiting for a lab"},
		{".", nil, "Running : 0 of 1 passed", "Running : in lab busy"},
		{"P", func(s *State) { s.Labs = []Lab{labOf("ending")} }, "Running : 1 of 1 passed", "Running : in lab a0"},
		{"P", nil, "Passed Passed: 1 of 1 passed", "Passed Passed: every step passed"},
		{"F", nil, `Failed ScenariosFailed: 0 of 1 passed, 1 failed; a: step "s": wrong`, `Failed StepFailed: step "s": wrong`},
		{"E", nil, `Error ScriptError: 0 of 1 passed, 1 errored; a: step "s": oops`, `Error ScriptError: step "s": oops`},
		{"S", nil, "Error NothingRan: 0 of 1 passed, 1 skipped; no scenario ran, and a skip is no pass; a: no need", "Skipped Skipped: no need"},
		{"P", stuckTeardown, "Error TeardownFailed: 1 of 1 passed; the teardown failed: stuck", "Error TeardownFailed: 1 of 1 passed; the teardown failed: stuck"},
		{"-", stopWith(verdict.ReasonTimedOut), "Error TimedOut: 0 of 1 passed, 1 cancelled; stopped", "Error TimedOut: stopped"},
		{
			"P", func(s *State) { s.Status.Gateway.Version = "2099.1.1" },
			"Passed Passed: 1 of 1 passed; " + openclaw.Unknown("2099.1.1"), "Passed Passed: every step passed; " + openclaw.Unknown("2099.1.1"),
		},
		// The result was collected after the deadline.
		{"P", stopWith(verdict.ReasonTimedOut), "Passed Passed: 1 of 1 passed", "Passed Passed: every step passed"},
		{"P -", stopWith(verdict.ReasonTimedOut), "Error TimedOut: 1 of 2 passed, 1 cancelled; stopped", ""},
		{"P", stopWith(verdict.ReasonCancelled), "Cancelled Cancelled: 1 of 1 passed; stopped", ""},
		{"P", stopWith(verdict.ReasonImageChanged), "Error ImageChanged: 1 of 1 passed; stopped", ""},
		{"F -", stopWith(verdict.ReasonCancelled), `Failed ScenariosFailed: 0 of 2 passed, 1 failed, 1 cancelled; stopped; a: step "s": wrong`, ""},
		{"E -", stopWith(verdict.ReasonFailFast), `Error ScriptError: 0 of 2 passed, 1 errored, 1 cancelled; stopped; a: step "s": oops`, ""},
		{"P", func(s *State) { s.Total = 2 }, "Error ScenariosErrored: 1 of 2 passed, 1 errored", ""},
		{"", stopWith(verdict.ReasonSpecInvalid), "Error SpecInvalid: stopped", ""},
	} {
		s := stateOf(test.scenarios)
		if test.change != nil {
			test.change(&s)
		}
		expect := func(sum Summary, want string) {
			if got := fmt.Sprintf("%s %s: %s", sum.Phase, sum.Reason, sum.Message); got != want {
				t.Errorf("%s:\n got %s\nwant %s", test.scenarios, got, want)
			}
		}
		if expect(Summarize(settled(s)), test.suite); test.alone != "" {
			expect(SummarizeAlone(s), test.alone)
		}
	}
}

func TestJUnitIsRedExactlyWhenTheRunIs(t *testing.T) {
	endings := []string{"P", "FP", "FF", "G", "S", "C", "T", "R"}
	seen := map[string]bool{}
	check := func(s State, name string) {
		sum := Summarize(s)
		content, err := Report(s, sum, func(*Scenario) artifact.Files { return nil })
		if err != nil {
			t.Fatal(err)
		}
		files, err := report.Files(content)
		text := string(files[report.JUnitFile])
		red := strings.Contains(text, "<failure") || strings.Contains(text, "<error")
		if err != nil || !sum.Phase.Final() || red != (sum.Phase != verdict.Passed) || red == strings.Contains(text, `failures="0" errors="0"`) {
			t.Fatalf("%s is %s: %v\n%s", name, sum.Phase, err, text)
		}
		seen[fmt.Sprint(sum.Reason, strings.Contains(text, `<skipped message="StillFailing a`))] = true
	}
	// An empty baseline is a run with none. The scenario stands alone, twice, or beside one that passes.
	for _, baseline := range append(endings, "") {
		for _, candidate := range endings {
			for _, ids := range []string{"a", "a pass", "a b pass"} {
				for name, change := range map[string]func(*State){"": func(*State) {}, "a failed teardown": stuckTeardown, "a stop": stopWith(verdict.ReasonCancelled)} {
					s := stateOf("")
					add := func(id, tries string, onBaseline bool) {
						if id == "pass" {
							tries = "P"
						}
						scenario := tried(v1alpha1.ScenarioPlan{ID: id, Retries: int32(len(tries) - 1)}, tries)
						scenario.Baseline, s.Scenarios = onBaseline, append(s.Scenarios, scenario)
					}
					for id := range strings.FieldsSeq(ids) {
						s.Total++
						if add(id, candidate, false); baseline != "" {
							s.Spec.CompareWith = &v1alpha1.CompareWith{}
							add(id, baseline, true)
						}
					}
					change(&s)
					check(s, fmt.Sprintf("%s against %q, of %q %s,", candidate, baseline, ids, name))
				}
			}
		}
	}
	if !seen[fmt.Sprint(verdict.ReasonPassed, true)] || !seen[fmt.Sprint(compare.ReasonNothingCompared, true)] {
		t.Errorf("no run had a scenario that is still failing: %v", seen)
	}
}
