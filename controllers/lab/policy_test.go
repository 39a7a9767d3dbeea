package lab

import (
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr/funcr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

var start = time.Unix(1e9, 0)

func TestAStepSucceedsOnlyWithoutAnErrorInItsOwnStage(t *testing.T) {
	for name, test := range map[string]struct {
		ended   outcome
		errors  []string
		status  metav1.ConditionStatus
		reason  outcome
		message string
	}{
		"done":                  {stepDone, nil, "True", stepDone, ""},
		"skipped":               {stepSkipped, nil, "True", stepSkipped, ""},
		"not run":               {stepNotRun, nil, "False", stepNotRun, ""},
		"another stage's error": {stepDone, []string{"drain: release: x"}, "True", stepDone, ""},
		"its own errors":        {stepDone, []string{"drain: x", "release: a: b", "release: c"}, "False", stepFailed, "release: a: b"},
		"overridden":            {stepOverridden, []string{"release: x"}, "False", stepOverridden, "release: x"},
	} {
		status, reason, message := conditionFor(labapi.Release, test.ended, parseTeardownErrors(test.errors))
		if status != test.status || reason != test.reason || message != test.message {
			t.Errorf("%s: got %s, %s, %q", name, status, reason, message)
		}
	}
}

func TestARuntimeIsKeptOnRequestOrWhenItsTeardownOrExportFailed(t *testing.T) {
	unexported := []metav1.Condition{{Type: v1alpha1.ConditionExported, Reason: "Failed"}}
	for name, test := range map[string]struct {
		when           v1alpha1.KeepWhen
		status         v1alpha1.QALabStatus
		scenarioFailed bool
		want           outcome
	}{
		"all went well":                {when: v1alpha1.KeepFailed, want: keepNotWanted},
		"always":                       {when: v1alpha1.KeepAlways, want: keepRequested},
		"a failed scenario":            {when: v1alpha1.KeepFailed, scenarioFailed: true, want: keepRequested},
		"a failed lab":                 {when: v1alpha1.KeepFailed, status: v1alpha1.QALabStatus{Failure: &v1alpha1.Cause{}}, want: keepRequested},
		"a failure, but no request":    {when: v1alpha1.KeepTeardownFailed, scenarioFailed: true, want: keepNotWanted},
		"a teardown error comes first": {when: v1alpha1.KeepAlways, status: v1alpha1.QALabStatus{TeardownErrors: []string{"x"}}, want: keepTeardownFailed},
		"a failed export":              {when: v1alpha1.KeepTeardownFailed, status: v1alpha1.QALabStatus{Conditions: unexported}, want: keepExportFailed},
	} {
		if got := reasonToKeep(test.when, &test.status, test.scenarioFailed); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestOnlyTheThreeRuntimesThatStayLongestAreKept(t *testing.T) {
	summary := func(name string, phase v1alpha1.LabPhase, hours int) v1alpha1.LabSummary {
		return v1alpha1.LabSummary{Name: name, Phase: phase, KeptUntil: deadlineAfter(start, time.Duration(hours)*time.Hour)}
	}
	labs := []v1alpha1.LabSummary{
		summary("a", v1alpha1.LabKept, 1), summary("b", v1alpha1.LabKept, 1), summary("c", v1alpha1.LabKept, 2),
		summary("d", v1alpha1.LabKept, 3), summary("e", v1alpha1.LabQuarantined, 4),
	}
	for _, lab := range labs {
		if got := overKeepLimit(lab.Name, lab.KeptUntil.Time, labs); got != (lab.Name == "a") {
			t.Errorf("lab %s is over the limit: %t", lab.Name, got)
		}
	}
}

func TestOnlyAnotherLiveLabHoldsTheChannel(t *testing.T) {
	for name, test := range map[string]struct {
		uid     types.UID
		channel string
		phase   v1alpha1.LabPhase
		want    string
	}{
		"a ready lab":       {"other", "slack", v1alpha1.LabReady, "lab"},
		"a terminating lab": {"other", "slack", v1alpha1.LabTerminating, "lab"},
		"a quarantined lab": {"other", "slack", v1alpha1.LabQuarantined, "lab"},
		"a kept lab":        {"other", "slack", v1alpha1.LabKept, ""},
		"a torn-down lab":   {"other", "slack", v1alpha1.LabTornDown, ""},
		"another channel":   {"other", "discord", v1alpha1.LabReady, ""},
		"the lab itself":    {"own", "slack", v1alpha1.LabReady, ""},
	} {
		other := v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Name: "lab", UID: test.uid}, Status: v1alpha1.QALabStatus{Phase: test.phase, Channel: test.channel}}
		if got := labAhead(&v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{UID: "own"}}, "slack", []v1alpha1.QALab{other}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestAWaitIsTimedFromItsFirstReconcileAndWakesForTheTimeLeft(t *testing.T) {
	clock := clocktesting.NewFakeClock(start)
	r := &Reconciler{Clock: clock}
	for i, test := range []struct {
		step    time.Duration
		uid     types.UID
		wait    string
		overdue bool
		wake    time.Duration
	}{
		{time.Hour, "first", "kubelet", false, time.Minute},
		{40 * time.Second, "first", "kubelet", false, 20 * time.Second},
		{20 * time.Second, "first", "kubelet", true, 0},
		{0, "first", "broker", false, time.Minute},
		{0, "a later lab of the same name", "kubelet", false, time.Minute},
	} {
		clock.Step(test.step)
		v := &visit{Reconciler: r, lab: &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Name: "lab", UID: test.uid}}}
		if overdue := v.overdue(test.wait, time.Minute); overdue != test.overdue || v.wake != test.wake {
			t.Errorf("reconcile %d: overdue is %t, and it wakes in %s", i, overdue, v.wake)
		}
	}
}

func TestEachChangeIsLoggedOnceAndNoMessageIs(t *testing.T) {
	var lines []string
	logger := funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{})
	after := &v1alpha1.QALabStatus{
		Phase: v1alpha1.LabFailed, Cause: v1alpha1.Cause{Reason: "PodLost", Message: "canary"}, Channel: "slack", Pods: map[string]types.UID{"gateway": "p1"},
		Conditions: []metav1.Condition{{Type: v1alpha1.ConditionDrained, Status: metav1.ConditionFalse, Message: "canary"}},
	}
	logDecisions(logger, &v1alpha1.QALabStatus{}, after)
	logDecisions(logger, after, after)
	if text := strings.Join(lines, "\n"); len(lines) != 4 || !strings.Contains(text, "PodLost") || strings.Contains(text, "canary") {
		t.Errorf("the log is:\n%s", text)
	}
}
