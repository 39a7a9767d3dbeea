// Package lease gives each chat account to one lab at a time.
//
// All of its state is the ledger, a few Secrets that it reads around the cache and writes with conflict checks, so it
// is safe under a crash at any point and under two leaders at once. Three rules carry that:
//   - a credential leaves the manager only after its hand-over is written to the claim and then to every lease;
//   - a claim or a lease is deleted only at a version that has no hand-over, or once the stop is proven;
//   - a claim is held only if, after its leases were made, no other claim on them had an unproven hand-over.
package lease

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// pollInterval is how often the queue looks for what no release announces, such as a new pool entry.
const pollInterval = 2 * time.Second

// Settings are the operator's choices.
type Settings struct {
	// Heartbeat is the time between two heartbeats.
	Heartbeat time.Duration
	// Fence is how long a lab goes on without one. It must outlast a roll-out of the manager.
	Fence time.Duration
	// Acquire is how long a lab waits for a pool that has no entry for it.
	Acquire time.Duration
	// Broker is nil if there is none.
	Broker *convex.Client
	// BrokerNamespaces may lease from the broker.
	BrokerNamespaces leasestore.Namespaces
}

// Validate refuses timings under which a healthy lab would fence itself.
func (s Settings) Validate() error {
	switch {
	case s.Heartbeat <= 0:
		return errors.New("--heartbeat-interval must be positive")
	case s.Fence < minHeartbeats*s.Heartbeat:
		return errors.New("--fence-deadline must be at least three times --heartbeat-interval")
	case s.Broker != nil:
		return s.checkTTL(s.Broker.Settings().LeaseTTL)
	}
	return nil
}

// Labs is what a Lessor needs of the labs that it serves.
type Labs interface {
	// Gone says whether the lab will never ask for a release. It must not say so on a cache's word.
	Gone(ctx context.Context, lab leasestore.Holder) (bool, error)
	// Wake tells a lab that its standing has changed.
	Wake(ctx context.Context, lab leasestore.Holder)
	// Heartbeat tells the lab's runner, if it can be reached, how long it may go on.
	Heartbeat(ctx context.Context, lab leasestore.Holder, fence time.Duration)
}

// Service queues labs for credentials, and heartbeats what they hold. It is a manager.Runnable.
type Service struct {
	Settings
	store   store
	labs    Labs
	sources map[string]source
	broker  *brokerSource
	now     func() time.Time

	wakeQueue, wakeBroker chan struct{}

	// counts is of the ledger as the last round of heartbeats read it.
	counts atomic.Pointer[leasestore.Counts]

	mutex sync.Mutex
	// waits holds what the last round of the queue found for each waiting lab.
	waits map[types.UID]wait
}

// New returns a Lessor with its pools and its ledger in a namespace. The reader must not be a cache.
func New(writer client.Writer, reader client.Reader, namespace string, labs Labs, settings Settings) *Service {
	l := &Service{
		Settings: settings, store: store{writer, reader, namespace}, labs: labs, now: time.Now,
		wakeQueue: make(chan struct{}, 1), wakeBroker: make(chan struct{}, 1),
	}
	l.broker = &brokerSource{Service: l, refusals: map[string]refusal{}}
	l.sources = map[string]source{
		leasestore.SourceSecret: secretSource{reader: reader},
		leasestore.SourcePool:   poolSource{Service: l},
		leasestore.SourceConvex: l.broker,
	}
	return l
}

// Start runs the queue, the requests to the broker and the heartbeats, each apart from the others and from every
// reconciler's backoff, until ctx ends.
func (l *Service) Start(ctx context.Context) error {
	var loops sync.WaitGroup
	loops.Go(func() { l.whileWaiting(ctx, l.wakeQueue, l.serve) })
	if l.Broker != nil {
		loops.Go(func() { l.whileWaiting(ctx, l.wakeBroker, l.broker.acquireForWaiters) })
	}
	loops.Go(func() { l.heartbeatLoop(ctx) })
	loops.Wait()
	return nil
}

// whileWaiting runs a round when it is woken, and again now and then while some lab waits.
func (l *Service) whileWaiting(ctx context.Context, wake <-chan struct{}, round func(context.Context) (waiting bool, err error)) {
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-again:
		}
		waiting, err := round(ctx)
		logError(ctx, err)
		if again = nil; waiting || err != nil {
			again = time.After(min(pollInterval, l.Heartbeat))
		}
	}
}

// heartbeatLoop tends each tenure on its own, so that one slow runner delays no other's heartbeat.
func (l *Service) heartbeatLoop(ctx context.Context) {
	var busy sync.Map
	var running sync.WaitGroup
	defer running.Wait()
	ticker := time.NewTicker(l.Heartbeat)
	defer ticker.Stop()
	for {
		if snapshot, err := l.store.read(ctx); err != nil {
			logError(ctx, err)
		} else {
			l.counts.Store(new(snapshot.Counts()))
			for _, lease := range snapshot.Leases {
				if _, started := busy.LoadOrStore(lease.Holder.UID, true); !started {
					running.Go(func() {
						defer busy.Delete(lease.Holder.UID)
						logError(ctx, l.maintain(ctx, lease, snapshot.Overrides[lease.Holder.UID]))
					})
				}
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// Counts counts the ledger as it was at the last heartbeat. It is nil before the first.
func (l *Service) Counts() *leasestore.Counts { return l.counts.Load() }

func (l *Service) wake() {
	signal(l.wakeQueue)
	signal(l.wakeBroker)
}

func signal(loop chan<- struct{}) {
	select {
	case loop <- struct{}{}:
	default:
	}
}

func logError(ctx context.Context, err error) {
	if err != nil && !isConflict(err) && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "look after the leases")
	}
}

// isConflict says whether a write failed only because another came first.
func isConflict(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err)
}
