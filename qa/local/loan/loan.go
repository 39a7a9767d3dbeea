// Package loan lends a credential to the labs of a local run, one holder at a time. It does on one machine what the
// operator's leases do in a cluster, and neither sees the other.
package loan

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

// Lender is a run's source of credentials: the Broker's of one Kind, or else the Given one.
type Lender struct {
	Given  credential.Credential
	Broker *convex.Client
	Kind   string
	// Waiting, unless nil, is told why a lab must wait.
	Waiting func(why string)

	// kept holds a loan whose lab may still be running.
	kept atomic.Pointer[Loan]
}

// Loan is one lab's hold on a credential.
type Loan struct {
	// Locks has a file for each account. A process that inherits them keeps the accounts locked for as long as it lives.
	Locks []*os.File

	lender     *Lender
	credential credential.Credential
	lease      *lease
}

// Borrow waits until it has a credential and a lock in dir on each of its accounts.
func (l *Lender) Borrow(ctx context.Context, dir string) (*Loan, error) {
	if l.kept.Load() != nil {
		return nil, failure(verdict.ReasonStopUnconfirmed, errors.New("an earlier lab of this run may still be using the credential"))
	}
	loan := &Loan{lender: l, credential: l.Given}
	if err := loan.take(ctx, dir); err != nil {
		return nil, errors.Join(err, loan.Release(ctx))
	}
	return loan, nil
}

func (l *Loan) take(ctx context.Context, dir string) (err error) {
	if l.lender.Broker != nil {
		if l.lease, err = l.lender.acquire(ctx); err != nil {
			return failure(verdict.ReasonCredentialUnavailable, err)
		}
		if l.credential, err = l.lease.payload(ctx); err != nil {
			return failure(verdict.ReasonCredentialInvalid, err)
		}
	}
	// Every run locks in the same order, so none waits for one that waits for it.
	for _, account := range l.credential.Accounts() {
		lock, err := filecache.LockOrWait(ctx, filepath.Join(dir, account+".lock"), syscall.LOCK_EX, func() {
			l.lender.waiting("another run on this machine has one of its accounts")
		})
		if err != nil {
			return failure(verdict.ReasonCredentialUnavailable, fmt.Errorf("lock an account: %w", err))
		}
		l.Locks = append(l.Locks, lock)
	}
	return nil
}

// HandOver gives the credential to a lab's runner, which fences itself if the broker's lease is lost from then on.
func (l *Loan) HandOver(ctx context.Context, runner labapi.Borrower) error {
	given := labapi.Credential{Kind: l.credential.Kind(), Fields: l.credential.Texts()}
	if l.lease != nil {
		return l.lease.handOver(ctx, runner, given)
	}
	given.FenceAfterMs = forever.Milliseconds()
	return runner.HandOver(ctx, given)
}

// Release frees the credential, even if ctx has ended. Every process that saw it must have stopped.
func (l *Loan) Release(ctx context.Context) (err error) {
	for _, lock := range l.Locks {
		err = errors.Join(err, lock.Close())
	}
	if l.lease != nil {
		err = errors.Join(err, l.lease.release(context.WithoutCancel(ctx)))
	}
	return err
}

// Keep takes the place of Release when a process that saw the credential may still run. The locks and the heartbeats
// then last as long as this program. It returns the error to report.
func (l *Loan) Keep() error {
	l.lender.kept.Store(l)
	const text = "the lab's stop is unconfirmed, so its credential is not released; end its processes before you use the accounts again"
	return failure(verdict.ReasonStopUnconfirmed, errors.New(text))
}

func (l *Lender) waiting(why string) {
	if l.Waiting != nil {
		l.Waiting(why)
	}
}

func failure(reason string, cause error) error {
	return &verdict.Failure{Reason: reason, Message: cause.Error()}
}
