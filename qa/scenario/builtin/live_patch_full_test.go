//go:build gateway && full

package builtin_test

import (
	"fmt"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// observer has the model try the message tool and then answer. Its details are what the chats got.
const observer = `title: Shows what a patch does
scenario:
  id: observer
  surface: channel
  gatewayConfigPatch: %s
  mock:
    rules:
      - match: {prompt: speak twice}
        calls: [{tool: message, args: {action: send, message: Tool.}}]
        reply: Answer.
flow:
  steps:
    - name: observes
      actions:
        - forEach:
            items: [{id: alice, kind: direct}, {id: room, kind: channel}]
            item: chat
            actions:
              - call: injectInboundMessage
                args: [{conversation: {ref: chat}, senderId: alice, text: '@openclaw speak twice'}]
              - call: waitForOutboundMessage
                args: [{ref: state}, {lambda: {params: [message], expr: message.conversation.id === chat.id}}, 90000]
              # This waits for the turn to end, whatever else it says.
              - call: waitForCondition
                args:
                  - lambda: {expr: "waitForNoOutbound(state, 300, {sinceIndex: readTransportTranscript(state, {direction: 'outbound'}).length}).then(() => true, () => false)"}
                  - 90000
      detailsExpr: "readTransportTranscript(state, {direction: 'outbound'}).map((m) => m.conversation.id + ':' + m.text).join(' ')"
`

type livePatch struct{ name, patch, want string }

var livePatches = []livePatch{
	{"none", "{}", "alice:Answer. room:Answer."},
	{"tool", "{tools: {alsoAllow: [message]}}", "alice:Tool. alice:Answer. room:Tool. room:Answer."},
	{"everywhere", "{messages: {visibleReplies: message_tool}}", "alice:Tool. room:Tool."},
	{"group", "{messages: {groupChat: {visibleReplies: message_tool}}}", "alice:Answer. room:Tool."},
}

func TestALivePatchActsAsItDoesAtABoot(t *testing.T) {
	for i, p := range livePatches {
		t.Run("boot-"+p.name, func(t *testing.T) {
			lab := p.boot(t)
			p.observe(t, lab)
			if i < len(livePatches)-1 {
				return
			}
			// Each patch comes after another has gone, the boot's own included.
			for _, swapped := range livePatches {
				t.Run("swapped-"+swapped.name, func(t *testing.T) { swapped.observe(t, lab) })
			}
		})
	}
}

func (p livePatch) boot(t *testing.T) labtest.Fixture {
	t.Helper()
	scenario, err := catalog.Parse(p.name, fmt.Appendf(nil, observer, p.patch))
	if err != nil {
		t.Fatal(err)
	}
	return labtest.Open(t, local.Options{Setup: needs.Setup(scenario)})
}

func (p livePatch) observe(t *testing.T, lab labtest.Fixture) {
	t.Helper()
	outcome := lab.MustPass(t, fmt.Sprintf(observer, p.patch))
	result := outcome.Result
	if !outcome.Reusable {
		t.Fatalf("the lab was not reset after %s: %q", p.patch, result.Notes)
	}
	if got := result.Steps[0].Details; got != p.want {
		t.Errorf("%s: got %q, want %q", p.patch, got, p.want)
	}
	t.Logf("%s took %s, of which the flow %d ms", p.name, result.FinishedAt.Sub(result.StartedAt), result.Steps[0].DurationMs)
}
