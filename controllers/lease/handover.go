package lease

import (
	"context"
	"errors"
	"fmt"

	"github.com/clawqa/clawqa/qa/credential/ledger"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// HandOver records that a pod gets the lab's credential, and only then calls give. It may be repeated for the
// same pod, and calls give no more once that has succeeded. Its error is a *verdict.Failure if the lease is lost.
func (l *Lessor) HandOver(ctx context.Context, ticket Ticket, to ledger.HandOver, give func(context.Context, labapi.Credential) error) error {
	began := l.now()
	var claim *ledger.Claim
	err := l.store.change(ctx, func(book *ledger.Book) error {
		tenure := book.Of(ticket.Lab)
		switch claim = tenure.Claim; {
		case claim == nil || claim.UID != ticket.Claim:
			return claimDeleted()
		case claim.Failure != nil:
			return claim.Failure
		case claim.Phase != ledger.Held || claim.StopProof != "" || claim.Quarantine != nil:
			return failure(verdict.ReasonLeaseLost, "the lab does not hold its credential")
		case claim.HandOver != nil && claim.HandOver.PodUID != to.PodUID:
			return failure(verdict.ReasonLeaseLost, "the credential was handed to another pod")
		case !ownsAll(claim, tenure.Leases):
			return leaseDeleted(claim)
		case claim.Payload == nil:
			return nil
		}
		if err := l.sourceOf(claim).stillOffers(ctx, claim); err != nil {
			return err
		}
		if err := l.sourceOf(claim).renew(ctx, claim); err != nil {
			return err
		}
		tenure.Leases = owned(claim, tenure.Leases)
		return l.store.amend(ctx, tenure, func(custody *ledger.Custody) (changed bool) {
			changed, custody.HandOver = custody.HandOver == nil, &to
			return changed
		})
	})
	if err != nil || claim.Payload == nil {
		return err
	}
	left := l.fence(claim) - l.now().Sub(began)
	if left <= 0 {
		return errors.New("the hand-over took longer than the fence allows")
	}
	if err := give(ctx, labapi.Credential{Kind: claim.Kind, Fields: claim.Payload, Heartbeat: labapi.Heartbeat{FenceAfterMs: left.Milliseconds()}}); err != nil {
		return fmt.Errorf("hand the credential to the runner: %w", err)
	}
	claim.Payload = nil
	return l.store.save(ctx, claim)
}
