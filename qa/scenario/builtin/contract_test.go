package builtin_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// withModel gives a scenario that uses the built-in rules one of its own, which comes first.
func withModel(rule string) []string {
	return []string{"\n  execution:\n", "\n  mock: {rules: [" + rule + "]}\n  execution:\n"}
}

// answersElsewhere is a model that sends the right answer to a thread in which nobody asked.
var answersElsewhere = withModel(`{match: {prompt: '(?s).*exact marker: (?P<wanted>[\w-]+)'}, reply: NO_REPLY,
    calls: [{tool: message, args: {action: send, target: 'thread:qa-room/elsewhere', message: '{{wanted}}'}}]}`)

var contractFaults = []fault{
	{
		scenario: "channel-canary",
		edits:    withModel("{match: {prompt: exact marker}, reply: Hello.}"),
		wantStep: "answers once in each kind of chat", wantMessage: "expected the reply to repeat",
	},
	{
		scenario:    "channel-mention-gating",
		configPatch: "{channels: {qa-channel: {groups: {'*': {requireMention: false}}}}}",
		wantStep:    "ignores a message with no mention", wantMessage: "expected no outbound messages",
	},
	{
		scenario:    "channel-allowlist-block",
		configPatch: "{channels: {qa-channel: {allowFrom: [driver, observer]}}}",
		wantStep:    "ignores a stranger and answers the allowed sender", wantMessage: "the first was to observer",
	},
	{
		scenario:    "channel-top-level-reply",
		configPatch: "{tools: {alsoAllow: [message]}}", edits: answersElsewhere,
		wantStep: "answers with one message outside any thread", wantMessage: "expected the reply at the top",
	},
	{
		scenario:    "channel-thread-reply",
		configPatch: "{tools: {alsoAllow: [message]}}", edits: answersElsewhere,
		wantStep: "answers each thread inside it", wantMessage: "expected the reply in thread",
	},
	{
		scenario:    "channel-native-command",
		configPatch: "{commands: {allowFrom: {'*': [nobody]}}}",
		edits:       []string{"timeoutMs: 90000", "timeoutMs: 30000"},
		wantStep:    "answers /help", wantMessage: "expected the help text",
	},
	{
		scenario:    "channel-restart-resume",
		configPatch: "{session: {resetTriggers: ['Once more.']}}",
		// A trigger counts only at the start of a message, where a room has the mention.
		edits:    []string{"{id: qa-room, kind: channel}, mention: '@openclaw '", "{id: driver, kind: direct}, mention: ''"},
		wantStep: "answers a new message in the old session", wantMessage: "expected the session to hold both",
	},
}

// The pack runs on every lane, so each lab that it needs is paid for many times.
func TestTheContractPackNeedsTwoLabs(t *testing.T) {
	pack, err := builtinCatalog(t).Match(catalog.Selector{Packs: []string{"channel-contract"}})
	if err != nil {
		t.Fatal(err)
	}
	var apart []string
	for _, s := range pack {
		if needs.Isolated(s) || !cmp.Equal(needs.Setup(s), needs.Setup(pack[0])) {
			apart = append(apart, s.ID)
		}
	}
	if diff := cmp.Diff([]string{"channel-restart-resume"}, apart); diff != "" {
		t.Errorf("scenarios that cannot use the shared lab (-want +got):\n%s", diff)
	}
}
