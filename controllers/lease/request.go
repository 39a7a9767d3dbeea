package lease

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Request is what a lab asks for.
type Request struct {
	Holder       leasestore.Holder
	Kind, Source string
	// SecretName is a Secret in the holder's namespace, for leasestore.SourceSecret.
	SecretName string
}

// RequestID identifies one claim. A lab stores it and never asks again, so a claim that was deleted is not replaced.
type RequestID struct {
	Lab, UID types.UID
}

// Status is where a lab stands.
type Status struct {
	// Credential names what the lab holds; it is empty while the lab waits.
	Credential string
	// Waiting says what for and who holds it, once that is known.
	Waiting string
	// Failure says why the lab gets no credential, or has lost it.
	Failure *verdict.Failure
	// Missing is true if the claim is not there: it has been released, or someone deleted it.
	Missing bool
}

// Ask puts a lab at the end of the queue, unless it is there already.
func (l *Service) Ask(ctx context.Context, asked Request) (id RequestID, err error) {
	err = l.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		request := snapshot.Of(asked.Holder.UID).Request
		if request == nil {
			request = &leasestore.Request{
				Holder: asked.Holder, Kind: asked.Kind, Source: asked.Source, SecretName: asked.SecretName,
				Position: 1, Since: l.now(), Phase: leasestore.Waiting,
			}
			if n := len(snapshot.Leases); n > 0 && snapshot.Leases[n-1].Request != nil {
				request.Position += snapshot.Leases[n-1].Request.Position
			}
			if err := l.store.save(ctx, request); err != nil {
				return err
			}
		}
		id = RequestID{Lab: asked.Holder.UID, UID: request.UID}
		return nil
	})
	l.wake()
	return id, err
}

// Status says where a lab stands.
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
	return failure(verdict.ReasonLeaseLost, "the lab's claim on its credential was deleted or damaged")
}

func lockDeleted(request *leasestore.Request) *verdict.Failure {
	return failure(verdict.ReasonLeaseLost, "the lease on %s was deleted", request.Credential)
}
