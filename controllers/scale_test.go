//go:build envtest

package controllers_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func numbered(prefix string, count int) (ids []string) {
	for i := range count {
		ids = append(ids, fmt.Sprintf("%s-%04d", prefix, i))
	}
	return ids
}

// awaitAll waits for a run that may take long, for as long as it gets on.
func (w *world) awaitAll(count int) *v1alpha1.QASuite {
	w.t.Helper()
	for n := 1; n < count; n += 20 {
		w.awaitStart(n)
	}
	return w.finished(1)
}

func TestHugeErrorsLeaveTheStatusSmallTheCountsExactAndTheCutsMarked(t *testing.T) {
	w, count := newWorld(t), 14
	if full {
		count = 1000
	}
	text := "the start " + strings.Repeat("and a great deal more\n", 1<<20/22) + "the end"
	w.script = func(c call) labapi.Outcome {
		if c.id == "good" {
			return pass(c)
		}
		outcome := c.outcome(verdict.Error, verdict.ReasonRunnerFault, text)
		// A real runner would retire its lab. The status is the same, and a thousand labs would only add time.
		outcome.Reusable = !c.attempt.Last
		return outcome
	}
	files := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "files"}, Data: map[string]string{"good.yaml": definition("good")}}
	for _, id := range numbered("loud", count) {
		files.Data[id+".yaml"] = definition(id)
	}
	w.must(admin.Create(w.ctx, files))
	w.startManager().apply(v1alpha1.QASuiteSpec{Sources: []v1alpha1.Source{{ConfigMap: &v1alpha1.LocalReference{Name: "files"}}}})

	status := w.awaitAll(count).Status
	w.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonRunnerFault, fmt.Sprintf("1 of %d passed, %d errored", count+1, count), "[cut]")
	if int(status.Total) != count+1 || int(status.Errored) != count || status.Passed != 1 || len(status.Failures) != runstatus.MaxLines {
		t.Errorf("total %d, errored %d, passed %d, with %d failures listed", status.Total, status.Errored, status.Passed, len(status.Failures))
	}
	expectSmall := func(name string, status any, message string) {
		t.Helper()
		data, err := json.Marshal(status)
		if err != nil || len(data) >= 256_000 || !strings.HasPrefix(message, "the start") || !strings.Contains(message, "[cut]") || !strings.HasSuffix(message, "the end") {
			t.Fatalf("the status of %s has %d bytes (%v), and says %.3000q", name, len(data), err, message)
		}
	}
	expectSmall("the suite", status, status.Failures[0].Message)
	var scenarios v1alpha1.QAScenarioList
	w.must(admin.List(w.ctx, &scenarios, client.InNamespace(w.namespace)))
	for _, scenario := range scenarios.Items {
		if scenario.Status.Phase != v1alpha1.PhasePassed {
			expectSmall(scenario.Name, scenario.Status, scenario.Status.LastAttempt().Message)
		}
	}
	w.expectFile(w.artifacts(v1alpha1.RunStatus{Artifacts: v1alpha1.Artifacts{ConfigMaps: status.Artifacts.ConfigMaps + "=report"}}),
		report.SummaryFile, fmt.Sprintf(`"failed": %d`, count), `"passed": 1`)
}

func TestTheCapOnLabsHoldsAndALargeSuiteStarvesNobody(t *testing.T) {
	w := newWorld(t)
	w.options.MaxLabs = 2
	steps, done := make(chan struct{}), make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		var labs v1alpha1.QALabList
		if err := admin.List(c.ctx, &labs, client.InNamespace(w.namespace)); err == nil && len(labs.Items) > 2 {
			t.Errorf("%d labs at once, want at most 2", len(labs.Items))
		}
		if strings.HasPrefix(c.id, "large") {
			select {
			case <-steps:
			case <-done:
			case <-c.ctx.Done():
			}
		}
		return pass(c)
	}
	w.startManager().apply(specOf(numbered("large", 40)...))
	w.awaitStart(2)

	small := &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "small"}, Spec: specOf("small")}
	alone := &v1alpha1.QAScenario{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "alone"}, Spec: v1alpha1.QAScenarioSpec{Definition: definition("alone")}}
	awaitOthers := func(what string, is func(*v1alpha1.RunStatus) bool) {
		t.Helper()
		w.await(what, func() bool {
			w.must(admin.Get(w.ctx, w.key("small"), small))
			w.must(admin.Get(w.ctx, w.key("alone"), alone))
			return is(&small.Status.RunStatus) && is(&alone.Status.RunStatus)
		})
	}
	w.must(admin.Create(w.ctx, small))
	w.must(admin.Create(w.ctx, alone))
	awaitOthers("the others to wait", func(s *v1alpha1.RunStatus) bool {
		return runstatus.CauseOf(s).Reason == verdict.ReasonWaitingForCapacity
	})

	// One scenario of the large suite ends, and its other lab stays busy throughout.
	steps <- struct{}{}
	awaitOthers("the others to pass", func(s *v1alpha1.RunStatus) bool { return s.Phase == v1alpha1.PhasePassed })
	// The large suite gets the lab back, and a new manager keeps to the cap as well.
	w.awaitStart(5)
	w.stopManager()
	w.startManager()
	close(done)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "40 of 40")
	w.expectNothingLeft()
}
