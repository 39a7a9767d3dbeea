//go:build gateway && full

package local_test

import (
	"os"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const chatBot = `{
  channels: {"qa-channel": {dmPolicy: allowlist, allowFrom: [driver, alice]}},
  commands: {ownerAllowFrom: ["qa-channel:driver"]},
  tools: {deny: [edit], alsoAllow: [message], exec: {mode: ask}},
  approvals: {exec: {enabled: true, mode: session}},
}`

// The first line of each document of the file gives its verdict, and words of its message.
func TestChatScenariosEndAsTheirFirstLinesSay(t *testing.T) {
	all, err := os.ReadFile("testdata/chats.yaml")
	if err != nil {
		t.Fatal(err)
	}
	labs := labtest.NewSeries(t, local.Options{ConfigPatch: chatBot})
	for chat := range strings.SplitSeq(string(all), "---\n") {
		firstLine, _, _ := strings.Cut(strings.TrimPrefix(chat, "# "), "\n")
		phase, words, _ := strings.Cut(firstLine, ": ")
		got := labs.Run(t, chat).Result
		message := runstatus.AtStep(got.Step, got.Message)
		t.Logf("%s in %s: %s", got.Phase, got.FinishedAt.Sub(got.StartedAt), message)
		if string(got.Phase) != phase || !strings.Contains(strings.ReplaceAll(message, `":`, ":"), words) {
			t.Errorf("%s\nended %s: %s\n%s", chat, got.Phase, message, got.Transcript)
		}
	}
}

func TestAChatThatAnotherAgentAnswersFails(t *testing.T) {
	lab := labtest.Open(t, local.Options{ConfigPatch: `{
  agents: {ownership: explicit, entries: {sales: {}}},
  bindings: [{agentId: qa, match: {channel: "qa-channel"}}],
}`})
	got := lab.Run(t, "chat: [{say: hello, expect: {agent: sales}}]").Result
	if got.Phase != verdict.Failed || !strings.Contains(got.Message, "expected the agent sales to answer, and qa did") {
		t.Errorf("ended %s: %s", got.Phase, got.Message)
	}
}
