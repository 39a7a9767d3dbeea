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
	client  *rpc.Client
	whyGone func() error
	once    sync.Once
	gone    error
	remains atomic.Pointer[Remains]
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
		r.once.Do(func() { r.gone = r.whyGone() })
		return answer, r.gone
	case <-ctx.Done():
		return answer, context.Cause(ctx)
	}
}

// tell makes a call that only starts something. Such a call is not given up, since its caller could not know its effect.
func (r *Runner) tell(ctx context.Context, method string, argument any) error {
	_, err := call[none](context.WithoutCancel(ctx), r, method, argument)
	return err
}

// Open starts the supervisors and the runner. It comes before any other call.
func (r *Runner) Open(ctx context.Context, spec Spec) error { return r.tell(ctx, "Open", spec) }

// Configure starts the boot, with the peers of the Spec.
func (r *Runner) Configure(ctx context.Context, config labapi.Config) error {
	return r.tell(ctx, "Configure", config)
}

// HandOver implements labapi.LeaseHolder.
func (r *Runner) HandOver(ctx context.Context, credential labapi.Credential) error {
	return r.tell(ctx, "HandOver", credential)
}

// Heartbeat implements labapi.LeaseHolder.
func (r *Runner) Heartbeat(ctx context.Context, beat labapi.Heartbeat) error {
	_, err := call[none](ctx, r, "Heartbeat", beat)
	return err
}

// State waits for a revision beyond after. A closed runner gives its last state.
func (r *Runner) State(ctx context.Context, after int64) (labapi.State, error) {
	if remains := r.remains.Load(); remains != nil {
		return remains.State, nil
	}
	return call[labapi.State](ctx, r, "State", after)
}

// Start starts an attempt.
func (r *Runner) Start(ctx context.Context, attempt labapi.Attempt) error {
	return r.tell(ctx, "Start", attempt)
}

// Outcome returns a finished attempt's outcome.
func (r *Runner) Outcome(ctx context.Context, attemptID string) (labapi.Outcome, error) {
	return call[labapi.Outcome](ctx, r, "Outcome", attemptID)
}

// Forget frees an outcome.
func (r *Runner) Forget(ctx context.Context, attemptID string) error {
	return r.tell(ctx, "Forget", attemptID)
}

// Reset makes the reset that an attempt marked Last was spared.
func (r *Runner) Reset(ctx context.Context) error { return r.tell(ctx, "Reset", none{}) }

// Teardown starts a stage.
func (r *Runner) Teardown(ctx context.Context, stage labapi.Stage) error {
	return r.tell(ctx, "Teardown", stage)
}

// Captured returns the Gateway's log and the adapter's receipts, also once the runner is closed.
func (r *Runner) Captured(ctx context.Context) (map[string][]byte, error) {
	if remains := r.remains.Load(); remains != nil {
		return remains.Files, nil
	}
	remains, err := call[Remains](ctx, r, "Remains", none{})
	return remains.Files, err
}

// Close tears the lab down, and lets the runner's process end.
func (r *Runner) Close() error {
	defer func() { _ = r.client.Close() }()
	err := r.tell(context.Background(), "Close", none{})
	if _, answered := errors.AsType[rpc.ServerError](err); err != nil && !answered {
		return ErrDied
	}
	remains, lost := call[Remains](context.Background(), r, "Remains", none{})
	r.remains.Store(&remains)
	return errors.Join(err, lost)
}
