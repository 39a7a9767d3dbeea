package flow_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	failedLine = "[diagnostic] message processed: channel=fake chatId=dm:alice outcome=error duration=5ms"
	apology    = "Entschuldigung, das ging schief"
)

func TestAFailedTurnIsNoPassUnlessTheFlowLooksAtIt(t *testing.T) {
	// The notice is in no known words, and only the first way marks it.
	for way, fail := range map[string]func(*lab){
		"marked message": func(l *lab) { _, _ = l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: apology, IsError: true}) },
		"log":            func(l *lab) { l.say(apology); l.log(failedLine) },
		"excuse": func(l *lab) {
			l.log("[agent/embedded] settled-turn finalization completed without a visible answer: attempts=2/2 — using terminal fallback reply")
			l.say(apology)
		},
		"diagnostics": func(l *lab) {
			l.say(apology)
			event := map[string]any{"ts": time.Now().UnixMilli(), "outcome": "error"}
			l.diagnostics = func(string) []map[string]any { return []map[string]any{event} }
		},
	} {
		for action, phase := range map[string]verdict.Phase{
			getReply:                 verdict.Failed,
			holds:                    verdict.Failed,
			"{resetTransport: true}": verdict.Failed,
			expr("waitForCondition(() => state.getSnapshot().messages[1])"):           verdict.Failed,
			"{call: waitForFailedTurn}":                                               verdict.Passed,
			assertion("state.getSnapshot().messages[1].text.includes('ging schief')"): verdict.Passed,
		} {
			t.Run(way+" "+action, func(t *testing.T) {
				l := newLab(t)
				l.answer = func(bus.Message) { fail(l) }
				result := l.run(t, ask, action)
				if expect(t, result, phase); phase == verdict.Failed {
					equal(t, "reason", result.Reason, verdict.ReasonTurnFailed)
				}
			})
		}
	}
}

func TestReadingAMessagesErrorMarkIsLookingAtIt(t *testing.T) {
	for source, phase := range map[string]verdict.Phase{
		"state.getSnapshot().messages[1].isError":    verdict.Passed,
		"JSON.stringify(state.getSnapshot()).length": verdict.Failed,
	} {
		l := newLab(t)
		l.answer = func(bus.Message) {
			_, _ = l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: apology, IsError: true})
		}
		expect(t, l.run(t, ask, assertion(source)), phase)
	}
}

func TestAPassWaitsForTheGatewayToFinish(t *testing.T) {
	l := newLab(t)
	l.finished = func(context.Context) error { l.log(failedLine); return nil }
	result := l.run(t, ask)
	expect(t, result, verdict.Failed, "a turn failed, and the chat was told nothing")
	equal(t, "step", result.Step, "after the last step")

	l = newLab(t)
	l.call = func(method string, _ map[string]any) (any, error) {
		return map[string]string{"agent": `{"runId":"r"}`, "agent.wait": `{"status":"error"}`}[method], nil
	}
	expect(t, l.run(t, expr("startAgentRun(env, {message: 'hi'})")), verdict.Failed, "a turn failed")
	expect(t, l.run(t, expr("waitForAgentRun(env, (await startAgentRun(env, {message: 'hi'})).runId)")), verdict.Passed)
}

func TestAnExcuseForARunCountsUnlessTheFlowAskedHowTheRunEnded(t *testing.T) {
	for source, phase := range map[string]verdict.Phase{
		"runAgentPrompt(env, {message: 'hi'})":             verdict.Failed,
		"waitForAgentRun(env, 'r')":                        verdict.Passed,
		"env.gateway.call('agent.wait', {runId: 'r'})":     verdict.Passed,
		"env.gateway.call('agent.wait', {runId: 'other'})": verdict.Failed,
	} {
		l := newLab(t)
		l.call = func(string, map[string]any) (any, error) {
			l.log("settled-turn finalization completed without a visible answer: runId=r — using terminal fallback reply")
			return `{"runId":"r","status":"ok"}`, nil
		}
		expect(t, l.run(t, expr(source)), phase)
	}
}

func TestWhatATurnPostedBeforeItsExcuseIsNoNotice(t *testing.T) {
	l := newLab(t)
	l.answer = func(bus.Message) {
		_, _ = l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: "a picture", Timestamp: time.Now().UnixMilli() - 10})
		l.log("settled-turn finalization completed without a visible answer: runId=r — using terminal fallback reply")
	}
	equal(t, "step", l.run(t, ask, getReply).Step, "after the last step")
}

func TestATurnThatWaitsForAnApprovalHoldsUpNoPass(t *testing.T) {
	l := newLab(t)
	l.finished = func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
	l.call = func(string, map[string]any) (any, error) { return `[{"id":"a"}]`, nil }
	expect(t, l.run(t, ask), verdict.Passed)
}

func TestASilenceAfterAnErrorOfTheChannelsPluginIsNoPass(t *testing.T) {
	l := newLab(t)
	l.answer = func(bus.Message) { l.log("[zalo] [default] Zalo polling error: the database is locked") }
	expect(t, l.run(t, ask, "{waitForNoOutbound: {quietMs: 1}}"), verdict.Error, "may have lost the message")
	expect(t, l.run(t, ask, "{waitForOutbound: {timeoutMs: 1}}"), verdict.Failed, "The Gateway logged: [zalo] [default] Zalo polling error")
}

func TestAMessageThatAStarvedGatewayLostIsNeitherAFailureNorASilence(t *testing.T) {
	l := newLab(t)
	l.answer = func(bus.Message) {
		l.log("[buzz] [default] Buzz message failed: another OpenClaw process owns state-lifecycle")
	}
	for _, wait := range []string{"{waitForNoOutbound: {quietMs: 1}}", "{waitForOutbound: {timeoutMs: 1}}"} {
		expectError(t, l.run(t, ask, wait), verdict.ReasonGatewayStarved, "too busy")
	}
	// Other work than the turn may have met the lock.
	lose := l.answer
	l.answer = func(m bus.Message) { lose(m); l.say("one") }
	expect(t, l.run(t, ask, "{waitForOutbound: {}}", "{waitForNoOutbound: {quietMs: 1, sinceIndex: 1}}"), verdict.Passed)
}

type mock provider.Misses

func (m mock) Misses(context.Context, []string) (provider.Misses, error) {
	return provider.Misses(m), nil
}

func (mock) LoadRules(context.Context, []byte) error { return nil }

func (mock) Sabotage(context.Context, sabotage.Kind) (sabotage.Model, error) {
	return sabotage.Model{}, nil
}

func TestWhoIsBlamedForARequestWithNoRule(t *testing.T) {
	const (
		waitForRight = "{waitForOutbound: {textIncludes: RIGHT, timeoutMs: 100}}"
		waitLong     = "{waitForOutbound: {textIncludes: RIGHT, timeoutMs: 600000}}"
		quiet        = "{waitForNoOutbound: {quietMs: 1}}"
		askAgain     = "{sendInbound: {conversation: {id: alice, kind: direct}, senderId: alice, text: again}}"
	)
	own := provider.Miss{Task: "[Sat 10:00] @bot ping", Why: "no rule matched"}
	byGateway := provider.Miss{Task: own.Task, Why: "its condition instructions: skill", ByGateway: true}
	background := provider.Miss{Task: "Make a title for this shipping question", Why: "no rule matched"}
	spread := provider.Miss{Task: background.Task, Spread: true}
	for name, test := range map[string]struct {
		miss    provider.Miss
		silent  bool
		reply   string
		actions []string
		phase   verdict.Phase
		message string
	}{
		"a wait takes the fallback":        {miss: own, reply: provider.Fallback, actions: []string{getReply}, phase: verdict.Error, message: "no rule for"},
		"a wait ends at once":              {miss: own, reply: provider.Fallback, actions: []string{waitLong}, phase: verdict.Error, message: "ping"},
		"an assertion follows it":          {miss: own, reply: provider.Fallback, phase: verdict.Error},
		"the chat never shows it":          {miss: own, actions: []string{quiet}, phase: verdict.Error},
		"a reminder's turn posts it":       {miss: background, reply: provider.Fallback, actions: []string{waitLong}, phase: verdict.Error},
		"nothing rests on a warm-up":       {miss: own, reply: provider.Fallback, actions: []string{askAgain}, phase: verdict.Passed},
		"background work beside a pass":    {miss: background, reply: "RIGHT", actions: []string{waitLong}, phase: verdict.Passed},
		"background work beside a fault":   {miss: background, reply: "WRONG", actions: []string{waitForRight}, phase: verdict.Failed},
		"a subagent hands it on":           {miss: spread, reply: "WRONG", actions: []string{waitForRight}, phase: verdict.Error},
		"the Gateway left something out":   {miss: byGateway, reply: provider.Fallback, actions: []string{waitForRight}, phase: verdict.Failed, message: "instructions: skill"},
		"that, and any reply will do":      {miss: byGateway, reply: provider.Fallback, actions: []string{getReply}, phase: verdict.Failed, message: "instructions: skill"},
		"a stranger is answered with it":   {miss: own, reply: provider.Fallback, actions: []string{quiet}, phase: verdict.Failed, message: "expected no outbound"},
		"the rule for silence is mistyped": {miss: own, silent: true, reply: provider.Fallback, actions: []string{quiet}, phase: verdict.Error},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.mock = mock{Requests: []provider.Miss{test.miss}, UnusedSilence: test.silent}
			l.answer = func(m bus.Message) {
				if m.Text == "ping" && test.reply != "" {
					l.say(test.reply)
				}
			}
			result := l.run(t, append([]string{ask}, test.actions...)...)
			if expect(t, result, test.phase, test.message); test.phase == verdict.Error {
				equal(t, "reason", result.Reason, verdict.ReasonMockRuleMissing)
			}
		})
	}
}

func TestASabotagedRoundChangesOnlyItsOwnReplies(t *testing.T) {
	const (
		pong  = "{waitForOutbound: {textIncludes: pong, timeoutMs: 600000}}"
		quiet = "{sendInbound: {conversation: {id: bob, kind: direct}, text: hush}}"
	)
	run := func(plan sabotage.Plan) (verdict.Result, sabotage.Trial) {
		l := newLab(t)
		l.saboteur = flow.NewSaboteur(&plan)
		l.answer = func(m bus.Message) {
			if m.Text == "ping" {
				l.say("pong")
			}
		}
		result := l.run(t, ask, pong, quiet, "{waitForNoOutbound: {quietMs: 1, sinceIndex: 1}}",
			`{if: {expr: "config.n > 5", then: [`+holds+`]}}`, assertion("state.getSnapshot().threads.every(t => t.id)"))
		return result, l.saboteur.Trial()
	}
	result, passed := run(sabotage.Plan{})
	expect(t, result, verdict.Passed)
	equal(t, "idle checks", fmt.Sprint(passed.Idle), "[11 12]")
	plans, _ := sabotage.Plans(passed)
	equal(t, "plans", len(plans), 3)
	for i, plan := range plans {
		result, trial := run(plan)
		equal(t, string(plan.Kind), sabotage.EffectOf(plan, trial, result), sabotage.Caught)
		equal(t, "line", result.Line, []int{8, 8, 10}[i])
	}
}

func TestARefusedCallIsNoFaultOfTheGateway(t *testing.T) {
	const raw, reworded = "env.gateway.call('x')", `{try: {actions: [{call: env.gateway.call, args: [x]}], catch: [{throw: bad}]}}`
	for name, test := range map[string]struct{ refusal, action, reason string }{
		"a helper's method":   {"unknown method: agent", expr("startAgentRun(env, {message: 'a'}).catch(() => 1)"), verdict.ReasonGatewayUnsupported},
		"a helper's params":   {"invalid agent params: at root", expr("startAgentRun(env, {message: 'a'})"), verdict.ReasonGatewayUnsupported},
		"a misspelt method":   {"unknown method: x", expr(raw + ".catch(() => 1)"), verdict.ReasonScriptError},
		"an expected refusal": {"unknown method: x", expr(raw + ".catch(e => /unknown method/.test(e.message))"), ""},
		"any other, uncaught": {"no such session", expr(raw), verdict.ReasonCallRefused},
		"any other, reworded": {"no such session", reworded, verdict.ReasonCallRefused},
		"any other, caught":   {"no such session", expr(raw + ".catch(() => 1)"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.call = func(string, map[string]any) (any, error) {
				return nil, &rpc.Error{Code: "INVALID_REQUEST", Message: test.refusal}
			}
			equal(t, "reason", l.run(t, test.action).Reason, test.reason)
		})
	}
}

func TestAFailureSaysWhatTheGatewayLogged(t *testing.T) {
	l := newLab(t)
	l.answer = func(bus.Message) {
		l.log("[fake] ignored message 5e1e7346-ef5a-42ae-a6d4-1b46703f3245: dm_policy_not_allowlisted")
		l.log(`[tools] read failed: File not found: nope.md raw_params={"path":"nope.md"}`)
		l.log("[gateway] tick")
	}
	result := l.run(t, ask, "{waitForOutbound: {timeoutMs: 50}}")
	_, account, _ := strings.Cut(result.Message, verdict.AccountOpening)
	equal(t, "account", account, "The Gateway logged: [fake] ignored message: dm_policy_not_allowlisted\nThe Gateway logged: [tools] read failed: File not found: nope.md")
}

func TestASlowFirstTurnIsNotChargedToADefaultWait(t *testing.T) {
	t.Parallel()
	for name, phase := range map[string]verdict.Phase{"first": verdict.Passed, "later": verdict.Failed} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := newLab(t)
			var asked atomic.Int32
			l.work = func() (string, error) {
				if asked.Load() < 2 {
					return "a turn runs", nil
				}
				return "", nil
			}
			// The engine asks once the default wait has run out, so the reply is later than that however fast the machine is.
			l.diagnostics = func(kind string) []map[string]any {
				if kind == "model.call.completed" && name == "later" {
					return []map[string]any{{"ts": 1}}
				}
				if kind == "model.call.completed" && asked.Add(1) == 2 {
					l.say("pong")
				}
				return nil
			}
			expect(t, l.run(t, ask, "{waitForOutbound: {textIncludes: pong}}"), phase)
		})
	}
}

func TestALogCursorTakenAfterTheTurnLeavesItsCheckNothingToLookAt(t *testing.T) {
	const mark = "{call: markGatewayLogCursor, saveAs: cursor}"
	for _, check := range []string{"{call: assertNoGatewayLogSentinels, args: [{since: {ref: cursor}}]}", assertion("!readGatewayLogs().slice(cursor).includes('boom')")} {
		for idle, actions := range [][]string{{mark, ask, check}, {ask, mark, check}} {
			l := newLab(t)
			l.saboteur, l.logs = flow.NewSaboteur(&sabotage.Plan{}), "started\n"
			l.answer = func(bus.Message) { l.log("a turn") }
			expect(t, l.run(t, actions...), verdict.Passed)
			equal(t, "idle checks", len(l.saboteur.Trial().Idle), idle)
		}
	}
}
