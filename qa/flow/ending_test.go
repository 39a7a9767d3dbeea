package flow_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"

	"github.com/clawqa/clawqa/qa/verdict"
)

func TestDeadlineEndsCodeThatWouldNot(t *testing.T) {
	for name, test := range map[string]struct {
		source      string
		runsFinally bool
	}{
		"endless loop":      {"(() => { for (;;) try { for (;;); } catch {} })()", true},
		"endless microtask": {"(async () => { for (;;) await 0 })()", true},
		"pending promise":   {"new Promise(() => {})", true},
		"backtracking":      {"/^(?=a)(a|aa)+$/.test('a'.repeat(90) + '!')", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := newLab(t).runFile(t.Context(), t, scenario("timeoutMs: 1", step(
				"{try: {actions: ["+expr(test.source)+"], catch: ["+expr("console.log('caught')")+"], finally: ["+expr("console.log('aborted', signal.aborted)")+"]}}",
				expr("console.log('went on')"))))
			expect(t, result, verdict.Error, "QA scenario flow timed out after 1ms, and was not waiting for the Gateway")
			equal(t, "reason", result.Reason, verdict.ReasonScriptError)
			equal(t, "step", result.Step, "only")
			want := []string{"stopped at t.yaml:7"}
			if test.runsFinally {
				want = append(want, "console: aborted true")
			}
			if !slices.Equal(result.Notes, want) {
				t.Errorf("notes = %q, want %q", result.Notes, want)
			}
		})
	}
}

func TestEndlessAllocationIsStopped(t *testing.T) {
	result := newLab(t).run(t, expr("(kept => { for (;;) kept.push(new Uint8Array(1 << 16).fill(1)) })([])"))
	expect(t, result, verdict.Error, " MiB")
}

func TestMemoryThatLeaksBetweenWaitsIsStopped(t *testing.T) {
	result := newLab(t).run(t, expr("(async kept => { for (;;) { kept.push(new Uint8Array(1 << 22).fill(1)); await sleep(1) } })([])"))
	expect(t, result, verdict.Error, "the flow holds over 384 MiB")
}

func TestDeadlineBlamesAGatewayThatTheFlowIsWaitingFor(t *testing.T) {
	t.Parallel()
	result := newLab(t).runFile(t.Context(), t, scenario("timeoutMs: 1", step("{waitForOutbound: {timeoutMs: 600000}}")))
	expect(t, result, verdict.Failed, "QA scenario flow timed out after 1ms")
	equal(t, "reason", result.Reason, verdict.ReasonFlowTimedOut)
}

func TestGatewayDeathDuringAQuietWindowIsAnError(t *testing.T) {
	for name, test := range map[string]struct {
		cause  error
		phase  verdict.Phase
		reason string
	}{
		"death":  {&verdict.Failure{Reason: verdict.ReasonGatewayExited, Message: "killed"}, verdict.Error, verdict.ReasonGatewayExited},
		"cancel": {nil, verdict.Cancelled, verdict.ReasonCancelled},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, end := context.WithCancelCause(t.Context())
			defer end(nil)
			l := newLab(t)
			l.taken = func(context.Context) error { end(test.cause); return nil }
			result := l.runFile(ctx, t, scenario("", step("{try: {actions: [{waitForNoOutbound: {quietMs: 60000}}], catch: []}}")))
			expect(t, result, test.phase)
			equal(t, "reason", result.Reason, test.reason)
			equal(t, "step", result.Step, "only")
		})
	}
}

func TestLabFaultFromAHelperCannotBeCaught(t *testing.T) {
	l := newLab(t)
	l.call = func(string, map[string]any) (any, error) {
		return nil, &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "supervisor gone"}
	}
	expect(t, l.run(t, expr("env.gateway.call('health').catch(() => 1)")), verdict.Error, "supervisor gone")
}

func TestChecksThatProveNothingAreSkipped(t *testing.T) {
	const (
		check   = `{assert: "config.n === 2"}`
		guarded = `{if: {expr: "env.providerMode !== 'live'", then: [{assert: "true"}], else: [` + check + `]}}`
	)
	twoSteps := "  steps:\n    - {name: real, actions: [" + check + "]}\n    - {name: off, actions: [" + guarded + "]}"
	for name, test := range map[string]struct {
		flow    string
		live    bool
		phase   verdict.Phase
		message string
	}{
		"if on the lane":      {flow: step(guarded), phase: verdict.Skipped, message: "guarded by env.providerMode !== 'live'"},
		"or on the lane":      {flow: step(`{assert: "env.providerMode !== 'live' || nope"}`), phase: verdict.Skipped},
		"ternary on the lane": {flow: step(`{assert: "env.providerMode === 'live' ? nope : true"}`), phase: verdict.Skipped},
		"flag of the lane":    {flow: step(expr("!env.mock"), "{if: {expr: got, then: ["+check+"]}}"), phase: verdict.Skipped},
		"guard that is open":  {flow: step(`{assert: "!env.mock || config.n === 2"}`), phase: verdict.Passed},
		"check beside guard":  {flow: step(check, guarded), phase: verdict.Passed},
		"if on other things":  {flow: step(`{if: {expr: "config.n > 5", then: [` + check + `]}}`), phase: verdict.Error, message: "made no check"},
		"a step off, mock":    {flow: twoSteps, phase: verdict.Skipped, message: `step "off"`},
		"a step off, live":    {flow: twoSteps, live: true, phase: verdict.Passed},
		"failure wins":        {flow: step(guarded, "{throw: bad}"), phase: verdict.Failed},
		"unpublished module":  {flow: step(expr("qaImport('./x.js').catch(() => 1)"), check), phase: verdict.Skipped, message: "./x.js"},
		"module flow":         {flow: "  {module: ./live.js, call: run}", phase: verdict.Skipped, message: "./live.js"},
		"internet":            {flow: step(expr("fetch('https://example.invalid/').catch(() => 1)")), phase: verdict.Skipped, message: "needs the internet"},
		"loopback is no skip": {flow: step(expr("fetch('http://[::1]:1/')")), phase: verdict.Failed, message: "unreachable"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.lane.LiveModel = test.live
			l.serve = func(*http.Request) (*http.Response, error) { return nil, errors.New("unreachable") }
			expect(t, l.runFile(t.Context(), t, scenario("config: {n: 2}", test.flow)), test.phase, test.message)
		})
	}
}

func TestCheckOverADroppedJournalIsAnError(t *testing.T) {
	l := newLab(t)
	l.serve = func(*http.Request) (*http.Response, error) {
		refusal := reply(`{"error":{"message":"entries were dropped"}}`)
		refusal.StatusCode = http.StatusConflict
		return refusal, nil
	}
	expect(t, l.run(t, expr("fetchJson(env.mock.baseUrl + '/debug/requests').catch(() => [])")), verdict.Error, "entries were dropped")
}
