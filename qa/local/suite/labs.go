package suite

import (
	"context"
	"sync"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// lab is what a run needs of a *local.Lab.
type lab interface {
	Run(ctx context.Context, attempt labapi.Attempt, onStep func(name string)) (labapi.Outcome, error)
	Reset(ctx context.Context) error
	Failed() bool
	Untested() []string
	Close() error
	Receipts() map[string][]byte
}

// slot is a lab as the plan sees it.
type slot struct {
	plan.Lab
	// opened waits until the lab's processes have been started.
	opened func() (lab, error)
	// used is true once it has had an attempt, and usedInRun if that was in this run. A spare outlives its run.
	used, usedInRun bool
	// resetDue is true if it is spent only because its last attempt was spared the reset.
	resetDue bool
	// span is its place among the run's spans.
	span int
	// receipts are set once it is closed.
	receipts map[string][]byte
}

func (s *slot) close() error {
	l, _ := s.opened()
	if l == nil {
		return nil
	}
	err := l.Close()
	s.receipts = l.Receipts()
	return err
}

// newSlot starts to open a lab for an entry.
func (s *Session) newSlot(ctx context.Context, entry prepare.Entry) *slot {
	install, settings := s.Install, s.Spec.Side(entry.Baseline).Gateway
	if entry.Baseline {
		install = s.BaselineInstall
	}
	options := local.Options{
		Install: install, Provider: s.Spec.Provider, Driver: s.Spec.Transport.Driver,
		Channel: s.Spec.Transport.Channel, Endpoint: s.Spec.Transport.Endpoint, Adapter: s.Spec.Transport.Adapter, Credentials: s.Credentials,
		ConfigPatch: settings.ConfigPatch, Setup: entry.LabSetup(), Inputs: entry.Inputs,
		CheckoutDir: s.Checkouts.Dir(entry.Scenario.Checkout), Tests: prepare.Tests(s.Spec.Tests), Egress: len(s.Spec.Egress) > 0,
	}
	for _, variable := range settings.Env {
		options.Env = append(options.Env, variable.Name+"="+variable.Value)
	}
	opened := sync.OnceValues(func() (lab, error) {
		if s.open != nil {
			return s.open(ctx, options)
		}
		l, err := local.Open(ctx, options)
		if err != nil {
			return nil, err
		}
		return l, nil
	})
	go func() { _, _ = opened() }()
	return &slot{Lab: plan.Lab{Setup: entry.Setup}, opened: opened}
}

// serves says whether a lab that waits can run an entry.
func (s *slot) serves(entry prepare.Entry) bool {
	if s == nil || s.Setup != entry.Setup || (s.used && entry.Isolated) {
		return false
	}
	l, err := s.opened()
	return err == nil && !l.Failed()
}

func (s *Session) dropSpare() error {
	spare := s.spare
	if s.spare = nil; spare == nil {
		return nil
	}
	return spare.close()
}
