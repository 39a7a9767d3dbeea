//go:build envtest && full

package controllers_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/lab/checkout"
)

const gitRepository = `
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system}
spec: {url: "https://git.example.test/bot", interval: 1m}
`

// startFlux runs the real kustomize-controller on the example gate. The test takes source-controller's part:
// publish makes the repository's files the artifact of a new commit.
func (w *world) startFlux(root string) (publish func() (revision string)) {
	program, err := filepath.EvalSymlinks(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kustomize-controller"))
	if err != nil {
		w.t.Fatalf("run `hack/tools kustomize-controller`: %v", err)
	}
	crds := filepath.Join(filepath.Dir(program), "crds")
	w.run("kubectl", "apply", "--server-side", "-f", crds)
	w.run("kubectl", "wait", "--for=condition=Established", "-f", crds)
	gate, err := os.ReadFile(examples + "/flux/gate.yaml")
	w.must(err)
	here := strings.NewReplacer("namespace: flux-system", "", "name: bot-deployed}", "name: bot-deployed-image}", "Namespace: bot-qa", "Namespace: "+w.namespace, "Namespace: bot", "Namespace: "+w.namespace+"-bot")
	served := w.t.TempDir()
	w.must(os.WriteFile(served+"/gate.yaml", []byte(here.Replace(string(gate))+"---"+gitRepository), 0o600))
	w.run("kubectl", "create", "namespace", w.namespace+"-bot")
	w.run("kubectl", "apply", "-f", served+"/gate.yaml")

	flux := exec.CommandContext(w.ctx, program, "--metrics-addr=0", "--health-addr=0", "--watch-all-namespaces=false", "--requeue-dependency=500ms")
	var log bytes.Buffer
	flux.Env, flux.Stderr = []string{"KUBECONFIG=" + kubeconfig, "RUNTIME_NAMESPACE=" + w.namespace}, &log
	w.must(flux.Start())
	server := httptest.NewServer(http.FileServer(http.Dir(served)))
	w.t.Cleanup(func() {
		server.Close()
		if _ = flux.Wait(); w.t.Failed() {
			w.t.Logf("%.20000s", &log)
		}
	})
	return func() string {
		var archive bytes.Buffer
		zipped := gzip.NewWriter(&archive)
		w.must(errors.Join(checkout.Pack(root, zipped), zipped.Close()))
		sum := fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))
		w.must(os.WriteFile(filepath.Join(served, sum), archive.Bytes(), 0o600))
		revision := "main@sha1:" + sum[:40]
		w.run("kubectl", "patch", "gitrepository/flux-system", "--subresource=status", "--type=merge", "--patch", fmt.Sprintf(
			`{"status": {"artifact": {"url": "%s/%s", "path": %[2]q, "digest": "sha256:%[2]s", "revision": %q, "lastUpdateTime": %q}}}`,
			server.URL, sum, revision, time.Now().UTC().Format(time.RFC3339)))
		return revision
	}
}

func (w *world) awaitFlux(name, path, word string) {
	w.t.Helper()
	w.await(fmt.Sprintf("%q in %s of Kustomization %s", word, path, name), func() bool {
		output, _ := w.command("kubectl", "get", "kustomization", name, "-o", "jsonpath={.status."+path+"}").Output()
		return strings.Contains(string(output), word)
	})
}

// expectRolledOut checks the config that the workload mounts, and that the suite compares with.
func (w *world) expectRolledOut(word string) {
	w.t.Helper()
	var bot appsv1.Deployment
	var config corev1.ConfigMap
	w.must(admin.Get(w.ctx, client.ObjectKey{Namespace: w.namespace + "-bot", Name: "bot"}, &bot))
	w.must(admin.Get(w.ctx, client.ObjectKey{Namespace: bot.Namespace, Name: bot.Spec.Template.Spec.Volumes[0].ConfigMap.Name}, &config))
	var baseline corev1.ConfigMap
	w.must(admin.Get(w.ctx, w.key("bot-deployed"), &baseline))
	if running, compared := config.Data["openclaw.json"], baseline.Data["openclaw.json"]; running != configOf(word) || compared != running {
		w.t.Errorf("the bot has the config %s and the baseline %s, want the %s one", running, compared, word)
	}
}

// rollOut plays the Deployment's controller, and waits until Flux has made the commit the baseline.
func (w *world) rollOut(revision, word string) {
	w.t.Helper()
	w.await("the baseline to advance", func() bool {
		var bot appsv1.Deployment
		if admin.Get(w.ctx, client.ObjectKey{Namespace: w.namespace + "-bot", Name: "bot"}, &bot) == nil && bot.Status.ObservedGeneration != bot.Generation {
			bot.Status = appsv1.DeploymentStatus{
				ObservedGeneration: bot.Generation, Replicas: 1, UpdatedReplicas: 1, ReadyReplicas: 1, AvailableReplicas: 1,
				Conditions: []appsv1.DeploymentCondition{
					{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue},
					{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"},
				},
			}
			_ = admin.Status().Update(w.ctx, &bot) // The next round tries again.
		}
		applied, _ := w.command("kubectl", "get", "kustomization", "bot-deployed", "-o", "jsonpath={.status.lastAppliedRevision}").Output()
		return string(applied) == revision
	})
	w.expectRolledOut(word)
}

func TestFluxHoldsBackACommitThatOpensTheBotsDMs(t *testing.T) {
	const readyMessage = `conditions[?(@.type=="Ready")].message`
	w := newWorld(t)
	w.script = refuseOpenDMs
	root, edit := w.exampleRepository()
	// Here the suite and Flux share a namespace, so each of the baseline's copies has a name of its own.
	for name, text := range map[string]string{
		"suite": "namespace: " + w.namespace + "\nresources: [../base]\n",
		"flux":  "namespace: " + w.namespace + "\nnameSuffix: -image\nresources: [../base]\npatches: [{target: {name: bot-deployed}, patch: '[{\"op\": \"remove\", \"path\": \"/data/openclaw.json\"}]'}]\n",
	} {
		w.must(os.WriteFile(root+"/config/gitops/flux/deployed/"+name+"/kustomization.yaml", []byte(text), 0o600))
	}
	w.run("kubectl", "apply", "--server-side", "--kustomize", root+"/config/gitops/flux/deployed")
	publish := w.startManager().startFlux(root)

	edit("good")
	w.rollOut(publish(), "good")

	edit("bad")
	publish()
	w.awaitFlux("bot-qa", readyMessage, "Failed")
	w.awaitFlux("bot", readyMessage, "dependency")
	w.expectRolledOut("good")

	edit("repaired")
	w.rollOut(publish(), "repaired")
}
