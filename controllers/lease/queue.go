package lease

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// round holds the state of one pass over the queue.
type round struct {
	snapshot *leasestore.Snapshot
	// taken maps the name of an account's lock to the lease that has the account.
	taken map[string]*leasestore.Lease
	// wanted counts, by lock name, the earlier waiters in this pass that wait for the account.
	wanted map[string]int
	pools  map[string][]poolEntry
}

// serve gives free credentials to the waiters, first come, first served. A request locks all of its accounts or none,
// so two requests cannot deadlock.
func (l *Service) serve(ctx context.Context) (waiting bool, err error) {
	snapshot, err := l.store.read(ctx)
	if err != nil {
		return false, err
	}
	round, err := l.newRound(ctx, snapshot)
	l.mutex.Lock()
	before := l.waits
	l.mutex.Unlock()

	waits := map[types.UID]wait{}
	var changed []leasestore.Holder
	for _, lease := range snapshot.Leases {
		if !lease.Waiting() {
			continue
		}
		lab := lease.Holder.UID
		now, serveErr := l.serveOne(ctx, round, lease, before[lab])
		if serveErr != nil && !isConflict(serveErr) {
			now.message = "the manager keeps trying to " + serveErr.Error()
		}
		waits[lab], err = now, errors.Join(err, serveErr)
		waiting = waiting || lease.Waiting()
		if now.message != before[lab].message {
			changed = append(changed, lease.Holder)
		}
	}
	l.mutex.Lock()
	l.waits = waits
	l.mutex.Unlock()
	for _, lab := range changed {
		l.labs.Wake(ctx, lab)
	}
	return waiting, err
}

// newRound works out which accounts are taken. It also deletes the locks that no request owns and that were never
// handed over.
func (l *Service) newRound(ctx context.Context, snapshot *leasestore.Snapshot) (r *round, err error) {
	r = &round{snapshot: snapshot, taken: map[string]*leasestore.Lease{}, wanted: map[string]int{}, pools: map[string][]poolEntry{}}
	for _, name := range snapshot.Unreadable {
		r.taken[name] = &leasestore.Lease{}
	}
	for _, lease := range snapshot.Leases {
		if request := lease.Request; request != nil && (request.InUse() || request.Phase == leasestore.Locking) {
			r.take(lease)
		}
	}
	for _, lease := range snapshot.Leases {
		for _, lock := range lease.Locks {
			if lock.HandOver == nil && !lease.Request.Owns(lock) {
				removeErr := l.store.remove(ctx, lock.Stored)
				if err = errors.Join(err, removeErr); removeErr == nil {
					logFor(ctx, lease.Holder).Info("deleted a lock that no request owns", "lock", lock.Name)
					continue
				}
			}
			r.taken[lock.Name] = lease
		}
	}
	return r, err
}

func (r *round) take(lease *leasestore.Lease) {
	for _, name := range lease.Request.LockNames {
		r.taken[name] = lease
	}
}

func (l *Service) serveOne(ctx context.Context, round *round, lease *leasestore.Lease, before wait) (wait, error) {
	request := lease.Request
	if request.Phase == leasestore.Locking {
		return before, l.lock(ctx, round, lease)
	}
	offers, err := l.sourceOf(request).offers(ctx, round, request)
	if final, ok := errors.AsType[*verdict.Failure](err); ok {
		return before, l.fail(ctx, request, final)
	} else if short, ok := errors.AsType[*shortage](err); ok {
		return l.waitOutShortage(ctx, request, short, before)
	} else if err != nil {
		return before, err
	}

	free := slices.IndexFunc(offers, func(o offer) bool {
		return !slices.ContainsFunc(o.locks, func(name string) bool { return round.taken[name] != nil || round.wanted[name] > 0 })
	})
	if free < 0 {
		return wait{message: round.reserve(request, offers)}, nil
	}
	request.Phase, request.Epoch = leasestore.Locking, request.Epoch+1
	request.Credential, request.LockNames, request.Payload = offers[free].name, offers[free].locks, offers[free].payload
	round.take(lease)
	if err := l.store.save(ctx, request); err != nil {
		return before, err
	}
	return before, l.lock(ctx, round, lease)
}

// fail tells the request's lab that it gets no credential, or has lost it. Only the first cause is kept.
func (l *Service) fail(ctx context.Context, request *leasestore.Request, cause *verdict.Failure) error {
	if request.Failure != nil {
		return nil
	}
	request.Failure, request.Payload = cause, nil
	if err := l.saveAndLog(ctx, request, "refused or ended a lease", "reason", cause.Reason); err != nil {
		return err
	}
	l.labs.Wake(ctx, request.Holder)
	return nil
}
