// Package labtest opens local labs with the real Gateway, for tests under the build tag gateway.
package labtest

import (
	"testing"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Fixture is a local lab that ends with its test.
type Fixture struct{ *local.Lab }

// Open starts a lab. The zero options mean the default Gateway, the mock model and the default transport.
func Open(t testing.TB, options local.Options) Fixture {
	t.Helper()
	var err error
	if options.Install.Dir == "" {
		if options.Install, err = local.Find(t.Context(), "", t.Output()); err != nil {
			t.Fatal(err)
		}
	}
	lab, err := local.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := lab.Close(); err != nil {
			t.Errorf("teardown: %v", err)
		}
	})
	return Fixture{lab}
}

// Run runs a scenario file's text. The lab takes another only if the outcome is Reusable.
func (l Fixture) Run(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	outcome, err := l.Lab.Run(t.Context(), labapi.Attempt{Source: t.Name(), Definition: definition}, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

// MustPass runs a scenario file's text, and ends the test with the evidence unless it passes.
func (l Fixture) MustPass(t testing.TB, definition string) labapi.Outcome {
	t.Helper()
	outcome := l.Run(t, definition)
	if r := outcome.Result; r.Phase != verdict.Passed {
		t.Fatalf("%s (%s) at step %q: %s\n%s\n%q\n%s", r.Phase, r.Reason, r.Step, r.Message, r.Transcript, r.Notes, r.Files[runner.LogFile])
	}
	return outcome
}
