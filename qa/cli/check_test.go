package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
)

const botWithSecrets = "../openclaw/userconfig/testdata/bot"

func command(args ...string) (string, error) {
	var out strings.Builder
	cmd := Root()
	cmd.SetOut(&out)
	cmd.SetErr(&out)
	cmd.SetArgs(args)
	err := cmd.Execute()
	return out.String(), err
}

func TestADryRunPrintsTheSuiteAndNoSecret(t *testing.T) {
	t.Setenv(openclaw.HomeEnv, t.TempDir())
	t.Setenv(openclaw.ConfigEnv, "")
	t.Setenv(openclaw.StateDirEnv, botWithSecrets)
	for args, want := range map[string]string{
		"":                    "image: latest",
		"--openclaw 2026.9.6": "image: 2026.9.6",
		"--config ../../hack/accuracy/testdata/bot/openclaw.json --accept a,b": "name: baseline-config",
		// The baseline must not share a plugin that only the candidate gets.
		"--plugin ../../hack/accuracy/testdata/bot/plugin": "plugins: []",
		"--image x":                    "--image is for a bot on a cluster",
		"deploy/x --openclaw 2026.9.6": "--openclaw is for a bot on this machine",
	} {
		out, err := command(strings.Fields("check --dry-run --baseline-openclaw 2026.9.5 " + args)...)
		if err != nil {
			out += err.Error()
		}
		if !strings.Contains(out, want) || strings.Contains(out, "MARKER-") {
			t.Errorf("%s: want %q in:\n%s", args, want, out)
		}
	}
}

func TestTheGeneratedPackIsWrittenWithRealIDsAndOverNothing(t *testing.T) {
	dir := t.TempDir()
	args := []string{"list", "--config", "../../hack/accuracy/testdata/bot/openclaw.json", "--write", dir}
	if out, err := command(args...); err != nil {
		t.Fatal(out, err)
	}
	if text, err := os.ReadFile(filepath.Join(dir, "my-bot-chat-telegram.yaml")); err != nil || !strings.Contains(string(text), `"from":"1001"`) {
		t.Errorf("got %s, %v", text, err)
	}
	if out, err := command("lint", dir); err != nil {
		t.Error(out, err)
	}
	if _, err := command(args...); err == nil {
		t.Error("it replaced files that may have been edited")
	}
}
