package lease

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/credential/leasestore"
)

// ErrUnproven means that a pod has the credential and is not known to have stopped.
var ErrUnproven = errors.New("the credential was handed over, and the stop is not proven")

// Prove stores the kubelet's report that every container of a pod that saw a credential has terminated. If nobody then
// calls Release, the next heartbeat releases the lease.
func (l *Service) Prove(ctx context.Context, pod types.UID, proof string) error {
	return l.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		if lease := handedTo(snapshot, pod); lease != nil {
			return l.prove(ctx, lease, pod, proof)
		}
		return nil
	})
}

// AwaitsProof says whether a credential can be released only once this pod is proven to have stopped.
func (l *Service) AwaitsProof(ctx context.Context, pod types.UID) (bool, error) {
	snapshot, err := l.store.read(ctx)
	return err == nil && handedTo(snapshot, pod) != nil, err
}

func handedTo(snapshot *leasestore.Snapshot, pod types.UID) *leasestore.Lease {
	for _, lease := range snapshot.Leases {
		if state := lease.HandOverState(); state.InUse() && state.HandOver.PodUID == pod {
			return lease
		}
	}
	return nil
}

func (l *Service) prove(ctx context.Context, lease *leasestore.Lease, pod types.UID, proof string) error {
	return l.store.updateHandOver(ctx, lease, "recorded a stop proof", func(state *leasestore.HandOverState) bool {
		if !state.InUse() || state.HandOver.PodUID != pod {
			return false
		}
		state.StopProof = proof
		return true
	})
}

// Release ends a lab's lease or its wait for one, or returns ErrUnproven. It may be repeated. If the source cannot take
// the credential back now, each heartbeat tries again.
func (l *Service) Release(ctx context.Context, lab types.UID) error {
	return l.store.update(ctx, func(snapshot *leasestore.Snapshot) error { return l.release(ctx, snapshot.Of(lab)) })
}

func (l *Service) release(ctx context.Context, lease *leasestore.Lease) error {
	if lease.HandOverState().InUse() {
		return ErrUnproven
	}
	request := lease.Request
	// From this write on, no hand-over can succeed.
	if request != nil && request.Phase != leasestore.Released {
		request.Phase, request.Payload = leasestore.Released, nil
		if err := l.saveAndLog(ctx, request, "released a lab's lease", "credential", request.Credential); err != nil {
			return err
		}
	}
	defer l.wake()
	for _, lock := range lease.Locks {
		if err := l.store.remove(ctx, lock.Stored); err != nil {
			return err
		}
	}
	if request == nil {
		return nil
	}
	if err := l.sourceOf(request).returnCredential(ctx, request); err != nil {
		return err
	}
	return l.store.remove(ctx, request.Stored)
}

// Quarantine withholds a lab's credential from all labs until its pod is proven to have stopped. withheld is false if
// the credential is not in use. If that is because of an administrator's override, override describes it.
func (l *Service) Quarantine(ctx context.Context, lab types.UID, reason string) (withheld bool, override string, err error) {
	err = l.store.update(ctx, func(snapshot *leasestore.Snapshot) error {
		lease := snapshot.Of(lab)
		if withheld = lease.HandOverState().InUse(); !withheld && snapshot.Overrides[lab] != nil {
			override = describeOverride(snapshot.Overrides[lab])
		}
		return l.quarantine(ctx, lease, reason)
	})
	return withheld, override, err
}

func (l *Service) quarantine(ctx context.Context, lease *leasestore.Lease, reason string) error {
	return l.store.updateHandOver(ctx, lease, "quarantined a credential", func(state *leasestore.HandOverState) bool {
		if !state.InUse() || state.Quarantine != nil {
			return false
		}
		state.Quarantine = &leasestore.Quarantine{Since: l.clock.Now(), Reason: reason}
		return true
	})
}

func describeOverride(override *leasestore.Override) string {
	return fmt.Sprintf("%s vouched at %s that pod %s has stopped: %s",
		override.By, override.At.UTC().Format(time.RFC3339), override.HandOver.Pod, override.Reason)
}
