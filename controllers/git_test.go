//go:build envtest

package controllers_test

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/gittest"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/lab/checkout/gitfetch"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

func flagOf(container corev1.Container, name string) string {
	for i, arg := range container.Command {
		if value, found := strings.CutPrefix(arg, name+"="); found {
			return value
		} else if arg == name {
			return container.Command[i+1]
		}
	}
	return ""
}

// runCheckout does what a checkout pod's two containers do, with the real fetch and the real server.
func (n *fakeNode) runCheckout(pod *corev1.Pod, ip string) error {
	w, fetch := n.world, pod.Spec.InitContainers[0]
	parent, err := os.MkdirTemp("", "clawqa-checkout-")
	if err != nil {
		return err
	}
	w.t.Cleanup(func() { _ = os.RemoveAll(parent) })
	dir, ended := filepath.Join(parent, "tree"), &corev1.ContainerStateTerminated{}
	pod.Status.InitContainerStatuses = []corev1.ContainerStatus{{Name: fetch.Name, State: corev1.ContainerState{Terminated: ended}}}
	options := gitfetch.Options{URL: flagOf(fetch, "--url"), Ref: flagOf(fetch, "--ref"), ResolveOnly: slices.Contains(fetch.Command, "--resolve-only")}
	if ended.Message, err = gitfetch.Fetch(w.ctx, options, dir); err != nil {
		ended.ExitCode, ended.Message, pod.Status.Phase, pod.Status.ContainerStatuses = 1, err.Error(), corev1.PodFailed, nil
		return nil
	}

	var secret corev1.Secret
	if err := admin.Get(w.ctx, w.key(pod.Spec.Volumes[0].Secret.SecretName), &secret); err != nil {
		return err
	}
	var identity labapi.Identity
	if err := json.Unmarshal(secret.Data[string(labapi.RoleCheckout)], &identity); err != nil {
		return err
	}
	config, err := identity.TLS(labapi.Role(flagOf(pod.Spec.Containers[0], "--caller")))
	if err != nil {
		return err
	}
	listener, err := tls.Listen("tcp", net.JoinHostPort(ip, fmt.Sprint(runnerPort)), config)
	if err == nil {
		go func() { _ = checkout.Serve(w.ctx, listener, dir) }()
	}
	return err
}

const unitTest = "title: Unit\nscenario: {id: unit, surface: project, execution: {kind: vitest, path: test}}\n"

func servedProject(t *testing.T) (repo *gittest.Repository, url, commit string) {
	repo = gittest.New(t)
	commit = repo.Commit(map[string]string{"qa/a.yaml": definition("a"), "qa/unit.yaml": unitTest, "compose.yaml": "services: {}"})
	server := httptest.NewServer(repo.Handler())
	t.Cleanup(server.Close)
	return repo, server.URL + "/project", commit
}

func gitSource(url, ref, path string) v1alpha1.Source {
	return v1alpha1.Source{Git: &v1alpha1.GitSource{GitRepository: v1alpha1.GitRepository{URL: url, Ref: ref}, Path: path}}
}

func (w *world) podsOf(lab string) (parts []string) {
	for _, name := range w.node.podsCreated() {
		if part, found := strings.CutPrefix(name, lab+"-"); found {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts)
	return parts
}

func TestARunPinsOneCommitForAllItsLabs(t *testing.T) {
	w := newWorld(t)
	repo, url, first := servedProject(t)
	gate := make(chan struct{})
	w.script = passAfter(gate)
	spec := v1alpha1.QASuiteSpec{Concurrency: 1, Select: v1alpha1.Selector{IDs: v1alpha1.Names{"dm-chat-baseline", "a", "b", "unit"}}}
	spec.Sources = []v1alpha1.Source{{Builtin: &v1alpha1.BuiltinSource{}}, {Inline: definition("b")}, gitSource(url, "main", "qa")}
	w.startManager().apply(spec)
	w.awaitStart(1)
	second := repo.Commit(map[string]string{"qa/later.yaml": definition("later")})
	close(gate)

	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "4 of 4")
	if diff := cmp.Diff([]v1alpha1.Checkout{{URL: url, Ref: "main", Commit: first}}, status.Checkouts); diff != "" {
		t.Errorf("checkouts (-want +got):\n%s", diff)
	}
	pinned := &v1alpha1.GitRepository{URL: url, Ref: first}
	for id, want := range map[string]struct {
		checkout *v1alpha1.GitRepository
		pods     []string
	}{
		"dm-chat-baseline": {nil, []string{pods.Gateway, pods.Provider}},
		"a":                {pinned, []string{pods.Checkout, pods.Gateway, pods.Provider}},
		"b":                {pinned, []string{pods.Checkout, pods.Gateway, pods.Provider}},
		"unit":             {pinned, []string{pods.Checkout, pods.Gateway}},
	} {
		scenario := w.scenario(id)
		if got := w.podsOf(scenario.Status.Attempts[0].Lab); !cmp.Equal(scenario.Spec.Checkout, want.checkout) || !slices.Equal(got, want.pods) {
			t.Errorf("%s had the checkout %v and the pods %v, want %v", id, scenario.Spec.Checkout, got, want)
		}
	}
	if _, labs := w.started(); labs[0] == labs[1] || labs[1] != labs[2] {
		t.Errorf("only a and b should share a lab, got %v", labs)
	}
	w.expectFile(w.artifacts(status.RunStatus), report.EvidenceFile, `"vitest-test"`, `"sha": "`+first, `"qa/a.yaml"`)
	w.expectNothingLeft()

	w.edit(func(suite *v1alpha1.QASuite) { suite.Spec.Select.IDs = v1alpha1.Names{"later"} })
	if status = w.finished(2).Status; status.Passed != 1 || len(status.Checkouts) != 1 || status.Checkouts[0].Commit != second {
		t.Errorf("the next run got %+v, want the commit %s", status, second)
	}
}

func TestAGitSourceThatCannotBeReadNamesTheCause(t *testing.T) {
	w := newWorld(t).startManager()
	_, url, _ := servedProject(t)
	for i, test := range []struct {
		source       v1alpha1.Source
		reason, word string
	}{
		{gitSource(url, "gone", "qa"), verdict.ReasonCheckoutFailed, `the ref "gone"`},
		{gitSource(url+"-other", "", "qa"), verdict.ReasonCheckoutFailed, "repository not found"},
		{gitSource(url, "", "scenarios"), verdict.ReasonSourceNotFound, `spec.sources[0].git: the commit has no .yaml or .yml file at the path "scenarios"`},
		{gitSource(url, "", ""), verdict.ReasonScenarioInvalid, "compose.yaml"},
	} {
		if sources := []v1alpha1.Source{test.source}; i == 0 {
			w.apply(v1alpha1.QASuiteSpec{Sources: sources})
		} else {
			w.edit(func(suite *v1alpha1.QASuite) { suite.Spec.Sources = sources })
		}
		w.expect(w.finished(int64(i+1)).Status.RunStatus, v1alpha1.PhaseError, test.reason, test.word)
		w.expectNothingLeft()
	}
	w.expectStarts()
}

func TestTheAPITakesOnlyRemoteGitURLsWithoutCredentials(t *testing.T) {
	w := newWorld(t)
	for url, valid := range map[string]bool{
		"https://example.test/a/b.git": true, "http://git.ns.svc:8080/a": true, "ssh://git@example.test:22/a": true, "git@example.test:a/b.git": true,
		"https://qa:word@example.test/a": false, "https://token@example.test/a": false, "https://example.test/a?token=x": false,
		"ssh://git:word@example.test/a": false, "file:///srv/a": false, "/srv/a": false, "": false,
	} {
		suite := &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, GenerateName: "suite-"}}
		suite.Spec.Sources = []v1alpha1.Source{gitSource(url, "", "")}
		if err := admin.Create(w.ctx, suite); (err == nil) != valid {
			t.Errorf("%q: got %v", url, err)
		}
	}
}

func TestAScenarioOnItsOwnRetriesAtTheSameCommit(t *testing.T) {
	w := newWorld(t)
	repo, url, first := servedProject(t)
	gate := make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		if outcome := passAfter(gate)(c); c.number > 1 {
			return outcome
		}
		return fail(c)
	}
	scenario := &v1alpha1.QAScenario{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "alone"}}
	scenario.Spec.Definition, scenario.Spec.Checkout, scenario.Spec.Retries = unitTest, &v1alpha1.GitRepository{URL: url}, 1
	w.startManager().must(admin.Create(w.ctx, scenario))
	w.awaitStart(1)
	repo.Commit(map[string]string{"later": ""})
	gate <- struct{}{}
	var lab v1alpha1.QALab
	w.must(admin.Get(w.ctx, w.key(w.awaitStart(2)), &lab))
	if lab.Status.Checkout.Commit != first {
		t.Errorf("the retry has the checkout %+v, want %s", lab.Status.Checkout, first)
	}
	close(gate)
	w.await("the verdict", func() bool {
		w.must(admin.Get(w.ctx, w.key("alone"), scenario))
		return scenario.Status.Phase.Final()
	})
	w.expect(scenario.Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "flaky")
}
