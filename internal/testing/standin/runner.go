// Package standin holds what the tests' and the benchmarks' simulated nodes share: a runner with no Gateway,
// its server, and the kubelet's reports on a pod.
package standin

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/wakeup"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Step is the one step of every attempt.
const Step = "the step"

// Work is an attempt. Its context ends when the lab drains.
type Work func(context.Context) labapi.Outcome

// Script says what a Runner does. Its functions run under the runner's lock; the Work does not.
type Script struct {
	// Booted, unless nil, keeps the runner Booting until it is closed.
	Booted <-chan struct{}
	// Accept is called once for each attempt, with the ids of those that still run. An error refuses the call.
	Accept func(attempt labapi.Attempt, running []string) (Work, error)
	// Stage, unless nil, is called once for each stage of the teardown, and returns its errors.
	Stage func(labapi.Stage) []string
}

// Runner keeps the contract of labapi.Runner.
type Runner struct {
	script   Script
	attempts context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup

	mutex    sync.Mutex
	state    labapi.State
	changed  wakeup.Signal
	seen     map[string]bool
	outcomes map[string]labapi.Outcome
}

// NewRunner returns a runner whose attempts end with ctx.
func NewRunner(ctx context.Context, script Script) *Runner {
	r := &Runner{
		script: script, seen: map[string]bool{}, outcomes: map[string]labapi.Outcome{},
		state: labapi.State{
			Revision: 1, Phase: labapi.Unconfigured,
			Attempts: map[string]labapi.AttemptState{}, Stages: map[labapi.Stage]labapi.StageState{},
		},
	}
	r.attempts, r.cancel = context.WithCancel(ctx)
	return r
}

// Outcome returns a complete outcome, with evidence unless it is a pass.
func Outcome(attempt labapi.Attempt, phase verdict.Phase, reason, message string) labapi.Outcome {
	result := verdict.Result{Phase: phase, Reason: reason, Message: message, StartedAt: time.Now(), FinishedAt: time.Now()}
	step := verdict.Step{Name: Step, Status: verdict.StepPass}
	if phase != verdict.Passed {
		step.Status, step.Details = verdict.StepFail, message
		result.Step, result.Transcript = step.Name, "ASSISTANT bot: something else"
		result.Files = map[string][]byte{"gateway.log": []byte("the log's last line\n")}
	}
	result.Steps = []verdict.Step{step}
	return labapi.Outcome{AttemptID: attempt.ID, Result: result, Reusable: phase == verdict.Passed && !attempt.Last}
}

// Update changes the state and wakes those who wait for news.
func (r *Runner) Update(change func(*labapi.State)) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	change(&r.state)
	r.state.Revision++
	r.changed.Announce()
}

// Drain cancels the running attempt and waits for it to end.
func (r *Runner) Drain() {
	r.cancel()
	r.running.Wait()
}

// Configure implements labapi.Runner.
func (r *Runner) Configure(_ context.Context, config labapi.Config) error {
	r.Update(func(state *labapi.State) {
		if state.Phase != labapi.Unconfigured {
			return
		}
		state.Phase, state.OpenClawVersion = labapi.Ready, "2026.9.6"
		if config.Confinement.Probe != "" {
			state.Confined = new(config.Confinement.Open == "")
		}
		if r.script.Booted != nil {
			state.Phase = labapi.Booting
			go func() {
				<-r.script.Booted
				r.Update(func(state *labapi.State) { state.Phase = labapi.Ready })
			}()
		}
	})
	return nil
}

// State implements labapi.Runner.
func (r *Runner) State(ctx context.Context, after int64) (labapi.State, error) {
	for {
		r.mutex.Lock()
		state, changed := r.state, r.changed.Next()
		state.Attempts, state.Stages = maps.Clone(state.Attempts), maps.Clone(state.Stages)
		r.mutex.Unlock()
		if state.Revision > after || ctx.Err() != nil {
			return state, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Start implements labapi.Runner.
func (r *Runner) Start(_ context.Context, attempt labapi.Attempt) (err error) {
	r.Update(func(state *labapi.State) {
		if r.seen[attempt.ID] {
			return
		}
		var running []string
		for id, other := range state.Attempts {
			if !other.Done {
				running = append(running, id)
			}
		}
		var work Work
		if work, err = r.script.Accept(attempt, running); err != nil {
			return
		}
		r.seen[attempt.ID] = true
		state.Attempts[attempt.ID] = labapi.AttemptState{Step: Step}
		r.running.Go(func() {
			outcome := work(r.attempts)
			r.Update(func(state *labapi.State) {
				r.outcomes[attempt.ID] = outcome
				state.Attempts[attempt.ID] = labapi.AttemptState{Step: Step, Done: true}
			})
		})
	})
	return err
}

// Outcome implements labapi.Runner.
func (r *Runner) Outcome(_ context.Context, id string) (labapi.Outcome, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if outcome, ok := r.outcomes[id]; ok && outcome.AttemptID != "" {
		return outcome, nil
	}
	return labapi.Outcome{}, labapi.ErrNoOutcome
}

// Forget implements labapi.Runner.
func (r *Runner) Forget(_ context.Context, id string) error {
	r.Update(func(state *labapi.State) {
		delete(r.outcomes, id)
		delete(state.Attempts, id)
	})
	return nil
}

// Teardown implements labapi.Runner. It ends no container: that is the node's part.
func (r *Runner) Teardown(_ context.Context, stage labapi.Stage) error {
	r.Drain()
	r.Update(func(state *labapi.State) {
		if _, started := state.Stages[stage]; started {
			return
		}
		progress := labapi.StageState{Done: true, Skipped: stage == labapi.Drain}
		if r.script.Stage != nil {
			progress.Errors = r.script.Stage(stage)
		}
		state.Stages[stage] = progress
	})
	return nil
}

// Captured implements labapi.Runner.
func (r *Runner) Captured(context.Context) (map[string][]byte, error) {
	return map[string][]byte{"gateway.log": []byte("captured\n")}, nil
}
