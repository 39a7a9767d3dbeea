package findbot

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/clawqa/clawqa/qa/openclaw"
)

func TestOtherFilesStandInForTheWholeStateDirectory(t *testing.T) {
	home := t.TempDir()
	config := &fstest.MapFile{Data: []byte(`{agents: {entries: {ops: {workspace: "~/.openclaw/ops"}}}}`)}
	if err := os.CopyFS(home, fstest.MapFS{
		".openclaw/openclaw.json": config, ".openclaw/ops/AGENTS.md": {Data: []byte("today")}, "next/openclaw.json": config, "next/ops/AGENTS.md": {Data: []byte("next")},
	}); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{openclaw.HomeEnv: home, openclaw.StateDirEnv: "", openclaw.ConfigEnv: ""} {
		t.Setenv(name, value)
	}
	machine, err := OnMachine()
	if err != nil {
		t.Fatal(err)
	}
	next, nextErr := machine.SetupFrom(filepath.Join(home, "next"), "")
	today, todayErr := machine.Setup(machine.ConfigPath)
	if nextErr != nil || todayErr != nil {
		t.Fatal(nextErr, todayErr)
	}
	if got := string(today.Workspaces[0].Files["./AGENTS.md"]) + " " + string(next.Workspaces[0].Files["./AGENTS.md"]); got != "today next" {
		t.Errorf("the workspaces hold %q", got)
	}
}
