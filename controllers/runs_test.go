//go:build envtest

package controllers_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (w *world) expectKstatus(kind, name string, want kstatus.Status) {
	w.t.Helper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	w.must(admin.Get(w.ctx, w.key(name), object))
	result, err := kstatus.Compute(object)
	w.must(err)
	if result.Status != want {
		w.t.Errorf("kstatus reads %s (%s), want %s", result.Status, result.Message, want)
	}
}

func TestKstatusIsCurrentOnlyOnAPass(t *testing.T) {
	w := newWorld(t)
	gate := make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		if c.number > 1 {
			return fail(c)
		}
		return passAfter(gate)(c)
	}
	w.apply(specOf("a"))
	w.expectKstatus("QASuite", "suite", kstatus.InProgressStatus)

	w.startManager().awaitStart(1)
	w.expectKstatus("QASuite", "suite", kstatus.InProgressStatus)
	w.expectKstatus("QAScenario", w.scenario("a").Name, kstatus.InProgressStatus)
	close(gate)
	w.finished(1)
	w.expectKstatus("QASuite", "suite", kstatus.CurrentStatus)
	w.expectKstatus("QAScenario", w.scenario("a").Name, kstatus.CurrentStatus)

	w.stopManager()
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Gateway.ConfigPatch = "{}" })
	w.expectKstatus("QASuite", "suite", kstatus.InProgressStatus)
	w.startManager().finished(2)
	w.expectKstatus("QASuite", "suite", kstatus.FailedStatus)
	w.expectKstatus("QAScenario", w.scenario("a").Name, kstatus.FailedStatus)
}

func TestEachChangeStartsExactlyOneRunAndNothingElseDoes(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.number == 1 {
			return fail(c)
		}
		return pass(c)
	}
	w.startManager().apply(v1alpha1.QASuiteSpec{Sources: []v1alpha1.Source{{ConfigMap: &v1alpha1.LocalReference{Name: "files"}}}})
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonSourceNotFound)

	files := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "files"}, Data: map[string]string{"a.yaml": definition("a")}}
	w.must(admin.Create(w.ctx, files))
	w.finished(2)
	files.Data["a.yaml"] += "# edited\n"
	w.must(admin.Update(w.ctx, files))
	w.finished(3)
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Rerun = "again" })
	w.finished(4)
	w.edit(func(s *v1alpha1.QASuite) { s.Annotations = map[string]string{v1alpha1.AnnotationRerun: "1"} })
	w.finished(5)
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Gateway.Image = "example.test/openclaw:2" })
	w.finished(6)

	// None of these is a change to what is tested.
	w.stopManager()
	w.options.Images = v1alpha1.Images{Gateway: "example.test/openclaw:3", Harness: "example.test/clawqa:2"}
	files.Labels = map[string]string{"touched": "yes"}
	w.must(admin.Update(w.ctx, files))
	w.edit(func(s *v1alpha1.QASuite) { s.Annotations, s.Spec.Concurrency, s.Spec.Suspend = nil, 7, true })
	w.expect(w.startManager().finished(6).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	w.expectStarts("a", "a", "a", "a", "a")

	var parts corev1.ConfigMapList
	w.must(admin.List(w.ctx, &parts, client.InNamespace(w.namespace), client.MatchingLabels{v1alpha1.LabelArtifact: "report"}))
	var kept []string
	for _, part := range parts.Items {
		kept = append(kept, part.Labels[v1alpha1.LabelRun])
	}
	if slices.Sort(kept); !slices.Equal(kept, []string{"2", "4", "5", "6"}) {
		t.Errorf("the reports of runs %v are kept, want the last three and the last failure", kept)
	}
}

// The id is stored, so a release that computed another for the same suite would run every suite again.
func TestTheRunIDOfAnEmptySpecNeverChanges(t *testing.T) {
	w := newWorld(t).startManager()
	w.apply(v1alpha1.QASuiteSpec{Suspend: true})
	w.await("the run", func() bool { return w.suite().Status.Run != nil })
	if got, want := w.suite().Status.Run.ID, "3f008949802d8168b7a4f2268e7761ea"; got != want {
		t.Errorf("run id = %s, want %s", got, want)
	}
}

func TestAChangeCancelsTheRunInFlight(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "old" {
			return hang(c)
		}
		return pass(c)
	}
	w.startManager().apply(specOf("old"))
	w.awaitStart(1)
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Sources = specOf("new").Sources })
	w.expect(w.finished(2).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "1 of 1")
	w.expectStarts("new", "old")
	w.expectNothingLeft()
}

func TestCancelEndsOnlyTheRunThatItNames(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "a" && c.number == 1 {
			return hang(c)
		}
		return pass(c)
	}
	w.startManager().apply(specOf("a", "b"))
	w.awaitStart(1)
	w.edit(func(s *v1alpha1.QASuite) { s.Annotations = map[string]string{v1alpha1.AnnotationCancel: "1"} })
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseCancelled, verdict.ReasonCancelled, "2 cancelled")
	w.expectNothingLeft()
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Rerun = "again" })
	w.expect(w.finished(2).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
}

func TestSuspendLetsTheRunningScenarioFinishAndStartsNoOther(t *testing.T) {
	w := newWorld(t)
	gate := make(chan struct{})
	w.script = passAfter(gate)
	w.startManager().apply(specOf("a", "b"))
	w.awaitStart(1)
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Suspend = true })
	w.await("the suspension", func() bool { return runstatus.CauseOf(&w.suite().Status.RunStatus).Reason == verdict.ReasonSuspended })
	close(gate)
	w.await("the idle lab to go", func() bool { status := w.suite().Status; return status.Passed == 1 && len(status.Labs) == 0 })
	w.expectStarts("a")
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Suspend = false })
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "2 of 2")
	w.expectStarts("a", "b")
}

func TestAScenarioOnItsOwn(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		if c.id == "mine" {
			return fail(c)
		}
		return pass(c)
	}
	w.startManager()
	scenario := &v1alpha1.QAScenario{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "my.own"}, Spec: v1alpha1.QAScenarioSpec{ID: "dm-chat-baseline"}}
	w.must(admin.Create(w.ctx, scenario))
	finished := func(run int64) v1alpha1.RunStatus {
		t.Helper()
		w.await(fmt.Sprint("run ", run), func() bool {
			scenario = &v1alpha1.QAScenario{}
			w.must(admin.Get(w.ctx, w.key("my.own"), scenario))
			return scenario.Status.Phase.Final() && scenario.Status.Run.Number == run
		})
		w.expectNothingLeft()
		return scenario.Status.RunStatus
	}
	change := func(spec string) {
		w.must(admin.Patch(w.ctx, scenario, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))))
	}

	w.expect(finished(1), v1alpha1.PhasePassed, "Passed")
	w.expectKstatus("QAScenario", "my.own", kstatus.CurrentStatus)
	change(fmt.Sprintf(`{"id":null,"retries":1,"definition":%q}`, definition("mine")))
	w.expect(finished(2), v1alpha1.PhaseFailed, verdict.ReasonStepFailed, "expected a marker")
	w.expectFile(w.artifacts(scenario.Status.RunStatus), report.MarkdownFile, "Title of mine")
	change(`{"id":"nope","definition":null}`)
	w.expect(finished(3), v1alpha1.PhaseError, "UnknownScenario", "nope")
	w.expectKstatus("QAScenario", "my.own", kstatus.FailedStatus)
	w.expectStarts("dm-chat-baseline", "mine", "mine")
}
