package lease

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

const (
	runs     = 50
	maxSteps = 2_000_000
)

// simulation has runs compete for three credentials through real Services. Each of their loops and reconciles is a
// coroutine that pauses around every call to the API or the broker, and the seed decides which goes on.
type simulation struct {
	t                *testing.T
	ctx              context.Context
	random           *rand.Rand
	api              client.Client
	operator, tenant string
	convex           *brokertest.Broker
	clock            time.Time

	leaders []*leader
	labs    []*simulatedLab
	// supply holds the pool entries and users' Secrets, and missing those that are deleted until the next tick.
	supply, missing []*corev1.Secret
	history         []porcupine.Operation
	tally           map[string]int

	sabotage     func(*Service)
	trustSilence bool
}

// leader is one manager process that believes that it leads.
type leader struct {
	*Service
	tasks []*task
	// frozen is the number of steps for which the process does not run.
	frozen int
}

// task is work that runs whenever it is due.
type task struct {
	work   func(context.Context)
	due    bool
	wake   chan struct{}
	resume func() (struct{}, bool)
	stop   func()
}

type pauseKey struct{}

func newSimulation(t *testing.T, api client.Client, prefix string, seed uint64) *simulation {
	s := &simulation{
		t: t, ctx: log.IntoContext(t.Context(), logr.Discard()), random: rand.New(rand.NewPCG(seed, 0)), api: api,
		operator: prefix + operator, tenant: prefix + tenant, clock: time.Unix(1e9, 0), tally: map[string]int{},
	}
	// Each credential is in more than one source, and two of them share a bot.
	a, b, c := bots(1, 2), bots(3, 4), bots(5, 1)
	s.supply = []*corev1.Secret{
		entry(s.operator, "a", a, s.tenant), entry(s.operator, "copy-of-a", a, s.tenant), entry(s.operator, "b", b, s.tenant),
		envSecret(s.tenant, "own-a", a), envSecret(s.tenant, "own-c", c),
	}
	s.missing = slices.Clone(s.supply)
	s.convex = brokertest.New(func() time.Time { return s.clock })
	s.convex.Add(b)
	s.convex.Add(c)
	s.convex.Chaos(func(string) brokertest.Effect {
		effects := []brokertest.Effect{brokertest.Unreachable, brokertest.Unavailable, brokertest.DropReply, brokertest.BadGateway, brokertest.InternalError}
		if !s.chance(25) {
			return brokertest.None
		}
		return effects[s.random.IntN(len(effects))]
	})
	return s
}

func (s *simulation) chance(oneIn int) bool { return s.random.IntN(oneIn) == 0 }

func (s *simulation) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// run returns what is wrong with how the history ends.
func (s *simulation) run() (problems []string) {
	s.tick()
	s.elect()
	defer func() {
		for len(s.leaders) > 0 {
			s.kill(0)
		}
	}()
	for range maxSteps {
		if len(s.labs) < runs || slices.ContainsFunc(s.labs, func(lab *simulatedLab) bool { return !lab.gone }) {
			s.mayInjectFault()
		} else if len(s.snapshot().Leases) == 0 {
			return s.unserved()
		}
		if !s.step() || s.chance(400) {
			s.tick()
		}
	}
	for _, lease := range s.snapshot().Leases {
		problems = append(problems, fmt.Sprintf("%s never finishes: %+v", lease.Holder.Lab, lease.Request))
	}
	return append(problems, "the history does not end")
}

func (s *simulation) snapshot() *leasestore.Snapshot {
	snapshot, err := store{s.api, s.api, s.operator}.read(s.ctx)
	s.must(err)
	return snapshot
}

// step runs one task up to its next pause, and says whether there was any.
func (s *simulation) step() bool {
	var ready []*task
	for _, l := range s.leaders {
		if l.frozen--; l.frozen > 0 {
			continue
		}
		for _, t := range l.tasks {
			if t.due = t.due || len(t.wake) > 0; t.due || t.resume != nil {
				ready = append(ready, t)
			}
		}
	}
	if len(ready) == 0 {
		return false
	}
	t := ready[s.random.IntN(len(ready))]
	if t.resume == nil {
		if t.due = false; len(t.wake) > 0 {
			<-t.wake
		}
		t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
			t.work(context.WithValue(s.ctx, pauseKey{}, func() bool { return yield(struct{}{}) }))
		})
	}
	if _, paused := t.resume(); !paused {
		t.resume, t.stop = nil, nil
	}
	return true
}

// around lets anything happen before a call and before its answer, the end of the process included.
func (s *simulation) around(ctx context.Context, write bool, call func() error) error {
	alive := ctx.Value(pauseKey{}).(func() bool)
	if !alive() {
		return context.Canceled
	}
	err := call()
	if !alive() {
		return context.Canceled
	}
	if write && s.chance(150) {
		s.tally["lost answer"]++
		return errors.New("the answer was lost")
	}
	return err
}

// RoundTrip is the way to the broker.
func (s *simulation) RoundTrip(request *http.Request) (response *http.Response, err error) {
	err = s.around(request.Context(), false, func() (err error) {
		response, err = s.convex.RoundTrip(request) //nolint:bodyclose // It is passed on.
		return err
	})
	if err != nil {
		return nil, err
	}
	return response, nil
}

func (s *simulation) elect() {
	settings, api := timings, hookedAPI{s.api, s.around}
	settings.Broker, settings.BrokerNamespaces = convex.New(s.convex.Client().Settings(), s), leasestore.Namespaces{s.tenant}
	l := &leader{Service: New(api, api, s.operator, s, settings)}
	l.clock = manualClock{now: &s.clock}
	if s.sabotage != nil {
		s.sabotage(l.Service)
	}
	l.tasks = []*task{
		{wake: l.wakeQueue, work: func(ctx context.Context) { _, _ = l.serve(ctx) }},
		{wake: l.wakeBroker, work: func(ctx context.Context) { _, _ = l.broker.acquireForWaiters(ctx) }},
		{due: true, work: func(ctx context.Context) {
			if snapshot, err := l.store.read(ctx); err == nil {
				for _, lease := range snapshot.Leases {
					_ = l.maintain(ctx, lease, snapshot.Overrides[lease.Holder.UID])
				}
			}
		}},
	}
	s.leaders = append(s.leaders, l)
	for _, lab := range s.labs {
		s.adopt(l, lab)
	}
}

func (s *simulation) adopt(l *leader, lab *simulatedLab) {
	reconcile := &task{due: !lab.gone, work: func(ctx context.Context) { s.reconcile(ctx, l.Service, lab) }}
	l.tasks, lab.reconciles = append(l.tasks, reconcile), append(lab.reconciles, reconcile)
}

func (s *simulation) kill(index int) {
	for _, t := range s.leaders[index].tasks {
		if t.stop != nil {
			t.stop()
		}
	}
	s.leaders = slices.Delete(s.leaders, index, index+1)
}

// tick lets the time of one heartbeat pass.
func (s *simulation) tick() {
	s.clock = s.clock.Add(timings.Heartbeat)
	for _, secret := range s.missing {
		s.must(client.IgnoreAlreadyExists(s.api.Create(s.ctx, secret.DeepCopy())))
	}
	s.missing = nil
	for _, l := range s.leaders {
		l.tasks[2].due, l.frozen = true, l.frozen-20
	}
	for arrivals := s.random.IntN(4); arrivals > 0 && len(s.labs) < runs; arrivals-- {
		s.arrive()
	}
	for _, lab := range s.labs {
		s.age(lab)
	}
}
