package lease

import (
	"context"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// brokerSource offers the credential that was leased from a Convex broker for a request.
type brokerSource struct {
	*Service

	mutex sync.Mutex
	// refusals holds the broker's last answer by kind, if that was no credential.
	refusals map[string]refusal
	// releaseFailedAt holds the time of the first failed release, by the request's UID.
	releaseFailedAt sync.Map
}

type refusal struct {
	err       error
	attempts  convex.Attempts
	notBefore time.Time
}

// fence returns how long the request's lab may run after a heartbeat began.
func (l *Service) fence(request *leasestore.Request) time.Duration {
	if request.Broker == nil {
		return l.Fence
	}
	return min(l.Fence, l.holdOf(request.Kind, request.Broker).Fence())
}

func (l *Service) holdOf(kind string, stored *leasestore.BrokerLease) convex.Hold {
	return convex.Hold{
		Client: l.Broker, TTL: time.Duration(stored.TTLMs) * time.Millisecond, Sleep: l.clock.Sleep,
		Handle: convex.Handle{Kind: kind, OwnerID: stored.OwnerID, CredentialID: stored.CredentialID, Token: credential.Hide(stored.Token)},
	}
}

func (b *brokerSource) offers(_ context.Context, round *round, request *leasestore.Request) ([]offer, error) {
	switch {
	case b.Broker == nil:
		return nil, failure(verdict.ReasonCredentialUnavailable, "the manager has no Convex broker; its administrator sets one with %s", convex.EnvSiteURL)
	case !b.BrokerNamespaces.Admit(request.Holder.Namespace):
		return nil, failure(verdict.ReasonCredentialUnavailable,
			"namespace %s may not lease from the Convex broker; the manager's --convex-namespaces lists those that may", request.Holder.Namespace)
	case request.Broker != nil:
		return []offer{{request.Credential, request.LockNames, request.Payload}}, nil
	}
	last := b.lastRefusal(request.Kind).err
	var holders []string
	for _, lease := range round.snapshot.Leases {
		if other := lease.Request; other != nil && other.Kind == request.Kind && other.Broker != nil && other.Phase != leasestore.Released {
			holders = append(holders, heldBy(other.Credential, lease, request))
		}
	}
	switch {
	case last == nil:
		return nil, &shortage{message: "the broker has yet to answer"}
	case !convex.IsExhausted(last):
		return nil, &shortage{"the broker is unreachable: " + last.Error(), b.Broker.Settings().AcquireTimeout}
	case len(holders) == 0:
		return nil, &shortage{"the broker's pool is exhausted, and no lab of this cluster holds any of it", b.Broker.Settings().AcquireTimeout}
	}
	return nil, &shortage{message: strings.Join(firstFew(holders), "; ")}
}

func (b *brokerSource) noteLocked(context.Context, *round, *leasestore.Request) error { return nil }

func (b *brokerSource) checkAccess(_ context.Context, request *leasestore.Request) error {
	if !b.BrokerNamespaces.Admit(request.Holder.Namespace) {
		return failure(verdict.ReasonLeaseLost, "namespace %s may no longer lease from the Convex broker", request.Holder.Namespace)
	}
	return nil
}

func (b *brokerSource) renew(ctx context.Context, request *leasestore.Request) error {
	switch {
	case request.Broker == nil:
		return nil
	case b.Broker == nil:
		return failure(verdict.ReasonLeaseLost, "the manager no longer has a Convex broker")
	}
	lost, err := b.holdOf(request.Kind, request.Broker).Renew(ctx)
	if lost {
		return failure(verdict.ReasonLeaseLost, "the broker ended the lease on %s: %v", request.Credential, err)
	}
	return err
}

// returnCredential fails until the broker has the credential back, or the broker's lease has expired.
func (b *brokerSource) returnCredential(ctx context.Context, request *leasestore.Request) error {
	if request.Broker == nil || b.Broker == nil {
		return nil
	}
	hold := b.holdOf(request.Kind, request.Broker)
	if err := hold.Release(ctx); err != nil {
		if !b.expired(request.UID, hold.TTL) {
			return err
		}
		logFor(ctx, request.Holder).Info("stopped asking the broker to release a lease whose TTL has ended", "credential", request.Credential, "answer", err.Error())
	}
	b.releaseFailedAt.Delete(request.UID)
	b.noteRefusal(request.Kind, refusal{})
	return nil
}

func (b *brokerSource) expired(request types.UID, ttl time.Duration) bool {
	since, _ := b.releaseFailedAt.LoadOrStore(request, b.clock.Now())
	return b.clock.Since(since.(time.Time)) > ttl
}

func (b *brokerSource) lastRefusal(kind string) refusal {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.refusals[kind]
}

func (b *brokerSource) noteRefusal(kind string, last refusal) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.refusals[kind] = last
}
