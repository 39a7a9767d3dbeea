package lease

import (
	"context"
	"errors"
	"fmt"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// acquireForWaiters asks the broker for a credential for each waiter in turn. It stops, for a kind, at the first
// refusal.
func (b *brokerSource) acquireForWaiters(ctx context.Context) (waiting bool, err error) {
	snapshot, err := b.store.read(ctx)
	if err != nil {
		return false, err
	}
	blocked := map[string]bool{}
	for _, lease := range snapshot.Leases {
		request := lease.Request
		if !lease.Waiting() || request.Source != leasestore.SourceConvex || request.Broker != nil || !b.BrokerNamespaces.Admit(request.Holder.Namespace) {
			continue
		}
		waiting = true
		if !blocked[request.Kind] && !b.clock.Now().Before(b.lastRefusal(request.Kind).notBefore) {
			got, askErr := b.acquire(ctx, request)
			blocked[request.Kind], err = !got, errors.Join(err, askErr)
			signal(b.wakeQueue)
		}
	}
	return waiting, err
}

// acquire calls the broker once. The call is counted as unanswered before it is sent, since a crash would lose the
// answer.
func (b *brokerSource) acquire(ctx context.Context, request *leasestore.Request) (got bool, err error) {
	if request.Unanswered >= convex.MaxUncertain {
		return false, b.fail(ctx, request, failure(verdict.ReasonCredentialUnavailable,
			"gave up on the broker after %d unanswered requests, each of which may hold a credential until its TTL ends", request.Unanswered))
	}
	request.Unanswered++
	if err := b.store.save(ctx, request); err != nil {
		return false, err
	}
	owner := fmt.Sprintf("clawqa-%s-%s", request.Holder.Namespace, request.Holder.Lab)
	acquired, err := b.Broker.Acquire(ctx, request.Kind, owner)
	if err == nil {
		b.noteRefusal(request.Kind, refusal{})
		return true, b.record(ctx, request, acquired)
	}

	last := b.lastRefusal(request.Kind)
	last.attempts.Uncertain = 0 // request.Unanswered counts these, and survives a restart.
	delay, final := last.attempts.Next(err, b.Broker.Settings().AcquireTimeout)
	if final != nil {
		return false, b.fail(ctx, request, failure(verdict.ReasonCredentialUnavailable, "%v", final))
	}
	last.err, last.notBefore = err, b.clock.Now().Add(delay)
	b.noteRefusal(request.Kind, last)
	if answer, ok := errors.AsType[*convex.Error](err); ok && answer.MayHaveArrived {
		return false, nil
	}
	return false, b.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		if latest := snapshot.Of(request.Holder.UID).Request; latest != nil && latest.Unanswered > 0 {
			latest.Unanswered--
			return b.store.save(ctx, latest)
		}
		return nil
	})
}

// record stores the broker's lease and its payload in the request, or releases it at once if it cannot be used.
func (b *brokerSource) record(ctx context.Context, asked *leasestore.Request, acquired convex.Acquired) error {
	name := credential.Fingerprint(acquired.Handle.CredentialID)
	brokered := &leasestore.BrokerLease{
		CredentialID: acquired.Handle.CredentialID, OwnerID: acquired.Handle.OwnerID, Token: acquired.Handle.Token.Reveal(), TTLMs: acquired.TTL.Milliseconds(),
	}
	hold := b.holdOf(asked.Kind, brokered)
	got, err := b.fetch(ctx, name, hold, acquired.Payload)
	var refused *verdict.Failure
	if err != nil {
		refused = failure(verdict.ReasonCredentialInvalid, "the broker's credential %s: %v", name, err)
		if err := hold.Release(ctx); err == nil {
			brokered = nil
		} else {
			refused.Message += "; releasing it failed too: " + err.Error()
		}
	}
	// A write that returned an error may still have been stored, and the lab may be using the lease. So the lease is
	// released only after a read shows that the request does not have it.
	for range tries {
		var request *leasestore.Request
		switch request, err = b.store.request(ctx, asked.Holder.UID); {
		case err != nil:
			continue
		case request != nil && request.Broker != nil && request.Broker.Token == acquired.Handle.Token.Reveal():
			return nil
		case request == nil || request.UID != asked.UID || request.Phase != leasestore.Waiting || request.Failure != nil || request.Broker != nil:
			return hold.Release(ctx)
		}
		request.Unanswered, request.Broker, request.Failure = max(request.Unanswered-1, 0), brokered, refused
		request.Credential, request.LockNames, request.Payload = name, got.locks, got.payload
		if err = b.store.save(ctx, request); err == nil {
			logFor(ctx, request.Holder).Info("leased a credential from the broker", "credential", name, "usable", refused == nil)
			b.labs.Wake(ctx, request.Holder)
			break
		}
	}
	return err
}

func (b *brokerSource) fetch(ctx context.Context, name string, hold convex.Hold, payload credential.Hidden) (offer, error) {
	if err := convex.CheckTTL(hold.TTL, b.Heartbeat); err != nil {
		return offer{}, err
	}
	valid, err := hold.Credential(ctx, payload)
	if err != nil {
		return offer{}, err
	}
	return newOffer(name, valid)
}
