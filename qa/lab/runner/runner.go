// Package runner is the inside of a lab. It boots the Gateway, runs attempts in it one at a time, resets it
// between them and tears it down.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"reflect"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/wakeup"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Options say where a runner's lab is.
type Options struct {
	// Identity is the runner's, with which it calls the provider.
	Identity labapi.Identity
	// StateDir is shared with the Gateway, and PrivateDir is not. Both must exist.
	StateDir   string
	PrivateDir string
	// KeepDir is shared with the keeper alone. It is empty in a lab that has none.
	KeepDir string
	// Supervisor waits for the control connection.
	Supervisor func(context.Context) (net.Conn, error)
	// Baseline, unless nil, waits for that of the supervisor of a rehearsal's other Gateway.
	Baseline func(context.Context) (net.Conn, error)
	// Companion, unless nil, waits for the control connection of the companion's supervisor. CompanionDir is shared with it alone.
	Companion    func(context.Context) (net.Conn, error)
	CompanionDir string
	// ModelKey returns a model's API key by its name, or why there is none. Nil means that the lab has no keys.
	ModelKey func(name string) (string, error)
	// GatewayLog, unless nil, gets the Gateway's redacted output.
	GatewayLog io.Writer
	// BrowserCDP is the URL of the lab's Chromium, if it has one.
	BrowserCDP string
}

var errDrained = &verdict.Failure{Reason: verdict.ReasonCancelled, Message: "the lab is being torn down"}

// Runner implements labapi.Runner.
type Runner struct {
	options  Options
	redactor *redact.Redactor
	// workCtx ends when the lab fails or drains. Its cause is a *verdict.Failure.
	workCtx    context.Context
	cancelWork context.CancelCauseFunc
	// leaseCtx ends when the lab fences itself, which one with no lease never does. Its cause is a *verdict.Failure.
	leaseCtx    context.Context
	cancelLease context.CancelCauseFunc
	// relaying keeps the heartbeats that go to the supervisor in order.
	relaying sync.Mutex
	writes   *transport.Writes
	limits   limits
	// work counts the boot and the running attempt.
	work sync.WaitGroup

	// supervisor or connectErr is set before connected closes.
	supervisor *supervisor.Client
	connectErr error
	connected  chan struct{}
	// openCtx ends when the runner is closed.
	openCtx    context.Context
	disconnect context.CancelFunc

	// lab may be used only by boot until booted is closed. It has only the parts that were started.
	lab     labParts
	booted  chan struct{}
	current atomic.Pointer[gateway.Gateway]

	mu         sync.Mutex
	state      labapi.State
	changed    wakeup.Signal
	seen       map[string]bool
	outcomes   map[string]labapi.Outcome
	busy       bool
	needsReset bool
	// resetDue is true while the lab is unusable only because the reset after an attempt marked Last was skipped.
	resetDue bool
	lease    *heldLease
	receipts map[string][]byte
}

var _ labapi.Runner = (*Runner)(nil)

// New returns a runner, which starts to wait for the supervisor's control connection. Close it when done.
func New(options Options) *Runner { return newRunner(options, defaultLimits) }

func newRunner(options Options, limits limits) *Runner {
	r := &Runner{
		options: options, redactor: redact.New(), limits: limits,
		connected: make(chan struct{}), booted: make(chan struct{}),
		seen: map[string]bool{}, outcomes: map[string]labapi.Outcome{},
		state: labapi.State{
			Revision: 1, Phase: labapi.Unconfigured,
			Attempts: map[string]labapi.AttemptState{}, Stages: map[labapi.Stage]labapi.StageState{},
		},
	}
	r.workCtx, r.cancelWork = context.WithCancelCause(context.Background())
	r.leaseCtx, r.cancelLease = context.WithCancelCause(context.Background())
	r.writes = transport.NewWrites(r.leaseCtx, limits.write)
	r.openCtx, r.disconnect = context.WithCancel(context.Background())
	go func() {
		defer close(r.connected)
		var conn net.Conn
		if conn, r.connectErr = options.Supervisor(r.openCtx); r.connectErr == nil {
			r.supervisor, r.connectErr = supervisor.NewClient(r.openCtx, conn)
		}
	}()
	return r
}

// Configure starts the boot.
func (r *Runner) Configure(_ context.Context, config labapi.Config) error {
	r.update(func() {
		if r.state.Phase != labapi.Unconfigured || r.workCtx.Err() != nil {
			return
		}
		r.state.Phase = labapi.Booting
		r.work.Go(func() {
			r.bootOrFail(config)
			r.update(func() {
				if r.workCtx.Err() == nil {
					r.state.Phase = labapi.Ready
				}
			})
		})
	})
	return nil
}

// bootOrFail closes booted, so that whoever then sees the lab ready also sees its parts.
func (r *Runner) bootOrFail(config labapi.Config) {
	defer close(r.booted)
	defer func() {
		if fault := recover(); fault != nil {
			r.fail(panicked(fault))
		}
	}()
	if err := r.boot(r.workCtx, config); err != nil {
		r.fail(err)
	}
}

// State waits for a revision beyond after.
func (r *Runner) State(ctx context.Context, after int64) (labapi.State, error) {
	return r.await(ctx, func(state labapi.State) bool { return state.Revision > after }), nil
}

// Outcome returns a finished attempt's outcome.
func (r *Runner) Outcome(_ context.Context, attemptID string) (labapi.Outcome, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	outcome, done := r.outcomes[attemptID]
	if !done {
		return labapi.Outcome{}, labapi.ErrNoOutcome
	}
	return outcome, nil
}

// Forget frees an outcome. It leaves a running attempt alone.
func (r *Runner) Forget(_ context.Context, attemptID string) error {
	r.update(func() {
		if r.state.Attempts[attemptID].Done {
			delete(r.outcomes, attemptID)
			delete(r.state.Attempts, attemptID)
		}
	})
	return nil
}

// update makes a change under the lock, and wakes the waiters if it shows in the state.
func (r *Runner) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.snapshot()
	change()
	if !reflect.DeepEqual(before, r.state) {
		r.state.Revision++
		r.changed.Announce()
	}
}

func (r *Runner) snapshot() labapi.State {
	state := r.state
	state.Attempts, state.Stages = maps.Clone(state.Attempts), maps.Clone(state.Stages)
	return state
}

// await returns the first state that satisfies done, or the present one when ctx ends.
func (r *Runner) await(ctx context.Context, done func(labapi.State) bool) labapi.State {
	for {
		r.mu.Lock()
		state, changed := r.snapshot(), r.changed.Next()
		r.mu.Unlock()
		if done(state) || ctx.Err() != nil {
			return state
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// fail ends the lab's work. Only the first cause counts, and none once the lab drains.
func (r *Runner) fail(err error) {
	failure := failureOf(err, verdict.ReasonRunnerFault)
	failure.Message = r.redactor.String(failure.Message)
	r.update(func() {
		r.checkFence()
		r.endWork(failure)
	})
}

// endWork fails the lab, unless it has already failed or drained. The caller must hold r.mu.
func (r *Runner) endWork(failure *verdict.Failure) {
	if r.workCtx.Err() == nil {
		r.state.Phase, r.state.Failure = labapi.Failed, failure
		r.cancelWork(failure)
	}
}

// panicked turns a panic into an error, since Go would print it past the redactor.
func panicked(fault any) error {
	return fmt.Errorf("the runner panicked: %v\n%s", fault, debug.Stack())
}

// failureOf keeps the reason that an error carries, and gives one to any other.
func failureOf(err error, reason string) *verdict.Failure {
	if known, ok := errors.AsType[*verdict.Failure](err); ok {
		reason = known.Reason
	}
	return &verdict.Failure{Reason: reason, Message: err.Error()}
}
