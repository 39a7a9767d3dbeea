//go:build envtest

package controllers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/gittest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// newTimedWorld has a clock that moves only by travel.
func newTimedWorld(t *testing.T, now time.Time) *world {
	w := newWorld(t)
	w.options.Clock = clocktesting.NewFakeClock(now)
	return w
}

// travel moves the clock, and returns once the manager has looked at the suite again. Its timers run on the real clock.
func (w *world) travel(by time.Duration) v1alpha1.QASuiteStatus {
	w.t.Helper()
	w.options.Clock.(*clocktesting.FakeClock).Step(by)
	return w.observed(func(spec *v1alpha1.QASuiteSpec) { spec.Concurrency++ })
}

func (w *world) observed(change func(*v1alpha1.QASuiteSpec)) v1alpha1.QASuiteStatus {
	w.t.Helper()
	// A patch cannot conflict with the manager's writes to the status.
	suite := w.suite()
	patch := client.MergeFrom(suite.DeepCopy())
	change(&suite.Spec)
	w.must(admin.Patch(w.ctx, suite, patch))
	w.await("the edit to be seen", func() bool { suite = w.suite(); return suite.Status.ObservedGeneration == suite.Generation })
	return suite.Status
}

func (w *world) expectNextRun(status v1alpha1.QASuiteStatus, run int64, want string) {
	w.t.Helper()
	got := ""
	if status.NextRunTime != nil {
		got = status.NextRunTime.UTC().Format(time.RFC3339)
	}
	if status.Run.Number != run || got != want {
		w.t.Errorf("run %d with the next at %q, want run %d with the next at %q", status.Run.Number, got, run, want)
	}
}

func (w *world) expectHistory(status v1alpha1.QASuiteStatus, want ...string) {
	w.t.Helper()
	var got []string
	for _, past := range status.History {
		got = append(got, strings.Join(append([]string{fmt.Sprint(past.Number), string(past.Trigger), past.Reason}, past.Commits...), " "))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("history (-want +got):\n%s", diff)
	}
}

func TestAScheduleNeitherOverlapsNorPilesUp(t *testing.T) {
	const day = 24 * time.Hour
	w := newTimedWorld(t, time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC))
	gate := make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		switch c.number {
		case 1:
			return pass(c)
		case 2:
			passAfter(gate)(c)
			return fail(c)
		case 3:
			return hang(c)
		}
		return pass(c)
	}
	spec := specOf("a")
	spec.Schedule, spec.TimeZone = "0 3 * * *", "Asia/Tokyo"
	w.startManager().apply(spec)
	w.expectNextRun(w.finished(1).Status, 1, "2030-01-01T18:00:00Z")
	w.expectNextRun(w.travel(6*time.Hour-time.Second), 1, "2030-01-01T18:00:00Z")

	w.travel(time.Second)
	w.awaitStart(2)
	w.expectKstatus("QASuite", "suite", kstatus.CurrentStatus)
	status := w.travel(2 * day)
	w.expectNextRun(status, 2, "")
	if !meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionFinished) {
		t.Errorf("a run under way shows %+v", status.Conditions)
	}
	close(gate)
	w.expectNextRun(w.finished(2).Status, 2, "2030-01-04T18:00:00Z")
	w.expectKstatus("QASuite", "suite", kstatus.FailedStatus)

	w.stopManager()
	w.options.Clock.(*clocktesting.FakeClock).Step(30 * day)
	w.startManager().awaitStart(3)
	w.expectKstatus("QASuite", "suite", kstatus.FailedStatus)
	// A change is never judged by the verdict that a scheduled run holds.
	status = w.observed(func(spec *v1alpha1.QASuiteSpec) { spec.Rerun, spec.Suspend = "changed", true })
	w.expectKstatus("QASuite", "suite", kstatus.InProgressStatus)
	w.expectNextRun(status, 4, "")
	w.observed(func(spec *v1alpha1.QASuiteSpec) { spec.Suspend = false })
	status = w.finished(4).Status
	w.expectNextRun(status, 4, "2030-02-03T18:00:00Z")
	w.expectHistory(status, "4 Change Passed", "3 Schedule Superseded", "2 Schedule ScenariosFailed", "1 Change Passed")

	w.expectNextRun(w.observed(func(spec *v1alpha1.QASuiteSpec) { spec.Schedule, spec.TimeZone = "@monthly", "" }), 4, "2030-03-01T00:00:00Z")
	w.expectStarts("a", "a", "a", "a")
}

func TestAScheduleThatCannotBeReadIsAnErrorUntilItIsRepaired(t *testing.T) {
	w := newTimedWorld(t, time.Now())
	spec := specOf("a")
	for _, refused := range []string{"0 3 * *", "0 0 3 * * *", "@every 1h", "TZ=UTC", "CRON_TZ=UTC 0 3 * * *"} {
		spec.Schedule = refused
		if err := admin.Create(w.ctx, &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "suite"}, Spec: spec}); err == nil {
			t.Fatalf("the API took the schedule %q", refused)
		}
	}
	spec.Schedule, spec.TimeZone = "0 3 * * MON-FRI", "Europe/Berlim"
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonSpecInvalid, "spec.timeZone", "Berlim")
	w.observed(func(spec *v1alpha1.QASuiteSpec) { spec.TimeZone = "Europe/Berlin" })
	w.expect(w.finished(2).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
}

func TestRetentionLeavesWhatWasAppliedAndRerunsNothing(t *testing.T) {
	w := newTimedWorld(t, time.Now())
	w.script = fail
	w.must(admin.Create(w.ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "files"}, Data: map[string]string{"a.yaml": definition("a")}}))
	w.startManager().apply(v1alpha1.QASuiteSpec{
		Sources:     []v1alpha1.Source{{ConfigMap: &v1alpha1.LocalReference{Name: "files"}}},
		LabSettings: v1alpha1.LabSettings{Keep: &v1alpha1.Keep{For: &metav1.Duration{Duration: time.Second}}},
		Recurrence:  v1alpha1.Recurrence{Retention: &metav1.Duration{Duration: 24 * time.Hour}},
	})
	w.finished(1)
	w.travel(time.Minute)
	w.await("the kept pods to go", func() bool { return len(w.leftovers()) == 0 })
	names := func(list client.ObjectList) (names []string) {
		w.must(admin.List(w.ctx, list, client.InNamespace(w.namespace)))
		objects, err := meta.ExtractList(list)
		w.must(err)
		for _, object := range objects {
			names = append(names, object.(client.Object).GetName())
		}
		return names
	}

	before := w.travel(23 * time.Hour)
	if len(w.artifacts(before.RunStatus)) == 0 {
		t.Fatal("the artifacts went before their time")
	}
	// A user's own objects may carry the labels of the suite's, as copies do.
	copied := metav1.ObjectMeta{Namespace: w.namespace, Name: "mine", Labels: w.scenario("a").Labels}
	w.must(admin.Create(w.ctx, &v1alpha1.QAScenario{ObjectMeta: *copied.DeepCopy(), Spec: v1alpha1.QAScenarioSpec{ID: "unknown"}}))
	copied.Labels[v1alpha1.LabelArtifact] = "report"
	w.must(admin.Create(w.ctx, &corev1.ConfigMap{ObjectMeta: copied}))

	after := w.travel(2 * time.Hour)
	if scenarios, configMaps := names(&v1alpha1.QAScenarioList{}), names(&corev1.ConfigMapList{}); !slices.Equal(scenarios, []string{"mine"}) || !slices.Equal(configMaps, []string{"files", "mine"}) {
		t.Errorf("the scenarios %v and the ConfigMaps %v are left, want only the user's", scenarios, configMaps)
	}
	if after.Artifacts.ConfigMaps != "" || !cmp.Equal(before.Failures, after.Failures) {
		t.Errorf("the status went from %+v to %+v", before, after)
	}
	w.stopManager()
	w.expect(w.startManager().travel(1000*time.Hour).RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 failed")
	w.expectHistory(w.suite().Status, "1 Change ScenariosFailed")
	w.expectStarts("a")
}

func TestAGitSourceGetsOneRunForEachNewCommit(t *testing.T) {
	w := newTimedWorld(t, time.Now())
	repo := gittest.New(t)
	first := repo.Commit(map[string]string{"qa/a.yaml": definition("a")})
	var down atomic.Bool
	var listings, downloads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, request *http.Request) {
		switch {
		case down.Load():
			http.NotFound(out, request)
			return
		case request.Method == http.MethodPost:
			downloads.Add(1)
		default:
			listings.Add(1)
		}
		repo.Handler().ServeHTTP(out, request)
	}))
	t.Cleanup(server.Close)
	awaitPolls := func(count int64) (status v1alpha1.QASuiteStatus) {
		t.Helper()
		w.await(fmt.Sprint("poll ", count), func() bool {
			status = w.suite().Status
			return len(status.Polls) == 1 && status.Polls[0].Count == count && len(w.leftovers()) == 0
		})
		return status
	}
	w.startManager().apply(v1alpha1.QASuiteSpec{Sources: []v1alpha1.Source{gitSource(server.URL+"/project", "main", "qa")}})
	w.finished(1)
	awaitPolls(0)

	listings.Store(0)
	downloads.Store(0)
	pods := len(w.node.podsCreated())
	w.travel(5 * time.Minute)
	awaitPolls(1)
	if pods = len(w.node.podsCreated()) - pods; pods != 1 || listings.Load() != 1 || downloads.Load() != 0 {
		t.Errorf("a poll took %d pods, %d listings and %d downloads, want one pod with one listing", pods, listings.Load(), downloads.Load())
	}

	down.Store(true)
	w.travel(5 * time.Minute)
	status := awaitPolls(2)
	w.expect(status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
	if !strings.Contains(status.Polls[0].Error, "repository not found") {
		t.Errorf("a failed poll shows %+v", status.Polls)
	}

	down.Store(false)
	broken := repo.Commit(map[string]string{"qa/a.yaml": "title: ["})
	w.travel(5 * time.Minute)
	w.finished(2)
	awaitPolls(0)
	w.travel(5 * time.Minute)
	awaitPolls(1)

	repaired := repo.Commit(map[string]string{"qa/a.yaml": definition("b")})
	w.observed(func(spec *v1alpha1.QASuiteSpec) {
		spec.Sources[0].Git.Interval = &metav1.Duration{Duration: time.Minute}
	})
	w.travel(time.Minute)
	w.expectHistory(w.finished(3).Status, "3 Commit Passed "+repaired, "2 Commit ScenarioInvalid "+broken, "1 Change Passed "+first)
	w.expectStarts("a", "b")
}
