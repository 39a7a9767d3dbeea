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

const (
	// stopTime is more than a lab takes from its fence to its last process.
	stopTime = time.Minute
	// beatsToFence is how many heartbeats fit before the fence, at least.
	beatsToFence = 3
	// tries is how often a call that is safe to repeat is made while the broker does not answer.
	tries      = 4
	retryPause = time.Second
)

// brokerLease is a broker's grant, which is heartbeated from its acquisition to its release.
type brokerLease struct {
	broker   *convex.Client
	acquired convex.Acquired
	// stopBeating returns once no heartbeat is under way.
	stopBeating func()

	mu sync.Mutex
	// fence is when the lab must begin to stop, for it to be gone before the broker lends the credential again.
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
	safe := acquired.TTL - min(stopTime, acquired.TTL/2)
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	l := &brokerLease{broker: broker, acquired: acquired, fence: asked.Add(safe), stopBeating: func() { cancel(); beating.Wait() }}
	beating.Go(func() {
		for pause.For(ctx, min(acquired.HeartbeatInterval, safe/beatsToFence)) == nil {
			asked := time.Now()
			switch err := broker.Heartbeat(ctx, acquired.Handle, acquired.TTL); {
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

func (l *brokerLease) payload(ctx context.Context) (leased credential.Credential, err error) {
	err = insist(ctx, func() error {
		leased, err = l.broker.Credential(ctx, l.acquired)
		return err
	})
	return leased, err
}

func (l *brokerLease) release(ctx context.Context) error {
	l.stopBeating()
	err := insist(ctx, func() error { return l.broker.Release(ctx, l.acquired.Handle) })
	if err == nil || convex.NothingToRelease(err) {
		return nil
	}
	return fmt.Errorf("the credential stays leased for up to %s: %w", l.acquired.TTL, err)
}

func insist(ctx context.Context, call func() error) error {
	for try := 1; ; try++ {
		if err := call(); !convex.IsTransient(err) || try == tries || pause.For(ctx, retryPause) != nil {
			return err
		}
	}
}
