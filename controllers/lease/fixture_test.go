package lease

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
)

const (
	kind     = "telegram"
	operator = "operator"
	tenant   = "tenant"
	brokered = leasestore.SourceConvex
	pooled   = leasestore.SourcePool
)

var timings = Settings{Heartbeat: 10 * time.Second, Fence: 5 * time.Minute, Acquire: 90 * time.Second, BrokerNamespaces: leasestore.Namespaces{tenant}}

func bots(driver, sut int) credential.Credential { return credentialtest.New(kind, driver, sut) }

func entry(namespace, name string, of credential.Credential, admitted ...string) *corev1.Secret {
	secret := leasestore.Entry{Name: name, Kind: of.Kind(), Namespaces: admitted}.Secret(namespace)
	secret.Data = of.Fields()
	return secret
}

func named(namespace, name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

func envSecret(namespace, name string, of credential.Credential) *corev1.Secret {
	secret := named(namespace, name)
	secret.Data = credentialtest.Env(of)
	return secret
}

// fixture is a Service whose loops, clock, broker and labs a test moves by hand.
type fixture struct {
	*Service
	t      *testing.T
	ctx    context.Context
	api    client.Client
	convex *brokertest.Broker
	clock  time.Time
	gone   map[types.UID]bool
	woken  map[types.UID]bool
	// fences holds what each lab's runner was last told.
	fences map[types.UID]time.Duration
}

func newFixture(t *testing.T, secrets ...*corev1.Secret) *fixture {
	d := &fixture{
		t: t, ctx: log.IntoContext(t.Context(), logr.Discard()), api: &memoryAPI{}, clock: time.Unix(1e9, 0),
		gone: map[types.UID]bool{}, woken: map[types.UID]bool{}, fences: map[types.UID]time.Duration{},
	}
	d.convex = brokertest.New(func() time.Time { return d.clock })
	for _, secret := range secrets {
		d.must(d.api.Create(d.ctx, secret))
	}
	d.restart(d.api)
	return d
}

func (d *fixture) restart(api client.Client) {
	settings := timings
	settings.Broker = d.convex.Client()
	d.Service = New(api, api, operator, d, settings)
	d.Service.clock = manualClock{now: &d.clock}
}

// manualClock reads a time that only the test moves.
type manualClock struct {
	clock.WithTicker
	now *time.Time
}

func (c manualClock) Now() time.Time                     { return *c.now }
func (c manualClock) Since(then time.Time) time.Duration { return c.now.Sub(then) }
func (manualClock) Sleep(time.Duration)                  {}

func (d *fixture) Gone(_ context.Context, lab leasestore.Holder) (bool, error) {
	return d.gone[lab.UID], nil
}
func (d *fixture) Wake(_ context.Context, lab leasestore.Holder) { d.woken[lab.UID] = true }
func (d *fixture) Heartbeat(_ context.Context, lab leasestore.Holder, fence time.Duration) {
	d.fences[lab.UID] = fence
}

func (d *fixture) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func requestOf(lab, source string) leasestore.Request {
	namespace, name, qualified := strings.Cut(lab, "/")
	if !qualified {
		namespace, name = tenant, lab
	}
	asked := leasestore.Request{Holder: leasestore.Holder{Namespace: namespace, Lab: name, UID: types.UID(name), Owner: "QASuite/of-" + name}, Kind: kind, Source: source}
	if source != pooled && source != brokered {
		asked.Source, asked.SecretName = leasestore.SourceSecret, source
	}
	return asked
}

// ask queues a lab, given as name or namespace/name, at the pool, at the broker, or else for the Secret of that name.
func (d *fixture) ask(lab, source string) RequestID {
	d.t.Helper()
	id, err := d.Ask(d.ctx, requestOf(lab, source))
	d.must(err)
	d.settle()
	return id
}

// settle runs the queue's loops as a wake-up does.
func (d *fixture) settle() {
	_, _ = d.broker.acquireForWaiters(d.ctx)
	_, _ = d.serve(d.ctx)
}

// pass lets time go by, with heartbeats.
func (d *fixture) pass(duration time.Duration) {
	for end := d.clock.Add(duration); d.clock.Before(end); {
		d.clock = d.clock.Add(timings.Heartbeat)
		snapshot := d.snapshot()
		for _, lease := range snapshot.Leases {
			_ = d.maintain(d.ctx, lease, snapshot.Overrides[lease.Holder.UID])
		}
		d.settle()
	}
}

func (d *fixture) snapshot() *leasestore.Snapshot {
	d.t.Helper()
	snapshot, err := store{d.api, d.api, operator}.read(d.ctx)
	d.must(err)
	return snapshot
}

func podOf(id RequestID) leasestore.HandOver {
	return leasestore.HandOver{Pod: string(id.Lab) + "-gateway", PodUID: "pod-" + id.Lab, Node: "node-1"}
}

func (d *fixture) handOver(id RequestID) (given labapi.Credential) {
	d.t.Helper()
	d.must(d.HandOver(d.ctx, id, podOf(id), func(_ context.Context, c labapi.Credential) error {
		given = c
		return nil
	}))
	return given
}

func (d *fixture) finish(id RequestID) {
	d.t.Helper()
	d.must(errors.Join(d.Prove(d.ctx, podOf(id).PodUID, "terminated"), d.Release(d.ctx, id.Lab)))
	d.settle()
}

// describe is a lab's status as "holds X", "waits: ..." or "Reason: ...".
func (d *fixture) describe(id RequestID) string {
	d.t.Helper()
	state, err := d.Status(d.ctx, id)
	d.must(err)
	switch {
	case state.Failure != nil:
		return state.Failure.Reason + ": " + state.Failure.Message
	case state.Credential != "":
		return "holds " + state.Credential
	}
	return "waits: " + state.Waiting
}

func (d *fixture) expect(id RequestID, words ...string) {
	d.t.Helper()
	got := d.describe(id)
	for _, word := range words {
		if !strings.Contains(got, word) {
			d.t.Fatalf("lab %s: %s\nwant %q", id.Lab, got, word)
		}
	}
}

func (d *fixture) expectEmpty() {
	d.t.Helper()
	if snapshot := d.snapshot(); len(snapshot.Leases) > 0 || len(d.convex.Holders()) > 0 {
		d.t.Errorf("%d leases are left, and the broker has leased %v", len(snapshot.Leases), d.convex.Holders())
	}
}

func (d *fixture) delete(name string) {
	d.t.Helper()
	d.must(d.api.Delete(d.ctx, named(operator, name)))
}

func (d *fixture) override(id RequestID) {
	d.t.Helper()
	override, err := d.snapshot().Of(id.Lab).Override("alice", "the node is powered off", d.clock)
	d.must(err)
	d.must(d.store.save(d.ctx, override))
}
