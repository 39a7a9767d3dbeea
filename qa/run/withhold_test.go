package run

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func TestAPrivateScenariosStatusQuotesNeitherTheBotNorTheGateway(t *testing.T) {
	lost := `jobs: step "keeps the job": the bot said PRIVATE`
	for says, result := range map[string]verdict.Result{
		`step \"greets\": the details`:      {Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Step: "greets", Message: "got PRIVATE"},
		"every step passed":                 {Phase: verdict.Passed},
		"Skipped":                           {Phase: verdict.Skipped, Reason: verdict.ReasonNotApplicable, Message: "PRIVATE"},
		"ScriptError":                       {Phase: verdict.Error, Reason: verdict.ReasonScriptError, Message: "PRIVATE is no JSON"},
		"AReasonToCome":                     {Phase: verdict.Error, Reason: "AReasonToCome", Message: "PRIVATE"},
		"the pod was evicted":               {Phase: verdict.Error, Reason: verdict.ReasonEvicted, Message: "the pod was evicted"},
		"exited with code 1":                {Phase: verdict.Error, Reason: verdict.ReasonGatewayExited, Message: "the Gateway exited with code 1. Its log ends:\nPRIVATE"},
		"plugin mine did not load":          {Phase: verdict.Error, Reason: verdict.ReasonPluginMissing, Message: "plugin mine did not load: PRIVATE"},
		`a.b: refused\nc: Unrecognized key`: {Phase: verdict.Error, Reason: verdict.ReasonConfigRejected, Message: "the Gateway rejected its config: bad\n- a.b: got PRIVATE\n- c: Unrecognized key: \"d\"\nPRIVATE: x"},
		"run `openclaw doctor --fix`; without that, jobs: step": {
			Phase: verdict.Failed, Reason: verdict.ReasonUpgradeNeedsRepair, Message: "run `openclaw doctor --fix`; without that, " + lost,
			Rehearsal: &v1alpha1.Rehearsal{Lost: []string{lost}, LostOnRollback: []string{"the Gateway does not start: PRIVATE"}, Untested: []string{"PRIVATE"}},
		},
	} {
		result.Transcript, result.Notes, result.Trace = "PRIVATE", []string{"PRIVATE"}, verdict.Trace{{Kind: v1alpha1.MomentBot, Text: "PRIVATE"}}
		result.Steps = []verdict.Step{{Name: "greets", Details: "PRIVATE"}}
		scenario := &Scenario{ScenarioPlan: v1alpha1.ScenarioPlan{Private: true}, Status: &v1alpha1.QAScenarioStatus{}}
		scenario.Status = Begin(scenario, v1alpha1.Attempt{}, time.Now())
		status, whole := Record(scenario, labapi.Outcome{Result: result}, time.Now())
		shown, _ := json.Marshal(status)
		if whole || strings.Contains(string(shown), "PRIVATE") || !strings.Contains(string(shown), says) {
			t.Errorf("want %s and no quote; whole is %t, and the status %s", says, whole, shown)
		}
		attempt := status.LastAttempt()
		if attempt.FailurePoint != compare.PointOf(result) || result.Steps[0].Details != "PRIVATE" {
			t.Errorf("%s: the failure's point or the result has changed", says)
		}
		if again := Withhold(attempt.Cause); result.Rehearsal == nil && again != attempt.Cause {
			t.Errorf("withheld twice, %q becomes %q", attempt.Message, again.Message)
		}
	}
}
