package runner

import (
	"context"
	"errors"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

var (
	errLeaseRevoked     = &verdict.Failure{Reason: verdict.ReasonLeaseLost, Message: "the lab's lease is lost, so it stopped using the credential"}
	errLeaseUnconfirmed = &verdict.Failure{
		Reason: verdict.ReasonLeaseLost, Message: "the manager no longer confirmed the lab's lease, so the lab stopped using the credential",
	}
)

// heldLease is a leased credential and the deadline for its next confirmation. Runner.mu guards it.
type heldLease struct {
	credential credential.Credential
	// deadline has a monotonic reading, so no change of the wall clock moves it.
	deadline time.Time
	alarm    *time.Timer
	// moved wakes relayHeartbeats.
	moved chan struct{}
}

var _ labapi.LeaseHolder = (*Runner)(nil)

// HandOver takes the lab's credential and arms the fence.
func (r *Runner) HandOver(_ context.Context, given labapi.Credential) error {
	fields := map[string][]byte{}
	for name, value := range given.Fields {
		fields[name] = []byte(value)
	}
	leased, err := credential.FromFields(given.Kind, fields)
	if err != nil {
		return err
	}
	r.update(func() {
		switch {
		case r.lease != nil:
		case r.state.Phase != labapi.Unconfigured || r.workCtx.Err() != nil:
			err = errors.New("the lab has started without a credential")
		default:
			r.redactor.Add(leased.SecretValues()...)
			r.lease = &heldLease{credential: leased, moved: make(chan struct{}, 1)}
			r.lease.alarm = time.AfterFunc(time.Hour, func() { r.update(r.checkFence) })
			r.moveFence(given.Heartbeat)
			go r.relayHeartbeats(r.lease.moved)
		}
	})
	return err
}

// Heartbeat moves the fence.
func (r *Runner) Heartbeat(_ context.Context, beat labapi.Heartbeat) error {
	r.update(func() {
		if r.checkFence(); r.lease != nil && r.leaseCtx.Err() == nil {
			r.moveFence(beat)
		}
	})
	return nil
}

func (r *Runner) moveFence(beat labapi.Heartbeat) {
	after := time.Duration(beat.FenceAfterMs) * time.Millisecond
	r.lease.deadline = time.Now().Add(after)
	r.lease.alarm.Reset(after)
	select {
	case r.lease.moved <- struct{}{}:
	default:
	}
	if after <= 0 {
		r.fence(errLeaseRevoked)
	}
}

// checkFence fences the lab if its deadline has passed. It reads the clock because a runner that was frozen may see a
// late heartbeat, or the Gateway's exit, before the alarm fires. The caller must hold r.mu.
func (r *Runner) checkFence() {
	if r.lease != nil && !time.Now().Before(r.lease.deadline) {
		r.fence(errLeaseUnconfirmed)
	}
}

// fence ends all use of the credential. The supervisor has the same deadline, and stops the Gateway.
func (r *Runner) fence(cause *verdict.Failure) {
	r.cancelLease(cause)
	r.endWork(cause)
}

// leaseLost returns the reason why the credential may not be used any more, or nil.
func (r *Runner) leaseLost() error {
	r.update(r.checkFence)
	return context.Cause(r.leaseCtx)
}

func (r *Runner) credential() (leased credential.Credential) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.lease != nil {
		leased = r.lease.credential
	}
	return leased
}

// relayHeartbeats passes each new deadline to the supervisor. It has its own goroutine, so that a hung supervisor
// blocks none of the manager's calls.
func (r *Runner) relayHeartbeats(moved <-chan struct{}) {
	if <-r.connected; r.supervisor == nil {
		return
	}
	for {
		select {
		case <-moved:
			// A supervisor that misses it stops the Gateway at the deadline that it has.
			_ = r.armSupervisor(r.openCtx)
		case <-r.openCtx.Done():
			return
		}
	}
}

// armSupervisor passes on the time that is left, if the lab has a lease.
func (r *Runner) armSupervisor(ctx context.Context) error {
	r.relaying.Lock()
	defer r.relaying.Unlock()
	var deadline time.Time
	r.update(func() {
		if r.lease != nil {
			deadline = r.lease.deadline
		}
	})
	if deadline.IsZero() {
		return nil
	}
	return r.supervisor.Heartbeat(ctx, time.Until(deadline))
}
