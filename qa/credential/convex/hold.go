package convex

import (
	"context"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
)

const (
	// StopTime is an upper bound on the time from a lab's fence to the exit of its last process.
	StopTime = time.Minute
	// MinHeartbeats is how many heartbeats must fit before a fence, so that one lost heartbeat stops no lab.
	MinHeartbeats = 3

	maxTries   = 4
	retryDelay = time.Second
)

// Hold is a lease that the broker has given us, with the rules that the manager and a local run share for it.
type Hold struct {
	Client *Client
	Handle Handle
	TTL    time.Duration
	// Sleep waits between two tries of a call.
	Sleep func(time.Duration)
}

// CheckTTL returns an error if a lease with this TTL leaves no time for MinHeartbeats and for a lab to stop.
func CheckTTL(ttl, heartbeat time.Duration) error {
	if least := StopTime + MinHeartbeats*heartbeat; ttl < least {
		return fmt.Errorf("the broker's lease TTL of %s could end before a lab has fenced itself; it must be at least %s", ttl, least)
	}
	return nil
}

// Fence returns how long a lab may run after a successful heartbeat was sent. A lab that starts to stop then is gone
// before the broker gives the credential to anyone else.
func (h Hold) Fence() time.Duration { return h.TTL - StopTime }

// Renew sends one heartbeat. lost is true if the broker refused it, which ends the lease. After any other error the
// lease lasts until its TTL ends.
func (h Hold) Renew(ctx context.Context) (lost bool, err error) {
	err = h.Client.Heartbeat(ctx, h.Handle, h.TTL)
	return err != nil && !IsTransient(err), err
}

// Release tries once to end the lease. A lease that is no longer ours counts as released.
func (h Hold) Release(ctx context.Context) error {
	if err := h.Client.Release(ctx, h.Handle); !NothingToRelease(err) {
		return err
	}
	return nil
}

// Credential returns the validated credential for the Payload that Acquire returned, with retries.
func (h Hold) Credential(ctx context.Context, payload credential.Hidden) (valid credential.Credential, err error) {
	err = h.Retry(ctx, func(ctx context.Context) error {
		valid, err = h.Client.Credential(ctx, Acquired{Handle: h.Handle, Payload: payload})
		return err
	})
	return valid, err
}

// Retry repeats a call a few times while the broker does not answer. The call must be safe to repeat.
func (h Hold) Retry(ctx context.Context, call func(context.Context) error) error {
	for try := 1; ; try++ {
		if err := call(ctx); !IsTransient(err) || try == maxTries || ctx.Err() != nil {
			return err
		}
		h.Sleep(retryDelay)
	}
}
