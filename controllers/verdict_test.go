//go:build envtest

package controllers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestPassingSuiteSharesALabAndLeavesNothing(t *testing.T) {
	w := newWorld(t).startManager()
	spec := specOf("a", "b", "c")
	spec.Sources = append(spec.Sources, inline(definition("alone", isolated), definition("patched", "gatewayConfigPatch: {tools: {profile: full}}"))...)
	w.apply(spec)

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed", "5 of 5 passed")
	if want := (v1alpha1.TestedGateway{Digest: "sha256:abc", Version: "2026.9.6"}); !cmp.Equal(status.Gateway, want) {
		t.Errorf("tested gateway = %+v, want %+v", status.Gateway, want)
	}
	byLab := map[string]string{}
	ids, labs := w.started()
	for i, id := range ids {
		byLab[labs[i]] += id
	}
	var groups []string
	for lab, group := range byLab {
		groups = append(groups, group)
		if diff := cmp.Diff([]labapi.Stage{labapi.Drain, labapi.StopGateway, labapi.Capture, labapi.Release}, w.stages[lab]); diff != "" {
			t.Errorf("teardown of %s (-want +got):\n%s", lab, diff)
		}
	}
	if slices.Sort(groups); !slices.Equal(groups, []string{"abc", "alone", "patched"}) {
		t.Errorf("the labs ran %v", groups)
	}
	w.expectNothingLeft()
	files := w.artifacts(status.RunStatus)
	w.expectFile(files, report.MarkdownFile, "Title of a", "Title of patched", "Passed: 5")
	w.expectFile(files, report.SummaryFile, `"passed": 5`)
	w.expectFile(files, report.EvidenceFile, `"id": "alone"`)
}

func TestConcurrencyBoundsLabsWithPerScenarioIsolation(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		var labs v1alpha1.QALabList
		if err := admin.List(c.ctx, &labs, client.InNamespace(w.namespace)); err != nil || len(labs.Items) > 2 {
			t.Errorf("%d labs at once (%v), want at most 2", len(labs.Items), err)
		}
		return pass(c)
	}
	spec := specOf("a", "b", "c", "d", "e")
	spec.Concurrency, spec.Isolation = 2, v1alpha1.IsolationPerScenario
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	if _, labs := w.started(); len(slices.Compact(slices.Sorted(slices.Values(labs)))) != 5 {
		t.Errorf("the scenarios ran in %v, want five labs", labs)
	}
}

func TestOneFailedStepOfTenFailsScenarioAndSuite(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id != "bad" {
			return pass(c)
		}
		outcome := fail(c)
		outcome.Result.Steps = append(slices.Repeat(pass(c).Result.Steps, 9), outcome.Result.Steps...)
		return outcome
	}
	w.startManager().apply(specOf("good", "bad", "later"))

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "2 of 3 passed, 1 failed", `bad: step "the step": expected a marker`)
	w.expect(w.scenario("bad").Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonStepFailed)
	want := []v1alpha1.Failure{{
		ID: "bad", Scenario: w.scenario("bad").Name, Phase: v1alpha1.PhaseFailed, Step: "the step",
		Cause: v1alpha1.Cause{Reason: verdict.ReasonStepFailed, Message: "expected a marker"}, Transcript: "ASSISTANT bot: something else",
	}}
	if diff := cmp.Diff(want, status.Failures); diff != "" {
		t.Errorf("failures (-want +got):\n%s", diff)
	}
	if _, labs := w.started(); labs[0] != labs[1] || slices.Contains(labs[2:], labs[1]) {
		t.Errorf("the labs were %v; a failure must retire its lab", labs)
	}
	w.expectFile(w.artifacts(status.RunStatus), "scenarios/bad/attempt-1/gateway.log", "the log's last line")
	w.await("an event about the failure", func() bool {
		var events eventsv1.EventList
		w.must(admin.List(w.ctx, &events, client.InNamespace(w.namespace)))
		return slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool {
			return e.Regarding.Kind == "QASuite" && e.Reason == "ScenarioFailed" && strings.Contains(e.Note, "expected a marker")
		})
	})
}

func TestOnlyACompleteResultOfThisAttemptPasses(t *testing.T) {
	for name, spoil := range map[string]func(*labapi.Outcome){
		"none":              func(o *labapi.Outcome) { *o = labapi.Outcome{} },
		"another attempt's": func(o *labapi.Outcome) { o.AttemptID += "0" },
		"no steps":          func(o *labapi.Outcome) { o.Result.Steps = nil },
		"a failed step": func(o *labapi.Outcome) {
			o.Result.Steps = append(o.Result.Steps, verdict.Step{Status: verdict.StepFail})
		},
		"no phase": func(o *labapi.Outcome) { o.Result.Phase = "" },
		// An answer that is cut off, here by the limit on its size.
		"cut off": func(o *labapi.Outcome) { o.Result.Transcript = strings.Repeat("x", 33<<20) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.script = func(c call) labapi.Outcome {
				outcome := pass(c)
				spoil(&outcome)
				return outcome
			}
			w.startManager().apply(specOf("a"))
			w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonResultInvalid)
		})
	}
	t.Run("exit 0", func(t *testing.T) {
		w := newWorld(t)
		w.script = hang
		w.startManager().apply(specOf("a"))
		w.node.end(w.awaitStart(1) + "-gateway")
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonContainerExited, "exited with code 0")
		w.expectNothingLeft()
	})
}

func TestOnlyTheScenarioThatFailedToStartRunsAgain(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "c" && c.number == 1 {
			return breakLab(c, verdict.ReasonGatewayStartFailed, "the port was taken")
		}
		if c.id == "c" {
			_, labs := w.started()
			if left := strings.Join(w.leftovers(), " "); strings.Contains(left, labs[2]) {
				t.Errorf("the retry started while the first lab was there: %s", left)
			}
		}
		return pass(c)
	}
	spec := specOf("a", "b", "c")
	spec.Retries = 1
	w.startManager().apply(spec)

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed", "1 flaky")
	w.expectStarts("a", "b", "c", "c")
	if attempts := w.scenario("c").Status.Attempts; len(attempts) != 2 || attempts[0].Reason != verdict.ReasonGatewayStartFailed || status.Passed != 2 || status.Flaky != 1 {
		t.Errorf("attempts %+v, passed %d, flaky %d", attempts, status.Passed, status.Flaky)
	}
	w.expectFile(w.artifacts(status.RunStatus), report.MarkdownFile, "the port was taken")
}

func TestRetriesAreCappedByTheFile(t *testing.T) {
	w := newWorld(t)
	w.script = fail
	spec := v1alpha1.QASuiteSpec{Sources: inline(definition("twice"), definition("once", "execution: {retryCount: 0}"))}
	spec.Retries = 1
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "2 failed")
	w.expectStarts("once", "twice", "twice")
}

func TestALargeResultArrivesAmongManyContainers(t *testing.T) {
	w := newWorld(t)
	details := strings.Repeat("0123456789", 10_000) + "the end"
	w.script = func(c call) labapi.Outcome {
		outcome := pass(c)
		outcome.Result.Steps[0].Details = details
		return outcome
	}
	spec := specOf("a")
	patch := "apiVersion: v1\nkind: Pod\nmetadata: {name: gateway}\nspec:\n  containers:\n"
	for i := range 10 {
		patch += fmt.Sprintf("  - {name: extra-%d, image: extra, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}\n", i)
	}
	spec.Patches = []v1alpha1.Patch{{Patch: patch}}
	w.startManager().apply(spec)

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed")
	w.expectFile(w.artifacts(status.RunStatus), "scenarios/a/attempt-1/result.json", details)
	if shown := w.scenario("a").Status.Steps[0].Details; len(shown) > 512 || !strings.Contains(shown, "[cut]") {
		t.Errorf("the status shows %d bytes of details: %.100s", len(shown), shown)
	}
}

func TestATimeoutKeepsTheStepAndTheLog(t *testing.T) {
	w := newWorld(t)
	w.script = hang
	spec := specOf("slow", "never")
	spec.Suspend = true
	spec.Timeout = &metav1.Duration{Duration: 10 * time.Second}
	w.startManager().apply(spec)
	// The clock starts with a manager that is already up.
	w.await("the suite to be seen", func() bool { return w.suite().Status.Run != nil })
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Suspend = false })

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonTimedOut, "timeout of 10s")
	w.expect(w.scenario("slow").Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonTimedOut, `step "the step"`)
	w.expect(w.scenario("never").Status.RunStatus, v1alpha1.PhaseCancelled, verdict.ReasonTimedOut)
	w.expectNothingLeft()
	w.expectFile(w.artifacts(status.RunStatus), "scenarios/slow/attempt-1/gateway.log", "the log's last line")
}

func TestFailFastCancelsTheRest(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "bad" {
			w.awaitStart(2)
			return fail(c)
		}
		return hang(c)
	}
	w.startManager().apply(v1alpha1.QASuiteSpec{FailFast: true, Sources: inline(definition("bad", isolated), definition("running"), definition("waiting"))})
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 failed, 2 cancelled", "failFast")
	w.expectStarts("bad", "running")
	w.expectNothingLeft()
}

func TestARejectedConfigBootsOneLabOnly(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome { return breakLab(c, verdict.ReasonConfigRejected, `unknown key "nope"`) }
	spec := specOf("a", "b", "c")
	spec.Retries = 2
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonConfigRejected, "3 errored", `unknown key "nope"`)
	w.expectStarts("a")
}

func TestARefusedArtifactShowsAndHoldsNothingUp(t *testing.T) {
	w := newWorld(t)
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "none"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourceConfigMaps: resource.MustParse("0")}},
	}
	w.must(admin.Create(w.ctx, quota))
	w.await("the quota to count", func() bool { return admin.Get(w.ctx, w.key("none"), quota) == nil && len(quota.Status.Used) > 0 })
	w.script = fail
	w.startManager().apply(specOf("a"))

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "expected a marker")
	if !strings.Contains(status.Artifacts.Error, "exceeded quota") {
		t.Errorf("artifacts.error = %q", status.Artifacts.Error)
	}
	w.expectNothingLeft()
}
