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
	"github.com/clawqa/clawqa/qa/credential/ledger"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// stopTime is more than a lab takes from its fence to its last process.
	stopTime = time.Minute
	// missedBeats is how many heartbeats must fit before the fence.
	missedBeats = 3
)

// brokerSource offers what a Convex broker has lent to a claim.
type brokerSource struct {
	*Lessor

	mutex sync.Mutex
	// refusals holds the broker's last answer by kind, if that was no credential.
	refusals map[string]refusal
	// owed holds, by claim, when a release first failed.
	owed sync.Map
}

type refusal struct {
	err       error
	attempts  convex.Attempts
	notBefore time.Time
}

func (s Settings) checkTTL(ttl time.Duration) error {
	if least := stopTime + missedBeats*s.Heartbeat; ttl < least {
		return fmt.Errorf("the broker's lease TTL of %s could end before a lab has fenced itself; it must be at least %s", ttl, least)
	}
	return nil
}

// fence is how long the claim's lab may go on after a heartbeat began.
func (s Settings) fence(claim *ledger.Claim) time.Duration {
	if claim.Loan == nil {
		return s.Fence
	}
	return min(s.Fence, ttlOf(claim.Loan)-stopTime)
}

func ttlOf(loan *ledger.Loan) time.Duration { return time.Duration(loan.TTLMs) * time.Millisecond }

func leaseOf(claim *ledger.Claim) convex.Lease {
	return convex.Lease{Kind: claim.Kind, OwnerID: claim.Loan.OwnerID, CredentialID: claim.Loan.CredentialID, Token: credential.Hide(claim.Loan.Token)}
}

func (b *brokerSource) offers(_ context.Context, round *round, claim *ledger.Claim) ([]offer, error) {
	switch {
	case b.Broker == nil:
		return nil, failure(verdict.ReasonCredentialUnavailable, "the manager has no Convex broker; its administrator sets one with %s", convex.EnvSiteURL)
	case !b.BrokerNamespaces.Admit(claim.Holder.Namespace):
		return nil, failure(verdict.ReasonCredentialUnavailable,
			"namespace %s may not lease from the Convex broker; the manager's --convex-namespaces lists those that may", claim.Holder.Namespace)
	case claim.Loan != nil:
		return []offer{{claim.Credential, claim.Leases, claim.Payload}}, nil
	}
	last := b.lastRefusal(claim.Kind).err
	var holders []string
	for _, tenure := range round.book.Tenures {
		if other := tenure.Claim; other != nil && other.Kind == claim.Kind && other.Loan != nil && other.Phase != ledger.Released {
			holders = append(holders, heldBy(other.Credential, tenure, claim))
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

func (b *brokerSource) taken(context.Context, *round, *ledger.Claim) error { return nil }

func (b *brokerSource) stillOffers(_ context.Context, claim *ledger.Claim) error {
	if !b.BrokerNamespaces.Admit(claim.Holder.Namespace) {
		return failure(verdict.ReasonLeaseLost, "namespace %s may no longer lease from the Convex broker", claim.Holder.Namespace)
	}
	return nil
}

func (b *brokerSource) renew(ctx context.Context, claim *ledger.Claim) error {
	switch {
	case claim.Loan == nil:
		return nil
	case b.Broker == nil:
		return failure(verdict.ReasonLeaseLost, "the manager no longer has a Convex broker")
	}
	err := b.Broker.Heartbeat(ctx, leaseOf(claim), ttlOf(claim.Loan))
	if err != nil && !convex.IsTransient(err) {
		return failure(verdict.ReasonLeaseLost, "the broker ended the lease on %s: %v", claim.Credential, err)
	}
	return err
}

// giveBack fails until the broker has the credential back, or the loan has run out for want of heartbeats.
func (b *brokerSource) giveBack(ctx context.Context, claim *ledger.Claim) error {
	if claim.Loan == nil || b.Broker == nil {
		return nil
	}
	err := b.Broker.Release(ctx, leaseOf(claim))
	if err != nil && !convex.NothingToRelease(err) && !b.ranOut(claim.UID, ttlOf(claim.Loan)) {
		return err
	}
	if err != nil {
		log.FromContext(ctx).Info("nothing is left to release at the broker", "lab", claim.Holder.Lab, "credential", claim.Credential, "answer", err.Error())
	}
	b.owed.Delete(claim.UID)
	b.noteRefusal(claim.Kind, refusal{})
	return nil
}

func (b *brokerSource) ranOut(claim types.UID, ttl time.Duration) bool {
	since, _ := b.owed.LoadOrStore(claim, b.now())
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
