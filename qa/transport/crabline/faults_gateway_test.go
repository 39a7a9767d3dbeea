//go:build gateway && full && linux

package crabline_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/crabline"
	"github.com/clawqa/clawqa/qa/verdict"
)

const silence = `title: Silence
scenario: {id: silence, surface: channel}
flow:
  steps:
    - {name: starts, actions: [{call: resetTransport}]}
    - {name: hears nothing, actions: [{call: waitForNoTransportOutbound, args: [{ref: state}, 20000]}]}
`

// crablinePID finds the Node process of this lab, whose script is in the lab's directory.
func crablinePID(t *testing.T, lab labtest.Fixture) int {
	t.Helper()
	commands, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte(filepath.Join(lab.Dir, "server", "serve.mjs"))) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			return pid
		}
	}
	t.Fatal("the lab has no Crabline process")
	return 0
}

func TestADeadServerNeverPassesForSilence(t *testing.T) {
	lab := labtest.Open(t, local.Options{Driver: crabline.Driver, Channel: "telegram"})
	outcome, err := lab.ProcessLab.Run(t.Context(), labapi.Attempt{Source: t.Name(), Definition: silence}, func(step string) {
		if step == "hears nothing" {
			if err := syscall.Kill(crablinePID(t, lab), syscall.SIGKILL); err != nil {
				t.Error(err)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, outcome.Result, "exited (signal: killed)")
}

func TestAWrongTokenIsAnError(t *testing.T) {
	patch := map[string]any{"channels": map[string]any{"matrix": map[string]any{"accessToken": "not-the-token"}}}
	lab := labtest.Open(t, local.Options{Driver: crabline.Driver, Channel: "matrix", Setup: catalog.Setup{ConfigPatch: patch}})
	wantError(t, lab.Run(t, silence).Result, "access token")
}

func wantError(t *testing.T, result verdict.Result, cause string) {
	t.Helper()
	t.Logf("%s (%s): %s", result.Phase, result.Reason, result.Message)
	if result.Phase != verdict.Error || result.Reason != verdict.ReasonTransportUnavailable || !strings.Contains(result.Message, cause) {
		t.Errorf("want Error (%s) with %q", verdict.ReasonTransportUnavailable, cause)
	}
}
