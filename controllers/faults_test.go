//go:build envtest

package controllers_test

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (w *world) evict(pod string) {
	w.t.Helper()
	object := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: pod}}
	w.must(admin.SubResource("eviction").Create(w.ctx, object, &policyv1.Eviction{}))
}

func (w *world) awaitReason(reason string) {
	w.t.Helper()
	w.await("the reason "+reason, func() bool {
		status := w.suite().Status
		return runstatus.CauseOf(&status.RunStatus).Reason == reason && !status.Phase.Final()
	})
}

func hangFirst(n int) func(call) labapi.Outcome {
	return func(c call) labapi.Outcome {
		if c.number <= n {
			return hang(c)
		}
		return pass(c)
	}
}

func TestAnEvictedLabIsAnErrorAndIsReplacedOnce(t *testing.T) {
	t.Run("once", func(t *testing.T) {
		w := newWorld(t)
		w.script = hangFirst(1)
		w.startManager().apply(specOf("a"))
		w.evict(w.awaitStart(1) + "-gateway")
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "flaky")
		if first := w.scenario("a").Status.Attempts[0]; first.Phase != v1alpha1.PhaseError || first.Reason != verdict.ReasonEvicted || first.Step != "the step" {
			t.Errorf("the first attempt is %+v", first)
		}
	})
	t.Run("twice", func(t *testing.T) {
		w := newWorld(t)
		w.script = hangFirst(2)
		w.startManager().apply(specOf("a"))
		w.evict(w.awaitStart(1) + "-gateway")
		w.evict(w.awaitStart(2) + "-gateway")
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonEvicted)
		w.expectStarts("a", "a")
		w.expectNothingLeft()
	})
}

func TestAnOOMKillIsNamedAlthoughTheRunnerSawOnlyAnExit(t *testing.T) {
	w := newWorld(t)
	w.node.exitReason = "OOMKilled"
	w.script = func(c call) labapi.Outcome { return breakLab(c, verdict.ReasonGatewayExited, "signal: killed") }
	w.startManager().apply(specOf("a"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonOOMKilled, "container gateway")
}

func TestABadImageShowsAtOnceAndEndsAtTheDeadline(t *testing.T) {
	t.Run("never pulled", func(t *testing.T) {
		w := newWorld(t)
		w.options.Limits.Start = 2 * time.Second
		w.node.waiting.Store(new("ImagePullBackOff"))
		w.startManager().apply(specOf("a", "b"))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonImageUnavailable, "2 errored", "example.test/openclaw:1", "no such image")
		w.expectNothingLeft()
	})
	t.Run("pulled in time", func(t *testing.T) {
		w := newWorld(t)
		w.node.waiting.Store(new("ErrImagePull"))
		w.startManager().apply(specOf("a"))
		w.awaitReason(verdict.ReasonImageUnavailable)
		w.await("both pods", func() bool { return len(w.node.podsCreated()) == 2 })
		w.node.waiting.Store(nil)
		for _, pod := range w.node.podsCreated() {
			w.node.start(pod)
		}
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "1 of 1")
	})
}

func TestAResultWaitsForAManagerThatIsDown(t *testing.T) {
	w := newWorld(t)
	gate, done := make(chan struct{}), make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		defer close(done)
		<-gate
		return fail(c)
	}
	w.startManager().apply(specOf("a"))
	w.awaitStart(1)
	w.stopManager()
	close(gate)
	<-done
	w.expect(w.startManager().finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "expected a marker")
	w.expectStarts("a")
}

func TestAnAdmissionRefusalAppearsInStatus(t *testing.T) {
	t.Run("forbidden for a while", func(t *testing.T) {
		w := newWorld(t)
		quota := &corev1.ResourceQuota{
			ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "none"},
			Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}},
		}
		w.must(admin.Create(w.ctx, quota))
		w.await("the quota to count", func() bool { return admin.Get(w.ctx, w.key("none"), quota) == nil && len(quota.Status.Used) > 0 })
		w.startManager().apply(specOf("a"))
		w.awaitReason(verdict.ReasonAdmissionRefused)
		w.must(admin.Delete(w.ctx, quota))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	})
	t.Run("invalid", func(t *testing.T) {
		w := newWorld(t).startManager()
		spec := specOf("a")
		spec.Pod.NodeSelector = map[string]string{"not a key": "x"}
		w.apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonAdmissionRefused, "spec.nodeSelector")
		w.expectNothingLeft()
	})
}

func TestAFailedTeardownRulesOutAPass(t *testing.T) {
	w := newWorld(t)
	w.stageErrors = map[labapi.Stage][]string{labapi.Drain: {"a write is stuck"}, labapi.Capture: {"no receipts"}, labapi.Release: {"a fixture is left"}}
	w.startManager().apply(specOf("a"))
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonTeardownFailed, "1 of 1 passed", "drain: a write is stuck")
	if len(status.TeardownErrors) != 3 {
		t.Errorf("teardown errors = %q, want all three", status.TeardownErrors)
	}
	w.expectFile(w.artifacts(status.RunStatus), report.MarkdownFile, "a fixture is left")
	w.expectNothingLeft()
}

func TestALostNodeEndsInBoundedTimeWithAnUnconfirmedStop(t *testing.T) {
	w := newWorld(t)
	w.options.Limits.Silence, w.options.Limits.Stage = time.Second, 2*time.Second
	w.script = hang
	w.startManager().apply(specOf("a"))
	lab := w.awaitStart(1)
	w.node.lost.Store(true)
	w.node.killRunner(lab + "-gateway")
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonRunnerUnreachable)
	if !strings.Contains(strings.Join(status.TeardownErrors, "\n"), "unconfirmed") {
		t.Errorf("teardown errors = %q", status.TeardownErrors)
	}
}

func TestWhatVanishesIsNeverAPass(t *testing.T) {
	running := func(t *testing.T) (*world, *v1alpha1.QALab) {
		w := newWorld(t)
		w.script = hangFirst(1)
		w.startManager().apply(specOf("a"))
		return w, &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: w.awaitStart(1)}}
	}
	t.Run("a pod", func(t *testing.T) {
		w, lab := running(t)
		w.must(admin.Delete(w.ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: lab.Name + "-provider"}}))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonPodLost)
		if pods := w.node.podsCreated(); len(pods) != 2 {
			t.Errorf("pods made: %v", pods)
		}
	})
	t.Run("a lab", func(t *testing.T) {
		w, lab := running(t)
		w.must(admin.Delete(w.ctx, lab))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonLabLost)
	})
	t.Run("a lab without its finalizers", func(t *testing.T) {
		w, lab := running(t)
		w.await("the suite to know the lab", func() bool { return len(w.suite().Status.Labs) == 1 })
		w.must(admin.Patch(w.ctx, lab, client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))
		w.must(admin.Delete(w.ctx, lab))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonLabLost, "vanished before its teardown")
		w.await("the pods to go", func() bool { return len(w.leftovers()) == 0 })
	})
	t.Run("a scenario", func(t *testing.T) {
		w, _ := running(t)
		w.must(admin.Delete(w.ctx, w.scenario("a")))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonScenarioLost)
		w.expectStarts("a")
	})
}

func TestDeletingASuiteInFlightLeavesNothing(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan, "namespace"} {
		t.Run(string(policy), func(t *testing.T) {
			w := newWorld(t)
			w.script = hang
			w.startManager().apply(specOf("a", "b"))
			w.awaitStart(1)
			if policy == "namespace" {
				w.must(admin.Delete(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}))
			} else {
				w.must(admin.Delete(w.ctx, w.suite(), client.PropagationPolicy(policy)))
			}
			w.await("everything to go", func() bool {
				return admin.Get(w.ctx, w.key("suite"), &v1alpha1.QASuite{}) != nil && len(w.leftovers()) == 0
			})
			if pods := w.node.podsCreated(); len(pods) != 2 && policy != "namespace" {
				t.Errorf("pods made: %v", pods)
			}
		})
	}
}
