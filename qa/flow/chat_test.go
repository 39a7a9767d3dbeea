package flow_test

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// remoteLab is a lab on a channel with ids of its own, which hides what is said.
type remoteLab struct{ *lab }

func (remoteLab) Target(c bus.Conversation) (string, error) { return "native-" + c.ID, nil }
func (remoteLab) NativeID(string) (string, error)           { return "native-message", nil }
func (remoteLab) HidesContent() bool                        { return true }

func (l remoteLab) run(t *testing.T, config string, actions ...string) verdict.Result {
	t.Helper()
	parsed, err := catalog.Parse("t.yaml", []byte(scenario("config: {"+config+"}", step(actions...))))
	must(t, err)
	return flow.Run(t.Context(), parsed, flow.Host{Gateway: l, Transport: l, Lane: l.lane, Dirs: l.dirs, Redact: func(text string) string { return text }}, nil)
}

const (
	toAlice  = "conversation: {id: alice, kind: direct}"
	askAlice = "{call: askForMarker, args: [{" + toAlice + "}], saveAs: first}"
)

func echoingLab(t *testing.T) remoteLab {
	t.Helper()
	l := newLab(t)
	l.answer = func(asked bus.Message) {
		_, _ = l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: asked.Text, Timestamp: asked.Timestamp + 42})
	}
	l.call = func(string, map[string]any) (any, error) { return `{"status":"accepted","id":"1"}`, nil }
	return remoteLab{l}
}

func TestThePostureFollowsFromWhatTheFlowDid(t *testing.T) {
	for _, test := range []struct {
		claim, action string
		want          verdict.Posture
	}{
		{"user-path", "{call: env.gateway.call, args: [health]}", verdict.UserPath},
		{"user-path", "{call: gatewaySend, args: [{" + toAlice + ", text: hi}]}", verdict.DirectGateway},
		{"user-path", `{call: env.gateway.call, args: [{expr: "'message.' + 'action'"}]}`, verdict.DirectGateway},
		{"user-path", "{call: requestApproval, args: [{" + toAlice + ", kind: plugin, marker: M}]}", verdict.NativeApproval},
		{"direct-gateway", "{throw: before the probe}", verdict.DirectGateway},
	} {
		result := echoingLab(t).run(t, "posture: "+test.claim, askAlice, test.action)
		equal(t, "the posture of "+test.action, result.Posture, test.want)
		equal(t, "the round trip", result.RoundTripMs, 42)
	}
}

func TestADirectProbeUsesTheChannelsIDs(t *testing.T) {
	l, sent := echoingLab(t), map[string]any{}
	l.call = func(_ string, params map[string]any) (any, error) {
		sent = params
		return "{}", nil
	}
	expect(t, l.run(t, "n: 2", "{call: gatewaySend, args: [{"+toAlice+", replyToId: m, attachments: [{expr: \"mediaFixture('document')\"}]}]}", holds), verdict.Passed)
	if file, _ := sent["mediaUrl"].(string); sent["to"] != "native-alice" || sent["replyToId"] != "native-message" || !strings.HasPrefix(file, l.Info().WorkspaceDir) {
		t.Errorf("sent %v", sent)
	}
}

func TestHiddenContentIsShownByItsShape(t *testing.T) {
	result := echoingLab(t).run(t, "", "{sendInbound: {"+toAlice+", senderId: alice, text: zq}}", "{waitForNoOutbound: {quietMs: 1}}")
	expect(t, result, verdict.Failed, "<2 characters>")
	if strings.Contains(result.Message+result.Transcript, "zq") || !strings.Contains(result.Transcript, "USER alice: <2 characters>") {
		t.Errorf("got %q and %q", result.Message, result.Transcript)
	}
}

func TestOnlyTheBotsReactionsCountAndInTheirOrder(t *testing.T) {
	react := func(emoji, sender string) string {
		return "{call: state.reactToMessage, args: [{messageId: {ref: first.asked.id}, emoji: " + emoji + ", senderId: " + sender + "}]}"
	}
	wait := func(emojis, ms string) string {
		return "{call: waitForReactions, args: [{messageId: {ref: first.asked.id}, emojis: [" + emojis + "], timeoutMs: " + ms + "}]}"
	}
	for last, want := range map[string]verdict.Phase{
		wait("a, c", "60000"): verdict.Passed, wait("c, a", "1"): verdict.Failed, wait("d", "1"): verdict.Failed,
		"{waitForNoOutbound: {quietMs: 1, sinceIndex: 1, maxReactions: 3}}": verdict.Passed,
		"{waitForNoOutbound: {quietMs: 1, sinceIndex: 1, maxReactions: 2}}": verdict.Failed,
	} {
		expect(t, echoingLab(t).run(t, "", askAlice, react("a", "openclaw"), react("b", "openclaw"), react("c", "openclaw"), react("d", "alice"), last), want)
	}
}
