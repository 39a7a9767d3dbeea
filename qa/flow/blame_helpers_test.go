package flow_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// caught gives an action that hides whatever a catch can see of an expression's error.
func caught(source string) string { return "{try: {actions: [" + expr(source) + "], catch: []}}" }

func expectError(t *testing.T, result verdict.Result, reason, text string) {
	t.Helper()
	expect(t, result, verdict.Error, text)
	equal(t, "reason", result.Reason, reason)
}

func (l *lab) makeDatabase(t *testing.T, parts ...string) {
	t.Helper()
	path := filepath.Join(l.Info().StateDir, filepath.Join(parts...))
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, nil, 0o600))
}

func TestAnAuthorsMistakeInAHelperIsAnErrorThatNoCatchHides(t *testing.T) {
	for source, want := range map[string]string{
		"readSessionToolActivity(env, '', {allowEmpty: true})":                                            "session key",
		"seedQaSessionTranscript(env, {sessionId: 'a', sessionKey: 'k', messages: [{role: 'bot'}]})":      "messages[0]",
		"forceMemoryIndex({query: 'q'})":                                                                  "expectedNeedle",
		"formatMemoryDreamingDay(0, 'Mars')":                                                              "time zone",
		"formatMemoryDreamingDay(NaN)":                                                                    "NaN",
		"patchConfig({env})":                                                                              "needs a patch",
		"restartGatewayWithConfigPatch({env})":                                                            "needs a patch",
		"assertNoGatewayLogSentinels({since: Date.now()})":                                                "outside the",
		"assertNoGatewayLogSentinels({kinds: ['typo']})":                                                  `no log sentinel "typo"`,
		"assertNoGatewayLogSentinels({kinds: ['stalled-agent-run'], ignoreKinds: ['stalled-agent-run']})": "leaves no",
		"readGatewayLogs(99)":                                                                             "outside the",
		"waitForCronRunCompletion({jobId: 'j'})":                                                          "afterTs",
		"resolveGeneratedImagePath({env})":                                                                "startedAtMs",
		"findSkill([], '')":                                                                               "a name",
		"findManagedDreamingCronJob(null)":                                                                "list of jobs",
		"writeWorkspaceSkill({name: 'a/b'})":                                                              "one path segment",
		"buildAgentSessionKey({dmScope: 'per-user'})":                                                     "dmScope",
		"buildAgentSessionKey({agentId: 'qa', channel: 'c', peer: {kind: 'group'}})":                      "id of its peer",
		"gatewaySend({text: 'x'})":                                                                        "conversation",
		"requestApproval({conversation: {id: 'a', kind: 'direct'}, kind: 'exec'})":                        "marker",
		"runQaCli(env, ['audit', null])":                                                                  "undefined",
		"runScenario('s', [])":                                                                            "needs steps",
		"fs.access('/etc/hostname')":                                                                      "outside the state",
		"(await qaImport('node:fs')).existsSync('/etc/hostname')":                                         "outside the state",
		"fs.writeFile('a', 'x', 'base32')":                                                                "base32",
		"fetchJson('undefined/debug/requests')":                                                           "absolute",
		"fetchJson(lab.baseUrl + '/api/typo')":                                                            "/api/typo",
		"qaImport('node:htp')":                                                                            "node:htp",
		"mediaFixture('gif')":                                                                             "use image",
		"webWait({pageId: 'T', text: ' '})":                                                               "selector or text",
		"webSnapshot({})":                                                                                 "pageId",
		"runRuntimeToolFixture(env, {})":                                                                  "toolName",
	} {
		t.Run(source, func(t *testing.T) { expectError(t, newLab(t).run(t, caught(source)), verdict.ReasonScriptError, want) })
	}
}

func TestWhatTheGatewayDoesNotSayIsNotReadAsNothing(t *testing.T) {
	const change = "patchConfig({env, patch: {a: 2}})"
	for _, test := range []struct{ source, payload, want string }{
		{"listCronJobs(env)", `{"items":[{}]}`, "no jobs"},
		{"waitForCronRunCompletion({jobId: 'j', afterTs: 0})", `{"entries":[{"status":"ok"}]}`, "no entries.*.ts"},
		{"readSkillStatus(env)", `{}`, "no skills"},
		{"readEffectiveTools(env, 'k')", `{"groups":[{"tools":[{"name":"exec"}]}]}`, "no groups.*.tools.*.id"},
		{"createSession(env, 'l')", `{}`, "no key"},
		{"readConfigSnapshot(env)", `{"config":{}}`, "no hash"},
		{change, `{"hash":"h","config":{},"noop":true}`, "no configRevisionHash"},
		{change, `{"hash":"h","config":{},"noop":true,"configRevisionHash":"r"}`, "no appliedConfigHash"},
		{"readNativeQaSubagentRuns(env)", `{}`, "no database"},
		{"inspectQaExecutionIdentityStorage(env)", `{}`, "no database"},
		{"readRawQaSessionStore(env)", `{"agents":[{"id":"qa"}],"sessions":[{"key":"kept elsewhere"}]}`, "no database"},
		{"browserOpenTab(env, {url: env.gateway.baseUrl})", `{}`, "no targetId"},
		{"webSnapshot({pageId: 'T'})", `{"result":{}}`, "no messages"},
		{"assertNoGatewayLogSentinels()", `{}`, "printed nothing"},
	} {
		t.Run(test.source, func(t *testing.T) {
			l := newLab(t)
			l.call = func(string, map[string]any) (any, error) { return test.payload, nil }
			expectError(t, l.run(t, caught(test.source)), verdict.ReasonGatewayUnsupported, test.want)
		})
	}
}

func TestAnAgentHasNoDatabaseBeforeItsFirstSession(t *testing.T) {
	l := newLab(t)
	l.call = func(string, map[string]any) (any, error) { return `{"agents":[{"id":"qa"}],"sessions":[]}`, nil }
	equal(t, "the store", l.got(t, expr("readRawQaSessionStore(env)")), "{}")
	expectError(t, l.run(t, caught("readRawQaSessionStore(env, {agentId: 'qq'})")), verdict.ReasonScriptError, `no agent "qq"`)
}

func TestATranscriptOfAnotherShapeIsNotOneWithoutToolCalls(t *testing.T) {
	for event, want := range map[string]string{
		`{"kind":"message"}`:                                 "no type or no role",
		`{"type":"message","data":{"role":"user"}}`:          "no type or no role",
		`{"type":"message","message":{"role":"assistant"}}`:  "no content",
		`{"type":"message","message":{"role":"toolResult"}}`: "result of no toolCall",
		`{"type":"message","message":{"role":"custom","customType":"openclaw.nested-tool.v2","details":{}}}`: "names no tool",
	} {
		l := newLab(t)
		l.makeDatabase(t, "agents/qa/agent/openclaw-agent.sqlite")
		l.exec = func(openclaw.Command) openclaw.Exit {
			return openclaw.Exit{Stdout: fmt.Appendf(nil, `[[{"json":%q}]]`, event)}
		}
		expectError(t, l.run(t, caught("readSessionToolActivity(env, 'k')")), verdict.ReasonGatewayUnsupported, want)
	}
}

func TestACursorPastATranscriptsEndIsAMistake(t *testing.T) {
	l := newLab(t)
	l.makeDatabase(t, "agents/qa/agent/openclaw-agent.sqlite")
	l.exec = func(openclaw.Command) openclaw.Exit {
		return openclaw.Exit{Stdout: fmt.Appendf(nil, `[[{"json":%q}]]`, `{"type":"session"}`)}
	}
	expectError(t, l.run(t, caught("readSessionToolActivity(env, 'k', {afterEventCursor: 2})")), verdict.ReasonScriptError, "outside the 1 events")
}

func TestAProgramThatFailsIsBlamedOnWhoeverIsAtFault(t *testing.T) {
	const cli, mcp = "runQaCli(env, ['audit'], {json: true})", "callPluginToolsMcp({toolName: 't'})"
	for _, test := range []struct {
		source       string
		code         int
		said, reason string
	}{
		{cli, 1, "the database is corrupt", verdict.ReasonStepFailed},
		{cli, 1, `OpenClaw does not recognize option "--x".`, verdict.ReasonGatewayUnsupported},
		{cli, 1, `OpenClaw memory has no command "x".`, verdict.ReasonGatewayUnsupported},
		{cli, 0, "", verdict.ReasonGatewayUnsupported},
		{cli, -9, "", verdict.ReasonRunnerFault},
		{mcp, 21, "MCP tool missing", verdict.ReasonStepFailed},
		{mcp, 20, "the Gateway has no server", verdict.ReasonGatewayUnsupported},
		{mcp, 1, "TypeError", verdict.ReasonRunnerFault},
	} {
		l := newLab(t)
		l.exec = func(openclaw.Command) openclaw.Exit { return openclaw.Exit{Code: test.code, Stderr: []byte(test.said)} }
		equal(t, fmt.Sprint("the reason of ", test), l.run(t, expr(test.source)).Reason, test.reason)
	}
}

func TestAFaultOfTheLabIsNotTheGateways(t *testing.T) {
	l := newLab(t)
	l.serve = func(*http.Request) (*http.Response, error) { return nil, errors.New("connection refused") }
	l.call = func(string, map[string]any) (any, error) {
		return nil, &rpc.Error{Message: `Browser profile "openclaw" is not running.`}
	}
	expect(t, l.run(t, expr("fetchJson(env.gateway.baseUrl)")), verdict.Failed, "connection refused")
	expectError(t, l.run(t, caught("fetchJson(env.mock.baseUrl + '/debug/requests')")), verdict.ReasonProviderUnavailable, "connection refused")
	expectError(t, l.run(t, caught("webWait({pageId: 'T', selector: 'p', timeoutMs: 1})")), verdict.ReasonRunnerFault, "is gone")
	expectError(t, l.run(t, caught("env.gateway.getProcessRssBytes() < 1")), verdict.ReasonRunnerFault, "unsupported")
}
