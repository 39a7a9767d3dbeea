package lease

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// stopTime is more than a lab takes from its fence to its last process.
	stopTime = time.Minute
	// minHeartbeats is how many heartbeats must fit before the fence.
	minHeartbeats = 3
)

// brokerSource offers what a Convex broker has lent to a claim.
type brokerSource struct {
	*Service

	mutex sync.Mutex
	// refusals holds the broker's last answer by kind, if that was no credential.
	refusals map[string]refusal
	// releaseFailedAt holds, by claim, when a release first failed.
	releaseFailedAt sync.Map
}

type refusal struct {
	err       error
	attempts  convex.Attempts
	notBefore time.Time
}

func (s Settings) checkTTL(ttl time.Duration) error {
	if least := stopTime + minHeartbeats*s.Heartbeat; ttl < least {
		return fmt.Errorf("the broker's lease TTL of %s could end before a lab has fenced itself; it must be at least %s", ttl, least)
	}
	return nil
}

// fence is how long the claim's lab may go on after a heartbeat began.
func (s Settings) fence(request *leasestore.Request) time.Duration {
	if request.Broker == nil {
		return s.Fence
	}
	return min(s.Fence, ttlOf(request.Broker)-stopTime)
}

func ttlOf(brokered *leasestore.BrokerLease) time.Duration {
	return time.Duration(brokered.TTLMs) * time.Millisecond
}

func leaseOf(request *leasestore.Request) convex.Handle {
	return convex.Handle{Kind: request.Kind, OwnerID: request.Broker.OwnerID, CredentialID: request.Broker.CredentialID, Token: credential.Hide(request.Broker.Token)}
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
	err := b.Broker.Heartbeat(ctx, leaseOf(request), ttlOf(request.Broker))
	if err != nil && !convex.IsTransient(err) {
		return failure(verdict.ReasonLeaseLost, "the broker ended the lease on %s: %v", request.Credential, err)
	}
	return err
}

// returnCredential fails until the broker has the credential back, or the loan has run out for want of heartbeats.
func (b *brokerSource) returnCredential(ctx context.Context, request *leasestore.Request) error {
	if request.Broker == nil || b.Broker == nil {
		return nil
	}
	err := b.Broker.Release(ctx, leaseOf(request))
	if err != nil && !convex.NothingToRelease(err) && !b.expired(request.UID, ttlOf(request.Broker)) {
		return err
	}
	if err != nil {
		log.FromContext(ctx).Info("nothing is left to release at the broker", "lab", request.Holder.Lab, "credential", request.Credential, "answer", err.Error())
	}
	b.releaseFailedAt.Delete(request.UID)
	b.noteRefusal(request.Kind, refusal{})
	return nil
}

func (b *brokerSource) expired(request types.UID, ttl time.Duration) bool {
	since, _ := b.releaseFailedAt.LoadOrStore(request, b.now())
	return b.now().Sub(since.(time.Time)) > ttl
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
