package lease

import (
	"context"
	"errors"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// maintain applies an override, and then releases, quarantines or heartbeats the lease, as nextAction decides.
func (l *Service) maintain(ctx context.Context, lease *leasestore.Lease, override *leasestore.Override) error {
	if override != nil && lease.Quarantined() && override.HandOver.PodUID == lease.HandOverState().HandOver.PodUID {
		if err := l.prove(ctx, lease, override.HandOver.PodUID, describeOverride(override)); err != nil {
			return err
		}
		logFor(ctx, lease.Holder).Info("ended a quarantine on an override", "by", override.By)
		l.labs.Wake(ctx, lease.Holder)
	}
	gone, err := l.labs.Gone(ctx, lease.Holder)
	switch next := nextAction(lease, gone); {
	case next == actionQuarantine:
		err = l.quarantine(ctx, lease, "its lab went before the kubelet reported that the pod had stopped")
	case next == actionRelease:
		return l.release(ctx, lease)
	case lease.Waiting():
		l.wake() // Another leader may have queued it.
	}
	return errors.Join(err, l.heartbeat(ctx, lease))
}

// heartbeat renews the lease with its source and in its locks, and only then moves the runner's fence.
func (l *Service) heartbeat(ctx context.Context, lease *leasestore.Lease) error {
	began, request := l.clock.Now(), lease.Request
	var lost *verdict.Failure
	var err error
	if request == nil {
		lost = requestDeleted()
	} else {
		err = l.sourceOf(request).renew(ctx, request)
		lost, _ = errors.AsType[*verdict.Failure](err)
		switch {
		case lost != nil && request.Phase != leasestore.Held:
			// The lab has not used the broker's lease yet, so it keeps its place and the broker is asked again.
			request.Phase, request.Broker, request.Credential, request.LockNames, request.Payload = leasestore.Waiting, nil, "", nil, nil
			return l.saveAndLog(ctx, request, "dropped a broker's lease that ended while the lab waited")
		case request.Phase != leasestore.Held:
			return err
		case request.Failure != nil:
			lost = request.Failure
		case lost == nil && !ownsAll(request, lease.Locks):
			lost = lockDeleted(request)
		}
	}
	if err == nil {
		err = l.countHeartbeat(ctx, lease.Locks)
	}

	switch {
	case lost != nil && request != nil:
		// If the request has changed since it was read, this write conflicts and the lab is not fenced on stale data.
		if err := l.fail(ctx, request, lost); err != nil {
			return err
		}
		fallthrough
	case lost != nil:
		l.labs.Heartbeat(ctx, lease.Holder, 0)
		return nil
	case err == nil && request.InUse() && request.Quarantine == nil:
		if left := l.fence(request) - l.clock.Since(began); left > 0 {
			l.labs.Heartbeat(ctx, lease.Holder, left)
		}
	}
	return err
}

func (l *Service) countHeartbeat(ctx context.Context, locks []*leasestore.Lock) error {
	for _, lock := range locks {
		lock.Heartbeats, lock.HeartbeatAt = lock.Heartbeats+1, l.clock.Now()
		if err := l.store.save(ctx, lock); err != nil {
			return err
		}
	}
	return nil
}
