package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw/gateway"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	maxErrorBytes  = 2048
	maxStageErrors = 20
)

// limits bound what a runner waits for. A stage's steps add up to less than the manager's default deadline.
type limits struct {
	// step is for a hook, or for one of the runner's own steps.
	step time.Duration
	// write is for a remote write.
	write time.Duration
}

var defaultLimits = limits{step: 25 * time.Second, write: 15 * time.Second}

var stages = []labapi.Stage{labapi.Drain, labapi.StopGateway, labapi.Capture, labapi.Release, labapi.Keep, labapi.Exit}

// Teardown starts a stage, and any earlier one but Keep that has not started. Each waits for those before it.
func (r *Runner) Teardown(ctx context.Context, stage labapi.Stage) (err error) {
	last := slices.Index(stages, stage)
	if last < 0 {
		return fmt.Errorf("there is no teardown stage %q", stage)
	}
	r.update(func() {
		started := func(stage labapi.Stage) bool { _, found := r.state.Stages[stage]; return found }
		if stage == labapi.Keep && started(labapi.Exit) && !started(labapi.Keep) {
			err = errors.New("the runtime has been wiped")
			return
		}
		r.checkFence()
		r.writes.Drain()
		r.cancelWork(errDrained)
		for index, next := range stages[:last+1] {
			if !started(next) && (next != labapi.Keep || next == stage) {
				r.state.Stages[next] = labapi.StageState{}
				go r.runStage(context.WithoutCancel(ctx), index)
			}
		}
	})
	return err
}

func (r *Runner) runStage(ctx context.Context, index int) {
	r.await(ctx, func(state labapi.State) bool { return allDone(state, stages[:index]) })
	var hooked bool
	var err error
	switch stages[index] {
	case labapi.Drain:
		hooked, err = r.drain(ctx)
	case labapi.StopGateway:
		hooked, err = true, r.step(ctx, r.stopGateway)
	case labapi.Capture:
		hooked, err = r.capture()
	case labapi.Release:
		hooked, err = r.release(ctx)
	case labapi.Keep:
		hooked, err = true, r.step(ctx, r.keep)
	case labapi.Exit:
		hooked, err = true, r.wipe()
	}
	result := labapi.StageState{Done: true, Skipped: !hooked, Errors: r.errorLines(err)}
	r.update(func() { r.state.Stages[stages[index]] = result })
}

// allDone says whether those of the stages that have started have finished.
func allDone(state labapi.State, stages []labapi.Stage) bool {
	return !slices.ContainsFunc(stages, func(stage labapi.Stage) bool {
		progress, started := state.Stages[stage]
		return started && !progress.Done
	})
}

// step runs one part of a stage with a time limit, so that a hung part does not block the later ones.
func (r *Runner) step(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, r.limits.step, fmt.Errorf("it did not finish within %s", r.limits.step))
	defer cancel()
	return transport.Guarded(ctx, do)
}

// errorLines gives each of the joined errors a line and a bound of its own, so that a long one hides no other.
func (r *Runner) errorLines(err error) (lines []string) {
	joined, ok := err.(interface{ Unwrap() []error }) // A wrapped one would lose its prefix.
	switch {
	case err == nil:
		return nil
	case !ok || errors.Join(joined.Unwrap()...).Error() != err.Error():
		return []string{text.Head(r.redactor.String(err.Error()), maxErrorBytes)}
	}
	for _, part := range joined.Unwrap() {
		lines = append(lines, r.errorLines(part)...)
	}
	if len(lines) > maxStageErrors {
		lines = append(lines[:maxStageErrors], fmt.Sprintf("and %d more errors", len(lines)-maxStageErrors))
	}
	return lines
}

// started returns the lab's parts, or none while the boot is still running.
func (r *Runner) started() labParts {
	select {
	case <-r.booted:
		return r.lab
	default:
		return labParts{}
	}
}

// startedGateway is nil while the boot is still running.
func (r *Runner) startedGateway() *gateway.Gateway {
	if r.started().adapter == nil {
		return nil
	}
	return r.gateway()
}

func (r *Runner) stopGateway(ctx context.Context) error {
	if two := r.started().rehearsal; two != nil {
		return two.shutDown(ctx)
	}
	if g := r.startedGateway(); g != nil {
		if err := g.Shutdown(ctx); err != nil {
			return fmt.Errorf("the stop of the Gateway's process group %d is unconfirmed, so its runtime stays: %w", g.Info().PID, err)
		}
		return nil
	}
	select {
	case <-r.connected:
		if r.supervisor != nil {
			// Nothing was spawned, so a supervisor that has gone has left nothing.
			if err := r.supervisor.Shutdown(ctx, supervisor.ShortGrace); !errors.Is(err, supervisor.ErrGone) {
				return err
			}
		}
	default:
		go r.closeSupervisor()
	}
	return nil
}

// closeSupervisor makes the supervisor exit, even if its container is yet to start.
func (r *Runner) closeSupervisor() {
	if <-r.connected; r.supervisor != nil {
		r.supervisor.Close()
	}
}

// Close runs the stages up to Release that are left, and returns the redacted errors of all. Outcomes can still
// be collected afterwards.
func (r *Runner) Close() error {
	ctx := context.Background()
	err := r.Teardown(ctx, labapi.Release)
	state := r.await(ctx, func(state labapi.State) bool { return allDone(state, stages) })
	r.disconnect()
	r.closeSupervisor()
	for _, stage := range stages {
		for _, text := range state.Stages[stage].Errors {
			err = errors.Join(err, fmt.Errorf("%s: %s", stage, text))
		}
	}
	return err
}
