package lease

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// round is one walk down the queue.
type round struct {
	snapshot *leasestore.Snapshot
	// taken holds the tenure that has each account, by the name of its lease.
	taken map[string]*leasestore.Lease
	// wanted counts the waiters so far that have a prior right to each account.
	wanted map[string]int
	pools  map[string][]poolEntry
}

// serve gives free credentials to the waiters, first come, first served. A claim takes all of its accounts or none,
// so no two can hold each other up.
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

// newRound also deletes the leases that a claim made and then gave up, or that outlived it unused.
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

// fail tells the claim's lab that it gets no credential, or has lost it. The first cause stands.
func (l *Service) fail(ctx context.Context, request *leasestore.Request, cause *verdict.Failure) error {
	if request.Failure != nil {
		return nil
	}
	request.Failure, request.Payload = cause, nil
	if err := l.store.save(ctx, request); err != nil {
		return err
	}
	l.labs.Wake(ctx, request.Holder)
	return nil
}
