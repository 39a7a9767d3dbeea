package lease

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// lock creates the leases of a Locking claim, in sorted order. It then holds them all, or goes back to waiting.
func (l *Service) lock(ctx context.Context, round *round, lease *leasestore.Lease) error {
	request := lease.Request
	for _, name := range request.LockNames {
		if err := l.store.save(ctx, &leasestore.Lock{
			Stored: leasestore.Stored{Name: name}, Holder: request.Holder, Kind: request.Kind, Source: request.Source,
			Credential: request.Credential, RequestUID: request.UID, Epoch: request.Epoch, Since: l.now(),
		}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
	}
	snapshot, err := l.store.read(ctx)
	if err != nil {
		return err
	}
	// A lease that was deleted by hand leaves only its claim to say that the account is in use.
	contested := slices.ContainsFunc(snapshot.Leases, func(other *leasestore.Lease) bool {
		return other.Request != nil && other.Request.UID != request.UID && other.Request.InUse() &&
			slices.ContainsFunc(other.Request.LockNames, func(name string) bool { return slices.Contains(request.LockNames, name) })
	})
	if contested || !ownsAll(request, snapshot.Of(request.Holder.UID).Locks) {
		if request.Phase = leasestore.Waiting; request.Broker == nil {
			request.Credential, request.LockNames, request.Payload = "", nil, nil
		}
		return l.store.save(ctx, request)
	}
	if err := l.sourceOf(request).noteLocked(ctx, round, request); err != nil {
		return err
	}
	request.Phase = leasestore.Held
	if err := l.store.save(ctx, request); err != nil {
		return err
	}
	l.labs.Wake(ctx, request.Holder)
	return nil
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
