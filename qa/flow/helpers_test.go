package flow_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestRegistryDescribesEveryHelper(t *testing.T) {
	generic := 0
	for _, helper := range flow.Helpers() {
		if helper.Generic {
			generic++
		}
		if helper.Doc == "" {
			t.Errorf("%s has no doc", helper.Name)
		}
		kind := newLab(t).got(t, expr("typeof "+helper.Name))
		if kind == `"undefined"` || helper.Signature != "" && kind != `"function"` {
			t.Errorf("%s is %s in a flow", helper.Name, kind)
		}
	}
	equal(t, "generic helpers", generic, 17)
	helper, _ := flow.Lookup("waitForOutboundMessage")
	equal(t, "options", fmt.Sprint(helper.Options), "map[3:[sinceIndex accountId]]")
}

func TestHelpersThatNeedNoGateway(t *testing.T) {
	const chat = "injectInboundMessage({conversation: {id: 'a', kind: 'direct'}, senderId: 'a', text: 'hi', attachments: [{kind: 'image', fileName: 'x.png'}]}), " +
		"injectOutboundMessage({to: 'dm:a', text: 'yo'}), injectOutboundMessage({to: 'dm:b', text: 'no'}), "
	for source, want := range map[string]string{
		"(" + chat + "formatTransportTranscript(state, {conversationId: 'a'}))":                                                                                              `"USER a: hi [attachments: image:x.png]\n\nASSISTANT OpenClaw QA: yo"`,
		"(" + chat + "[recentOutboundSummary(state), readTransportTranscript(state, {limit: 1})[0].text])":                                                                   `["a:yo | b:no","no"]`,
		"(" + chat + "await resetBus(), getTransportSnapshot().messages)":                                                                                                    `[]`,
		"(await transport.sendNativeCommand({command: 'new x', conversation: {id: 'a', kind: 'direct'}}), state.getSnapshot().messages.map(m => [m.text, m.nativeCommand]))": `[["/new x",{"name":"new"}]]`,
		"[' A ', 1, null].map(normalizeLowercaseStringOrEmpty)":                                                                                                              `["a","",""]`,
		"[splitModelRef('a/b/c'), splitModelRef('a'), normalizeModelRef(' A/b ')]":                                                                                           `[{"provider":"a","model":"b/c"},null,{"provider":"a","model":"b"}]`,
		"buildAgentSessionKey({agentId: 'qa', channel: 'c', peer: {kind: 'direct', id: 'A'}})":                                                                               `"agent:qa:main"`,
		"buildAgentSessionKey({agentId: 'qa', channel: 'c', peer: {kind: 'group', id: 'R'}})":                                                                                `"agent:qa:c:group:r"`,
		"buildAgentSessionKey({agentId: 'qa', channel: 'c', peer: {id: 'A'}, dmScope: 'per-peer', identityLinks: {al: ['c:a']}})":                                            `"agent:qa:direct:al"`,
		"formatMemoryDreamingDay(0, 'America/New_York')":                                                                                                                     `"1969-12-31"`,
		"['Handoff kept the QA mission.', 'Handoff done.'].map(hasModelSwitchContinuitySignal)":                                                                              `[true,false]`,
		"['Worked Failed Blocked Follow-up', 'Worked'].map(hasDiscoveryLabels)":                                                                                              `[true,false]`,
		"['not present', 'Read all three files; x not present'].map(reportsMissingDiscoveryFiles)":                                                                           `[true,false]`,
		`[{details: 1}, {content: [{type: 'text', text: '{"a":2}'}]}].map(extractQaToolPayload)`:                                                                             `[1,{"a":2}]`,
		"[extractMediaPathFromText('ok\\nMEDIA:/a.png'), findSkill([{name: 'a'}], 'b') === undefined]":                                                                       `["/a.png",true]`,
		"[env.gateway.pid, await env.gateway.restart(), env.gateway.pid]":                                                                                                    `[100,null,101]`,
		"(await fetchJson(lab.baseUrl + '/api/bootstrap')).controlUiEmbeddedUrl":                                                                                             `"http://127.0.0.1:2/#token=[redacted]"`,
		"fetch(new URL(env.gateway.baseUrl)).then(async r => [r.status, r.headers.get('content-type'), r.headers.get('x'), await r.json()])":                                 `[200,"application/json",null,{"ready":true}]`,
		"(await qaImport('node:crypto')).createHash('sha256').update('k').digest('hex') === activeMemoryToggleKey('k')":                                                      `true`,
		"(await runScenario('s', [{name: 'a', run: () => nope}])).status":                                                                                                    `"fail"`,
	} {
		t.Run(source, func(t *testing.T) { equal(t, "got", newLab(t).got(t, expr(source)), want) })
	}
}

func TestLogSentinels(t *testing.T) {
	l := newLab(t)
	l.logs = "🦞 before_tool_call failed\n"
	expect(t, l.run(t, expr("assertNoGatewayLogSentinels()")), verdict.Failed, "plugin-hook-failure at line 1")
	equal(t, "after a cursor", l.got(t, expr("readGatewayLogs(3)")), `"before_tool_call failed\n"`)
	got := l.got(t, expr("[markGatewayLogCursor() === readGatewayLogs().length, assertNoGatewayLogSentinels({since: markGatewayLogCursor()})]"))
	equal(t, "got", got, "[true,[]]")
}

func TestCommands(t *testing.T) {
	l := newLab(t)
	l.exec = func(command openclaw.Command) openclaw.Exit {
		if slices.Contains(command.Argv, "bad") {
			return openclaw.Exit{Code: 2, Stderr: []byte("no such command")}
		}
		return openclaw.Exit{Stdout: fmt.Appendf(nil, "[plugins] loaded\n\x1b[32m{\n\"argv\": %q}\x1b[0m\n[1] done\n", strings.Join(command.Argv, " "))}
	}
	equal(t, "json", l.got(t, expr("runQaCli(env, ['audit', 5], {json: true})")), `{"argv":"node /app/openclaw.mjs audit 5"}`)
	expect(t, l.run(t, expr("runQaCli(env, ['bad'])")), verdict.Failed, "qa cli failed (2): no such command")
	got := l.got(t, expr("(r => [r.status, r.stderr])((await qaImport('node:child_process')).spawnSync(process.execPath, ['bad'], {encoding: 'utf8'}))"))
	equal(t, "spawnSync", got, `[2,"no such command"]`)
}

func TestPatchConfig(t *testing.T) {
	for name, test := range map[string]struct {
		patch    string
		failures []error
		want     string
	}{
		"no change":     {"{a: 1}", nil, `{"noop":true,"ok":true}`},
		"stale hash":    {"{a: 2}", []error{&rpc.Error{Message: "config changed since last load"}}, `true`},
		"rate limit":    {"{a: 2}", []error{&rpc.Error{RetryAfterMs: 1}}, `true`},
		"refusal":       {"{a: 2}", []error{&rpc.Error{Code: "INVALID_REQUEST"}}, `"INVALID_REQUEST"`},
		"lost response": {"{a: 2}", []error{errors.New("closed")}, `{"ok":true,"restarted":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			l, value, failures := newLab(t), 1, test.failures
			l.call = func(method string, _ map[string]any) (any, error) {
				if method == "config.get" {
					return fmt.Sprintf(`{"hash":"h","configRevisionHash":"r","appliedConfigHash":"r","config":{"a":%d}}`, value), nil
				}
				if len(failures) == 0 {
					return `{"written":true,"sentinel":{"payload":{"stats":{"requiresRestart":false}}}}`, nil
				}
				err := failures[0]
				if failures = failures[1:]; err.Error() == "closed" {
					value = 2
				}
				return nil, err
			}
			equal(t, "got", l.got(t, expr("patchConfig({env, restartDelayMs: 1, patch: "+test.patch+"}).then(r => r.written ?? r, e => e.code)")), test.want)
		})
	}
}

func TestFailureKeepsAScreenshotAndTabsAreClosed(t *testing.T) {
	const png = "\x89PNG\r\n\x1a\npicture"
	for action, want := range map[string]string{"{throw: bad}": png, `{assert: "1"}`: ""} {
		l := newLab(t)
		shot := filepath.Join(l.dirs.State, "shot.png")
		must(t, os.WriteFile(shot, []byte(png), 0o600))
		var last string
		l.call = func(_ string, params map[string]any) (any, error) {
			last = fmt.Sprint(params["method"], " ", params["path"])
			return map[string]string{"targetId": "T1", "path": shot}, nil
		}
		result := l.run(t, expr("browserOpenTab(env, {url: env.gateway.baseUrl})"), action)
		equal(t, "screenshot", string(result.Files["screenshot-1.png"]), want)
		equal(t, "last request", last, "DELETE /tabs/T1")
	}
}

func TestBrowserRequestOutlastsAMissedProbe(t *testing.T) {
	l, calls := newLab(t), 0
	l.call = func(string, map[string]any) (any, error) {
		if calls++; calls == 1 {
			return nil, &rpc.Error{Message: `Browser profile "openclaw" is not running.`}
		}
		return `{"result":7}`, nil
	}
	equal(t, "got", l.got(t, expr("webEvaluate({pageId: 'T1', expression: '7'})")), "7")
}
