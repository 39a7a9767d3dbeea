package lease

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// RequestID identifies one request. A lab stores it and never asks again, so a deleted request is not replaced.
type RequestID struct {
	Lab, UID types.UID
}

// Status is the state of a lab's request.
type Status struct {
	// Credential names what the lab holds; it is empty while the lab waits.
	Credential string
	// Waiting describes what the lab waits for and who holds it, once that is known.
	Waiting string
	// Failure says why the lab gets no credential, or has lost it.
	Failure *verdict.Failure
	// Missing is true if the request does not exist: it has been released, or someone deleted it.
	Missing bool
}

// Ask puts a lab at the end of the queue, unless it has a request already. It reads only the Holder, Kind, Source and
// SecretName of asked.
func (l *Service) Ask(ctx context.Context, asked leasestore.Request) (id RequestID, err error) {
	err = l.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		request := snapshot.Of(asked.Holder.UID).Request
		if request == nil {
			request = &leasestore.Request{
				Holder: asked.Holder, Kind: asked.Kind, Source: asked.Source, SecretName: asked.SecretName,
				Position: 1, Since: l.clock.Now(), Phase: leasestore.Waiting,
			}
			if n := len(snapshot.Leases); n > 0 && snapshot.Leases[n-1].Request != nil {
				request.Position += snapshot.Leases[n-1].Request.Position
			}
			if err := l.store.save(ctx, request); err != nil {
				return err
			}
			logFor(ctx, asked.Holder).Info("queued a lab for a credential", "kind", asked.Kind, "source", asked.Source, "position", request.Position)
		}
		id = RequestID{Lab: asked.Holder.UID, UID: request.UID}
		return nil
	})
	l.wake()
	return id, err
}

// Status returns the state of a lab's request.
func (l *Service) Status(ctx context.Context, id RequestID) (Status, error) {
	request, err := l.store.request(ctx, id.Lab)
	switch {
	case err != nil:
		return Status{}, err
	case request == nil || request.UID != id.UID:
		return Status{Missing: true, Failure: requestDeleted()}, nil
	case request.Failure != nil:
		return Status{Failure: request.Failure}, nil
	case request.Phase == leasestore.Held:
		return Status{Credential: request.Credential}, nil
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return Status{Waiting: l.waits[id.Lab].message}, nil
}

func requestDeleted() *verdict.Failure {
	return failure(verdict.ReasonLeaseLost, "the lab's lease request was deleted or damaged")
}

func lockDeleted(request *leasestore.Request) *verdict.Failure {
	return failure(verdict.ReasonLeaseLost, "the lease on %s was deleted", request.Credential)
}
