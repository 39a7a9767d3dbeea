package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func failedAt(line int) verdict.Result {
	return verdict.Result{Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Steps: []verdict.Step{{Status: verdict.StepFail}}, Line: line}
}

// endings are the attempts of one scenario.
var endings = [][]verdict.Result{
	nil, {{Phase: verdict.Passed}}, {failedAt(1), {Phase: verdict.Passed}}, {failedAt(1), failedAt(1)}, {failedAt(2)}, {{Phase: verdict.Skipped}},
	{{Phase: verdict.Cancelled}}, {{Phase: verdict.Error, Reason: verdict.ReasonTimedOut}}, {{Phase: verdict.Error, Reason: verdict.ReasonConfigRejected}},
}

func sideOf(id string, baseline bool, attempts []verdict.Result) Scenario {
	var tries []compare.Try
	for _, attempt := range attempts {
		tries = append(tries, compare.TryOf(attempt))
	}
	s := scenario(id, attempts...)
	s.Side = compare.SideOf(baseline, tries, compare.Try{})
	return s
}

func TestJUnitIsRedExactlyWhenTheSuiteIs(t *testing.T) {
	seen := map[string]bool{}
	// A baseline of -1 is a run with none. The scenario stands alone, twice, or beside one that passes.
	for baseline := -1; baseline < len(endings); baseline++ {
		for candidate := range endings {
			for _, ids := range []string{"a", "a pass", "a b pass"} {
				for name, change := range map[string]func(*Run){
					"": func(*Run) {}, "a failed teardown": func(r *Run) { r.Errors = []string{"stuck"} }, "a stop": func(r *Run) { r.Phase = verdict.Cancelled },
				} {
					run := runOf()
					for id := range strings.FieldsSeq(ids) {
						before, after := baseline, candidate
						if id == "pass" {
							before, after = 1, 1
						}
						if run.Add(sideOf(id, false, endings[after]), false); baseline >= 0 {
							run.Add(sideOf(id, true, endings[before]), true)
						}
					}
					change(&run)
					outcomes, err := outcomesOf(run)
					if err != nil {
						t.Fatal(err)
					}
					data, err := junit(run, outcomes)
					phase, reason, _ := run.Verdict()
					text := string(data)
					red := strings.Contains(text, "<failure") || strings.Contains(text, "<error")
					if err != nil || red != (phase != verdict.Passed) || red == strings.Contains(text, `failures="0" errors="0"`) {
						t.Fatalf("%d against %d, of %q %s, is %s: %v\n%s", candidate, baseline, ids, name, phase, err, text)
					}
					seen[fmt.Sprint(reason, strings.Contains(text, `<skipped message="StillFailing a`))] = true
				}
			}
		}
	}
	if !seen[fmt.Sprint(verdict.ReasonPassed, true)] || !seen[fmt.Sprint(compare.ReasonNothingCompared, true)] {
		t.Errorf("no run had a scenario that is still failing: %v", seen)
	}
}
