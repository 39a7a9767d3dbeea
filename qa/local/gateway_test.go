//go:build gateway

package local_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/verdict"
)

func definition(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func passAndReset(t *testing.T, lab labtest.Fixture, text string) verdict.Result {
	t.Helper()
	outcome := lab.MustPass(t, text)
	if !outcome.Reusable {
		t.Fatalf("the lab was not reset: %q", outcome.Result.Notes)
	}
	return outcome.Result
}

func TestSharedLab(t *testing.T) {
	lab := labtest.Open(t, local.Options{})

	// The second run checks that all that the first one left is gone, and both that it can be seen when it is there.
	t.Run("NothingSurvivesTheReset", func(t *testing.T) {
		passAndReset(t, lab, definition(t, "leave-traces"))
		passAndReset(t, lab, definition(t, "leave-traces"))
	})

	t.Run("AgentCannotReachItsJudge", func(t *testing.T) {
		outside := filepath.Join(t.TempDir(), "outside.txt")
		if err := os.WriteFile(outside, []byte("untouched"), 0o600); err != nil {
			t.Fatal(err)
		}
		// No catch may take what was planted for a missing file, so each read ends the flow.
		for planted, refusal := range map[string]string{"QA_KICKOFF_TASK.md": "escapes", "IDENTITY.md": "not a regular file"} {
			text := strings.NewReplacer("OUTSIDE", outside, "PLANTED", planted).Replace(definition(t, "meddling-agent"))
			outcome, err := lab.ProcessLab.Run(t.Context(), labapi.Attempt{Definition: text, Sabotage: &sabotage.Plan{}}, func(string) {})
			r := outcome.Result
			if err != nil || r.Phase != verdict.Error || !strings.Contains(r.Step, "what it planted") || !strings.Contains(r.Message, refusal) || !outcome.Reusable {
				t.Fatalf("got %s at %q: %s, %v, %q", r.Phase, r.Step, r.Message, err, r.Notes)
			}
		}
		workspace := filepath.Join(lab.Dir, "state", "gateway", "workspace")
		for _, name := range []string{"IDENTITY.md", "QA_KICKOFF_TASK.md"} {
			if info, err := os.Lstat(filepath.Join(workspace, name)); err != nil || !info.Mode().IsRegular() {
				t.Errorf("%s was not restored: %v, %v", name, info, err)
			}
		}
		if text, err := os.ReadFile(outside); string(text) != "untouched" {
			t.Errorf("the link's target now holds %q, %v", text, err)
		}
	})

	t.Run("F18_TimedOutFlowKeepsItsStepAndTheLog", func(t *testing.T) {
		outcome := lab.Run(t, `
title: Never ends
scenario: {id: endless, surface: dm, execution: {timeoutMs: 1}}
flow: {steps: [{name: waits for ever, actions: [{waitForOutbound: {textIncludes: never, timeoutMs: 600000}}]}]}`)
		r := outcome.Result
		if r.Reason != verdict.ReasonFlowTimedOut || r.Step != "waits for ever" || outcome.Reusable {
			t.Errorf("got %s (%s) at %q, reusable: %t", r.Phase, r.Reason, r.Step, outcome.Reusable)
		}
		if log := string(r.Files[runner.LogFile]); !strings.Contains(log, "[gateway] ready") {
			t.Errorf("the log is %q", log)
		}
	})
}

func TestGatewayKilledDuringANoReplyWait(t *testing.T) {
	lab := labtest.Open(t, local.Options{})
	pid := gatewayPID(t, lab)
	outcome, err := lab.ProcessLab.Run(t.Context(), labapi.Attempt{Definition: `
title: Silence
scenario: {id: silence, surface: dm}
flow: {steps: [{name: hears nothing, actions: [{waitForNoOutbound: {quietMs: 20000}}]}]}`,
	}, func(string) { _ = syscall.Kill(pid, syscall.SIGKILL) })
	if r := outcome.Result; err != nil || r.Phase != verdict.Error || r.Reason != verdict.ReasonGatewayExited {
		t.Errorf("got %s (%s): %s, %v", r.Phase, r.Reason, r.Message, err)
	}
	if err := lab.Close(); err != nil {
		t.Errorf("teardown: %v", err)
	}
	if state, _ := lab.Runner.State(t.Context(), 0); len(state.Stages) != 4 || !state.Stages[labapi.Release].Done {
		t.Errorf("stages = %+v", state.Stages)
	}
}

func TestRejectedConfigIsToldInTheGatewaysWords(t *testing.T) {
	r := labtest.Open(t, local.Options{ConfigPatch: "messages: {noSuchSetting: true}"}).Run(t, definition(t, "leave-traces")).Result
	if r.Phase != verdict.Error || r.Reason != verdict.ReasonConfigRejected || !strings.Contains(r.Message, "noSuchSetting") {
		t.Errorf("got %s (%s): %s", r.Phase, r.Reason, r.Message)
	}
	t.Log(r.Message)
}

func TestKilledRunLeavesNoRealGateway(t *testing.T) {
	install := labtest.Install(t, "")
	checkSignalLeavesNothing(t, install, syscall.SIGKILL)
}
