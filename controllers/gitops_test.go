//go:build envtest

package controllers_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
)

const (
	examples  = "../config/gitops"
	botConfig = "config/gitops/bot/release/openclaw.json"
)

// failSecond plays a good commit, a bad one and its repair.
func failSecond(c call) labapi.Outcome {
	if c.number == 2 {
		return fail(c)
	}
	return pass(c)
}

// refuseOpenDMs plays a Gateway that fails its checks if its config lets anyone write to it.
func refuseOpenDMs(c call) labapi.Outcome {
	c.runner.mutex.Lock()
	defer c.runner.mutex.Unlock()
	if bytes.Contains(c.runner.config.Inputs[labapi.InputConfig], []byte(`"open"`)) {
		return fail(c)
	}
	return pass(c)
}

// command is kubectl or helm, in the world's namespace.
func (w *world) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(w.ctx, filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), program), append(args, "--namespace", w.namespace)...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig, "KUBECACHEDIR="+w.t.TempDir())
	return cmd
}

func (w *world) run(program string, args ...string) {
	w.t.Helper()
	if output, err := w.command(program, args...).CombinedOutput(); err != nil {
		w.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

// exampleRepository returns a copy of the examples, and a function that changes only the Gateway's config in it.
func (w *world) exampleRepository() (root string, edit func(prefix string)) {
	root = w.t.TempDir()
	w.must(os.CopyFS(filepath.Join(root, "config/gitops"), os.DirFS(examples)))
	return root, func(prefix string) {
		w.must(os.WriteFile(filepath.Join(root, botConfig), []byte(configOf(prefix)), 0o600))
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}

// expectHealth asks Flux's evaluator, and Argo CD's interpreter with our script and the base library alone.
func (w *world) expectHealth(flux kstatus.Status, argo string) {
	w.t.Helper()
	w.expectKstatus("QASuite", "bot", flux)
	var patch corev1.ConfigMap
	suite := &unstructured.Unstructured{}
	suite.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("QASuite"))
	data, err := os.ReadFile(examples + "/argocd/health.yaml")
	w.must(errors.Join(err, yaml.UnmarshalStrict(data, &patch), admin.Get(w.ctx, w.key("bot"), suite)))

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, suite.Object))
	w.must(state.DoString(patch.Data["resource.customizations.health.clawqa.dev_QASuite"]))
	if got := state.GetField(state.Get(-1), "status").String(); got != argo {
		w.t.Errorf("Argo CD reads %s, want %s", got, argo)
	}
}

// configOf differs from the others only in its prefix, and for "bad" in whom the bot answers.
func configOf(prefix string) string {
	access := `dmPolicy: "allowlist", allowFrom: ["1001"]`
	if prefix == "bad" {
		access = `dmPolicy: "open", allowFrom: ["*"]`
	}
	return `{messages: {responsePrefix: "` + prefix + `"}, channels: {telegram: {botToken: "${TOKEN}", ` + access + `}}}`
}

func (w *world) awaitBot(run int64) {
	w.t.Helper()
	w.await("the example's verdict", func() bool {
		var suite v1alpha1.QASuite
		w.must(admin.Get(w.ctx, w.key("bot"), &suite))
		return suite.Status.Phase.Final() && suite.Status.Run.Number == run
	})
}

func TestAConfigOnlyCommitIsNeverJudgedByThePreviousPass(t *testing.T) {
	w := newWorld(t)
	gate := make(chan struct{})
	w.script = func(c call) labapi.Outcome { passAfter(gate)(c); return refuseOpenDMs(c) }
	root, edit := w.exampleRepository()
	apply := func(dir string) {
		built, err := w.command("kubectl", "kustomize", root+"/config/gitops/flux/"+dir).Output()
		w.must(err)
		w.must(os.WriteFile(root+"/built.yaml", bytes.ReplaceAll(built, []byte("${DEPLOYED_IMAGE}"), []byte(openclaw.DefaultImage)), 0o600))
		w.run("kubectl", "apply", "--server-side", "-f", root+"/built.yaml")
	}
	sync := func() { apply("qa") }
	apply("deployed/base")

	sync()
	w.expectHealth(kstatus.InProgressStatus, "Progressing")
	w.startManager().awaitStart(1)
	w.expectHealth(kstatus.InProgressStatus, "Progressing")
	close(gate)
	w.awaitBot(1)
	w.expectHealth(kstatus.CurrentStatus, "Healthy")

	// The worst case: the operator has not noticed the commit yet.
	w.stopManager()
	edit("bad")
	sync()
	w.expectHealth(kstatus.InProgressStatus, "Progressing")
	w.startManager().awaitBot(2)
	w.expectHealth(kstatus.FailedStatus, "Degraded")

	edit("repaired")
	sync()
	w.awaitBot(3)
	w.expectHealth(kstatus.CurrentStatus, "Healthy")
}

func TestTheAPITakesTheArgoCDExample(t *testing.T) {
	newWorld(t).run("kubectl", "apply", "--server-side", "--dry-run=server", "--validate=strict", "--kustomize", examples+"/argocd/app")
}

func TestHelmWaitsForTheVerdictOfEachConfig(t *testing.T) {
	w := newWorld(t)
	w.script = failSecond
	root, edit := w.exampleRepository()
	w.startManager()
	for i, config := range []string{"good", "bad", "repaired"} {
		edit(config)
		output, err := w.command("helm", "upgrade", "--install", "bot", examples+"/helm", "--wait", "--timeout=3m",
			"--set-file", "config="+filepath.Join(root, botConfig)).CombinedOutput()
		started, _ := w.started()
		if failed := err != nil && strings.Contains(string(output), "Failed"); failed != (config == "bad") || failed != (err != nil) || len(started) != i+1 {
			t.Fatalf("the %s config gave %v after %d runs:\n%s", config, err, len(started), output)
		}
	}
}
