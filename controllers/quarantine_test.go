//go:build envtest

package controllers_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/standin"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// loseNode runs a leased suite up to the quarantine that follows the loss of its node in mid-flow.
func (w *world) loseNode() (lab string) {
	w.t.Helper()
	w.script = hangIn("a")
	w.hurry().startManager().apply(leased(leasestore.SourcePool, "a"))
	lab = w.awaitStart(1)
	// Neither the phase nor the readiness that the control plane then sets is proof.
	w.node.report(lab+"-gateway", func(pod *corev1.Pod) {
		pod.Status.Phase = corev1.PodFailed
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		w.node.survivor.Store(new(pods.Gateway))
		w.node.killRunner(lab + "-gateway")
	})
	w.awaitLab(lab, v1alpha1.LabQuarantined)
	return lab
}

func (w *world) expectQuarantine(lab string) {
	w.t.Helper()
	w.expectHeartbeats(lab)
	if lease := w.leaseOf(lab); !lease.Quarantined() || lease.Locks[0].Quarantine == nil {
		w.t.Errorf("the hand-over state is %+v", lease.HandOverState())
	}
}

func TestALostNodeQuarantinesUntilTheKubeletReports(t *testing.T) {
	w := newLeaseWorld(t)
	lab := w.loseNode()
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhaseError, verdict.ReasonPodLost)
	if errs := strings.Join(status.TeardownErrors, "\n"); !strings.Contains(errs, "unconfirmed: the kubelet of node node-1") || !strings.Contains(errs, lab+"-gateway") {
		t.Errorf("teardown errors: %s", errs)
	}
	w.stopManager()
	w.startManager()
	waiter := w.rival("waiter")
	w.awaitMessage(waiter, "bots is quarantined")
	w.expectQuarantine(lab)
	if left := w.awaitLab(lab, v1alpha1.LabQuarantined).Finalizers; !slices.Equal(left, v1alpha1.LabFinalizers()[1:]) {
		t.Errorf("the finalizers are %v", left)
	}
	w.expectNoLeak()

	w.node.survivor.Store(nil)
	w.node.end(lab + "-gateway")
	w.awaitStart(2)
	w.awaitNothingLeft()
	w.expectNoLease()
}

func TestAQuarantineOutlivesItsLabUntilAnOverride(t *testing.T) {
	for name, letGo := range map[string]func(*world, string){
		"the suite is deleted in the foreground": func(w *world, _ string) {
			w.must(admin.Delete(w.ctx, w.suite(), client.PropagationPolicy(metav1.DeletePropagationForeground)))
		},
		"the namespace is deleted": func(w *world, _ string) {
			w.must(admin.Delete(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}))
		},
		"the lab's finalizers are stripped": func(w *world, lab string) {
			w.patch(&v1alpha1.QALab{}, lab, `{"metadata":{"finalizers":null}}`)
		},
		"the retention ends": nil,
	} {
		t.Run(name, func(t *testing.T) {
			w := newLeaseWorld(t)
			if letGo == nil {
				w.options.Limits.Quarantine, letGo = 3*time.Second, func(*world, string) {}
			}
			lab := w.loseNode()
			letGo(w, lab)
			w.awaitNothingLeft()
			w.expectQuarantine(lab)
			w.vouchFor(lab)
			w.await("the release", func() bool { return w.leaseOf(lab) == nil })
			if len(w.snapshot().Overrides) != 1 {
				t.Error("the override is not on record")
			}
		})
	}
}

func TestAnErasedPodIsNoProofAndAnOverrideEndsItsTeardown(t *testing.T) {
	w := newLeaseWorld(t)
	w.script = hang
	w.hurry().startManager().apply(leased(leasestore.SourcePool, "a"))
	lab, pod := w.awaitStart(1), &corev1.Pod{}
	w.patch(pod, lab+"-gateway", `{"metadata":{"finalizers":null}}`)
	w.must(admin.Delete(w.ctx, pod, client.GracePeriodSeconds(0)))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonPodLost, "the teardown failed")
	w.expectQuarantine(lab)
	w.vouchFor(lab)
	w.awaitNothingLeft()
	w.expectNoLease()
}

func TestASurvivingGatewayBlocksTheLaterHooksAndItsLogsAreRefreshed(t *testing.T) {
	w := newLeaseWorld(t)
	w.node.survivor.Store(new(pods.Gateway))
	w.hurry().startManager().apply(leased(leasestore.SourcePool, "a"))
	lab := w.awaitStart(1)
	status := w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhaseError, verdict.ReasonTeardownFailed, "1 of 1 passed", "unconfirmed")
	snapshot := "labs/" + lab + "/unconfirmed/gateway.log"
	w.expectFile(w.artifacts(status), snapshot, "captured")
	earlier := string(w.artifacts(status)[snapshot])
	w.retryTeardown(lab, "1")
	w.await("a later snapshot", func() bool { now := string(w.artifacts(status)[snapshot]); return now != "" && now != earlier })
	if diff := cmp.Diff([]labapi.Stage{labapi.Drain, labapi.StopGateway}, w.stagesOf(lab)); diff != "" {
		t.Error(diff)
	}

	// The Gateway's end admits the hooks, but the runner has seen the credential too.
	w.node.survivor.Store(new(pods.Runner))
	w.node.exited(lab, pods.Gateway)
	w.await("the last hook", func() bool { return slices.Contains(w.stagesOf(lab), labapi.Release) })
	w.expectFile(w.artifacts(status), "labs/"+lab+"/gateway.log", "captured")
	if left := w.awaitLab(lab, v1alpha1.LabQuarantined).Finalizers; !slices.Equal(left, v1alpha1.LabFinalizers()[3:]) {
		t.Errorf("the finalizers are %v", left)
	}
	w.expectQuarantine(lab)
	w.node.end(lab + "-gateway")
	w.awaitNothingLeft()
	w.expectNoLease()
}

func TestAPodThatNeverStartedNeedsNoProof(t *testing.T) {
	w := newLeaseWorld(t)
	w.options.Limits.Start = time.Second
	w.node.waiting.Store(new("ImagePullBackOff"))
	w.startManager().apply(leased(leasestore.SourcePool, "a"))
	status := w.finished(1).Status.RunStatus
	if w.expect(status, v1alpha1.PhaseError, verdict.ReasonImageUnavailable); len(status.TeardownErrors) > 0 {
		t.Errorf("teardown errors: %q", status.TeardownErrors)
	}
	w.expectNoLease()
}

func TestARetryStartsOnlyOnceItsPredecessorIsProvenStopped(t *testing.T) {
	t.Run("proven", func(t *testing.T) {
		w := newWorld(t)
		w.script = func(c call) labapi.Outcome {
			if c.number == 1 {
				return c.outcome(verdict.Failed, verdict.ReasonFlowTimedOut, "the step hangs")
			}
			_, labs := w.started()
			if admin.Get(w.ctx, w.key(labs[0]+"-gateway"), &corev1.Pod{}) == nil {
				t.Error("the retry runs beside the first attempt's pod")
			}
			return pass(c)
		}
		w.beforeStage = func(string, labapi.Stage) { time.Sleep(300 * time.Millisecond) }
		spec := v1alpha1.QASuiteSpec{Sources: inline(definition("a"))}
		spec.Retries = 1
		w.startManager().apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "flaky")
	})
	t.Run("unproven", func(t *testing.T) {
		w, spec := newLeaseWorld(t), leased(leasestore.SourcePool, "a")
		spec.Retries = 1
		w.script = fail
		w.node.survivor.Store(new(pods.Gateway))
		w.hurry().startManager().apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "quarantined")
		if made := w.node.podsCreated(); len(made) != 2 {
			t.Errorf("pods made: %v", made)
		}
	})
}

func TestARunDoesNotWaitForTheCredentialThatItsOwnLabHasQuarantined(t *testing.T) {
	w, spec := newLeaseWorld(t), leased(leasestore.SourcePool, "a", "b")
	spec.Isolation = v1alpha1.IsolationPerScenario
	w.node.survivor.Store(new(pods.Runner))
	w.hurry().startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonStopUnconfirmed, "1 of 2 passed", "the runner of pod")
}

func TestAGatewayThatTheKubeletLostTrackOfKeepsItsCredentialUntilItsPodHasEnded(t *testing.T) {
	w := newLeaseWorld(t)
	w.script = hangIn("a")
	w.hurry().startManager().apply(leased(leasestore.SourcePool, "a"))
	lab := w.awaitStart(1)
	w.node.report(lab+"-gateway", func(pod *corev1.Pod) {
		w.node.survivor.Store(new(pods.Gateway))
		w.node.killRunner(pod.Name)
		standin.Exit(pod, pods.Runner, "Completed")
		standin.Exit(pod, pods.Gateway, "ContainerStatusUnknown")
	})
	if status := w.awaitLab(lab, v1alpha1.LabQuarantined).Status; status.StopProof != "" {
		t.Errorf("the proof is %q", status.StopProof)
	}
	w.expectQuarantine(lab)

	w.node.report(lab+"-gateway", func(pod *corev1.Pod) {
		w.giveUp(lab)
		pod.Status.Phase = corev1.PodFailed
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReadyToStartContainers, Status: corev1.ConditionFalse}}
	})
	w.await("the release", func() bool { return w.leaseOf(lab) == nil })
	w.node.survivor.Store(nil)
	w.node.end(lab + "-gateway")
	w.awaitNothingLeft()
}
