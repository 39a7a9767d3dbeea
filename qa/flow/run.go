// Package flow runs a scenario's flow against a lab: the actions, their JavaScript and the helpers that they call.
package flow

//go:generate go run ../../hack/docs/helpers ../../docs/helpers.md ../run/lint/names.json

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/flow/probe"
	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// DefaultTimeout limits a flow whose file sets no execution.timeoutMs.
const DefaultTimeout = 20 * time.Minute

const (
	// timeoutGrace lets a wait as long as the flow's own limit fail first, with its better message.
	timeoutGrace = 5 * time.Second
	// cleanupTimeout is what the finally blocks of a flow that timed out or was skipped get together.
	cleanupTimeout = 30 * time.Second
	// stuckAfter is how long a stopped flow may take to notice before Run returns without it.
	stuckAfter = 2 * time.Second
)

// skip is the error that says why a scenario proves nothing on this lane.
type skip string

func (s skip) Error() string { return string(s) }

// overrun is the error of a flow that ran out of time while it was waiting for the Gateway.
type overrun string

func (o overrun) Error() string { return string(o) }

// session is one run of one flow.
type session struct {
	Host
	scenario    *catalog.Scenario
	files       safefs.Roots
	record      record
	proof       proof
	exchange    exchange
	stimuli     stimuli
	failedTurns failedTurns
	promises    promises
	chatState   chatState
	// ofLaterCatalog is true of a file that OpenClaw wrote after June 2026.
	ofLaterCatalog bool
	// probe is made by the first helper that observes the bot, and has read the mock's journal up to probedRequests.
	probe          *probe.Probe
	probedRequests int
	// startedAt and logAtStart keep out what the Gateway has said of earlier scenarios.
	startedAt  time.Time
	logAtStart int
	// end stops the flow, with a cause that decides its result.
	end context.CancelCauseFunc
	// cleaningUp is set once a stopped flow has begun its finally blocks.
	cleaningUp     atomic.Bool
	gatewayStopped atomic.Bool

	mu       sync.Mutex
	openRuns map[string]bool
	pages    []page
	// absentFromRepo is the first path that the flow sought in a directory that the repository lacks.
	absentFromRepo string
	// written holds the paths of the files that the flow has written in the workspace.
	written map[string]bool

	// The rest belongs to the loop's goroutine.
	loop                 *script.Loop
	helpers, vars, abort *goja.Object
	shapes               map[string]*goja.Object
	// explaining is true while the message of a failed assertion is evaluated.
	explaining bool
	// sawNothing is true if the latest assertion had nothing to look at.
	sawNothing bool
	// cleanup returns the context for finally blocks after the flow has stopped.
	cleanup func() context.Context
}

// Run runs a scenario's flow and calls onStep, unless it is nil, as each step starts. It returns soon after ctx
// ends: with an Error if the cause is a *verdict.Failure, else Cancelled.
func Run(ctx context.Context, scenario *catalog.Scenario, host Host, onStep func(name string)) verdict.Result {
	limit, deadline := DefaultTimeout, DefaultTimeout
	if own := scenario.Execution.Timeout; own > 0 {
		limit, deadline = own, own+timeoutGrace
	}
	flowCtx, end := context.WithCancelCause(ctx)
	defer end(nil)

	s := newSession(scenario, host, end)
	s.record.onStep = onStep
	host.Transport.State().TakeHistory() // It is an earlier scenario's.
	endSabotage, err := s.beginSabotage(ctx)
	if err == nil {
		clock := time.AfterFunc(deadline, func() { end(s.timedOut(limit)) })
		err = s.supervise(ctx, flowCtx)
		clock.Stop()
	}
	end(nil)
	if err == nil {
		// The flow's limit is for its own steps.
		err = s.confirmPass(ctx)
	}
	err = cmp.Or(endSabotage(), s.explain(ctx, s.blameRepo(asMistake(err))))
	s.closePages(ctx, err)
	if ctx.Err() != nil {
		err = interruption(ctx)
	}
	result := s.result(err)
	result.StartedAt, result.FinishedAt = s.startedAt, time.Now()
	return result
}

func newSession(scenario *catalog.Scenario, host Host, end context.CancelCauseFunc) *session {
	s := &session{
		Host: host, scenario: scenario, files: confineTo(host), end: end, openRuns: map[string]bool{}, written: map[string]bool{},
		shapes: map[string]*goja.Object{}, startedAt: time.Now(), logAtStart: len(host.Gateway.Logs()),
	}
	s.record.source, s.ofLaterCatalog = scenario.Source, needs.IsOfLaterCatalog(scenario)
	s.proof.everyStep = !host.Lane.LiveModel
	s.promises.open, s.stimuli.taken = map[int]*started{}, map[string]int{}
	s.failedTurns.logLength, s.failedTurns.searched, s.failedTurns.waitedRuns = s.logAtStart, map[string]bool{}, map[string]bool{}
	return s
}

// timedOut blames the Gateway only if the flow is waiting for it.
func (s *session) timedOut(limit time.Duration) error {
	message := fmt.Sprintf("QA scenario flow timed out after %dms", limit.Milliseconds())
	if s.promises.onGateway.Load() == 0 {
		return mistake("%s, and was not waiting for the Gateway", message)
	}
	return overrun(message)
}

var errCancelled = errors.New("the attempt was cancelled")

func interruption(ctx context.Context) error {
	cause := context.Cause(ctx)
	if _, fault := errors.AsType[*verdict.Failure](cause); fault {
		return cause
	}
	if errors.Is(cause, context.Canceled) {
		return errCancelled
	}
	return fmt.Errorf("%w: %s", errCancelled, cause.Error())
}

// supervise runs the flow on a goroutine that it can leave behind, since nothing interrupts a regular expression.
func (s *session) supervise(ctx, flowCtx context.Context) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			if value := recover(); value != nil {
				done <- &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: fmt.Sprintf("the flow engine panicked: %v", value)}
			}
		}()
		done <- s.execute(ctx, flowCtx)
	}()
	select {
	case err := <-done:
		return cmp.Or(context.Cause(flowCtx), err)
	case <-flowCtx.Done():
	}
	select {
	case <-done:
	case <-time.After(stuckAfter):
		if s.cleaningUp.Load() {
			select {
			case <-done:
			case <-ctx.Done():
			case <-time.After(cleanupTimeout):
			}
		}
	}
	return context.Cause(flowCtx)
}

func (s *session) execute(ctx, flowCtx context.Context) error {
	steps, err := s.steps()
	if err != nil {
		return err
	}
	if err := s.fitRulesToBot(flowCtx); err != nil {
		return err
	}
	if s.loop, err = script.New(script.Hooks{
		Runaway: func(runaway error) { s.end(mistake("%v", runaway)) }, Caught: s.caught,
		Found: s.failedTurns.searchedIn, Raced: func() { s.promises.raced = true }, MayThrow: s.proof.couldFail, Encoded: s.closeShapes,
		SawNothing: func() { s.sawNothing = true },
	}); err != nil {
		return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: err.Error()}
	}
	defer s.loop.Close()
	// With a limit of its own, a flow may be waiting for its signal.
	s.loop.Patient = s.scenario.Execution.Timeout > 0

	cleanupCtx, endCleanup := context.WithCancel(ctx)
	defer endCleanup()
	s.cleanup = sync.OnceValue(func() context.Context {
		s.cleaningUp.Store(true)
		time.AfterFunc(cleanupTimeout, endCleanup)
		s.abortSignal(cleanupCtx, context.Cause(flowCtx))
		return cleanupCtx
	})

	if _, err := s.loop.Await(flowCtx, func() goja.Value {
		s.vars = s.loop.VM.NewObject()
		for name, value := range s.Vars {
			s.put(s.vars, name, s.loop.Encode(value))
		}
		s.helpers = s.bindHelpers()
		return goja.Undefined()
	}); err != nil {
		return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "prepare the flow's helpers: " + err.Error()}
	}
	if err := s.runSteps(flowCtx, steps); err != nil {
		return err
	}
	if s.Keep != nil {
		s.proof.couldFail()
		s.Keep(s.dataVars(flowCtx))
	}
	return s.refuseLooseEnds()
}

// caught ends the flow when the error is a mistake in the scenario, before a catch can hide it.
func (s *session) caught(mistake error) {
	if !s.explaining {
		s.end(asMistake(mistake))
	}
}

func (s *session) abortSignal(ctx context.Context, cause error) {
	// The flow has its result already, so a listener that throws changes nothing.
	_, _ = s.loop.Await(ctx, func() goja.Value {
		return s.loop.Call(s.abort.Get("abort"), s.abort, s.loop.ErrorValue(cause))
	})
}

func confineTo(host Host) safefs.Roots {
	var files safefs.Roots
	for _, dir := range []string{host.Dirs.State, host.Dirs.Repo, host.Dirs.Output} {
		if dir != "" {
			files.Dirs = append(files.Dirs, filepath.Clean(dir))
		}
	}
	if host.Dirs.Repo != "" {
		files.Links = map[string]string{filepath.Join(host.Gateway.Info().WorkspaceDir, "repo"): host.Dirs.Repo}
	}
	return files
}
