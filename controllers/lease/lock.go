package lease

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// lock creates the locks of a Locking request, in sorted order. The request then becomes Held if it got them all, and
// otherwise goes back to Waiting.
func (l *Service) lock(ctx context.Context, round *round, lease *leasestore.Lease) error {
	request := lease.Request
	for _, name := range request.LockNames {
		if err := l.store.save(ctx, &leasestore.Lock{
			Stored: leasestore.Stored{Name: name}, Holder: request.Holder, Kind: request.Kind, Source: request.Source,
			Credential: request.Credential, RequestUID: request.UID, Epoch: request.Epoch, Since: l.clock.Now(),
		}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	snapshot, err := l.store.read(ctx)
	if err != nil {
		return err
	}
	// If someone deleted a lock by hand, only the holder's request still shows that the account is in use.
	contested := slices.ContainsFunc(snapshot.Leases, func(other *leasestore.Lease) bool {
		return other.Request != nil && other.Request.UID != request.UID && other.Request.InUse() &&
			slices.ContainsFunc(other.Request.LockNames, func(name string) bool { return slices.Contains(request.LockNames, name) })
	})
	if contested || !ownsAll(request, snapshot.Of(request.Holder.UID).Locks) {
		if request.Phase = leasestore.Waiting; request.Broker == nil {
			request.Credential, request.LockNames, request.Payload = "", nil, nil
		}
		return l.saveAndLog(ctx, request, "returned a lab to the queue, because an account was taken")
	}
	if err := l.sourceOf(request).noteLocked(ctx, round, request); err != nil {
		return err
	}
	request.Phase = leasestore.Held
	if err := l.saveAndLog(ctx, request, "locked a credential for a lab", "credential", request.Credential); err != nil {
		return err
	}
	l.labs.Wake(ctx, request.Holder)
	return nil
}

// saveAndLog stores a request, and logs the decision only if the write succeeded.
func (l *Service) saveAndLog(ctx context.Context, request *leasestore.Request, decision string, keysAndValues ...any) error {
	err := l.store.save(ctx, request)
	if err == nil {
		logFor(ctx, request.Holder).Info(decision, keysAndValues...)
	}
	return err
}

func ownsAll(request *leasestore.Request, locks []*leasestore.Lock) bool {
	return !slices.ContainsFunc(request.LockNames, func(name string) bool {
		return !slices.ContainsFunc(locks, func(lock *leasestore.Lock) bool { return lock.Name == name && request.Owns(lock) })
	})
}

func owned(request *leasestore.Request, locks []*leasestore.Lock) (own []*leasestore.Lock) {
	for _, lock := range locks {
		if request.Owns(lock) {
			own = append(own, lock)
		}
	}
	return own
}
