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
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/ledger"
	"github.com/clawqa/clawqa/qa/labapi"
)

const (
	kind     = "telegram"
	operator = "operator"
	tenant   = "tenant"
	brokered = ledger.SourceConvex
	pooled   = ledger.SourcePool
)

var timings = Settings{Heartbeat: 10 * time.Second, Fence: 5 * time.Minute, Acquire: 90 * time.Second, BrokerNamespaces: ledger.Namespaces{tenant}}

func bots(driver, sut int) credential.Credential { return credentialtest.New(kind, driver, sut) }

func entry(namespace, name string, of credential.Credential, admitted ...string) *corev1.Secret {
	secret := ledger.Entry{Name: name, Kind: of.Kind(), Namespaces: admitted}.Secret(namespace)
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

// desk is a Lessor whose loops, clock, broker and labs a test moves by hand.
type desk struct {
	*Lessor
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

func newDesk(t *testing.T, secrets ...*corev1.Secret) *desk {
	d := &desk{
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

func (d *desk) restart(api client.Client) {
	settings := timings
	settings.Broker = d.convex.Client()
	d.Lessor = New(api, api, operator, d, settings)
	d.now = func() time.Time { return d.clock }
}

func (d *desk) Gone(_ context.Context, lab ledger.Holder) (bool, error) { return d.gone[lab.UID], nil }
func (d *desk) Wake(_ context.Context, lab ledger.Holder)               { d.woken[lab.UID] = true }
func (d *desk) Heartbeat(_ context.Context, lab ledger.Holder, fence time.Duration) {
	d.fences[lab.UID] = fence
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func requestOf(lab, source string) Request {
	namespace, name, qualified := strings.Cut(lab, "/")
	if !qualified {
		namespace, name = tenant, lab
	}
	request := Request{Holder: ledger.Holder{Namespace: namespace, Lab: name, UID: types.UID(name), Owner: "QASuite/of-" + name}, Kind: kind, Source: source}
	if source != pooled && source != brokered {
		request.Source, request.SecretName = ledger.SourceSecret, source
	}
	return request
}

// ask queues a lab, given as name or namespace/name, at the pool, at the broker, or else for the Secret of that name.
func (d *desk) ask(lab, source string) Ticket {
	d.t.Helper()
	ticket, err := d.Ask(d.ctx, requestOf(lab, source))
	d.must(err)
	d.settle()
	return ticket
}

// settle runs the queue's loops as a wake-up does.
func (d *desk) settle() {
	_, _ = d.broker.borrow(d.ctx)
	_, _ = d.serve(d.ctx)
}

// pass lets time go by, with heartbeats.
func (d *desk) pass(duration time.Duration) {
	for end := d.clock.Add(duration); d.clock.Before(end); {
		d.clock = d.clock.Add(timings.Heartbeat)
		book := d.book()
		for _, tenure := range book.Tenures {
			_ = d.tend(d.ctx, tenure, book.Overrides[tenure.Holder.UID])
		}
		d.settle()
	}
}

func (d *desk) book() *ledger.Book {
	d.t.Helper()
	book, err := store{d.api, d.api, operator}.read(d.ctx)
	d.must(err)
	return book
}

func podOf(ticket Ticket) ledger.HandOver {
	return ledger.HandOver{Pod: string(ticket.Lab) + "-gateway", PodUID: "pod-" + ticket.Lab, Node: "node-1"}
}

func (d *desk) handOver(ticket Ticket) (given labapi.Credential) {
	d.t.Helper()
	d.must(d.HandOver(d.ctx, ticket, podOf(ticket), func(_ context.Context, c labapi.Credential) error {
		given = c
		return nil
	}))
	return given
}

func (d *desk) finish(ticket Ticket) {
	d.t.Helper()
	d.must(errors.Join(d.Prove(d.ctx, podOf(ticket).PodUID, "terminated"), d.Release(d.ctx, ticket.Lab)))
	d.settle()
}

// describe is a lab's standing as "holds X", "waits: ..." or "Reason: ...".
func (d *desk) describe(ticket Ticket) string {
	d.t.Helper()
	standing, err := d.Standing(d.ctx, ticket)
	d.must(err)
	switch {
	case standing.Failure != nil:
		return standing.Failure.Reason + ": " + standing.Failure.Message
	case standing.Credential != "":
		return "holds " + standing.Credential
	}
	return "waits: " + standing.Waiting
}

func (d *desk) expect(ticket Ticket, words ...string) {
	d.t.Helper()
	got := d.describe(ticket)
	for _, word := range words {
		if !strings.Contains(got, word) {
			d.t.Fatalf("lab %s: %s\nwant %q", ticket.Lab, got, word)
		}
	}
}

func (d *desk) expectEmpty() {
	d.t.Helper()
	if book := d.book(); len(book.Tenures) > 0 || len(d.convex.Holders()) > 0 {
		d.t.Errorf("%d tenures are left, and the broker has lent %v", len(book.Tenures), d.convex.Holders())
	}
}

func (d *desk) delete(name string) {
	d.t.Helper()
	d.must(d.api.Delete(d.ctx, named(operator, name)))
}

func (d *desk) override(ticket Ticket) {
	d.t.Helper()
	override, err := d.book().Of(ticket.Lab).Override("alice", "the node is powered off", d.clock)
	d.must(err)
	d.must(d.store.save(d.ctx, override))
}
