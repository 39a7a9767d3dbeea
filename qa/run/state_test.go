package run

import (
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

var now = time.Date(2026, 9, 1, 12, 0, 0, 0, time.UTC)

func failedAt(line int) verdict.Result {
	return verdict.Result{
		Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Step: "s", Message: "wrong", Line: line, Steps: []verdict.Step{{Name: "s", Status: verdict.StepFail}},
	}
}

// results are the ways in which a try can end, by a letter.
var results = map[rune]verdict.Result{
	'P': {Phase: verdict.Passed}, 'F': failedAt(1), 'G': failedAt(2), 'S': {Phase: verdict.Skipped, Message: "no need"},
	'C': {Phase: verdict.Cancelled, Reason: verdict.ReasonCancelled},
	'E': {Phase: verdict.Error, Reason: verdict.ReasonScriptError, Step: "s", Message: "oops"},
	'T': {Phase: verdict.Error, Reason: verdict.ReasonTimedOut},
	'V': {Phase: verdict.Error, Reason: verdict.ReasonEvicted},
	'B': {Phase: verdict.Error, Reason: verdict.ReasonGatewayStarved},
	'W': {Phase: verdict.Error, Reason: verdict.ReasonWriteOutcomeUnknown},
	// The Gateway rejects the set-up's config, or one that a step of the flow gave it.
	'R': {Phase: verdict.Error, Reason: verdict.ReasonConfigRejected, Message: "bad key"},
	'r': {Phase: verdict.Error, Reason: verdict.ReasonConfigRejected, Step: "s", Message: "bad key"},
}

// tried returns a scenario after the tries that the letters give. A + before one puts it after others in its lab,
// and a . is a try that still runs in the lab "busy".
func tried(plan v1alpha1.ScenarioPlan, letters string) *Scenario {
	scenario, afterOthers := &Scenario{ScenarioPlan: plan, Status: &v1alpha1.QAScenarioStatus{}}, false
	for i, letter := range letters {
		lab := fmt.Sprint(plan.ID, i)
		switch letter {
		case '+':
			afterOthers = true
		case '.':
			scenario.Status = Begin(scenario, v1alpha1.Attempt{Lab: "busy", LabUID: "busy"}, now)
		default:
			scenario.Status = Begin(scenario, v1alpha1.Attempt{Lab: lab, LabUID: types.UID(lab), AfterOthers: afterOthers}, now)
			scenario.Status, _ = Record(scenario, labapi.Outcome{Result: results[letter]}, now)
			afterOthers = false
		}
	}
	return scenario
}

// stateOf has the scenarios a, b, c… after the tries of each word. A - is one that has had none.
func stateOf(words string) State {
	s := State{Spec: &v1alpha1.QASuiteSpec{}, Status: &v1alpha1.RunStatus{Run: &v1alpha1.Run{Number: 1}, StartTime: &metav1.Time{Time: now}}, Concurrency: 1}
	for i, letters := range strings.Fields(words) {
		s.Scenarios = append(s.Scenarios, tried(v1alpha1.ScenarioPlan{ID: string(rune('a' + i))}, strings.Trim(letters, "-")))
		if s.Total++; strings.HasSuffix(letters, ".") {
			s.Labs = append(s.Labs, labOf("busy"))
		}
	}
	return s
}

func labOf(name string) Lab {
	return Lab{LabSummary: v1alpha1.LabSummary{Name: name, UID: types.UID(name), Run: 1}}
}

// settled takes the steps that need no lab.
func settled(s State) State {
	for {
		step := Next(s, now)
		stops := step.Run.Stop != s.Status.Run.Stop
		if *s.Status.Run = step.Run; !stops && len(step.Settle) == 0 {
			return s
		}
		for _, settlement := range step.Settle {
			s.Scenarios[settlement.Scenario].Status = settlement.Status
		}
	}
}

func stopWith(reason string) func(*State) {
	return func(s *State) { s.Status.Run.Stop = &v1alpha1.Cause{Reason: reason, Message: "stopped"} }
}
