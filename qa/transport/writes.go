package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/verdict"
)

var (
	// ErrNotApplied is what a write wraps to say that it surely had no effect, as when the service refused it.
	// Any other error leaves its outcome unknown.
	ErrNotApplied = errors.New("the write was not applied")
	// ErrDraining refuses a write that comes after the teardown has begun.
	ErrDraining = errors.New("the lab is being torn down")
)

// Writes owns an adapter's requests that change something outside the lab. It is safe for concurrent use.
type Writes struct {
	leaseCtx context.Context
	limit    time.Duration

	mu       sync.Mutex
	draining bool
	// open holds, oldest first, the writes that are in flight or whose outcome is unknown.
	open []*write
}

type write struct {
	name string
	// err is set before settled closes.
	err     error
	settled chan struct{}
}

// NewWrites gives each write the time limit. When leaseCtx ends, so do the writes in flight, and no other starts.
func NewWrites(leaseCtx context.Context, limit time.Duration) *Writes {
	return &Writes{leaseCtx: leaseCtx, limit: limit}
}

// Do sends a write once and returns its error; only nil lets the caller own what it made. If ctx ends first,
// Do returns and the write goes on to its own limit, so send itself must note what is to be undone.
// The name tells one write from another: a second of that name is refused while the first may have been applied.
func (w *Writes) Do(ctx context.Context, name string, send func(context.Context) error) error {
	return w.run(ctx, name, send, false)
}

// Undo is Do for the removal of a fixture, which is still admitted during the teardown.
func (w *Writes) Undo(ctx context.Context, name string, send func(context.Context) error) error {
	return w.run(ctx, name, send, true)
}

func (w *Writes) run(ctx context.Context, name string, send func(context.Context) error, undo bool) error {
	pending, err := w.admit(ctx, name, undo)
	if err != nil {
		return fmt.Errorf("%s was not sent: %w", name, err)
	}
	go func() {
		ctx, cancel := context.WithTimeout(w.leaseCtx, w.limit)
		defer cancel()
		w.finish(pending, Guarded(ctx, send))
	}()
	select {
	case <-pending.settled:
		return pending.err
	case <-ctx.Done():
		return fmt.Errorf("%s is still in flight: %w", name, context.Cause(ctx))
	}
}

func (w *Writes) admit(ctx context.Context, name string, undo bool) (*write, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.leaseCtx.Err() != nil:
		return nil, context.Cause(w.leaseCtx)
	case w.draining && !undo:
		return nil, ErrDraining
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case slices.ContainsFunc(w.open, func(other *write) bool { return other.name == name }):
		return nil, errors.New("it was sent before, and may have been applied")
	}
	pending := &write{name: name, settled: make(chan struct{})}
	w.open = append(w.open, pending)
	return pending, nil
}

func (w *Writes) finish(pending *write, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer close(pending.settled)
	if err != nil && !errors.Is(err, ErrNotApplied) {
		pending.err = &verdict.Failure{
			Reason: verdict.ReasonWriteOutcomeUnknown, Message: fmt.Sprintf("the outcome of %s is unknown: %v", pending.name, err),
		}
		return
	}
	pending.err = err
	w.open = slices.DeleteFunc(w.open, func(other *write) bool { return other == pending })
}

// Drain refuses every later Do.
func (w *Writes) Drain() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.draining = true
}

// Settle waits for the writes that are in flight, which takes at most their limit. It returns a *verdict.Failure
// for each write so far whose outcome is unknown.
func (w *Writes) Settle() (unknown error) {
	w.mu.Lock()
	open := slices.Clone(w.open)
	w.mu.Unlock()
	for _, pending := range open {
		if <-pending.settled; !errors.Is(pending.err, ErrNotApplied) {
			unknown = errors.Join(unknown, pending.err)
		}
	}
	return unknown
}
