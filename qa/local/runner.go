package local

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"

	"github.com/clawqa/clawqa/qa/local/inside"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
)

// runnerSpec returns what the lab's runner process needs to start.
func (l *ProcessLab) runnerSpec(options Options, install Staged, model provider.Provider, factory transport.Factory) (spec inside.Spec, err error) {
	spec = inside.Spec{
		Dir: l.Dir, InstallDir: install.InstallDir(), Path: options.Install.Packages().Path(),
		RunnerEnv: runnerEnvironment(), ModelKeys: map[string]string{},
	}
	if options.Setup.Browser {
		if spec.Browser, err = inside.FindBrowser(); err != nil {
			return spec, err
		}
	}
	if options.Setup.Tests {
		return spec, nil
	}
	spec.GatewayEnv = options.Env
	for _, key := range model.Keys() {
		spec.ModelKeys[key.Name] = os.Getenv(key.Name)
	}
	if factory.Companion != nil {
		spec.CompanionInstall = cmp.Or(factory.Companion.Dir, install.InstallDir())
	}
	return spec, nil
}

// startRunner starts the lab's outermost supervisor, and the runner under it. That supervisor stays outside the sandbox,
// holds the accounts' locks, and removes the lab's directory even if this process is killed.
func (l *ProcessLab) startRunner(ctx context.Context, options Options, spec inside.Spec, wrap func(...string) []string, live bool) error {
	owner, err := supervisor.Spawn(l.Dir, l.Dir, inside.Environment(l.Dir, spec.Path), l.locks...)
	if err != nil {
		return err
	}
	l.running = true
	var teardown error
	l.undo = append(l.undo, func() error {
		err := owner.Close()
		// Only on Linux does the supervisor adopt orphaned processes, so only there does its clean exit prove that
		// everything a failed runner left has stopped.
		l.running = err != nil || teardown != nil && (runtime.GOOS != "linux" || options.InProcess)
		return err
	})
	client, err := supervisor.NewClient(ctx, owner.Conn)
	if err != nil {
		return err
	}
	if options.InProcess {
		l.Runner = inside.StartHere()
	} else if l.Runner, err = inside.Start(ctx, client, l.Dir, wrap); err != nil {
		return err
	}
	l.undo = append(l.undo, func() error {
		// The attempt has already reported the runner's death. It is a teardown error only on a live channel, which was
		// not cleaned up.
		if teardown = l.Runner.Close(); errors.Is(teardown, inside.ErrDied) && !live {
			return nil
		}
		return teardown
	})
	return l.Runner.Open(ctx, spec)
}
