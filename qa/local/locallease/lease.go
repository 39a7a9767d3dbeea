// Package locallease leases a credential to the labs of a local run, one holder at a time. It does on one machine what
// controllers/lease does in a cluster, and neither sees the other's leases.
package locallease

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/clawqa/clawqa/internal/filecache"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// forever is the fence of a credential that only file locks guard, since those cannot be lost.
const forever = 10 * 365 * 24 * time.Hour

// Source is where a run's credentials come from: the Broker, for one Kind, or else the Given credential.
type Source struct {
	Given  credential.Credential
	Broker *convex.Client
	Kind   string
	// Waiting, unless nil, is told why a lab must wait.
	Waiting func(why string)

	// kept holds a lease whose lab may still be running.
	kept atomic.Pointer[Lease]
}

// Lease is one lab's exclusive use of a credential.
type Lease struct {
	// Locks has a file for each account. A process that inherits them keeps the accounts locked for as long as it lives.
	Locks []*os.File

	source     *Source
	credential credential.Credential
	broker     *brokerLease
}

// Acquire waits until it has a credential and a lock in dir on each of its accounts.
func (l *Source) Acquire(ctx context.Context, dir string) (*Lease, error) {
	if l.kept.Load() != nil {
		return nil, failure(verdict.ReasonStopUnconfirmed, errors.New("an earlier lab of this run may still be using the credential"))
	}
	lease := &Lease{source: l, credential: l.Given}
	if err := lease.take(ctx, dir); err != nil {
		return nil, errors.Join(err, lease.Release(ctx))
	}
	return lease, nil
}

func (l *Lease) take(ctx context.Context, dir string) (err error) {
	if l.source.Broker != nil {
		if l.broker, err = l.source.acquire(ctx); err != nil {
			return failure(verdict.ReasonCredentialUnavailable, err)
		}
		if l.credential, err = l.broker.hold.Credential(ctx, l.broker.payload); err != nil {
			return failure(verdict.ReasonCredentialInvalid, err)
		}
	}
	// Every run locks in the same order, so none waits for one that waits for it.
	for _, account := range l.credential.Accounts() {
		lock, err := filecache.LockOrWait(ctx, filepath.Join(dir, account+".lock"), syscall.LOCK_EX, func() {
			l.source.waiting("another run on this machine has one of its accounts")
		})
		if err != nil {
			return failure(verdict.ReasonCredentialUnavailable, fmt.Errorf("lock an account: %w", err))
		}
		l.Locks = append(l.Locks, lock)
	}
	return nil
}

// HandOver gives the credential to a lab's runner, which fences itself if the broker's lease is lost from then on.
func (l *Lease) HandOver(ctx context.Context, runner labapi.LeaseHolder) error {
	given := labapi.Credential{Kind: l.credential.Kind(), Fields: l.credential.Texts()}
	if l.broker != nil {
		return l.broker.handOver(ctx, runner, given)
	}
	given.FenceAfterMs = forever.Milliseconds()
	return runner.HandOver(ctx, given)
}

// Release frees the credential, even if ctx has ended. Every process that saw it must have stopped.
func (l *Lease) Release(ctx context.Context) (err error) {
	for _, lock := range l.Locks {
		err = errors.Join(err, lock.Close())
	}
	if l.broker != nil {
		err = errors.Join(err, l.broker.release(context.WithoutCancel(ctx)))
	}
	return err
}

// Keep takes the place of Release when a process that saw the credential may still run. The locks and the heartbeats
// then last as long as this program. It returns the error to report.
func (l *Lease) Keep() error {
	l.source.kept.Store(l)
	const text = "the lab's stop is unconfirmed, so its credential is not released; end its processes before you use the accounts again"
	return failure(verdict.ReasonStopUnconfirmed, errors.New(text))
}

func (l *Source) waiting(why string) {
	if l.Waiting != nil {
		l.Waiting(why)
	}
}

func failure(reason string, cause error) error {
	return &verdict.Failure{Reason: reason, Message: cause.Error()}
}
