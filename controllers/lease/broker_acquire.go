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

// acquireForWaiters asks the broker on behalf of the first waiter of each kind, and goes on to the next while it has more to lend.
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
		if !blocked[request.Kind] && !b.now().Before(b.lastRefusal(request.Kind).notBefore) {
			got, askErr := b.acquire(ctx, request)
			blocked[request.Kind], err = !got, errors.Join(err, askErr)
			signal(b.wakeQueue)
		}
	}
	return waiting, err
}

// acquire makes one request. It is counted before it is sent, since a crash loses the answer as surely as the network can.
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
	last.attempts.Uncertain = 0 // The claim has the count that matters.
	delay, final := last.attempts.Next(err, b.Broker.Settings().AcquireTimeout)
	if final != nil {
		return false, b.fail(ctx, request, failure(verdict.ReasonCredentialUnavailable, "%v", final))
	}
	last.err, last.notBefore = err, b.now().Add(delay)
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

// record stores a loan with its payload, or gives it back at once if it cannot be used.
func (b *brokerSource) record(ctx context.Context, asked *leasestore.Request, acquired convex.Acquired) error {
	name := credential.Fingerprint(acquired.Handle.CredentialID)
	brokered := &leasestore.BrokerLease{
		CredentialID: acquired.Handle.CredentialID, OwnerID: acquired.Handle.OwnerID, Token: acquired.Handle.Token.Reveal(), TTLMs: acquired.TTL.Milliseconds(),
	}
	got, err := b.fetch(ctx, name, acquired)
	var refused *verdict.Failure
	if err != nil {
		refused = failure(verdict.ReasonCredentialInvalid, "the broker's credential %s: %v", name, err)
		if err := b.Broker.Release(ctx, acquired.Handle); err == nil || convex.NothingToRelease(err) {
			brokered = nil
		} else {
			refused.Message += "; releasing it failed too: " + err.Error()
		}
	}
	// After a write whose outcome is unknown the loan may be in use, so only a read can say that it is spare.
	for range tries {
		var request *leasestore.Request
		switch request, err = b.store.request(ctx, asked.Holder.UID); {
		case err != nil:
			continue
		case request != nil && request.Broker != nil && request.Broker.Token == acquired.Handle.Token.Reveal():
			return nil
		case request == nil || request.UID != asked.UID || request.Phase != leasestore.Waiting || request.Failure != nil || request.Broker != nil:
			return b.Broker.Release(ctx, acquired.Handle)
		}
		request.Unanswered, request.Broker, request.Failure = max(request.Unanswered-1, 0), brokered, refused
		request.Credential, request.LockNames, request.Payload = name, got.locks, got.payload
		if err = b.store.save(ctx, request); err == nil {
			b.labs.Wake(ctx, request.Holder)
			break
		}
	}
	return err
}

func (b *brokerSource) fetch(ctx context.Context, name string, acquired convex.Acquired) (offer, error) {
	if err := b.checkTTL(acquired.TTL); err != nil {
		return offer{}, err
	}
	valid, err := b.Broker.Credential(ctx, acquired)
	for try := 1; try < tries && convex.IsTransient(err); try++ {
		valid, err = b.Broker.Credential(ctx, acquired)
	}
	if err != nil {
		return offer{}, err
	}
	return newOffer(name, valid)
}
