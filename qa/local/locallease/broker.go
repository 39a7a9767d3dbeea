package locallease

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// brokerLease is a lease from the broker, which gets heartbeats until it is released.
type brokerLease struct {
	hold    convex.Hold
	payload credential.Hidden
	// stopBeating returns once no heartbeat is under way.
	stopBeating func()

	mu sync.Mutex
	// fence is when the lab must begin to stop, to be gone before the broker leases the credential to someone else.
	fence  time.Time
	runner labapi.LeaseHolder
}

func (l *Source) acquire(ctx context.Context) (*brokerLease, error) {
	var attempts convex.Attempts
	for deadline := time.Now().Add(l.Broker.Settings().AcquireTimeout); ; {
		asked := time.Now()
		// A request that is given up half-way could strand a credential until its TTL ends.
		acquired, err := l.Broker.Acquire(context.WithoutCancel(ctx), l.Kind, "")
		if err == nil {
			return startLease(ctx, l.Broker, acquired, asked), nil
		}
		wait, final := attempts.Next(err, time.Until(deadline))
		if final != nil {
			return nil, final
		}
		if attempts.Failed == 1 {
			l.waiting(err.Error())
		}
		if err := pause.For(ctx, wait); err != nil {
			return nil, err
		}
	}
}

func startLease(ctx context.Context, broker *convex.Client, acquired convex.Acquired, asked time.Time) *brokerLease {
	hold := convex.Hold{Client: broker, Handle: acquired.Handle, TTL: acquired.TTL, Sleep: time.Sleep}
	// Unlike the manager, a local run accepts a short TTL: it stops its processes itself and waits for no kubelet.
	safe := max(hold.Fence(), hold.TTL/2)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	l := &brokerLease{hold: hold, payload: acquired.Payload, fence: asked.Add(safe), stopBeating: func() { cancel(); beating.Wait() }}
	beating.Go(func() {
		for pause.For(ctx, min(acquired.HeartbeatInterval, safe/convex.MinHeartbeats)) == nil {
			asked := time.Now()
			switch lost, err := hold.Renew(ctx); {
			case err == nil:
				l.moveFence(ctx, asked.Add(safe))
			case lost && ctx.Err() == nil:
				l.moveFence(ctx, asked)
				return
			}
		}
	})
	return l
}

func (l *brokerLease) moveFence(ctx context.Context, to time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fence = to; l.runner != nil {
		_ = l.runner.Heartbeat(ctx, l.left()) // A runner that misses it keeps the fence that it has.
	}
}

func (l *brokerLease) left() labapi.Heartbeat {
	return labapi.Heartbeat{FenceAfterMs: max(0, time.Until(l.fence).Milliseconds())}
}

func (l *brokerLease) handOver(ctx context.Context, runner labapi.LeaseHolder, given labapi.Credential) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if given.Heartbeat = l.left(); given.FenceAfterMs == 0 {
		return failure(verdict.ReasonLeaseLost, errors.New("the broker's lease was lost before the lab started"))
	}
	l.runner = runner
	return runner.HandOver(ctx, given)
}

func (l *brokerLease) release(ctx context.Context) error {
	l.stopBeating()
	if err := l.hold.Retry(ctx, l.hold.Release); err != nil {
		return fmt.Errorf("the credential stays leased for up to %s: %w", l.hold.TTL, err)
	}
	return nil
}
