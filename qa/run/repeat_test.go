package run

import (
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// repeated plays a scenario's runs, of which P passes, F fails, E is an error and S is skipped, until it asks for no more.
func repeated(repeat, passRate int32, runs string) *Scenario {
	results := map[rune]verdict.Result{
		'P': {Phase: verdict.Passed}, 'F': {Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Message: "wrong"},
		'E': {Phase: verdict.Error, Reason: verdict.ReasonPodLost, Message: "lost"}, 'S': {Phase: verdict.Skipped, Message: "not here"},
	}
	scenario, now := &Scenario{ScenarioPlan: v1alpha1.ScenarioPlan{ID: "a", Repeat: repeat, PassRate: passRate}, Status: &v1alpha1.QAScenarioStatus{}}, time.Now()
	for _, run := range runs {
		if scenario.Status.Waiting() {
			scenario.Status = Begin(scenario, v1alpha1.Attempt{Lab: "lab", AfterOthers: true}, now)
			scenario.Status, _ = Record(scenario, labapi.Outcome{Result: results[run], Reusable: true}, now)
		}
	}
	state := State{Status: &v1alpha1.RunStatus{Run: &v1alpha1.Run{Stop: &v1alpha1.Cause{Reason: verdict.ReasonTimedOut}}}, Scenarios: []*Scenario{scenario}}
	for _, settled := range state.settle(now) {
		scenario.Status = settled.Status
	}
	return scenario
}

func TestARepeatedScenarioIsJudgedByItsPassRate(t *testing.T) {
	for _, c := range []struct {
		repeat, passRate int32
		runs             string
		phase            verdict.Phase
		message          string
	}{
		{3, 100, "PPP", verdict.Passed, "3 of 3 runs passed (100%), and 3 must"},
		{3, 100, "FPP", verdict.Failed, "2 of 3 runs passed (66%), and 3 must: wrong"},
		{3, 100, "EPP", verdict.Error, "2 of 3 runs passed (66%), and 3 must: lost"},
		{3, 100, "EFP", verdict.Failed, "1 of 3 runs passed (33%), and 3 must: wrong"},
		{4, 75, "PPPF", verdict.Passed, "3 of 4 runs passed (75%), and 3 must"},
		{4, 76, "PPPF", verdict.Failed, "and 4 must: wrong"},
		{4, 75, "EFPP", verdict.Error, "2 of 4 runs passed"},
		{4, 100, "PP", verdict.Error, "2 more were asked for"},
		{4, 100, "SPPP", verdict.Skipped, "not here"},
		{4, 100, "PSPP", verdict.Error, "1 of 2 runs passed"},
	} {
		scenario := repeated(c.repeat, c.passRate, c.runs)
		status, results := scenario.Status, scenario.results(nil)
		if message := scenario.failure().Message; status.Phase != c.phase || !strings.Contains(message, c.message) {
			t.Errorf("%s at %d%%: %s %q, want %s %q", c.runs, c.passRate, status.Phase, message, c.phase, c.message)
		}
		if status.Flaky() || status.Diagnosis != nil || status.OrderDependent {
			t.Errorf("%s: its repeats were taken for retries", c.runs)
		}
		scenario.Baseline = true
		if reported, compared := results[len(results)-1].Phase, scenario.side().Phase; reported != c.phase || compared != c.phase {
			t.Errorf("%s: reported as %s and compared as %s, want %s", c.runs, reported, compared, c.phase)
		}
	}
}
