//go:build envtest

package controllers_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const snapshotLabel = v1alpha1.Prefix + "snapshot"

// allButSecrets returns what someone who cannot read Secrets can learn, with the bundles unpacked.
func (w *world) allButSecrets() string {
	w.t.Helper()
	var configMaps corev1.ConfigMapList
	lists := []client.ObjectList{
		&configMaps, &v1alpha1.QASuiteList{}, &v1alpha1.QAScenarioList{}, &v1alpha1.QALabList{}, &corev1.PodList{}, &corev1.EventList{},
	}
	for _, list := range lists {
		w.must(admin.List(w.ctx, list, client.InNamespace(w.namespace)))
	}
	all, err := json.Marshal(lists)
	w.must(err)
	for _, configMap := range configMaps.Items {
		for _, data := range configMap.BinaryData {
			files, err := artifact.Unpack(data)
			w.must(err)
			all = fmt.Appendf(all, "%s", files)
		}
	}
	return string(all)
}

func TestWhatCameFromASecretIsStoredOnlyInASecret(t *testing.T) {
	w := newWorld(t)
	w.options.Leases.Heartbeat = 200 * time.Millisecond
	given, proceed := make(chan labapi.Inputs, 8), make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		given <- c.config().Inputs
		select {
		case <-proceed:
		case <-t.Context().Done():
		}
		return pass(c)
	}
	// No rule could know that these words are secret.
	secrets := map[string]*corev1.Secret{
		"bot":       {StringData: map[string]string{"openclaw.json": `{messages: {responsePrefix: "PRIVATE config"}}`}},
		"workspace": {StringData: map[string]string{"skills__a__SKILL.md": "PRIVATE skill"}},
		"plugin":    {StringData: map[string]string{"openclaw.plugin.json": `{"id": "mine"}`, "index.js": "// PRIVATE plugin"}},
	}
	for name, secret := range secrets {
		secret.Namespace, secret.Name = w.namespace, name
		w.must(admin.Create(w.ctx, secret))
	}
	spec := specOf("a")
	spec.Gateway.OwnSetup = v1alpha1.OwnSetup{
		ConfigFrom:    &v1alpha1.ConfigSource{Secret: &v1alpha1.LocalReference{Name: "bot"}},
		WorkspaceFrom: []v1alpha1.WorkspaceSource{{Secret: &v1alpha1.LocalReference{Name: "workspace"}}},
		Plugins:       []v1alpha1.PluginSource{{Secret: &v1alpha1.LocalReference{Name: "plugin"}}},
	}
	w.startManager().apply(spec)

	w.await("the lab's inputs", func() bool { return len(given) > 0 })
	files, during := artifact.Files(<-given), w.allButSecrets()
	close(proceed)
	w.expectFile(files, labapi.InputConfig, "PRIVATE config")
	w.expectFile(files, "workspace/skills/a/SKILL.md", "PRIVATE skill")
	w.expectFile(files, "plugins/mine/index.js", "PRIVATE plugin")
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
	if all := during + w.allButSecrets(); strings.Contains(all, "PRIVATE") {
		t.Errorf("a Secret's content is in:\n%s", all)
	}

	// A ConfigMap that poses as an earlier snapshot must not make the manager delete the user's Secret of its name.
	posing := children.ScopeFor(w.suite(), children.KindSuite, 1).Meta("bot")
	posing.Labels[snapshotLabel], posing.Labels[v1alpha1.Prefix+"in-secret"] = "true", "true"
	w.must(admin.Create(w.ctx, &corev1.ConfigMap{ObjectMeta: posing}))
	secrets["workspace"].Data["skills__a__SKILL.md"] = []byte("PRIVATE edit")
	w.must(admin.Update(w.ctx, secrets["workspace"]))
	w.expect(w.finished(2).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
	w.expectFile(artifact.Files(<-given), "workspace/skills/a/SKILL.md", "PRIVATE edit")
	var snapshots corev1.SecretList
	w.must(admin.List(w.ctx, &snapshots, client.InNamespace(w.namespace), client.HasLabels{snapshotLabel}))
	if len(snapshots.Items) != 1 || children.RunOf(&snapshots.Items[0]) != 2 || metav1.GetControllerOf(&snapshots.Items[0]) == nil {
		t.Errorf("%d snapshots are kept; want the second run's, owned by its suite", len(snapshots.Items))
	}
}

func TestWhatABotQuotesFromASecretIsStoredOnlyInASecret(t *testing.T) {
	quoting := func(end func(call) labapi.Outcome) func(call) labapi.Outcome {
		return func(c call) labapi.Outcome {
			outcome := end(c)
			result := &outcome.Result
			result.Trace = verdict.Trace{{Kind: v1alpha1.MomentBot, Text: "PRIVATE reply"}}
			if result.Phase == verdict.Failed {
				result.Message, result.Transcript, result.Notes = "PRIVATE message", "PRIVATE chat", []string{"PRIVATE note"}
				result.Files = map[string][]byte{"gateway.log": []byte("PRIVATE log")}
			}
			return outcome
		}
	}
	for reason, test := range map[string]struct {
		script     func(call) labapi.Outcome
		says, page string
	}{
		verdict.ReasonPassed:          {quoting(pass), "1 of 1", "PRIVATE reply"},
		verdict.ReasonScenariosFailed: {quoting(fail), run.Withheld, "PRIVATE message"},
		verdict.ReasonConfigRejected: {func(c call) labapi.Outcome {
			return breakLab(c, verdict.ReasonConfigRejected, "the Gateway rejected its config: tools.profile: got PRIVATE")
		}, "tools.profile: refused", "got PRIVATE"},
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWorld(t)
			w.script = test.script
			w.must(admin.Create(w.ctx, &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "workspace"}, StringData: map[string]string{"AGENTS.md": "PRIVATE"},
			}))
			spec := specOf("a")
			spec.Gateway.WorkspaceFrom = []v1alpha1.WorkspaceSource{{Secret: &v1alpha1.LocalReference{Name: "workspace"}}}
			w.startManager().apply(spec)
			status := w.finished(1).Status.RunStatus
			if cause := runstatus.CauseOf(&status); cause.Reason != reason || !strings.Contains(cause.Message, test.says) {
				t.Errorf("got %+v, want %q", cause, test.says)
			}
			if all := w.allButSecrets(); strings.Contains(all, "PRIVATE") {
				t.Errorf("a Secret's content is in:\n%s", all)
			}
			w.expectFile(w.artifacts(status), report.HTMLFile, test.page)
		})
	}
}

func TestASnapshotThatAnEarlierReleaseLeftInConfigMapsIsReadAndThenDeleted(t *testing.T) {
	w := newWorld(t)
	store := inputs.Store{Client: admin, Reader: admin}
	owner := &metav1.ObjectMeta{Namespace: w.namespace, Name: "suite", UID: "suite-uid"}
	scope := children.ScopeFor(owner, children.KindSuite, 1)
	data, err := artifact.Pack(artifact.Files{labapi.InputConfig: []byte("stored before")}, nil, 1<<20)
	w.must(err)
	part := artifact.Split(scope.Name("inputs", false), data)[0]
	part.Namespace, part.Labels[snapshotLabel] = w.namespace, "true"
	part.Labels[v1alpha1.LabelOwner], part.Labels[v1alpha1.LabelRun] = string(owner.UID), "1"
	w.must(admin.Create(w.ctx, &part))

	lab := &v1alpha1.QALab{ObjectMeta: scope.Meta("lab")}
	lab.Spec.Gateway.ConfigFrom = &v1alpha1.ConfigSource{Secret: &v1alpha1.LocalReference{Name: "bot"}}
	files, err := store.Load(w.ctx, lab, false)
	w.must(err)
	w.expectFile(artifact.Files(files), labapi.InputConfig, "stored before")

	scope.Run++
	w.must(store.Save(w.ctx, scope, []prepare.Entry{{Inputs: files, InputsFromSecret: true}}))
	if err := admin.Get(w.ctx, client.ObjectKeyFromObject(&part), &part); !apierrors.IsNotFound(err) {
		t.Errorf("after the next run's snapshot, reading the old ConfigMap gives %v", err)
	}
}
