package lease

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// maintain releases a tenure that is over, quarantines one whose lab has gone, and heartbeats all that it does not release.
func (l *Service) maintain(ctx context.Context, lease *leasestore.Lease, override *leasestore.Override) error {
	if override != nil && lease.Quarantined() && override.HandOver.PodUID == lease.HandOverState().HandOver.PodUID {
		if err := l.prove(ctx, lease, override.HandOver.PodUID, describeOverride(override)); err != nil {
			return err
		}
		log.FromContext(ctx).Info("an override ends a quarantine", "namespace", lease.Holder.Namespace, "lab", lease.Holder.Lab, "by", override.By)
		l.labs.Wake(ctx, lease.Holder)
	}
	gone, err := l.labs.Gone(ctx, lease.Holder)
	request, state := lease.Request, lease.HandOverState()
	switch {
	case state.InUse() && gone:
		err = l.quarantine(ctx, lease, "its lab went before the kubelet reported that the pod had stopped")
	case state.InUse():
	case gone || request == nil || request.Phase == leasestore.Released || state.StopProof != "":
		return l.release(ctx, lease)
	case lease.Waiting():
		l.wake() // Another leader may have queued it.
	}
	return errors.Join(err, l.heartbeat(ctx, lease))
}

// heartbeat confirms the lease with its source and in the ledger, and only then tells the runner.
func (l *Service) heartbeat(ctx context.Context, lease *leasestore.Lease) error {
	began, request := l.now(), lease.Request
	var lost *verdict.Failure
	var err error
	if request == nil {
		lost = requestDeleted()
	} else {
		err = l.sourceOf(request).renew(ctx, request)
		lost, _ = errors.AsType[*verdict.Failure](err)
		switch {
		case lost != nil && request.Phase != leasestore.Held:
			// Nothing was built on the loan, so the lab keeps its place and the broker is asked again.
			request.Phase, request.Broker, request.Credential, request.LockNames, request.Payload = leasestore.Waiting, nil, "", nil, nil
			return l.store.save(ctx, request)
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
		// The write fails if the claim has moved on since it was read, and then nothing is lost.
		if err := l.fail(ctx, request, lost); err != nil {
			return err
		}
		fallthrough
	case lost != nil:
		l.labs.Heartbeat(ctx, lease.Holder, 0)
		return nil
	case err == nil && request.InUse() && request.Quarantine == nil:
		if left := l.fence(request) - l.now().Sub(began); left > 0 {
			l.labs.Heartbeat(ctx, lease.Holder, left)
		}
	}
	return err
}

func (l *Service) countHeartbeat(ctx context.Context, locks []*leasestore.Lock) error {
	for _, lock := range locks {
		lock.Heartbeats, lock.HeartbeatAt = lock.Heartbeats+1, l.now()
		if err := l.store.save(ctx, lock); err != nil {
			return err
		}
	}
	return nil
}
