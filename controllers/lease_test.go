//go:build envtest

package controllers_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// hangIn hangs in the scenario with that id, and passes the others.
func hangIn(id string) func(call) labapi.Outcome {
	return func(c call) labapi.Outcome {
		if c.id == id {
			return hang(c)
		}
		return pass(c)
	}
}

func TestARunsLabsTakeTurnsWithOneCredentialAndNothingShowsIt(t *testing.T) {
	for _, source := range []string{leasestore.SourcePool, leasestore.SourceSecret, leasestore.SourceConvex} {
		t.Run(source, func(t *testing.T) {
			w, gate := newLeaseWorld(t), make(chan struct{})
			broker := w.useBroker()
			broker.Add(canary)
			w.must(admin.Create(w.ctx, w.ownSecret(canary)))
			w.script = passAfter(gate)
			spec := leased(source, "a", "b")
			spec.Isolation = v1alpha1.IsolationPerScenario
			w.startManager().apply(spec)
			lab := w.awaitStart(1)
			w.awaitMessage(func() v1alpha1.RunStatus { return w.suite().Status.RunStatus }, "is held by lab "+lab+" of QASuite/suite")
			w.awaitReason(verdict.ReasonWaitingForCredential)
			if made := w.node.podsCreated(); len(made) != 2 {
				t.Errorf("a lab that waits has pods: %v", made)
			}
			if to := w.leaseOf(lab).Locks[0].HandOver; to == nil || to.Pod != lab+"-gateway" || to.Node != "node-1" {
				t.Errorf("the lease's hand-over is %+v", to)
			}
			w.expectNoLeak()
			close(gate)

			w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "2 of 2")
			given := w.node.runner(lab + "-gateway").given
			if given.Fields["sutToken"] != canary.Get("sutToken") || len(given.Fields) != len(canary.Fields()) || given.FenceAfterMs <= 0 {
				t.Errorf("the runner was given %d fields and a fence of %d ms", len(given.Fields), given.FenceAfterMs)
			}
			if w.expectNoLease(); len(broker.Holders()) > 0 || len(w.leftovers()) != 1 {
				t.Errorf("the broker has leased %v; left besides the user's Secret: %v", broker.Holders(), w.leftovers())
			}
			w.expectNoLeak()
		})
	}
}

func TestManyRunsShareOneCredentialUnderTwoLeaders(t *testing.T) {
	w, runs := newLeaseWorld(t), 5
	if full {
		runs = 20
	}
	w.options.Leases.Heartbeat = 2 * time.Second
	stopFirst := w.startManager().stopManager
	var rivals []func() v1alpha1.RunStatus
	for i := range runs {
		rivals = append(rivals, w.rival(fmt.Sprint("run-", i)))
	}
	w.awaitStart(1)
	w.startManager().awaitStart(runs - 1)
	stopFirst()
	for _, status := range rivals {
		w.await("a verdict", func() bool { return status().Phase.Final() })
		w.expect(status(), v1alpha1.PhasePassed, "Passed")
	}
	w.awaitNothingLeft()
	w.await("every lease to go", func() bool { return len(w.snapshot().Leases) == 0 })
	if ids, _ := w.started(); len(ids) != runs {
		t.Errorf("the runners ran %v", ids)
	}
}

func TestAfterARestartADeletedHoldersLeaseGoesToTheNextWaiter(t *testing.T) {
	w := newLeaseWorld(t)
	broker := w.useBroker()
	broker.Add(canary)
	w.script = hangIn("a")
	w.startManager().apply(leased(leasestore.SourceConvex, "a"))
	lab := w.awaitStart(1)
	waiter := w.rival("waiter")
	w.awaitMessage(waiter, "bots is held by lab "+lab)
	w.stopManager()
	w.startManager().await("a heartbeat from the new manager", func() bool { return broker.Calls("heartbeat") > 1 })
	w.must(admin.Delete(w.ctx, w.suite()))
	w.awaitMessage(waiter, "1 of 1 passed")
	if calls := broker.Calls("acquire"); calls != 1 || len(broker.Holders()) > 0 {
		t.Errorf("the broker was asked %d times, and has leased %v", calls, broker.Holders())
	}
}

func TestARunWhoseLeaseIsTakenAwayStopsAsLeaseLost(t *testing.T) {
	for name, takeAway := range map[string]func(*world, *leasestore.Lease, *brokertest.Broker){
		"deleted": func(w *world, _ *leasestore.Lease, _ *brokertest.Broker) {
			w.must(admin.DeleteAllOf(w.ctx, &corev1.Secret{}, client.InNamespace(w.options.Namespace), client.HasLabels{leasestore.LabelLock}))
		},
		"expired": func(_ *world, lease *leasestore.Lease, broker *brokertest.Broker) {
			broker.Expire(lease.Request.Broker.CredentialID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newLeaseWorld(t)
			w.options.Leases.Heartbeat, w.script = 500*time.Millisecond, hangIn("a")
			broker := w.useBroker()
			broker.Add(canary)
			w.startManager().apply(leased(leasestore.SourceConvex, "a"))
			lab := w.awaitStart(1)
			runner, waiter := w.node.runner(lab+"-gateway"), w.rival("waiter")
			w.await("a heartbeat", func() bool { return len(runner.heard()) > 0 })
			takeAway(w, w.leaseOf(lab), broker)
			w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonLeaseLost)
			if heard := runner.heard(); heard[0].FenceAfterMs == 0 || !slices.Contains(heard, labapi.Heartbeat{}) {
				t.Errorf("the runner heard %v", heard)
			}
			w.awaitMessage(waiter, "1 of 1 passed")
			w.expectNoLeak()
		})
	}
}

func TestARunWithNoUsableCredentialIsAnErrorAndMakesNoPod(t *testing.T) {
	for name, test := range map[string]struct {
		change       func(*v1alpha1.Credentials)
		reason, word string
	}{
		"an empty pool":   {func(c *v1alpha1.Credentials) { c.Source, c.Kind = leasestore.SourcePool, "slack" }, verdict.ReasonCredentialUnavailable, "no slack credential"},
		"a bad payload":   {func(*v1alpha1.Credentials) {}, verdict.ReasonCredentialInvalid, "sutToken is missing"},
		"no kind to take": {func(c *v1alpha1.Credentials) { c.Kind = "" }, verdict.ReasonSpecInvalid, "spec.credentials.kind"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newLeaseWorld(t)
			w.options.Leases.Acquire = time.Second
			broker := w.useBroker()
			broker.AddJSON(canary.Kind(), fmt.Appendf(nil, `{"groupId":"1","driverToken":%q}`, canary.Get("driverToken")))
			spec := leased(leasestore.SourceConvex, "a", "b")
			test.change(spec.Credentials)
			w.startManager().apply(spec)
			w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, test.reason, test.word)
			if w.expectNoLease(); len(w.node.podsCreated())+len(broker.Holders()) > 0 {
				t.Errorf("pods made: %v; the broker has leased %v", w.node.podsCreated(), broker.Holders())
			}
			w.expectNoLeak()
		})
	}
}

func TestASuitesOwnSecretIsPartOfItsRun(t *testing.T) {
	w := newLeaseWorld(t)
	w.options.Leases.Heartbeat = 300 * time.Millisecond
	w.startManager().apply(leased(leasestore.SourceSecret, "a"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonCredentialUnavailable, `"own" does not exist`)
	secret := w.ownSecret(canary)
	w.must(admin.Create(w.ctx, secret))
	second := w.finished(2).Status
	w.expect(second.RunStatus, v1alpha1.PhasePassed, "Passed")

	// The same content gives another owner another id, so an id cannot confirm a guess.
	twin := &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "twin"}, Spec: leased(leasestore.SourceSecret, "a")}
	twin.Spec.Suspend = true
	w.must(admin.Create(w.ctx, twin))
	w.await("the twin's run", func() bool { return admin.Get(w.ctx, w.key("twin"), twin) == nil && twin.Status.Run != nil })
	if twin.Status.Run.ID == second.Run.ID {
		t.Error("the run's id is a plain hash of the Secret")
	}

	secret.Data["UNRELATED"] = []byte("x")
	w.must(admin.Update(w.ctx, secret))
	w.edit(func(suite *v1alpha1.QASuite) { suite.Spec.Keep = &v1alpha1.Keep{} })
	w.finished(2)
	secret.Data = credentialtest.Env(credentialtest.New(canary.Kind(), 3, 4))
	w.must(admin.Update(w.ctx, secret))
	w.expect(w.finished(3).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
}

type countedBody struct {
	io.ReadCloser
	total *atomic.Int64
}

func (b countedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.total.Add(int64(n))
	return n, err
}

// What the manager never receives, it cannot cache.
func TestUnrelatedSecretsNeverReachTheManager(t *testing.T) {
	w, count := newLeaseWorld(t), 20
	if full {
		count = 5000
	}
	const size = 100 << 10
	for i := range count {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, GenerateName: "unrelated-"}, Data: map[string][]byte{"x": make([]byte, size)}}
		if i < 5 {
			secret.Namespace = w.options.Namespace
		}
		w.must(admin.Create(w.ctx, secret))
	}
	w.must(admin.Create(w.ctx, w.ownSecret(canary)))
	w.network = func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(request)
			if err == nil && strings.Contains(request.URL.Path, "/secrets") {
				received := &atomic.Int64{}
				response.Body = countedBody{response.Body, received}
				t.Cleanup(func() {
					if received.Load() >= size || request.URL.Query().Has("watch") {
						t.Errorf("%s brought %d bytes", request.URL, received.Load())
					}
				})
			}
			return response, err
		})
	}
	w.startManager().apply(leased(leasestore.SourceSecret, "a"))
	w.awaitMessage(w.rival("pooled"), "1 of 1 passed")
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	w.stopManager()
}

func TestAScenarioOnItsOwnLeasesAndReachesItsVerdictWhileItsLabIsKept(t *testing.T) {
	w := newLeaseWorld(t)
	scenario := &v1alpha1.QAScenario{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "alone"}}
	scenario.Spec.Definition, scenario.Spec.LabSettings = definition("a"), leased(leasestore.SourceSecret).LabSettings
	scenario.Spec.Keep = &v1alpha1.Keep{When: v1alpha1.KeepAlways}
	w.must(admin.Create(w.ctx, w.ownSecret(canary)))
	w.must(admin.Create(w.ctx, scenario))
	w.startManager().await("the verdict", func() bool {
		return admin.Get(w.ctx, w.key("alone"), scenario) == nil && scenario.Status.Phase.Final()
	})
	w.expect(scenario.Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	lab := w.awaitLab(w.awaitStart(1), v1alpha1.LabKept)
	if w.expectNoLease(); lab.Status.Credential.Name != "own" {
		t.Errorf("the lab held %+v", lab.Status.Credential)
	}
}

func TestAManagerWithoutItsRightsSaysSoAndItsLabStillGoes(t *testing.T) {
	w := newLeaseWorld(t)
	w.options.Limits.Start = time.Second
	w.network = refuse(http.StatusForbidden, func(r *http.Request) bool { return r.URL.Query().Get("labelSelector") == leasestore.LabelRecord })
	w.startManager().apply(leased(leasestore.SourcePool, "a"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonAdmissionRefused, "read the leases")
	w.expectNothingLeft()
}
