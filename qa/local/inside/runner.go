package inside

import (
	"context"
	"errors"
	"net/rpc"
	"sync"
	"sync/atomic"

	"github.com/clawqa/clawqa/qa/labapi"
)

const serviceName = "Runner"

// Runner calls a lab's runner, as labapi describes. Once that has died, each call returns a *verdict.Failure that says how.
type Runner struct {
	client    *rpc.Client
	exitError func() error
	once      sync.Once
	gone      error
	final     atomic.Pointer[FinalState]
}

// ErrDied is what Close returns for a runner that died before its teardown was done.
var ErrDied = errors.New("the lab's runner died before its teardown")

func call[Answer any](ctx context.Context, r *Runner, method string, argument any) (answer Answer, err error) {
	received := new(Answer)
	select {
	case done := <-r.client.Go(serviceName+"."+method, argument, received, nil).Done:
		if _, answered := errors.AsType[rpc.ServerError](done.Error); answered || done.Error == nil {
			return *received, done.Error
		}
		r.once.Do(func() { r.gone = r.exitError() })
		return answer, r.gone
	case <-ctx.Done():
		return answer, context.Cause(ctx)
	}
}

// send makes a call that has no result. It ignores the cancellation of ctx, or the caller could not know whether the
// call took effect.
func (r *Runner) send(ctx context.Context, method string, argument any) error {
	_, err := call[none](context.WithoutCancel(ctx), r, method, argument)
	return err
}

// Open starts the supervisors and the runner. It comes before any other call.
func (r *Runner) Open(ctx context.Context, spec Spec) error { return r.send(ctx, "Open", spec) }

// Configure starts the boot, with the peers of the Spec.
func (r *Runner) Configure(ctx context.Context, config labapi.Config) error {
	return r.send(ctx, "Configure", config)
}

// HandOver implements labapi.LeaseHolder.
func (r *Runner) HandOver(ctx context.Context, credential labapi.Credential) error {
	return r.send(ctx, "HandOver", credential)
}

// Heartbeat implements labapi.LeaseHolder.
func (r *Runner) Heartbeat(ctx context.Context, beat labapi.Heartbeat) error {
	_, err := call[none](ctx, r, "Heartbeat", beat)
	return err
}

// State waits for a revision beyond after. A closed runner gives its last state.
func (r *Runner) State(ctx context.Context, after int64) (labapi.State, error) {
	if final := r.final.Load(); final != nil {
		return final.State, nil
	}
	return call[labapi.State](ctx, r, "State", after)
}

// Start starts an attempt.
func (r *Runner) Start(ctx context.Context, attempt labapi.Attempt) error {
	return r.send(ctx, "Start", attempt)
}

// Outcome returns a finished attempt's outcome.
func (r *Runner) Outcome(ctx context.Context, attemptID string) (labapi.Outcome, error) {
	return call[labapi.Outcome](ctx, r, "Outcome", attemptID)
}

// Forget frees an outcome.
func (r *Runner) Forget(ctx context.Context, attemptID string) error {
	return r.send(ctx, "Forget", attemptID)
}

// Reset does the reset that was skipped after an attempt marked Last.
func (r *Runner) Reset(ctx context.Context) error { return r.send(ctx, "Reset", none{}) }

// Teardown starts a stage.
func (r *Runner) Teardown(ctx context.Context, stage labapi.Stage) error {
	return r.send(ctx, "Teardown", stage)
}

// Captured returns the Gateway's log and the adapter's receipts, also once the runner is closed.
func (r *Runner) Captured(ctx context.Context) (map[string][]byte, error) {
	if final := r.final.Load(); final != nil {
		return final.Files, nil
	}
	final, err := call[FinalState](ctx, r, "FinalState", none{})
	return final.Files, err
}

// Close tears the lab down, and lets the runner's process end.
func (r *Runner) Close() error {
	defer func() { _ = r.client.Close() }()
	err := r.send(context.Background(), "Close", none{})
	if _, answered := errors.AsType[rpc.ServerError](err); err != nil && !answered {
		return ErrDied
	}
	final, lost := call[FinalState](context.Background(), r, "FinalState", none{})
	r.final.Store(&final)
	return errors.Join(err, lost)
}
