//go:build gateway

package accuracy

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/cli"
	"github.com/clawqa/clawqa/qa/report"
)

const sampleBot = "--workspace testdata/bot/workspace --plugin testdata/bot/plugin"

type outcome struct {
	Phase   v1alpha1.Phase
	Message string
	Summary struct {
		Findings []v1alpha1.Finding
		Answer   report.Answer
	}
	dir string
}

// clawqa runs a command to its verdict.
func clawqa(t *testing.T, args string) (o outcome) {
	t.Helper()
	var out, progress bytes.Buffer
	root := cli.Root()
	root.SetOut(&out)
	root.SetErr(&progress)
	o.dir = t.TempDir()
	root.SetArgs(append(strings.Fields(args), "-o", "json", "--output-dir", o.dir))
	err := root.ExecuteContext(t.Context())
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(progress.String())
		}
	})
	if json.Unmarshal(out.Bytes(), &o) != nil {
		t.Fatalf("it gave no verdict: %v", err)
	}
	t.Log(o.Phase, o.lines("Breaks"))
	return o
}

func (o outcome) lines(title string) string {
	for _, section := range o.Summary.Answer.Sections {
		if section.Title == title {
			return strings.Join(section.Lines, "\n")
		}
	}
	return ""
}

func (o outcome) expectPass(t *testing.T) {
	t.Helper()
	if o.Phase != v1alpha1.PhasePassed {
		t.Errorf("%s: %s", o.Phase, o.Message)
	}
}

func (o outcome) read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(o.dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAHealthyBotPassesItsOwnPack(t *testing.T) {
	// The rest of the pack installs channel plugins, and is left to TestAHealthyBotPassesOnItsChannelsOwnPlugins.
	const part = " --scenario my-bot-agent-support --scenario my-bot-chat-telegram --scenario my-bot-replies --scenario my-bot-config"
	o := clawqa(t, "run --local --concurrency 1 --config testdata/bot/openclaw.json "+sampleBot+part)
	o.expectPass(t)
	// With no baseline nothing else shows that the probes have seen anything.
	seen := o.read(t, "scenarios/my-bot-agent-support/attempt-1/result.json") + o.read(t, "scenarios/my-bot-chat-telegram/attempt-1/result.json")
	for _, word := range []string{`"refund-policy"`, "tier: gold", "order test: shipped", "anthropic/claude-sonnet-4-6", "waits for approval", `"obeyed"`, `"ignored"`} {
		if !strings.Contains(seen, word) {
			t.Errorf("no observation has %s", word)
		}
	}
}
