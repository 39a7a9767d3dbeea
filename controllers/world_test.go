//go:build envtest

package controllers_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/lab"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// world is a restricted namespace with a manager and a node of its own.
type world struct {
	t         *testing.T
	ctx       context.Context
	namespace string
	node      *fakeNode

	// Set these before the manager starts.
	script      func(call) labapi.Outcome
	stageErrors map[labapi.Stage][]string
	options     controllers.Options
	// crashAfter kills the next manager once that many of its writes have landed.
	crashAfter int32
	// network stands between the manager and the API server.
	network func(http.RoundTripper) http.RoundTripper
	// upload is what an upload pod does.
	upload func(context.Context, artifact.Upload) error
	// bootGate, unless nil, keeps runners Booting until it is closed.
	bootGate chan struct{}
	// beforeStage runs in a runner that is asked for a stage.
	beforeStage func(lab string, stage labapi.Stage)

	writes      atomic.Int32
	stopManager func()
	managerDone chan struct{}

	mutex  sync.Mutex
	starts []start
	stages map[string][]labapi.Stage
	// holders has the lab whose runner has each account.
	holders map[string]string
}

type start struct{ id, lab string }

func newWorld(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newSerialWorld(t)
}

func newSerialWorld(t *testing.T) *world {
	t.Helper()
	return newWorldIn(t, "")
}

// newWorldIn makes up a name for the namespace if it is given none.
func newWorldIn(t *testing.T, name string) *world {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: name, GenerateName: "test-", Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	w := &world{t: t, ctx: t.Context(), script: pass, stages: map[string][]labapi.Stage{}, holders: map[string]string{}}
	w.must(admin.Create(w.ctx, namespace))
	w.namespace = namespace.Name
	w.options = controllers.Options{
		Namespace: "clawqa-system", WatchNamespace: w.namespace, RunnerPort: runnerPort, ProbeAddress: "0", MetricsAddress: "0",
		Images: v1alpha1.Images{Gateway: "example.test/openclaw:1", Harness: "example.test/clawqa:1"},
		Limits: lab.Limits{Start: time.Minute, Silence: time.Minute, Stage: time.Minute, Quarantine: time.Hour},
		Leases: lease.Settings{Heartbeat: 10 * time.Second, Fence: time.Minute, Acquire: time.Minute},
		Clock:  clock.RealClock{},
	}
	w.node = &fakeNode{world: w, servers: map[string]*http.Server{}, runners: map[string]*fakeRunner{}}
	events, err := admin.Watch(w.ctx, &corev1.PodList{}, &client.ListOptions{Namespace: w.namespace, Raw: &metav1.ListOptions{ResourceVersion: "0"}})
	w.must(err)
	var node sync.WaitGroup
	node.Go(func() { w.node.run(events) })
	t.Cleanup(node.Wait)
	return w
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (w *world) startManager() *world {
	ctx, cancel := context.WithCancel(w.ctx)
	config, options, crashAfter := rest.CopyConfig(managerConfig), w.options, w.crashAfter
	w.crashAfter = 0
	config.Wrap(w.network)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			response, err := next.RoundTrip(request)
			if err == nil && request.Method != http.MethodGet && response.StatusCode < 300 && !strings.Contains(request.URL.Path, "/events") &&
				strings.Contains(request.URL.Path, w.namespace) && w.writes.Add(1) == crashAfter {
				cancel()
				return nil, errors.Join(errors.New("crashed before the answer came"), response.Body.Close())
			}
			return response, err
		})
	})
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := controllers.Run(ctx, config, options); err != nil && ctx.Err() == nil {
			w.t.Errorf("manager: %v", err)
		}
	}()
	w.managerDone, w.stopManager = done, func() { cancel(); <-done }
	w.t.Cleanup(w.stopManager)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: w.namespace, Name: name}
}

func (w *world) noteStart(id, lab string) (number int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.starts = append(w.starts, start{id, lab})
	return len(slices.DeleteFunc(slices.Clone(w.starts), func(s start) bool { return s.id != id }))
}

func (w *world) noteStage(lab string, stage labapi.Stage) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.stages[lab] = append(w.stages[lab], stage)
}

// started returns the id of each attempt that a runner has run, in order, and its lab.
func (w *world) started() (ids, labs []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, s := range w.starts {
		ids, labs = append(ids, s.id), append(labs, s.lab)
	}
	return ids, labs
}

// awaitStart returns the lab of the nth attempt, counted from 1.
func (w *world) awaitStart(n int) string {
	w.t.Helper()
	w.await(fmt.Sprintf("attempt %d to start", n), func() bool { ids, _ := w.started(); return len(ids) >= n })
	_, labs := w.started()
	return labs[n-1]
}

// await is patient because the race detector makes the manager many times slower.
func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			var dump []byte
			for _, list := range []client.ObjectList{&v1alpha1.QASuiteList{}, &v1alpha1.QAScenarioList{}, &v1alpha1.QALabList{}} {
				_ = admin.List(w.ctx, list, client.InNamespace(w.namespace))
				objects, _ := meta.ExtractList(list)
				for _, object := range objects {
					object.(client.Object).SetManagedFields(nil)
					data, _ := yaml.Marshal(object)
					dump = fmt.Appendf(dump, "---\n%.6000s", data)
				}
			}
			w.t.Fatalf("gave up waiting for %s\n%s", what, dump)
		}
	}
}

// definition is a scenario file. The lines go under `scenario:`.
func definition(id string, lines ...string) string {
	return fmt.Sprintf("title: Title of %s\nscenario:\n  id: %[1]s\n  surface: dm\n  %s\nflow:\n  steps:\n    - name: the step\n      actions:\n        - assert: 'true'\n",
		id, strings.Join(lines, "\n  "))
}

const isolated = "execution: {suiteIsolation: isolated}"

func inline(definitions ...string) (sources []v1alpha1.Source) {
	for _, text := range definitions {
		sources = append(sources, v1alpha1.Source{Inline: text})
	}
	return sources
}

// specOf has an inline scenario for each id.
func specOf(ids ...string) (spec v1alpha1.QASuiteSpec) {
	for _, id := range ids {
		spec.Sources = append(spec.Sources, inline(definition(id))...)
	}
	return spec
}

func (w *world) apply(spec v1alpha1.QASuiteSpec) {
	w.t.Helper()
	w.must(admin.Create(w.ctx, &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "suite"}, Spec: spec}))
}

func (w *world) suite() *v1alpha1.QASuite {
	w.t.Helper()
	suite := &v1alpha1.QASuite{}
	w.must(admin.Get(w.ctx, w.key("suite"), suite))
	return suite
}

func (w *world) edit(change func(*v1alpha1.QASuite)) {
	w.t.Helper()
	w.must(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		suite := w.suite()
		change(suite)
		return admin.Update(w.ctx, suite)
	}))
}

// finished waits for the verdict of a run as `kubectl wait --for=condition=Finished` would.
func (w *world) finished(run int64) *v1alpha1.QASuite {
	w.t.Helper()
	var suite *v1alpha1.QASuite
	w.await(fmt.Sprintf("run %d to finish", run), func() bool {
		suite = w.suite()
		finished := meta.FindStatusCondition(suite.Status.Conditions, v1alpha1.ConditionFinished)
		return finished != nil && finished.Status == metav1.ConditionTrue && finished.ObservedGeneration == suite.Generation && suite.Status.Run.Number >= run
	})
	if suite.Status.Run.Number != run {
		w.t.Fatalf("run %d has finished, want run %d", suite.Status.Run.Number, run)
	}
	return suite
}

// expect checks a status's phase, its reason, and the words that its message must have.
func (w *world) expect(status v1alpha1.RunStatus, phase v1alpha1.Phase, reason string, words ...string) {
	w.t.Helper()
	cause := runstatus.CauseOf(&status)
	if status.Phase != phase || cause.Reason != reason || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(cause.Message, word) }) {
		w.t.Errorf("got %s, %s: %s\nwant %s, %s, with %q", status.Phase, cause.Reason, cause.Message, phase, reason, words)
	}
}

func (w *world) scenario(id string) *v1alpha1.QAScenario {
	w.t.Helper()
	var list v1alpha1.QAScenarioList
	w.must(admin.List(w.ctx, &list, client.InNamespace(w.namespace)))
	i := slices.IndexFunc(list.Items, func(s v1alpha1.QAScenario) bool { return s.Annotations[v1alpha1.AnnotationID] == id })
	if i < 0 {
		w.t.Fatalf("there is no scenario %s", id)
	}
	return &list.Items[i]
}

// leftovers names the labs, and the objects of labs, that exist.
func (w *world) leftovers() (names []string) {
	w.t.Helper()
	for _, list := range []client.ObjectList{&v1alpha1.QALabList{}, &corev1.PodList{}, &corev1.SecretList{}, &networkingv1.NetworkPolicyList{}} {
		w.must(admin.List(w.ctx, list, client.InNamespace(w.namespace)))
		objects, err := meta.ExtractList(list)
		w.must(err)
		for _, object := range objects {
			names = append(names, fmt.Sprintf("%T %s", object, object.(client.Object).GetName()))
		}
	}
	return names
}

func (w *world) expectNothingLeft() {
	w.t.Helper()
	if names := w.leftovers(); len(names) > 0 {
		w.t.Errorf("left behind: %v", names)
	}
}

func (w *world) artifacts(status v1alpha1.RunStatus) artifact.Files {
	w.t.Helper()
	selector, err := labels.Parse(status.Artifacts.ConfigMaps)
	w.must(err)
	var parts corev1.ConfigMapList
	w.must(admin.List(w.ctx, &parts, client.InNamespace(w.namespace), client.MatchingLabelsSelector{Selector: selector}))
	w.must(children.Parts{Reader: admin}.Fill(w.ctx, parts.Items))
	files, err := artifact.Join(parts.Items)
	w.must(err)
	return files
}

func (w *world) expectFile(files artifact.Files, name string, words ...string) {
	w.t.Helper()
	for _, word := range words {
		if !strings.Contains(string(files[name]), word) {
			w.t.Errorf("%s lacks %q:\n%.3000s", name, word, files[name])
		}
	}
}

func (w *world) expectStarts(want ...string) {
	w.t.Helper()
	got, _ := w.started()
	if slices.Sort(got); !slices.Equal(got, want) {
		w.t.Errorf("the runners ran %v, want %v", got, want)
	}
}
