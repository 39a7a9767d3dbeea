//go:build envtest

package controllers_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const oldImage = "example.test/openclaw:old"

func imageID(image string) string {
	if image == oldImage {
		return "example.test/image@sha256:old"
	}
	return "example.test/image@sha256:abc"
}

func (c call) config() labapi.Config {
	c.runner.mutex.Lock()
	defer c.runner.mutex.Unlock()
	return c.runner.config
}

func (c call) onBaseline() bool { return strings.Contains(string(c.config().Setup), `"baseline":true`) }

func comparing(ids ...string) v1alpha1.QASuiteSpec {
	spec := specOf(ids...)
	spec.CompareWith = &v1alpha1.CompareWith{Gateway: v1alpha1.BaselineGateway{Image: oldImage}, State: v1alpha1.StateFresh}
	return spec
}

func TestAnUpgradeCheckCountsEachChange(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "still" || c.id == "fixed" && c.onBaseline() || c.id == "regressed" && !c.onBaseline() {
			return fail(c)
		}
		return pass(c)
	}
	w.startManager().apply(comparing("same", "fixed", "regressed", "still"))
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseFailed, compare.ReasonRegressed, "1 regressed, 1 still failing, 1 fixed, 1 unchanged; both sides started empty", "; regressed: step")
	want := &v1alpha1.Comparison{Regressed: 1, Fixed: 1, StillFailing: 1, Unchanged: 1, Changes: []v1alpha1.Change{
		{ID: "regressed", Change: "Regressed", Baseline: "Passed", Candidate: "Failed"},
		{ID: "still", Change: "StillFailing", Baseline: "Failed", Candidate: "Failed"},
		{ID: "fixed", Change: "Fixed", Baseline: "Failed", Candidate: "Passed"},
	}}
	if diff := cmp.Diff(want, status.Comparison); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if got := fmt.Sprint(status.Total, status.Passed, status.Failed, " ", status.BaselineGateway.Digest, " ", status.Gateway.Digest); got != "4 2 2 sha256:old sha256:abc" {
		t.Errorf("the counts and the digests are %s", got)
	}
	files := w.artifacts(status.RunStatus)
	w.expectFile(files, report.MarkdownFile, "| regressed | regressed | Passed | Failed |", oldImage, "On the baseline: fixed")
	w.expectFile(files, "scenarios/still/attempt-1/gateway.log", "last line")
	w.expectFile(files, "scenarios/still_baseline_/attempt-1/gateway.log", "last line")
	w.expectNothingLeft()
}

func TestACandidateThatWillNotBootRegresses(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.onBaseline() {
			return pass(c)
		}
		return breakLab(c, verdict.ReasonConfigRejected, "unknown key")
	}
	w.startManager().apply(comparing("a", "b"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, compare.ReasonRegressed, "2 regressed", "unknown key")
}

func TestAnOldFailureNeitherFailsNorStopsAnUpgradeCheck(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "still" {
			return fail(c)
		}
		return pass(c)
	}
	spec := comparing("still", "works")
	spec.FailFast = true
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "0 regressed, 1 still failing, 0 fixed, 1 unchanged")
}

func TestAConfigInASecretReachesLabsStrippedAndIsPartOfTheRun(t *testing.T) {
	w := newWorld(t)
	w.options.Leases.Heartbeat = 200 * time.Millisecond
	given := make(chan labapi.Inputs, 8)
	w.script = func(c call) labapi.Outcome {
		given <- c.config().Inputs
		return pass(c)
	}
	meta := metav1.ObjectMeta{Namespace: w.namespace, Name: "bot"}
	secret := &corev1.Secret{ObjectMeta: meta, StringData: map[string]string{"openclaw.json": `{hooks: {token: "MARKER-hook"}, a: "${GONE}"}`}}
	workspace := &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"skills__a__SKILL.md": "first"}}
	w.must(admin.Create(w.ctx, secret))
	w.must(admin.Create(w.ctx, workspace))
	spec := specOf("a")
	spec.Gateway.ConfigFrom = &v1alpha1.ConfigSource{Secret: &v1alpha1.LocalReference{Name: "bot"}}
	spec.Gateway.WorkspaceFrom = []v1alpha1.WorkspaceSource{{ConfigMap: &v1alpha1.LocalReference{Name: "bot"}}}
	w.startManager().apply(spec)

	expectRun := func(run int64, config, skill string) v1alpha1.QASuiteStatus {
		t.Helper()
		status := w.finished(run).Status
		w.expect(status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
		inputs := artifact.Files(<-given)
		w.expectFile(inputs, labapi.InputConfig, config)
		w.expectFile(inputs, "workspace/skills/a/SKILL.md", skill)
		return status
	}
	status := expectRun(1, `"token":"stripped-by-clawqa"`, "first")
	if diff := cmp.Diff([]string{"a: ${GONE} is unresolved", "hooks.token: a secret is stripped"}, status.Untested); diff != "" {
		t.Errorf("untested (-want +got):\n%s", diff)
	}
	var configMaps corev1.ConfigMapList
	resources, err := json.Marshal([]any{w.suite(), w.scenario("a")})
	w.must(err)
	if strings.Contains(string(resources), "MARKER") {
		t.Errorf("the secret is in:\n%s", resources)
	}

	workspace.Data["skills__a__SKILL.md"] = "second"
	w.must(admin.Update(w.ctx, workspace))
	expectRun(2, "hooks", "second")
	secret.Data["openclaw.json"] = []byte(`{cron: {enabled: true}}`)
	w.must(admin.Update(w.ctx, secret))
	expectRun(3, "cron", "second")
	w.must(admin.List(w.ctx, &configMaps, client.InNamespace(w.namespace), client.HasLabels{v1alpha1.Prefix + "snapshot"}))
	if len(configMaps.Items) != 1 {
		t.Errorf("%d snapshots are kept", len(configMaps.Items))
	}
}

func TestAScenarioOnItsOwnFollowsItsConfig(t *testing.T) {
	w := newWorld(t)
	w.options.Leases.Heartbeat = 200 * time.Millisecond
	w.script = func(c call) labapi.Outcome {
		if strings.Contains(string(c.config().Inputs[labapi.InputConfig]), "cron") {
			return pass(c)
		}
		return fail(c)
	}
	meta := metav1.ObjectMeta{Namespace: w.namespace, Name: "bot"}
	config := &corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"openclaw.json": `{$include: "./more"}`}}
	scenario := &v1alpha1.QAScenario{ObjectMeta: meta, Spec: v1alpha1.QAScenarioSpec{Definition: definition("a")}}
	scenario.Spec.Gateway.ConfigFrom = &v1alpha1.ConfigSource{ConfigMap: &v1alpha1.LocalReference{Name: "bot"}}
	w.must(admin.Create(w.ctx, config))
	w.must(admin.Create(w.ctx, scenario))
	w.startManager()
	ended := func(run int64) v1alpha1.RunStatus {
		w.await("the verdict", func() bool {
			w.must(admin.Get(w.ctx, w.key("bot"), scenario))
			return scenario.Status.Phase.Final() && scenario.Status.Run.Number == run
		})
		return scenario.Status.RunStatus
	}
	w.expect(ended(1), v1alpha1.PhaseError, verdict.ReasonSpecInvalid, `$include "./more" is unresolved: ConfigMap bot has no key more`)
	config.Data["more"] = `{cron: {}}`
	w.must(admin.Update(w.ctx, config))
	w.expect(ended(2), v1alpha1.PhasePassed, verdict.ReasonPassed)
}
