package run

import (
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

func TestWhatFollowsATry(t *testing.T) {
	type plan = v1alpha1.ScenarioPlan
	for _, test := range []struct {
		name, tries string
		plan        plan
		want        string
	}{
		{"no retries", "F", plan{}, "StepFailed"},
		{"one retry", "F", plan{Retries: 1}, "Retrying"},
		{"the retry is used up", "FF", plan{Retries: 1}, "StepFailed"},
		{"a pass", "P", plan{Retries: 1}, "Passed"},
		{"a cancel", "C", plan{Retries: 1}, "Cancelled"},
		{"a timeout", "T", plan{Retries: 1}, "TimedOut"},
		{"a write that may have been applied", "W", plan{Retries: 3}, "WriteOutcomeUnknown"},
		{"a rejected config stays rejected", "R", plan{Retries: 3}, "ConfigRejected"},
		{"an eviction is replaced", "V", plan{}, "Retrying"},
		{"only once", "VV", plan{}, "Evicted"},
		{"so is a starved Gateway", "B", plan{}, "Retrying"},
		{"but not after that", "VB", plan{}, "GatewayStarved"},
		{"not on a live lane", "V", plan{Live: true, Retries: 1}, "Evicted"},
		{"the replacement gives a failure no retry", "VF", plan{}, "StepFailed"},
		{"the replacement uses no retry", "VF", plan{Retries: 1}, "Retrying"},
		{"a failure after others is tried alone", "+F", plan{}, "Diagnosing"},
		{"but not on a live lane", "+F", plan{Live: true}, "StepFailed"},
		{"and an error is not", "+E", plan{}, "ScriptError"},
		{"a diagnosis that fails is the only one", "+FF", plan{}, "StepFailed"},
		{"one that passes changes no verdict", "+FP", plan{}, "StepFailed, order-dependent"},
		{"a retry serves as the diagnosis", "+FP", plan{Retries: 1}, "Passed, order-dependent"},
		{"it failed alone too", "+FFP", plan{Retries: 2}, "Passed"},
		{"a baseline's failure is confirmed", "F", plan{Baseline: true}, "Diagnosing"},
		{"unless it was seen twice", "FF", plan{Baseline: true, Retries: 1}, "StepFailed"},
	} {
		status := tried(test.plan, test.tries).Status
		got := runstatus.CauseOf(&status.RunStatus).Reason
		if status.OrderDependent {
			got += ", order-dependent"
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}
