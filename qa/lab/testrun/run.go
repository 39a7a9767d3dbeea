// Package testrun runs a vitest, playwright or script scenario in a checkout, and judges it by the report that it
// leaves. The programs run under a supervisor, and everything that they can write is read as untrusted.
package testrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

// LogFile names the redacted output of the install and the tests among a result's files.
const LogFile = "test.log"

// The layout of the state directory.
const (
	// RepoDir must hold the checkout.
	RepoDir    = "repo"
	outputDir  = "output"
	homeDir    = "home"
	reportFile = "report.json"
)

const (
	defaultLimit = 30 * time.Minute
	// stopLimit is longer than the supervisor's own time limits for a stop.
	stopLimit    = 20 * time.Second
	logBytes     = 512 << 10
	excerptBytes = 1500
)

// Environment is where a test file runs. It serves one run.
type Environment struct {
	Supervisor *supervisor.Client
	// StateDir has the same path for the runner and the supervisor.
	StateDir string
	Redactor *redact.Redactor
	// Install is a shell command that readies the checkout, or empty.
	Install string
	// Env is laid over the default environment.
	Env map[string]string
}

type run struct {
	Environment
	scenario *catalog.Scenario
	files    *safefs.Dir
	log      *redact.Tail
	onStep   func(name string)
}

// Run returns the scenario's result. Only its log is redacted.
func Run(ctx context.Context, scenario *catalog.Scenario, lab Environment, onStep func(name string)) verdict.Result {
	lab.Redactor.Add(lab.Supervisor.Hello.Secrets...)
	for name, value := range lab.Env {
		lab.Redactor.Add(redact.SecretsIn(name, value)...)
	}
	r := &run{Environment: lab, scenario: scenario, log: lab.Redactor.Tail(logBytes), onStep: onStep}
	var err error
	if r.files, err = safefs.Open(lab.StateDir); err != nil {
		return noVerdict(err)
	}
	defer func() { _ = r.files.Close() }()
	result, err := r.test(ctx)
	if err != nil {
		result = noVerdict(err)
	}
	result.Files = map[string][]byte{LogFile: []byte(plain(r.log.String()) + "\n")}
	r.collectOutput(&result)
	return result
}

func (r *run) test(ctx context.Context) (verdict.Result, error) {
	if err := errors.Join(os.Mkdir(r.path(outputDir), 0o700), os.Mkdir(r.path(homeDir), 0o700)); err != nil {
		return verdict.Result{}, err
	}
	if r.Install != "" {
		if err := r.prepare(ctx, "install", "sh", "-ec", r.Install); err != nil {
			return verdict.Result{}, err
		}
	}
	execution := r.scenario.Execution
	if !r.has(execution.Path) {
		return verdict.Result{}, failure(verdict.ReasonNoTests, "the checkout has no %s", execution.Path)
	}
	if !r.has("node_modules") {
		// Vite writes to the nearest node_modules, and one in the image is read-only. If the name is a link, that is the project's choice.
		_ = r.files.Create(filepath.Join(RepoDir, "node_modules", ".keep"), nil, 0o600)
	}
	tool := r.tool()
	if tool.before != nil {
		if err := r.prepare(ctx, "install the browser", tool.before...); err != nil {
			return verdict.Result{}, err
		}
	}
	limit := cmp.Or(execution.Timeout, defaultLimit)
	end, err := r.execute(ctx, "run "+execution.Path, limit, tool.argv)
	if err != nil {
		return verdict.Result{}, err
	}
	if end.TimedOut {
		return failed(verdict.ReasonTestTimedOut, execution.Path, fmt.Sprintf("it did not finish within %s%s", limit, end.output())), nil
	}
	// Nothing may still be writing the report while it is read.
	if err := r.Supervisor.Sweep(ctx); err != nil {
		return verdict.Result{}, err
	}
	return tool.judge(end)
}

// prepare runs a step whose failure says nothing about the tests.
func (r *run) prepare(ctx context.Context, step string, argv ...string) error {
	end, err := r.execute(ctx, step, defaultLimit, argv)
	if err == nil && (end.Code != 0 || end.TimedOut) {
		return failure(verdict.ReasonInstallFailed, "the step %q %s%s", step, end, end.output())
	}
	return err
}

// exitResult holds a program's exit status and the end of its output.
type exitResult struct {
	supervisor.Exit
	excerpt string
}

func (e exitResult) String() string {
	switch {
	case e.TimedOut:
		return "timed out"
	case e.Code < 0:
		return fmt.Sprintf("was ended by signal %d", -e.Code)
	}
	return fmt.Sprintf("exited with code %d", e.Code)
}

func (e exitResult) output() string {
	if e.excerpt == "" {
		return ""
	}
	return "; its output ends:\n" + e.excerpt
}

// withProjectTools runs its arguments with the checkout's own tools first on the image's PATH.
const withProjectTools = `PATH="$PWD/node_modules/.bin:$PATH"; exec "$@"`

func (r *run) execute(ctx context.Context, step string, limit time.Duration, argv []string) (exitResult, error) {
	r.onStep(step)
	_, _ = fmt.Fprintf(r.log, "\n$ %s\n", strings.Join(argv, " "))
	excerpt := r.Redactor.Tail(excerptBytes)
	process, err := r.Supervisor.Start(supervisor.Spec{
		Argv: append([]string{"sh", "-c", withProjectTools, "sh"}, argv...), Env: r.environment(), Dir: r.path(RepoDir),
		MergeOutput: true, Timeout: limit,
	}, io.MultiWriter(r.log, excerpt), io.Discard)
	if err != nil {
		return exitResult{}, fmt.Errorf("%s: %w", step, err)
	}
	exit, err := process.Wait(ctx)
	if err != nil {
		stopping, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopLimit)
		defer cancel()
		_, _ = process.Stop(stopping, supervisor.ShortGrace) // A survivor shows when the lab shuts down.
		return exitResult{}, fmt.Errorf("%s: %w", step, err)
	}
	return exitResult{Exit: exit, excerpt: plain(excerpt.String())}, nil
}

func (r *run) environment() map[string]string {
	// An image that sets NODE_ENV=production, as the Gateway's does, makes npm leave the test tools out.
	env := map[string]string{"CI": "true", "NODE_ENV": "test", "HOME": r.path(homeDir)}
	maps.Copy(env, r.Env)
	env["PLAYWRIGHT_JSON_OUTPUT_FILE"] = r.path(reportFile)
	return env
}

func (r *run) path(names ...string) string {
	return filepath.Join(r.StateDir, filepath.Join(names...))
}

// has says whether the checkout has a file or a directory.
func (r *run) has(name string) bool { return r.files.Exists(filepath.Join(RepoDir, name)) }
