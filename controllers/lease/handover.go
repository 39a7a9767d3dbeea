package lease

import (
	"context"
	"errors"
	"fmt"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// HandOver records that a pod gets the lab's credential, and only then calls give. It may be repeated for the
// same pod, and calls give no more once that has succeeded. Its error is a *verdict.Failure if the lease is lost.
func (l *Service) HandOver(ctx context.Context, id RequestID, to leasestore.HandOver, give func(context.Context, labapi.Credential) error) error {
	began := l.clock.Now()
	var request *leasestore.Request
	err := l.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		lease := snapshot.Of(id.Lab)
		switch request = lease.Request; {
		case request == nil || request.UID != id.UID:
			return requestDeleted()
		case request.Failure != nil:
			return request.Failure
		case request.Phase != leasestore.Held || request.StopProof != "" || request.Quarantine != nil:
			return failure(verdict.ReasonLeaseLost, "the lab does not hold its credential")
		case request.HandOver != nil && request.HandOver.PodUID != to.PodUID:
			return failure(verdict.ReasonLeaseLost, "the credential was handed to another pod")
		case !ownsAll(request, lease.Locks):
			return lockDeleted(request)
		case request.Payload == nil:
			return nil
		}
		if err := l.sourceOf(request).checkAccess(ctx, request); err != nil {
			return err
		}
		if err := l.sourceOf(request).renew(ctx, request); err != nil {
			return err
		}
		lease.Locks = owned(request, lease.Locks)
		return l.store.updateHandOver(ctx, lease, "recorded a hand-over", func(state *leasestore.HandOverState) (changed bool) {
			changed, state.HandOver = state.HandOver == nil, &to
			return changed
		})
	})
	if err != nil || request.Payload == nil {
		return err
	}
	left := l.fence(request) - l.clock.Since(began)
	if left <= 0 {
		return errors.New("the hand-over took longer than the fence allows")
	}
	if err := give(ctx, labapi.Credential{Kind: request.Kind, Fields: request.Payload, Heartbeat: labapi.Heartbeat{FenceAfterMs: left.Milliseconds()}}); err != nil {
		return fmt.Errorf("hand the credential to the runner: %w", err)
	}
	request.Payload = nil
	return l.saveAndLog(ctx, request, "handed the credential to the runner", "pod", to.Pod, "node", to.Node)
}
