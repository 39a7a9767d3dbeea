package catalog

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestAChatIsNamedForItsFileAndStatesWhatItNeeds(t *testing.T) {
	const text = "chat:\n  - {from: 007, on: telegram, say: 42}\n  - {in: team/plans, say: hi, expect: silence}\n"
	for source, id := range map[string]string{"dir/greets.yaml": "greets", "ConfigMap a/b.c.YML": "b.c", "spec.definition": "chat"} {
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			s, err := Parse(source, []byte(saved))
			if err != nil {
				t.Fatal(err)
			}
			want := []any{id, id, []string{"telegram"}, []any{"direct-messages", "rooms", "second-sender", "threads"}, &Turn{At: At{2}, From: "007", Say: "42"}}
			got := []any{s.ID, s.Title, s.Execution.Channels, s.Execution.Config["requiredCapabilities"], s.Flow.Steps[0].Actions[0]}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", source, diff)
			}
		}
	}
}

func TestAChatsMistakesAreRefusedWithTheirCause(t *testing.T) {
	schema := editorSchema(t)
	for turns, want := range map[string]string{
		"":                                                   "must not be empty",
		"hello":                                              "must be a map",
		"{from: a}":                                          "say: is required",
		"{say: a, expects: silence}":                         `did you mean "expect"?`,
		"{say: a, expect: silent}":                           "must be silence, or a map",
		"{say: a, expect: {include: b}}":                     `did you mean "includes"?`,
		"{say: a, expect: {includes: }}":                     "has no value",
		"{say: a, expect: {excludes: []}}":                   "must not be empty",
		"{say: a, expect: {includes: ''}}":                   "must not be blank",
		"{say: a, expect: {later: {within: 5s}}}":            "includes: is required",
		"{say: a, model: {tool: read}}":                      "is an unknown key",
		"{say: a, attach: {name: a.txt}}":                    "needs either text or base64",
		"{say: a, model: [b, c]} #":                          "comes after the reply",
		"{say: a, expect: {file: ../a}} #":                   "inside the workspace",
		"{say: a, model: '{{result}}'} #":                    "after a call",
		"{say: '{{in 5}}'} #":                                "needs a duration",
		"{say: a, expect: {excludes: '{{tokn}}'}} #":         "is no placeholder",
		"{say: a, on: slack}, {say: b, on: signal} #":        "a run has one channel",
		"{say: a, expect: {approval: true}}, {say: b} #":     "must be the last turn",
		"{say: a, expect: {replies: 0, includes: b}} #":      "contradicts",
		"{say: a, model: b, expect: {text: '{{answer}}'}} #": "where the model has no reply",
	} {
		turns, onlyParser := strings.CutSuffix(turns, " #")
		text := "chat: [" + turns + "]"
		if _, err := Parse("t.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
		if !onlyParser && validate(t, schema, text) == nil {
			t.Errorf("the editor's schema accepts %s", text)
		}
	}
}

func TestATurnsPlaceholdersAreFilledEverywhere(t *testing.T) {
	const text = `chat: [{say: '"{{token}}"', attach: [{name: a.txt, text: 'a {{token}}'}], model: {call: {tool: a, args: {at: '{{in 90s}}', b: '{{ result }}'}}}, expect: {text: '{{answer}}'}}]`
	if err := validate(t, editorSchema(t), text); err != nil {
		t.Error(err)
	}
	turn := mustParse(t, text).Flow.Steps[0].Actions[0].(*Turn).Filled("T", "A", time.Unix(0, 0))
	got := []string{turn.Say, string(turn.Calls[0].Args), *turn.Reply, turn.Expect.Text, string(turn.Attach[0].Data)}
	if diff := cmp.Diff([]string{`"T"`, `{"at":"1970-01-01T00:01:30Z","b":"{{toolOutput}}"}`, "A", "A", "a T"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWordsMatchHoweverAChannelMarksThemUp(t *testing.T) {
	words := regexp.MustCompile(WordsPattern("@openclaw **Wie geht's** (heute)?"))
	if !words.MatchString("<@U1> <b>wie geht&#39;s</b>\nheute") || words.MatchString("Wie geht") {
		t.Errorf("the pattern is %s", words)
	}
}
