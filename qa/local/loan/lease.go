package loan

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

const (
	// stopTime is more than a lab takes from its fence to its last process.
	stopTime = time.Minute
	// beatsToFence is how many heartbeats fit before the fence, at least.
	beatsToFence = 3
	// tries is how often a call that is safe to repeat is made while the broker does not answer.
	tries      = 4
	retryPause = time.Second
)

// lease is a broker's grant, which is heartbeated from its acquisition to its release.
type lease struct {
	broker *convex.Client
	grant  convex.Grant
	// stopBeating returns once no heartbeat is under way.
	stopBeating func()

	mu sync.Mutex
	// fence is when the lab must begin to stop, for it to be gone before the broker lends the credential again.
	fence  time.Time
	runner labapi.Borrower
}

func (l *Lender) acquire(ctx context.Context) (*lease, error) {
	var attempts convex.Attempts
	for deadline := time.Now().Add(l.Broker.Settings().AcquireTimeout); ; {
		asked := time.Now()
		// A request that is given up half-way could strand a credential until its TTL ends.
		grant, err := l.Broker.Acquire(context.WithoutCancel(ctx), l.Kind, "")
		if err == nil {
			return startLease(ctx, l.Broker, grant, asked), nil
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

func startLease(ctx context.Context, broker *convex.Client, grant convex.Grant, asked time.Time) *lease {
	safe := grant.TTL - min(stopTime, grant.TTL/2)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	l := &lease{broker: broker, grant: grant, fence: asked.Add(safe), stopBeating: func() { cancel(); beating.Wait() }}
	beating.Go(func() {
		for pause.For(ctx, min(grant.HeartbeatInterval, safe/beatsToFence)) == nil {
			asked := time.Now()
			switch err := broker.Heartbeat(ctx, grant.Lease, grant.TTL); {
			case err == nil:
				l.moveFence(ctx, asked.Add(safe))
			case ctx.Err() == nil && !convex.IsTransient(err):
				l.moveFence(ctx, asked)
				return
			}
		}
	})
	return l
}

func (l *lease) moveFence(ctx context.Context, to time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fence = to; l.runner != nil {
		_ = l.runner.Heartbeat(ctx, l.left()) // A runner that misses it keeps the fence that it has.
	}
}

func (l *lease) left() labapi.Heartbeat {
	return labapi.Heartbeat{FenceAfterMs: max(0, time.Until(l.fence).Milliseconds())}
}

func (l *lease) handOver(ctx context.Context, runner labapi.Borrower, given labapi.Credential) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if given.Heartbeat = l.left(); given.FenceAfterMs == 0 {
		return failure(verdict.ReasonLeaseLost, errors.New("the broker's lease was lost before the lab started"))
	}
	l.runner = runner
	return runner.HandOver(ctx, given)
}

func (l *lease) payload(ctx context.Context) (leased credential.Credential, err error) {
	err = insist(ctx, func() error {
		leased, err = l.broker.Credential(ctx, l.grant)
		return err
	})
	return leased, err
}

func (l *lease) release(ctx context.Context) error {
	l.stopBeating()
	err := insist(ctx, func() error { return l.broker.Release(ctx, l.grant.Lease) })
	if err == nil || convex.NothingToRelease(err) {
		return nil
	}
	return fmt.Errorf("the credential stays leased for up to %s: %w", l.grant.TTL, err)
}

func insist(ctx context.Context, call func() error) error {
	for try := 1; ; try++ {
		if err := call(); !convex.IsTransient(err) || try == tries || pause.For(ctx, retryPause) != nil {
			return err
		}
	}
}
