//go:build gateway && full

package local_test

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/verdict"
)

// renamed returns a copy of the real Gateway that calls something by another name throughout.
func renamed(t *testing.T, from, to string) local.Install {
	install := labtest.Install(t, "")
	root, err := os.MkdirTemp(install.Cache, "renamed-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(root)) })
	// The copy is of hard links, so a file is removed before it is written.
	must(t, exec.CommandContext(t.Context(), "cp", "-al", filepath.Dir(install.Dir), root).Run())
	install.Dir = filepath.Join(root, "node_modules", "openclaw")
	must(t, filepath.WalkDir(filepath.Join(install.Dir, "dist"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(name)
		if bytes.Contains(data, []byte(from)) {
			must(t, os.Remove(name), os.WriteFile(name, bytes.ReplaceAll(data, []byte(from), []byte(to)), 0o600))
		}
		return err
	}))
	return install
}

func TestAGatewayThatLacksSomethingIsUnsupportedBeforeAnyStep(t *testing.T) {
	for from, to := range map[string]string{
		"gateway.restart.preflight": "gateway.restart.precheck",
		"channel_ingress_events":    "channel_ingress_entries",
		"activeOnly":                "activeAlone",
		"catalogRefresh":            "catalogRenewal",
	} {
		t.Run(from, func(t *testing.T) {
			r := labtest.Open(t, local.Options{Install: renamed(t, from, to)}).Run(t, definition(t, "leave-traces")).Result
			if r.Phase != verdict.Error || r.Reason != verdict.ReasonGatewayUnsupported || !strings.Contains(r.Message, from) || len(r.Steps) > 0 {
				t.Errorf("got %s (%s) after %d steps: %s", r.Phase, r.Reason, len(r.Steps), r.Message)
			}
			t.Log(r.Message)
		})
	}
}
