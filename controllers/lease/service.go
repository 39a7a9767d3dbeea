// Package lease gives each chat account to one lab at a time.
//
// All of its state is in Secrets (see leasestore), which it reads from the API server and writes with conflict checks.
// So it is safe under a crash at any point and under two leaders at once. That rests on three rules:
//   - a credential leaves the manager only after its hand-over is written to the request and then to every lock;
//   - a request or a lock is deleted only at a version that has no hand-over, or once the stop is proven;
//   - a request becomes Held only if, after its locks were made, no other request for those accounts was still in use.
package lease

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// pollInterval is how often the queue looks for changes that nothing signals, such as a new pool entry.
const pollInterval = 2 * time.Second

// Settings are the operator's choices.
type Settings struct {
	// Heartbeat is the time between two heartbeats.
	Heartbeat time.Duration
	// Fence is how long a lab may run without a heartbeat. It must outlast a roll-out of the manager.
	Fence time.Duration
	// Acquire is how long a lab waits for a pool that has no entry for it.
	Acquire time.Duration
	// Broker is nil if there is none.
	Broker *convex.Client
	// BrokerNamespaces lists the namespaces that may lease from the broker.
	BrokerNamespaces leasestore.Namespaces
}

// Validate refuses timings under which a healthy lab would fence itself.
func (s Settings) Validate() error {
	switch {
	case s.Heartbeat <= 0:
		return errors.New("--heartbeat-interval must be positive")
	case s.Fence < convex.MinHeartbeats*s.Heartbeat:
		return errors.New("--fence-deadline must be at least three times --heartbeat-interval")
	case s.Broker != nil:
		return convex.CheckTTL(s.Broker.Settings().LeaseTTL, s.Heartbeat)
	}
	return nil
}

// Labs is what the Service needs from the lab controller.
type Labs interface {
	// Gone reports whether the lab will never ask for a release. It must confirm that with the API server, not a cache.
	Gone(ctx context.Context, lab leasestore.Holder) (bool, error)
	// Wake triggers a reconcile of a lab whose Status has changed.
	Wake(ctx context.Context, lab leasestore.Holder)
	// Heartbeat tells the lab's runner, if it can be reached, how much longer it may use its credential.
	Heartbeat(ctx context.Context, lab leasestore.Holder, fence time.Duration)
}

// Service queues labs for credentials, and heartbeats the holders' leases. It is a manager.Runnable.
type Service struct {
	Settings
	store   store
	labs    Labs
	sources map[string]source
	broker  *brokerSource
	clock   clock.WithTicker

	wakeQueue, wakeBroker chan struct{}

	// counts is from the last round of heartbeats.
	counts atomic.Pointer[leasestore.Counts]

	mutex sync.Mutex
	// waits holds what the last round of the queue found for each waiting lab.
	waits map[types.UID]wait
}

// New returns a Service whose pool and records are in a namespace. The reader must not be a cache.
func New(writer client.Writer, reader client.Reader, namespace string, labs Labs, settings Settings) *Service {
	l := &Service{
		Settings: settings, store: store{writer, reader, namespace}, labs: labs, clock: clock.RealClock{},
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

// Start runs three loops until ctx ends: the queue, the requests to the broker, and the heartbeats. They are
// independent, so none is delayed by another or by a reconciler's backoff.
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

// whileWaiting calls round whenever wake is signalled, and repeats it at an interval while any lab waits.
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
			again = l.clock.After(min(pollInterval, l.Heartbeat))
		}
	}
}

// heartbeatLoop maintains each lease in its own goroutine, so that a slow runner delays no other lab's heartbeat.
func (l *Service) heartbeatLoop(ctx context.Context) {
	var busy sync.Map
	var running sync.WaitGroup
	defer running.Wait()
	ticker := l.clock.NewTicker(l.Heartbeat)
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
		case <-ticker.C():
		}
	}
}

// Counts returns the numbers of waiters, holders and quarantines at the last heartbeat. It is nil before the first.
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

// logFor returns a logger for the decisions about one lab's lease. Never log a payload or a broker's token.
func logFor(ctx context.Context, holder leasestore.Holder) logr.Logger {
	return log.FromContext(ctx).WithValues("lab", holder.Namespace+"/"+holder.Lab)
}

func logError(ctx context.Context, err error) {
	if err != nil && !isConflict(err) && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "maintain the leases")
	}
}

// isConflict reports whether a write failed only because another writer came first.
func isConflict(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err)
}
