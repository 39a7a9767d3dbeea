package lab

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// outcome is how a step of the teardown ended. It is stored as the reason of the step's condition.
type outcome string

const (
	// stepPending means that the step has not ended, so a later reconcile goes on with it. It is never stored.
	stepPending outcome = ""
	stepDone    outcome = "Done"
	// stepSkipped means that there was nothing to do, as when the adapter has no such hook.
	stepSkipped outcome = "Skipped"
	// stepNotRun means that the step could not be run, or was not allowed to.
	stepNotRun outcome = "NotRun"
	stepFailed outcome = "Failed"
	// stepUnconfirmed means that the kubelet never reported that the containers had stopped.
	stepUnconfirmed outcome = verdict.ReasonStopUnconfirmed
	// stepOverridden means that an administrator's override took the place of the kubelet's report.
	stepOverridden outcome = "Overridden"
)

func (o outcome) succeeded() bool { return o == stepDone || o == stepSkipped }

// The parts of the teardown that can have errors but are not stages of the runner.
const (
	stageLease   labapi.Stage = "lease"
	stageRuntime labapi.Stage = "runtime"
)

// teardownError is an entry of status.teardownErrors, where it is stored as "stage: text".
type teardownError struct {
	stage labapi.Stage
	text  string
}

func (e teardownError) String() string { return string(e.stage) + ": " + e.text }

func parseTeardownErrors(lines []string) (parsed []teardownError) {
	for _, line := range lines {
		stage, text, _ := strings.Cut(line, ": ")
		parsed = append(parsed, teardownError{labapi.Stage(stage), text})
	}
	return parsed
}

// conditionFor returns the status, reason and message for a step that has ended. An error in its stage turns a
// success into a failure, and the first such error is the message.
func conditionFor(stage labapi.Stage, ended outcome, problems []teardownError) (metav1.ConditionStatus, outcome, string) {
	first := slices.IndexFunc(problems, func(e teardownError) bool { return e.stage == stage })
	switch {
	case first >= 0 && ended.succeeded():
		return metav1.ConditionFalse, stepFailed, problems[first].String()
	case first >= 0:
		return metav1.ConditionFalse, ended, problems[first].String()
	case ended.succeeded():
		return metav1.ConditionTrue, ended, ""
	}
	return metav1.ConditionFalse, ended, ""
}
