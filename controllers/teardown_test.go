//go:build envtest

package controllers_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

var inOrder = []labapi.Stage{labapi.Drain, labapi.StopGateway, labapi.Capture, labapi.Release}

// refuse answers the requests that it picks with that status.
func refuse(status int, pick func(*http.Request) bool) func(http.RoundTripper) http.RoundTripper {
	return func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if !pick(request) {
				return next.RoundTrip(request)
			}
			return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(&bytes.Buffer{}), Request: request}, nil
		})
	}
}

func conditionsOf(lab *v1alpha1.QALab) (all []string) {
	for _, condition := range lab.Status.Conditions {
		all = append(all, condition.Type+" "+string(condition.Status)+" "+condition.Reason)
	}
	return all
}

func TestEveryDeletionWalksTheStagesInOrderAndTheLeaseOutlivesThePod(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan, "namespace", "finalizers"} {
		t.Run(string(policy), func(t *testing.T) {
			w := newLeaseWorld(t)
			w.options.Leases.Heartbeat, w.script = time.Second, hang
			w.node.survivor.Store(new(pods.Runner))
			spec := leased(leasestore.SourcePool, "a", "b")
			spec.Isolation = v1alpha1.IsolationPerScenario
			w.startManager().apply(spec)
			lab := w.awaitStart(1)
			w.awaitReason(verdict.ReasonWaitingForCredential)
			switch policy {
			case "namespace":
				w.must(admin.Delete(w.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.namespace}}))
			case "finalizers":
				w.patch(&v1alpha1.QALab{}, lab, `{"metadata":{"finalizers":null}}`)
				w.must(admin.Delete(w.ctx, w.suite()))
			default:
				w.must(admin.Delete(w.ctx, w.suite(), client.PropagationPolicy(policy)))
			}
			if policy != "finalizers" {
				w.await("the stages", func() bool { return len(w.stagesOf(lab)) >= len(inOrder) })
				if diff := cmp.Diff(inOrder, w.stagesOf(lab)[:len(inOrder)]); diff != "" {
					t.Error(diff)
				}
			}
			// A namespace deletes its suites only once its pods have gone.
			w.await("the waiter to leave the queue", func() bool { return len(w.snapshot().Leases) == 1 || policy == "namespace" })
			w.expectHeartbeats(lab)

			w.node.survivor.Store(nil)
			w.node.end(lab + "-gateway")
			w.await("everything to go", func() bool {
				return admin.Get(w.ctx, w.key("suite"), &v1alpha1.QASuite{}) != nil && len(w.leftovers())+len(w.snapshot().Leases) == 0
			})
			if made := w.node.podsCreated(); len(made) != 2 {
				t.Errorf("pods made: %v", made)
			}
		})
	}
}

func TestASuiteGoesInEveryPhaseAlthoughItsSecretHasGone(t *testing.T) {
	for phase, reach := range map[string]func(*world){
		"asking": func(w *world) { w.await("a request", func() bool { return len(w.snapshot().Leases) > 0 }) },
		"starting": func(w *world) {
			w.awaitReason(verdict.ReasonImageUnavailable)
			var lab v1alpha1.QALab
			w.must(admin.Get(w.ctx, w.key(w.suite().Status.Labs[0].Name), &lab))
			if !slices.Equal(lab.Finalizers, v1alpha1.LabFinalizers()) {
				w.t.Errorf("the finalizers are %v", lab.Finalizers)
			}
		},
		"running": func(w *world) { w.awaitStart(1) },
		"kept":    func(w *world) { w.finished(1) },
	} {
		t.Run(phase, func(t *testing.T) {
			w, spec := newLeaseWorld(t), leased(leasestore.SourceSecret, "a")
			w.script, spec.Keep = hang, &v1alpha1.Keep{}
			switch phase {
			case "starting":
				w.node.waiting.Store(new("ErrImagePull"))
			case "kept":
				w.script = fail
			}
			w.must(admin.Create(w.ctx, w.ownSecret(canary)))
			w.startManager().apply(spec)
			reach(w)
			w.must(errors.Join(admin.Delete(w.ctx, w.ownSecret(canary)), admin.Delete(w.ctx, w.suite())))
			w.await("everything to go", func() bool { return len(w.leftovers())+len(w.snapshot().Leases) == 0 })
		})
	}
}

func TestFailedHooksAddUpAndKeepTheRuntimeButNotTheLease(t *testing.T) {
	w := newLeaseWorld(t)
	w.stageErrors = map[labapi.Stage][]string{labapi.Capture: {"no receipts"}, labapi.Release: {"a database will not close"}}
	var refusing atomic.Bool
	w.network = refuse(http.StatusInternalServerError, func(r *http.Request) bool { return refusing.Load() && r.Method == http.MethodDelete })
	w.startManager().apply(leased(leasestore.SourcePool, "a"))
	name := w.awaitStart(1)
	status := w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhaseError, verdict.ReasonTeardownFailed, "1 of 1 passed")
	w.expectNoLease()
	lab := w.awaitLab(name, v1alpha1.LabKept)
	for _, diff := range []string{
		cmp.Diff([]string{"lab " + name + ": capture: no receipts", "lab " + name + ": release: a database will not close"}, status.TeardownErrors),
		cmp.Diff([]string{v1alpha1.FinalizerRuntime}, lab.Finalizers),
		cmp.Diff([]string{
			"Drained True Skipped", "GatewayStopped True Done", "Exported True Done", "Captured False Failed",
			"FixturesRemoved False Failed", "RuntimeKept True TeardownFailed", "Released False Failed",
		}, conditionsOf(lab)),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
	w.await("the provider to go", func() bool { return admin.Get(w.ctx, w.key(name+"-provider"), &corev1.Pod{}) != nil })

	// A retry whose removal fails, and a restart, must not repeat the capture or touch its export.
	refusing.Store(true)
	w.retryTeardown(name, "1")
	if export := w.awaitLab(name, v1alpha1.LabTerminating).Status.Export; export == nil || *export != *lab.Status.Export {
		t.Errorf("the export was %+v, and is %+v", lab.Status.Export, export)
	}
	w.stopManager()
	refusing.Store(false)
	w.startManager().awaitNothingLeft()
	w.expectFile(w.artifacts(status), "labs/"+name+"/gateway.log", "captured 1")
	if diff := cmp.Diff(append(slices.Clone(inOrder), labapi.Keep, labapi.Exit), w.stagesOf(name)); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedExportKeepsItsSourcesAndDelaysNoRelease(t *testing.T) {
	w := newLeaseWorld(t)
	var mended atomic.Bool
	w.network = refuse(http.StatusForbidden, func(r *http.Request) bool {
		return !mended.Load() && r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/configmaps")
	})
	w.startManager().apply(leased(leasestore.SourcePool, "a"))
	name := w.awaitStart(1)
	status := w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhasePassed, "Passed")
	if w.expectNoLease(); status.Artifacts.Error == "" || !slices.Contains(w.stagesOf(name), labapi.Release) {
		t.Errorf("the artifacts' error is %q after the stages %v", status.Artifacts.Error, w.stagesOf(name))
	}
	if lab := w.awaitLab(name, v1alpha1.LabKept); lab.Status.Export != nil || lab.Status.Reason != "ExportFailed" {
		t.Errorf("the lab is kept for %s, with the export %+v", lab.Status.Reason, lab.Status.Export)
	}
	mended.Store(true)
	w.awaitNothingLeft()
	status.Artifacts.ConfigMaps = v1alpha1.LabelArtifact
	w.expectFile(w.artifacts(status), "labs/"+name+"/gateway.log", "from the keeper")
}

func TestRuntimesAreKeptOnRequestWithinTheirLimitsAndEachGoesAlone(t *testing.T) {
	t.Run("the latest three that failed", func(t *testing.T) {
		w, spec := newWorld(t), specOf("a", "b", "good", "c", "d")
		spec.Isolation, spec.Concurrency, spec.Keep = v1alpha1.IsolationPerScenario, 1, &v1alpha1.Keep{}
		w.script = func(c call) labapi.Outcome {
			if c.id == "good" {
				return pass(c)
			}
			return fail(c)
		}
		w.startManager().apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "4 failed")
		var kept []v1alpha1.LabSummary
		w.await("three labs", func() bool { kept = w.suite().Status.Labs; return len(kept) == 3 })
		good := w.scenario("good").Status.Attempts[0].Lab
		if slices.ContainsFunc(kept, func(lab v1alpha1.LabSummary) bool {
			return lab.Name == good || !strings.Contains(lab.Message, "kubectl exec")
		}) {
			t.Errorf("kept: %+v", kept)
		}
		w.must(admin.Delete(w.ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: kept[0].Name + "-gateway"}}))
		w.retryTeardown(kept[1].Name, "1")
		w.await("one lab with its pod, key and policy", func() bool { return len(w.leftovers()) == 4 })
		w.expectFile(w.artifacts(w.suite().Status.RunStatus), "labs/"+w.awaitLab(kept[2].Name, v1alpha1.LabKept).Name+"/gateway.log", "captured")
	})
	t.Run("for a while, and past a rerun", func(t *testing.T) {
		w, spec := newLeaseWorld(t), leased(leasestore.SourcePool, "a")
		spec.Keep = &v1alpha1.Keep{When: v1alpha1.KeepAlways}
		w.startManager().apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
		w.edit(func(suite *v1alpha1.QASuite) {
			suite.Spec.Rerun, suite.Spec.Keep.For = "again", &metav1.Duration{Duration: time.Second}
		})
		w.expect(w.finished(2).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
		w.await("the second runtime to expire", func() bool { return len(w.leftovers()) == 4 })
		w.awaitLab(w.awaitStart(1), v1alpha1.LabKept)
	})
}

func TestHooksThatDiedWithTheRunnerAreReportedAndNothingIsReplayed(t *testing.T) {
	w := newLeaseWorld(t)
	w.script = hang
	// An evicted runner may live long enough to run its hooks. This one does not.
	w.beforeStage = func(lab string, _ labapi.Stage) { w.node.killRunner(lab + "-gateway") }
	spec := leased(leasestore.SourcePool, "a")
	spec.Retries = 1
	w.startManager().apply(spec)
	w.evict(w.awaitStart(1) + "-gateway")
	status := w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhaseError, verdict.ReasonEvicted)
	if errs := strings.Join(status.TeardownErrors, "\n"); !strings.Contains(errs, "release: the adapter's hook was not seen to run") || !strings.Contains(errs, "unknown") {
		t.Errorf("teardown errors: %s", errs)
	}
	w.expectStarts("a")
	w.expectNoLease()
	w.expectNothingLeft()
}

func TestAFailedStartIsTornDownLikeAnyOtherAndLeavesItsLog(t *testing.T) {
	w := newLeaseWorld(t)
	w.script = func(c call) labapi.Outcome { return breakLab(c, verdict.ReasonConfigRejected, "unknown key") }
	w.beforeStage = func(lab string, stage labapi.Stage) {
		if pod := (&corev1.Pod{}); admin.Get(w.ctx, w.key(lab+"-gateway"), pod) != nil || pod.DeletionTimestamp != nil {
			t.Errorf("the pod was deleted before the stage %s", stage)
		}
	}
	w.startManager().apply(leased(leasestore.SourcePool, "a"))
	lab, status := w.awaitStart(1), w.finished(1).Status.RunStatus
	w.expect(status, v1alpha1.PhaseError, verdict.ReasonConfigRejected)
	w.expectFile(w.artifacts(status), "labs/"+lab+"/gateway.log", "captured")
	if diff := cmp.Diff(inOrder, w.stagesOf(lab)); diff != "" {
		t.Error(diff)
	}
	w.expectNoLease()
}

func TestAReleaseThatTheBrokerRefusesIsReportedAndRetriedAfterTheLab(t *testing.T) {
	w := newLeaseWorld(t).hurry()
	broker := w.useBroker()
	broker.Add(canary)
	broker.Inject(brokertest.Fault{Call: "release", Effect: brokertest.InternalError})
	w.beforeStage = func(string, labapi.Stage) { // No stage ends without a heartbeat.
		for before := broker.Calls("heartbeat"); broker.Calls("heartbeat") == before && w.ctx.Err() == nil; {
			time.Sleep(20 * time.Millisecond)
		}
	}
	w.startManager().apply(leased(leasestore.SourceConvex, "a"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonTeardownFailed, "the broker has not taken the credential back")
	w.expectNoLeak()
	broker.Heal()
	w.await("the release", func() bool { return len(broker.Holders())+len(w.snapshot().Leases) == 0 })
}
