package flow_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const ask = "{sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: ping}}"

func TestTimedOutWaitSaysWhatWasExpectedAndSaid(t *testing.T) {
	l := newLab(t)
	l.answer = func(bus.Message) { l.say("wrong " + secret) }
	result := l.run(t, ask, `{call: waitForOutboundMessage, args: [{ref: state}, {lambda: {params: [m], expr: "m.text === 'pong'"}}, 500]}`)
	expect(t, result, verdict.Failed, "timed out after 500ms waiting for a reply for which m.text === 'pong'")
	equal(t, "transcript", result.Transcript, "[direct:alice] USER alice: ping\n[direct:alice] ASSISTANT OpenClaw QA: wrong [redacted]")
}

func TestOutboundWaits(t *testing.T) {
	for name, test := range map[string]struct {
		said    []string
		action  string
		phase   verdict.Phase
		message string
	}{
		"match":              {[]string{"pong"}, "{waitForOutbound: {textIncludes: pong, conversation: {id: alice, kind: direct}}}", verdict.Passed, ""},
		"other kind":         {[]string{"pong"}, "{waitForOutbound: {conversation: {id: alice, kind: group}, timeoutMs: 50}}", verdict.Error, `"kind":"group"`},
		"case matters":       {[]string{"PONG"}, "{waitForOutbound: {textIncludes: pong, timeoutMs: 50}}", verdict.Failed, "timed out"},
		"index counts bot's": {[]string{"a", "b"}, "{waitForOutbound: {textIncludes: b, sinceIndex: 1}}", verdict.Passed, ""},
		"before the index":   {[]string{"a", "b"}, "{waitForOutbound: {textIncludes: a, sinceIndex: 1, timeoutMs: 50}}", verdict.Failed, "timed out"},
		"failure reply":      {[]string{"⚠️ Something went wrong", "pong"}, "{waitForOutbound: {textIncludes: pong}}", verdict.Failed, "Something went wrong"},
		"async predicate":    {[]string{"a"}, expr("waitForOutboundMessage(state, async () => false, 50)"), verdict.Failed, "timed out"},
		"false goes on":      {nil, expr("waitForCondition(() => false, 50)"), verdict.Failed, "timed out"},
		"empty list goes on": {nil, expr("waitForCondition(() => [], 50)"), verdict.Failed, "timed out"},
		"zero goes on":       {nil, expr("waitForCondition(() => 0, 50)"), verdict.Failed, "timed out"},
		"true at last":       {nil, expr("(n => waitForCondition(() => ++n > 2, 60000, 1))(0)"), verdict.Passed, ""},
		"old failure":        {[]string{"Status: blocked"}, expr("waitForCondition(() => 1)"), verdict.Passed, ""},
		"new failure":        {nil, expr("waitForCondition(() => void injectOutboundMessage({to: 'a', text: 'Tool x not found'}))"), verdict.Failed, "Tool x not found"},
		"condition throws":   {nil, expr("waitForCondition(() => nope)"), verdict.Error, "nope is not defined"},
		"silence":            {nil, expr("waitForNoOutbound(state, 10)"), verdict.Passed, ""},
		"broken silence":     {[]string{"oops"}, expr("waitForNoOutbound(state, 600000)"), verdict.Failed, "oops"},
		"silence since":      {[]string{"old"}, expr("waitForNoTransportOutbound(state, 10, {sinceIndex: 1})"), verdict.Passed, ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.answer = func(bus.Message) {
				for _, text := range test.said {
					l.say(text)
				}
			}
			expect(t, l.run(t, ask, test.action), test.phase, test.message)
		})
	}
}

func TestSlowGatewayIsNotSilent(t *testing.T) {
	const quiet = "{waitForNoOutbound: {quietMs: 1}}"
	late := func(l *lab) func(context.Context) error {
		return func(context.Context) error { time.Sleep(50 * time.Millisecond); l.say("late"); return nil }
	}
	t.Run("message not yet taken", func(t *testing.T) {
		l := newLab(t)
		l.taken = late(l)
		expect(t, l.run(t, ask, quiet), verdict.Failed, "late")
	})
	t.Run("turn in flight", func(t *testing.T) {
		l := newLab(t)
		l.finished = late(l)
		expect(t, l.run(t, ask, quiet), verdict.Failed, "late")
	})
	t.Run("a follow-up of the Gateway's own", func(t *testing.T) {
		l, asked := newLab(t), 0
		l.work = func() (string, error) {
			switch asked++; asked {
			case 1:
				return "a turn is queued", nil
			case 2:
				return "", errors.New("no answer")
			}
			return "", late(l)(t.Context())
		}
		expect(t, l.run(t, ask, quiet), verdict.Failed, "late")
	})
	t.Run("agent run in flight", func(t *testing.T) {
		l := newLab(t)
		l.call = func(method string, _ map[string]any) (any, error) {
			if method == "agent.wait" {
				return `{"status":"ok"}`, late(l)(t.Context())
			}
			return `{"runId":"r"}`, nil
		}
		expect(t, l.run(t, expr("startAgentRun(env, {message: 'hi'})"), quiet), verdict.Failed, "late")
	})
}

func TestStalledConditionEndsWithItsWait(t *testing.T) {
	for _, condition := range []string{"() => fetchJson(env.mock.baseUrl)", "() => new Promise(() => {})", "() => { for (;;); }", "async () => { await sleep(1); for (;;); }"} {
		t.Run(condition, func(t *testing.T) {
			l := newLab(t)
			l.serve = func(r *http.Request) (*http.Response, error) { <-r.Context().Done(); return nil, r.Context().Err() }
			got := l.got(t, expr("waitForCondition("+condition+", 200).catch(e => e.message)"))
			equal(t, "error", got, `"timed out after 200ms waiting for a value from `+condition+`"`)
		})
	}
	l := newLab(t)
	l.serve = func(r *http.Request) (*http.Response, error) { <-r.Context().Done(); return nil, r.Context().Err() }
	expect(t, l.run(t, expr("waitForGatewayHealthy(env, 100)")), verdict.Failed, "timed out after 100ms waiting for the Gateway to be ready")
}

func TestDeletedMessagesSatisfyNoWait(t *testing.T) {
	for _, wait := range []string{
		"{waitForOutbound: {textIncludes: pong, timeoutMs: 200}}",
		"{waitForOutboundSequence: {finalTextIncludes: pong, minimumPreviewEvents: 0, finalSettleMs: 1, timeoutMs: 300}}",
		expr("waitForOutboundMessage(state, () => true, 200)"),
		expr("state.waitFor({kind: 'message-text', textIncludes: 'pong', timeoutMs: 200})"),
	} {
		t.Run(wait, func(t *testing.T) {
			l := newLab(t)
			_, err := l.bus.Delete(l.say("pong"))
			must(t, err)
			expect(t, l.run(t, wait), verdict.Failed, "timed out")
		})
	}
}

func TestFinalIsJudgedAndNotThePreviewItReplaces(t *testing.T) {
	l := newLab(t)
	preview := l.say("pong…")
	replace := sync.OnceValue(func() error {
		_, err := l.bus.Delete(preview)
		l.say("pong, final")
		return err
	})
	l.finished = func(context.Context) error { return replace() }
	equal(t, "text", l.got(t, "{waitForOutbound: {textIncludes: pong}, saveAs: m}", expr("m.text")), `"pong, final"`)
}

func TestSequenceNeedsItsPreviews(t *testing.T) {
	l := newLab(t)
	message := l.say("po")
	message.Text = "pong"
	_, err := l.bus.Edit(message)
	must(t, err)
	got := l.got(t, "{waitForOutboundSequence: {finalTextIncludes: pong, finalSettleMs: 1}, saveAs: s}", expr("[s.events.map(e => e.kind), s.final.text]"))
	equal(t, "sequence", got, `[["sent","edited"],"pong"]`)
	expect(t, l.run(t, "{waitForOutboundSequence: {finalTextIncludes: pong, minimumPreviewEvents: 2, finalSettleMs: 1, timeoutMs: 300}}"), verdict.Failed, "after 2 previews")
}

func TestSharedFlows(t *testing.T) {
	const config = "conversationId: alice, conversationKind: direct, senderId: alice, markerPrefix: M, firstPrefix: A, secondPrefix: B"
	for name, test := range map[string]struct {
		flow, expectReply string
		answers           int
		phase             verdict.Phase
	}{
		"allowed and answered": {"channel-access-control", "true", 1, verdict.Passed},
		"allowed but ignored":  {"channel-access-control", "true", 0, verdict.Failed},
		"blocked and ignored":  {"channel-access-control", "false", 0, verdict.Passed},
		"blocked but answered": {"channel-access-control", "false", 1, verdict.Failed},
		"resumes":              {"channel-restart-resume", "true", 2, verdict.Passed},
		"does not resume":      {"channel-restart-resume", "true", 1, verdict.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.answer = func(m bus.Message) {
				if l.restarts < test.answers {
					l.say(strings.TrimPrefix(m.Text, "Reply with only this exact marker: "))
				}
			}
			// Only a wait that is meant to run out is short.
			timeout := "300"
			if test.expectReply == "true" && test.phase == verdict.Passed {
				timeout = "60000"
			}
			expect(t, l.runFile(t.Context(), t, scenario("config: {"+config+", timeoutMs: "+timeout+", expectReply: "+test.expectReply+"}", "  shared: "+test.flow)), test.phase)
		})
	}
}
