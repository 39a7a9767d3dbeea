package suite

import (
	"context"
	"errors"
	"sync"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Lab is what a run needs of a *local.Lab.
type Lab interface {
	Run(ctx context.Context, attempt labapi.Attempt, onStep func(name string)) (labapi.Outcome, error)
	Reset(ctx context.Context) error
	Failed() bool
	Untested() []string
	Close() error
	Receipts() map[string][]byte
}

// OpenProcesses opens a lab as processes on this machine.
func OpenProcesses(ctx context.Context, options local.Options) (Lab, error) {
	opened, err := local.Open(ctx, options)
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// slot is a lab from the moment that it is asked for. A spare one outlives its run.
type slot struct {
	setup string
	// opened waits until the lab's processes have been started.
	opened func() (Lab, error)
	// ctx ends when interrupt is called, which cuts short the lab's start or its try.
	ctx       context.Context
	interrupt context.CancelFunc
	// used is true once it has had a try, and spent if it may not have another as it is.
	used, spent bool
	// resetDue is true if it is spent only because its last try was spared the reset.
	resetDue bool
}

// try runs one attempt, and gives whatever keeps it from a verdict as an Error.
func (s *slot) try(attempt labapi.Attempt, onStep func(name string)) (outcome labapi.Outcome) {
	opened, err := s.opened()
	if err == nil {
		outcome, err = opened.Run(s.ctx, attempt, onStep)
	}
	failure, known := errors.AsType[*verdict.Failure](err)
	switch {
	case err != nil && s.ctx.Err() != nil:
		return labapi.Outcome{Result: verdict.Result{Phase: verdict.Cancelled, Reason: verdict.ReasonCancelled, Message: err.Error()}}
	case known:
		return errorOutcome(failure.Reason, err.Error())
	case err != nil:
		return errorOutcome(verdict.ReasonRunnerFault, err.Error())
	}
	if err := outcome.Result.Complete(); err != nil {
		return errorOutcome(verdict.ReasonResultInvalid, "the runner's result cannot be believed: "+err.Error())
	}
	return outcome
}

func errorOutcome(reason, message string) labapi.Outcome {
	return labapi.Outcome{Result: verdict.Result{Phase: verdict.Error, Reason: reason, Message: message}}
}

// close tears the lab down, and returns its transport's receipts.
func (s *slot) close() (receipts map[string][]byte, err error) {
	defer s.interrupt()
	opened, _ := s.opened()
	if opened == nil {
		return nil, nil
	}
	err = opened.Close()
	return opened.Receipts(), err
}

// labOptions describe the lab of an entry.
func (s *Session) labOptions(entry prepare.Entry) local.Options {
	install, settings := s.Install, entry.LabSettings(s.Spec)
	if entry.Baseline {
		install = s.BaselineInstall
	}
	var baseline *local.Baseline
	if entry.Rehearsal {
		other := s.Spec.Side(true).Gateway
		baseline = &local.Baseline{
			Install: s.BaselineInstall, Env: envOf(other), Baseline: labapi.Baseline{ConfigPatch: other.ConfigPatch, Inputs: entry.BaselineInputs},
		}
	}
	options := local.Options{
		Install: install, Provider: settings.Provider, Driver: settings.Transport.Driver,
		Channel: settings.Transport.Channel, Endpoint: settings.Transport.Endpoint, Adapter: settings.Transport.Adapter,
		ConfigPatch: settings.Gateway.ConfigPatch, Entrypoint: settings.Gateway.Entrypoint, Env: envOf(settings.Gateway),
		Setup: entry.LabSetup(), Inputs: entry.Inputs, Baseline: baseline, State: s.State,
		CheckoutDir: s.Checkouts.Dir(entry.Scenario.Checkout), Tests: prepare.Tests(settings.Tests), Egress: len(settings.Egress) > 0,
	}
	if !entry.Rehearsal {
		options.Credentials = s.Credentials
	}
	return options
}

func envOf(gateway v1alpha1.Gateway) (env []string) {
	for _, variable := range gateway.Env {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return env
}

// newSlot starts to open a lab for an entry.
func (s *Session) newSlot(ctx context.Context, entry prepare.Entry) *slot {
	options := s.labOptions(entry)
	// Only its run ends a lab, so that the run knows why.
	ctx, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	opened := sync.OnceValues(func() (Lab, error) { return s.Open(ctx, options) })
	go func() { _, _ = opened() }()
	return &slot{setup: entry.Setup, opened: opened, ctx: ctx, interrupt: interrupt}
}

// serves says whether an idle lab can run an entry, after the reset that may be due.
func (s *slot) serves(entry prepare.Entry) bool {
	if s == nil || s.setup != entry.Setup || s.used && entry.Isolated || s.spent && !s.resetDue {
		return false
	}
	opened, err := s.opened()
	return err == nil && !opened.Failed()
}

func (s *Session) dropSpare() error {
	spare := s.spare
	if s.spare = nil; spare == nil {
		return nil
	}
	spare.interrupt()
	_, err := spare.close()
	return err
}
