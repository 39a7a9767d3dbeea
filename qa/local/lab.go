// Package local runs labs on this machine, with no cluster: the provider and the channel's server in this process,
// and the runner and the Gateway in a sandbox, under a supervisor that is its child.
package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	_ "github.com/clawqa/clawqa/qa/lanes/drivers" // Options name providers and transports.
	"github.com/clawqa/clawqa/qa/local/inside"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Options describe a lab.
type Options struct {
	Install  Install
	Provider provider.Settings
	Driver   string
	Channel  string
	// Endpoint points a live driver at another server.
	Endpoint string
	// Adapter configures the external driver. Its Image is a directory.
	Adapter *v1alpha1.Adapter
	// Credentials, unless nil, is where the lab leases a credential. It holds the lease until its processes have
	// stopped.
	Credentials *locallease.Source
	// ConfigPatch is the user's patch for openclaw.json, as YAML or JSON text.
	ConfigPatch string
	Entrypoint  v1alpha1.Entrypoint
	// Inputs are the files that the suite refers to.
	Inputs labapi.Inputs
	// Env is added to the Gateway's environment, as NAME=value.
	Env   []string
	Setup catalog.Setup
	// CheckoutDir holds the files of Setup.Checkout, and Tests says how a test file runs in them.
	CheckoutDir string
	Tests       labapi.Tests
	// Baseline is the other Gateway of a rehearsal, and State writes the archive of the user's state for one that has it.
	Baseline *Baseline
	State    State
	// Egress gives the lab this machine's network.
	Egress bool
	// InProcess runs the runner in this process and in no sandbox, for a test that reaches into its own adapter.
	InProcess bool
}

// Baseline is how the Gateway that a rehearsal starts with differs from the one in Options.
type Baseline struct {
	Install Install
	Env     []string
	labapi.Baseline
}

// ProcessLab is one local lab.
type ProcessLab struct {
	// Runner is the lab as a manager would see it.
	Runner *inside.Runner
	// Dir holds all of the lab's files until it is closed.
	Dir string

	lease *locallease.Lease
	locks []*os.File
	// running is true from the start of the lab's processes until their end is confirmed.
	running bool
	// untested is the runner's last report of untested config. It is copied here in case the runner dies.
	untested atomic.Pointer[[]string]
	// undo holds what Close runs, last first.
	undo  []func() error
	close func() error
}

// Open starts a lab and returns while its Gateway boots. ctx limits only this call.
func Open(ctx context.Context, options Options) (*ProcessLab, error) {
	l := &ProcessLab{}
	l.close = sync.OnceValue(func() (err error) {
		for _, undo := range slices.Backward(l.undo) {
			err = errors.Join(err, undo())
		}
		return err
	})
	if err := l.open(ctx, options); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Close tears the lab down, and returns once its processes and files are gone.
func (l *ProcessLab) Close() error { return l.close() }

func (l *ProcessLab) open(ctx context.Context, options Options) error {
	model, err := provider.Open(options.Provider)
	if err != nil {
		return err
	}
	factory, err := openTransport(options)
	if err != nil {
		return err
	}
	setup, err := json.Marshal(options.Setup)
	if err != nil {
		return err
	}
	install, err := Stage(ctx, options.Install, factory)
	if err != nil {
		return err
	}
	l.undo = append(l.undo, install.Close)
	confined := confinementFor(ctx, options, factory.Live)
	// A lab that is not confined runs no plugin or server of the user's.
	if confined.unconfinedReason == "" {
		if options, err = options.withPackages(ctx); err != nil {
			return err
		}
	}
	if err := l.acquireLease(ctx, options); err != nil {
		return err
	}
	if err := l.makeDirs(install); err != nil {
		return err
	}
	spec, err := l.runnerSpec(options, install, model, factory)
	if err != nil {
		return err
	}
	config := labapi.Config{
		Provider: model.Mode(), Model: options.Provider,
		Driver: options.Driver, Channel: options.Channel, Endpoint: options.Endpoint, Adapter: options.Adapter, ConfigPatch: options.ConfigPatch,
		Entrypoint: options.Entrypoint, Inputs: options.Inputs, Setup: setup, Tests: options.Tests,
	}
	installs := []Staged{install}
	if baseline := options.Baseline; baseline != nil {
		staged, err := l.addBaseline(ctx, baseline, factory, &spec)
		if err != nil {
			return err
		}
		config.Baseline, installs = &baseline.Baseline, append(installs, staged)
	}
	if err := l.startPeers(ctx, options, model, factory, &spec); err != nil {
		return err
	}
	spec.Sandboxed = confined.sandbox != nil
	if err := l.startRunner(ctx, options, spec, confined.wrap(options.Setup, config, installs, spec), factory.Live); err != nil {
		return err
	}
	if l.lease != nil {
		if err := l.lease.HandOver(ctx, l.Runner); err != nil {
			return err
		}
	}
	config.Confinement = labapi.Confinement{Open: confined.unconfinedReason, OnHost: !spec.Sandboxed}
	return l.Runner.Configure(ctx, config)
}

// addBaseline stages a rehearsal's other Gateway, which has temporary files of its own as it would in a pod.
func (l *ProcessLab) addBaseline(ctx context.Context, baseline *Baseline, factory transport.Factory, spec *inside.Spec) (Staged, error) {
	staged, err := Stage(ctx, baseline.Install, factory)
	if err != nil {
		return staged, err
	}
	l.undo = append(l.undo, staged.Close)
	home := filepath.Join(l.Dir, "baseline")
	spec.Baseline = &inside.Baseline{
		InstallDir: staged.InstallDir(), Env: append(inside.Environment(home, baseline.Install.Packages().Path()), baseline.Env...),
	}
	return staged, makeTmp(home, staged)
}

func makeTmp(dir string, install Staged) error {
	if err := os.MkdirAll(filepath.Join(dir, "tmp"), 0o700); err != nil {
		return err
	}
	return os.Symlink(install.CompileCache(), filepath.Join(dir, "tmp", "node-compile-cache"))
}

func (l *ProcessLab) makeDirs(install Staged) error {
	// The lab's sockets lie below it, and a socket's path may have about 100 bytes.
	const longestRoot = 50
	root, _ := realPath(os.TempDir()) // With none, the error below names it.
	if len(root) > longestRoot {
		root = "/tmp"
	}
	dir, err := os.MkdirTemp(root, "clawqa-")
	if err != nil {
		return err
	}
	// The supervisor removes it, unless that was killed or never started.
	l.undo = append(l.undo, func() error { return safefs.Destroy(dir) })
	if l.Dir, err = realPath(dir); err != nil {
		return err
	}
	for _, name := range []string{"state", "private"} {
		err = errors.Join(err, os.Mkdir(filepath.Join(l.Dir, name), 0o700))
	}
	return errors.Join(err, makeTmp(l.Dir, install))
}

// Run runs an attempt to its end, and calls onStep as each step begins. If ctx ends first, the lab drains
// and the outcome is Cancelled.
func (l *ProcessLab) Run(ctx context.Context, attempt labapi.Attempt, onStep func(name string)) (labapi.Outcome, error) {
	attempt.ID = cmp.Or(attempt.ID, rand.Text())
	uncancelled := context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() { _ = l.Runner.Teardown(uncancelled, labapi.Drain) })()
	// This is the result if the runner dies.
	result := verdict.Result{Phase: verdict.Error, StartedAt: time.Now()}
	outcome, err := l.follow(uncancelled, attempt, func(name string) {
		result.Step = name
		onStep(name)
	})
	if died, ok := errors.AsType[*verdict.Failure](err); ok {
		result.Reason, result.Message, result.FinishedAt = died.Reason, died.Message, time.Now()
		return labapi.Outcome{AttemptID: attempt.ID, Result: result}, nil
	}
	return outcome, err
}

func (l *ProcessLab) follow(ctx context.Context, attempt labapi.Attempt, onStep func(name string)) (labapi.Outcome, error) {
	if err := l.Runner.Start(ctx, attempt); err != nil {
		return labapi.Outcome{}, err
	}
	for state := (labapi.State{}); !state.Attempts[attempt.ID].Done; {
		before := state.Attempts[attempt.ID].Step
		var err error
		if state, err = l.Runner.State(ctx, state.Revision); err != nil {
			return labapi.Outcome{}, err
		}
		l.untested.Store(new(state.Untested))
		if step := state.Attempts[attempt.ID].Step; step != before {
			onStep(step)
		}
	}
	outcome, err := l.Runner.Outcome(ctx, attempt.ID)
	return outcome, errors.Join(err, l.Runner.Forget(ctx, attempt.ID))
}

// Reset does the reset that was skipped after an attempt marked Last. After an error, the lab can run no more attempts.
func (l *ProcessLab) Reset(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = l.Runner.Teardown(context.WithoutCancel(ctx), labapi.Drain) })()
	return l.Runner.Reset(ctx)
}

// Untested returns the parts of the user's config that this lab leaves out, once it has run an attempt.
func (l *ProcessLab) Untested() []string {
	if lines := l.untested.Load(); lines != nil {
		return *lines
	}
	return nil
}

// Receipts returns the files that the adapter took once the Gateway had stopped. Call it after Close.
func (l *ProcessLab) Receipts() map[string][]byte {
	files, _ := l.Runner.Captured(context.Background()) // A runner that died took none.
	delete(files, runner.LogFile)
	return files
}

// Failed reports whether the lab can run nothing more, as when its Gateway did not start or has died.
func (l *ProcessLab) Failed() bool {
	state, err := l.Runner.State(context.Background(), 0)
	return err != nil || state.Phase == labapi.Failed
}
