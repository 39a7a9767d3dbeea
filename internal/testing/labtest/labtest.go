// Package labtest opens local labs with the real Gateway, for tests under the build tag gateway.
package labtest

import (
	"cmp"
	"os"
	"testing"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Fixture is a local lab that ends with its test.
type Fixture struct{ *local.ProcessLab }

// Open starts a lab. The zero options mean the default Gateway, the mock model and the default transport.
func Open(t testing.TB, options local.Options) Fixture {
	t.Helper()
	lab := open(t, options)
	t.Cleanup(func() { lab.mustClose(t) })
	return lab
}

// Install returns a version of OpenClaw. Empty means the one that OPENCLAW_VERSION names, or else the default.
func Install(t testing.TB, version string) local.Install {
	t.Helper()
	install, err := local.Find(t.Context(), cmp.Or(version, os.Getenv("OPENCLAW_VERSION")), t.Output())
	if err != nil {
		t.Fatal(err)
	}
	return install
}

func open(t testing.TB, options local.Options) Fixture {
	t.Helper()
	if options.Install.Dir == "" {
		options.Install = Install(t, "")
	}
	lab, err := local.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return Fixture{lab}
}

func (l Fixture) mustClose(t testing.TB) {
	t.Helper()
	if err := l.Close(); err != nil {
		t.Errorf("teardown: %v", err)
	}
}

// Run runs a scenario file's text. The lab takes another only if the outcome is Reusable.
func (l Fixture) Run(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	return l.attempt(t, labapi.Attempt{Definition: definition})
}

func (l Fixture) attempt(t testing.TB, attempt labapi.Attempt) labapi.Outcome {
	t.Helper()
	attempt.Source = t.Name()
	outcome, err := l.ProcessLab.Run(t.Context(), attempt, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// MustPass runs a scenario file's text, and ends the test with the evidence unless it passes.
func (l Fixture) MustPass(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	return requirePass(t, l.Run(t, definition))
}

func requirePass(t testing.TB, outcome labapi.Outcome) labapi.Outcome {
	t.Helper()
	if r := outcome.Result; r.Phase != verdict.Passed {
		t.Fatalf("%s (%s) at step %q: %s\n%s\n%q\n%s", r.Phase, r.Reason, r.Step, r.Message, r.Transcript, r.Notes, r.Files[runner.LogFile])
	}
	return outcome
}
