//go:build envtest

package controllers_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/standin"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/verdict"
)

// fakeRunner does with each attempt what its world's script says, and remembers what it was told.
type fakeRunner struct {
	*standin.Runner
	world *world
	lab   string

	configured sync.Once
	mutex      sync.Mutex
	config     labapi.Config
	// given is the credential, and beats are the heartbeats since.
	given    *labapi.Credential
	beats    []labapi.Heartbeat
	captures int
}

// call is one attempt as a script sees it.
type call struct {
	// ctx ends when the lab drains.
	ctx context.Context
	// id is the scenario's, and number counts its attempts in the whole world from 1.
	id      string
	number  int
	attempt labapi.Attempt
	runner  *fakeRunner
}

func (c call) outcome(phase verdict.Phase, reason, message string) labapi.Outcome {
	return standin.Outcome(c.attempt, phase, reason, message)
}

func pass(c call) labapi.Outcome { return c.outcome(verdict.Passed, "", "") }

func fail(c call) labapi.Outcome {
	return c.outcome(verdict.Failed, verdict.ReasonStepFailed, "expected a marker")
}

// hang runs until the lab drains.
func hang(c call) labapi.Outcome {
	<-c.ctx.Done()
	return c.outcome(verdict.Cancelled, verdict.ReasonCancelled, "the lab is draining")
}

// passAfter passes once the gate is closed.
func passAfter(gate <-chan struct{}) func(call) labapi.Outcome {
	return func(c call) labapi.Outcome {
		select {
		case <-gate:
			return pass(c)
		case <-c.ctx.Done():
			return hang(c)
		}
	}
}

// breakLab fails the lab before any step has started.
func breakLab(c call, reason, message string) labapi.Outcome {
	c.runner.Update(func(state *labapi.State) {
		state.Phase, state.Failure = labapi.Failed, &verdict.Failure{Reason: reason, Message: message}
	})
	outcome := c.outcome(verdict.Error, reason, message)
	outcome.Result.Step, outcome.Result.Steps = "", nil
	return outcome
}

func newFakeRunner(w *world, lab string) *fakeRunner {
	r := &fakeRunner{world: w, lab: lab}
	r.Runner = standin.NewRunner(w.ctx, standin.Script{Booted: w.bootGate, Accept: r.accept, Stage: func(stage labapi.Stage) []string {
		w.noteStage(lab, stage)
		return w.stageErrors[stage]
	}})
	return r
}

func (r *fakeRunner) accept(attempt labapi.Attempt, running []string) (standin.Work, error) {
	scenario, err := catalog.Parse(attempt.Source, []byte(attempt.Definition))
	if id, rehearses := strings.CutPrefix(attempt.Source, rehearsal.Source); rehearses {
		scenario = &catalog.Scenario{ID: id}
		_, _, err = rehearsal.Decode(attempt.Definition)
	}
	if err != nil {
		return nil, err
	}
	if len(running) > 0 {
		r.world.t.Errorf("lab %s was given %s while it ran %v", r.lab, attempt.ID, running)
	}
	number := r.world.noteStart(scenario.ID, r.lab)
	return func(ctx context.Context) labapi.Outcome {
		return r.world.script(call{ctx: ctx, id: scenario.ID, number: number, attempt: attempt, runner: r})
	}, nil
}

func (r *fakeRunner) Configure(ctx context.Context, config labapi.Config) error {
	r.configured.Do(func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.config = config
	})
	return r.Runner.Configure(ctx, config)
}

func (r *fakeRunner) Teardown(ctx context.Context, stage labapi.Stage) error {
	if r.world.beforeStage != nil {
		r.world.beforeStage(r.lab, stage)
	}
	if err := r.Runner.Teardown(ctx, stage); err != nil {
		return err
	}
	switch {
	case stage == labapi.StopGateway && !r.world.node.survives(pods.Gateway):
		r.world.node.exited(r.lab, pods.Gateway)
	case stage == labapi.Exit && !r.world.node.survives(pods.Runner):
		r.world.giveUp(r.lab)
		r.world.node.exited(r.lab, pods.Runner)
		r.world.node.killRunner(pods.Name(r.lab, pods.Gateway))
	}
	return nil
}

func (r *fakeRunner) Captured(context.Context) (map[string][]byte, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.captures++
	return map[string][]byte{"gateway.log": fmt.Appendf(nil, "captured %d\n", r.captures)}, nil
}

func (r *fakeRunner) HandOver(_ context.Context, given labapi.Credential) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.given == nil {
		r.given = &given
		r.world.take(r.lab, given)
	}
	return nil
}

func (r *fakeRunner) Heartbeat(_ context.Context, beat labapi.Heartbeat) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.beats = append(r.beats, beat)
	return nil
}

func (r *fakeRunner) heard() []labapi.Heartbeat {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.beats)
}
