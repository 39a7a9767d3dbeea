//go:build envtest

package controllers_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// The namespace and the lab in testdata/first-release.yaml.
const (
	storedNamespace = "test-lnxcp"
	storedLab       = "suite-879573ae"
)

// restoreFirstRelease returns the objects that it has restored.
func (w *world) restoreFirstRelease() (objects []*unstructured.Unstructured) {
	stored, err := os.ReadFile("testdata/first-release.yaml")
	w.must(err)
	for _, document := range strings.Split(string(stored), "\n---\n")[1:] {
		object := &unstructured.Unstructured{}
		w.must(yaml.Unmarshal([]byte(document), object))
		switch {
		case object.GetKind() != "Secret" || object.Object["data"] != nil:
		case object.GetName() == "bots":
			object.Object["data"] = canary.Fields()
		default:
			lab := &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{UID: object.GetOwnerReferences()[0].UID}}
			keys, err := pods.Secret(lab, link.NewPool(w.ctx, bytes.Repeat([]byte("k"), 32), w.options.Clock).Identity)
			w.must(err)
			object.Object["data"] = keys.Data
		}
		w.must(testCluster.Restore(w.ctx, object))
		objects = append(objects, object)
	}
	return objects
}

func TestWhatTheFirstReleaseStoredIsReadWholeAndNothingFinishedRunsAgain(t *testing.T) {
	t.Parallel()
	w := newWorldIn(t, storedNamespace).withOwnOperatorNamespace()
	w.options.Images.Harness = "example.test/clawqa:2"
	w.holders[canary.Get("sutToken")] = storedLab
	gate := make(chan struct{})
	w.script = passAfter(gate)
	stored := w.restoreFirstRelease()
	for _, object := range stored {
		if strings.HasPrefix(object.GetKind(), "QA") {
			served := object.DeepCopy()
			w.must(admin.Get(w.ctx, client.ObjectKeyFromObject(object), served))
			served.SetResourceVersion("")
			if diff := cmp.Diff(object, served); diff != "" {
				t.Errorf("the CRDs change %s (-stored +served):\n%s", object.GetName(), diff)
			}
		}
	}
	var finished, finishedAfter v1alpha1.QASuite
	var alone, aloneAfter v1alpha1.QAScenario
	w.must(admin.Get(w.ctx, w.key("finished"), &finished))
	w.must(admin.Get(w.ctx, w.key("alone"), &alone))

	// The attempt in flight goes on in its lab, whose lease keeps a rival out.
	if lab := w.startManager().awaitStart(1); lab != storedLab {
		t.Errorf("the attempt in flight moved to lab %s", lab)
	}
	rival := w.rival("rival")
	w.awaitMessage(rival, storedLab)
	close(gate)
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "3 of 4 passed, 1 skipped")
	w.expectFile(w.artifacts(status.RunStatus), report.MarkdownFile, "Title of before", "Title of in-flight", "Title of waiting")
	w.await("the rival's verdict", func() bool { return rival().Phase.Final() })
	w.expectStarts("in-flight", "rival", "waiting")
	w.expectNoLease()
	if lab := w.scenario("waiting").Status.Attempts[0].Lab; lab == storedLab {
		t.Error("a new attempt ran on the runner of the first release")
	}

	w.must(admin.Get(w.ctx, w.key("finished"), &finishedAfter))
	w.must(admin.Get(w.ctx, w.key("alone"), &aloneAfter))
	if diff := cmp.Diff([]any{finished, alone}, []any{finishedAfter, aloneAfter}); diff != "" {
		t.Errorf("what had finished has changed (-before +after):\n%s", diff)
	}
	w.expect(finishedAfter.Status.RunStatus, v1alpha1.PhaseFailed, compare.ReasonRegressed, "1 regressed")
	files := w.artifacts(finishedAfter.Status.RunStatus)
	w.expectFile(files, report.MarkdownFile, "| regressed | bad | Passed | Failed |")
	w.expectFile(files, "scenarios/bad/attempt-1/gateway.log", "last line")
	w.expectFile(w.artifacts(aloneAfter.Status.RunStatus), report.JUnitFile, `name="alone"`)

	// The next run clears the old scenarios away.
	w.patch(&finishedAfter, "finished", `{"spec": {"rerun": "again"}}`)
	w.await("the second run", func() bool {
		w.must(admin.Get(w.ctx, w.key("finished"), &finishedAfter))
		return finishedAfter.Status.Run.Number == 2 && finishedAfter.Status.Phase.Final()
	})
	w.expect(finishedAfter.Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "2 unchanged")
	var scenarios v1alpha1.QAScenarioList
	w.must(admin.List(w.ctx, &scenarios, client.InNamespace(w.namespace), client.MatchingLabels{v1alpha1.LabelSuite: "finished", v1alpha1.LabelRun: "1"}))
	if len(scenarios.Items) > 0 {
		t.Errorf("%d scenarios of the first run are left", len(scenarios.Items))
	}
}
