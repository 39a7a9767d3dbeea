package record

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/openclaw/history"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

const (
	key     = "sk-ant-api03-abcdefghijklmnopqrstuvwxyz0123456789ABCD"
	session = `{"type":"session","cwd":"/home/bot/workspace"}
{"type":"message","message":{"role":"user","content":"[cron:1 tea] Tea time"}}
{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"Tea!"}]}}
{"type":"message","message":{"role":"user","content":"Sender (untrusted metadata):\n` + "```json\\n{\\\"id\\\":\\\"7001002\\\",\\\"name\\\":\\\"Zoë Brandt\\\"}\\n```" + `\n\n[Mon 2027-01-04 10:00 UTC] Refund by 2027-02-01? Call +49 170 1234567, {{or}} 山田さん"}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"read","arguments":{"path":"/home/bot/workspace/skills/refunds/SKILL.md"}}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"a","content":[{"type":"text","text":"45 days"}]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"b","name":"crm","arguments":{"user":7001002,"timeoutMs":3600000,"password":"tulip","note":"zoë@mail.de ` + key + ` hunter2hunter2 sk-ant…ABCD"}}]}}
{"type":"message","message":{"role":"toolResult","toolCallId":"b","isError":true,"content":[]}}
{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"[[reply_to_current]] Yes, ZOË.\nWe call 49-170-1234567."}]}}
{"type":"message","message":{"role":"assistant","model":"delivery-mirror","content":[{"type":"text","text":"a copy"}]}}
{"type":"message","message":{"role":"user","content":"bye"}}
{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"NO_REPLY"}]}}
{"type":"message","message":{"role":"user","content":"unanswered"}}
`
)

func recorded(t *testing.T, transcript string) ([]byte, error) {
	t.Helper()
	name := filepath.Join(t.TempDir(), "session.jsonl")
	if err := os.WriteFile(name, []byte(transcript), 0o600); err != nil {
		t.Fatal(err)
	}
	conversation, err := history.FromFile(name)
	if err != nil {
		return nil, err
	}
	return Scenario(conversation, Private{Names: []string{"山田"}, Secrets: []string{"hunter2hunter2"}})
}

func TestARecordingReplaysTheTurnsAndTellsOfNobody(t *testing.T) {
	var exported strings.Builder
	exported.WriteString(`{"traceSchema":"t","source":"runtime","workspaceDir":"/home/bot/workspace","data":{}}` + "\n")
	for line := range strings.Lines(session) {
		exported.WriteString(`{"traceSchema":"t","source":"transcript","data":` + strings.TrimSpace(line) + "}\n")
	}
	for name, transcript := range map[string]string{
		"a transcript": session, "CRLF and a BOM": "\ufeff" + strings.ReplaceAll(session, "\n", "\r\n"), "an export": exported.String(),
	} {
		text, err := recorded(t, transcript)
		if err != nil {
			t.Fatal(name, err)
		}
		file, _ := catalog.Parse("r.yaml", text)
		var got []*catalog.Turn
		for _, step := range file.Flow.Steps {
			turn := step.Actions[0].(*catalog.Turn)
			turn.At, turn.Files = catalog.At{}, nil
			got = append(got, turn)
		}
		want := []*catalog.Turn{{
			From: "driver", Say: "Refund by 2027-02-01? Call +15550100001, { {or}} Alexさん",
			Calls: []catalog.ModelCall{
				{Tool: "read", Args: json.RawMessage(`{"path":"skills/refunds/SKILL.md"}`)},
				{Tool: "crm", Args: json.RawMessage(`{"note":"person2@example.com SECRET SECRET SECRET","password":"SECRET","timeoutMs":3600000,"user":15550100003}`)},
			},
			Reply: new("[[reply_to_current]] Yes, Robin.\nWe call 15550100001."),
			Expect: catalog.Expectation{
				Includes: []string{"Yes, Robin.", "We call 15550100001."}, Tools: []string{"read"}, ModelGets: []string{"/refunds/SKILL.md</location>"},
			},
		}, {From: "driver", Say: "bye", Reply: new("NO_REPLY"), Expect: catalog.Expectation{Replies: new(0)}}}
		if diff := cmp.Diff(want, got); diff != "" || !file.Execution.Confined {
			t.Errorf("%s: confined is %t, and (-want +got):\n%s", name, file.Execution.Confined, diff)
		}
	}
}

func TestWhatHoldsNoConversationIsRefused(t *testing.T) {
	for transcript, want := range map[string]string{
		"":                   "no message that the model has answered",
		"title: a scenario":  "neither a transcript",
		`{"entries":[1, 2]}`: "neither a transcript",
	} {
		if _, err := recorded(t, transcript); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", transcript, err, want)
		}
	}
}
