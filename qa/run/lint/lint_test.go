package lint

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// file puts more on line 5, in the scenario block, and the actions from line 10.
func file(more string, actions ...string) string {
	return "title: T\nscenario:\n  id: a\n  surface: dm\n  " + more +
		"\nflow:\n  steps:\n    - name: one\n      actions:\n        - " + strings.Join(actions, "\n        - ") + "\n"
}

func actions(list ...string) string { return file("", list...) }

func mustParse(t *testing.T, text string) *catalog.Scenario {
	t.Helper()
	s, err := catalog.Parse("a.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestMistakesAreRefusedNamingStepAndKey(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{actions("{call: sleep, saveas: x}"), `a.yaml:10: step "one": unknown key "saveas"; did you mean "saveAs"?`},
		{actions("{call: sleep, arguments: [1]}"), `unknown key "arguments"`},
		{actions("call: sleep\n          assert: false"), `a.yaml:11: step "one": unknown key "assert"; this action would never run`},
		{actions("if: {expr: env, then: []}\n          else: []"), `unknown key "else"; it belongs under if`},
		{actions("try: {actions: [], finalli: []}"), `did you mean "finally"?`},
		{actions("{set: f, value: {lambda: {param: [a], expr: '1'}}}"), `did you mean "params"?`},
		{actions("{set: f, value: {lamda: {expr: '1'}}}"), `did you mean "lambda"?`},

		{actions("call: waitForOutboundMesage"), `step "one": unknown helper "waitForOutboundMesage"; did you mean "waitForOutboundMessage"?`},
		{actions("call: stat.getSnapshot"), `did you mean "state"?`},
		{actions("call: state.addInboundMesage"), `state has no "addInboundMesage"; did you mean "addInboundMessage"?`},
		{actions("if: {expr: env, then: [{call: resetTransprot}]}"), `did you mean "resetTransport"?`},
		{actions("assert: getTransportSnapshto().messages"), `did you mean "getTransportSnapshot"?`},

		{actions("call: assertNoGatewayLogSentinels\n          args:\n            - sinceCursor: 5"),
			`a.yaml:12: step "one": assertNoGatewayLogSentinels has no option "sinceCursor"; did you mean "since"?`},
		{actions("assert: 'assertNoGatewayLogSentinels({ from: 5 })'"), `has no option "from"; its options are`},
		{actions("{call: runAgentPrompt, args: [{ref: env}, {sesionKey: a}]}"), `did you mean "sessionKey"?`},
		{actions("waitForOutbound: {textInclude: a}"), `waitForOutbound has no option "textInclude"; did you mean "textIncludes"?`},
		{actions("waitForOutbound: {contains: a}"), `has no option "contains"`},
		{actions("waitForOutbound: {conversation: {idd: a}}"), `conversation has no key "idd"; did you mean "id"?`},
		{actions("waitForNoOutbound: {quietMS: 1}"), `did you mean "quietMs"?`},
		{actions("sendInbound: {txt: a}"), `did you mean "text"?`},

		{"chat: [{say: hi, expect: {matches: '.*'}}]", "checks nothing"},
		{"chat: [{say: hi, expect: {matches: 'yes|'}}]", "checks nothing"},
		{actions("assert: env.a ==== 1"), `a.yaml:10: step "one": syntax error near "env.a ==== 1"`},
		{actions("assert: (env"), "syntax error at the end of"},
		{actions("{set: f, value: {lambda: {expr: await env}}}"), "a lambda that awaits needs async: true"},
		{actions("assert: " + strings.Repeat("(", 40_000)), "past the limit"},

		{file("gatewayConfigPath: {}", "assert: env"), `a.yaml:5: scenario: unknown key "gatewayConfigPath"; did you mean "gatewayConfigPatch"?`},
		{file("execution: {timeout: 5}", "assert: env"), `did you mean "timeoutMs"?`},
		{file("mock:\n    rules:\n      - match: {prompt: a}\n        replyy: b", "assert: env"), "a.yaml:8: scenario.mock.rules.0"},
	} {
		if err := Check(mustParse(t, tc.text)); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%.300s\n got %v\nwant %s", tc.text, err, tc.want)
		}
	}
}

func TestAHelperThatIsLackingFailsLintAndRefusesNoRun(t *testing.T) {
	for _, text := range []string{actions("call: frobnicate"), actions("try: {actions: [{call: frobnicate}], catch: []}")} {
		s := mustParse(t, text)
		if found := Scenario(s); len(found) == 0 || found[0].Severity != Error || !strings.Contains(found[0].Message, `unknown helper "frobnicate"`) {
			t.Errorf("%s has the findings %v", text, found)
		}
		if err := Check(s); err != nil {
			t.Errorf("%s would stop the other scenarios: %v", text, err)
		}
	}
}

func TestWhatOpenClawRunsIsOnlyWarnedAbout(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{actions("assert: {expr: env, message: {expr: 'a b'}}"), "syntax error"},
		{`chat: [{say: hi, expect: {excludes: 'PIN \d{4}'}}]`, "only matches and noMatch take a pattern"},
		{`chat: [{say: hi, expect: {noMatch: 'costs $25'}}]`, "write \\$ for the sign"},
		{`chat: [{say: I am Priya}, {say: Who am I, model: You are Priya, expect: {includes: Priya}}]`, "expect that with modelGets"},
		{`chat: [{say: "Keep {{token}}"}, {say: Which, model: "{{token}}", expect: {text: "{{token}}"}}]`, "expect that with modelGets"},
		{"files: {a.md: 45 days}\nchat: [{say: How long, model: 45 days, expect: {includes: 45 days}}]", "expect that with modelGets"},
		{"files: {a.md: Refunds take long}\nchat: [{say: Refunds please, expect: {modelGets: Refunds}}]", "in the turn's own message"},
		{actions(`assert: "!env.a.includes('x') || !/y/.test(env.a) || !env.a.includes('z')"`), "join the two with &&"},
		{actions("if: {expr: env.live, then: [{assert: a b}]}"), "only if a run gets here"},
		{actions("if: {expr: env.live, then: [{call: frobnicate}]}"), `unknown helper "frobnicate"`},
		{actions("assert: {expr: env, message: {expr: recentOutboundSumary(state)}}"), `did you mean "recentOutboundSummary"?`},
		{actions("{assert: env, message: no}"), "it belongs under assert or throw"},
		{actions("{call: sleep, comment: why}"), `unknown key "comment"`},
		{actions("{call: runAgentPrompt, args: [{ref: env}, {flavour: a}]}"), `no option "flavour"`},
		{actions("{set: reply, value: 1}", "assert: repyl.text"), `nothing sets "repyl"; did you mean "reply"?`},
		{actions("{set: a, value: {expr: {b: 1}}}"), "put the expression in quotes"},
		{file("execution: {config: {prompt: a}}", "{set: a, value: {ref: config.promt}}"), `config has no "promt"; did you mean "prompt"?`},
		{actions("assert: 'Object.assign(vars, { helper() {} })'", "call: helper"), `unknown helper "helper"`},
		{file("owner: me", "assert: env"), `unknown key "owner", which is ignored`},
		{file("docRefs: [a]", "assert: env"), `did you mean "docsRefs"?`},
		{file("execution: {channelDriver: a}", "assert: env"), `unknown key "channelDriver"`},
	} {
		s := mustParse(t, tc.text)
		if findings := Scenario(s); Check(s) != nil || len(findings) != 1 || !strings.Contains(findings[0].String(), tc.want) {
			t.Errorf("%s\n got %v\nwant one warning with %s", tc.text, findings, tc.want)
		}
	}
}

func TestCorrectFlowsHaveNoFindings(t *testing.T) {
	for _, text := range []string{
		actions("{set: sleeps, value: {lambda: {params: ['{ a, b }'], expr: a + b}}}", "call: sleeps"),
		`chat: [{say: I am Priya}, {say: Who am I, model: You are Priya, expect: {includes: Priya, modelGets: Priya}}]`,
		`chat: [{say: "It is {{token}}", expect: {modelGets: "{{token}}", matches: '\$2|[$3]|a$'}}]`,
		actions(`assert: "!env.a || !env.a.includes('x')"`),
		actions("{call: qaImport, saveAs: module}", "call: module.anything"),
		actions("assert: (vars.helper = () => 1)", "call: helper"),
		actions("assert: typeof sleeep === 'undefined' || sleeep(1)"),
		actions("assert: '(({ sleeps, b: [c] }, ...d) => { for (const e of d) try { sleeps(c, e) } catch (f) { return f } })()'"),
		actions("assert: structuredClone(new URL(process.execPath)) && JSON.stringify(await fetch(undefined))"),
		actions("call: env.gateway.call.bind", "call: env.gateway.restart", "call: fs.lstat", "call: Promise.all"),
		actions("assert: env.providerMode.startsWith('a') && env.cfg.tools.allow.includes(env.primaryModel)"),
		actions("assert: |\n            env\n            //# sourceMappingURL=/absent.map"),
		"x-note: a\nshared: &a {}\n" + actions("resetTransport: true", "waitForNoOutbound:"),
	} {
		if findings := Scenario(mustParse(t, text)); findings != nil {
			t.Errorf("%s\n got %v", text, findings)
		}
	}
}

// These would hang or overflow the stack if an expression were run, or were parsed with no limit.
func TestCheckEndsOnHostileExpressions(t *testing.T) {
	for _, source := range []string{
		"(() => { for (;;); })()",
		strings.Repeat("(", 30_000),
		strings.Repeat("!", 30_000) + "env",
		strings.Repeat("a=>", 10_000) + "1",
		strings.Repeat("(a=", 60) + "1" + strings.Repeat(")=>1", 60),
		strings.Repeat("async(a=", 60) + "1" + strings.Repeat(")=>1", 60),
		strings.Repeat("async(", 60) + "1" + strings.Repeat(")", 60),
		strings.Repeat("(a=')))',b=", 60) + "1" + strings.Repeat(")=>1", 60),
		strings.Repeat("(a=", 25) + "1" + strings.Repeat("//(\n)=>1", 25),
		strings.Repeat("(function(){var a=", 30) + "1" + strings.Repeat("})", 30),
		"env" + strings.Repeat(".a", 15_000),
	} {
		if err := Check(mustParse(t, actions(fmt.Sprintf("assert: %q", source)))); err != nil && !strings.Contains(err.Error(), "nesting depth") {
			t.Errorf("%.40s: %v", source, err)
		}
	}
}

func TestFindingsPastTheCapRefuseTheFile(t *testing.T) {
	var many []string
	for i := range 2 * maxFindings {
		many = append(many, fmt.Sprint("assert: unset", i))
	}
	if err := Check(mustParse(t, actions(many...))); err == nil || !strings.Contains(err.Error(), "not checked") {
		t.Errorf("got %v", err)
	}
}

func TestPaths(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"a.yaml": file(`"\e[2J": 1`, "assert: env"), "b.yaml": actions("call: slep"), "c.yml": "title: T\n\tscenario:",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const warning = `a.yaml:5: warning: scenario: unknown key "\x1b[2J", which is ignored` + "\n"
	var out strings.Builder
	if err := Paths(&out, []string{"."}, false); err == nil || err.Error() != "lint found 3 errors, 1 warning" {
		t.Errorf("got %v", err)
	}
	want := warning + `b.yaml:3: error: scenario.id: duplicate id "a", first used at a.yaml:3; give one of them another id
b.yaml:10: error: step "one": unknown helper "slep"; did you mean "sleep"?
c.yml:2: error: invalid YAML: `
	if diff := cmp.Diff(want, out.String()[:min(len(want), out.Len())]); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	out.Reset()
	if err := Paths(&out, []string{"a.yaml"}, false); err != nil || out.String() != warning+"1 scenario: 0 errors, 1 warning\n" {
		t.Errorf("got %v, %q", err, out.String())
	}
	if Paths(&out, []string{"a.yaml"}, true) == nil {
		t.Error("strict accepted a warning")
	}
}

func TestBuiltinScenariosAreClean(t *testing.T) {
	if findings, parsed := Source(catalog.Builtin()); findings != nil || parsed == 0 {
		t.Errorf("%d scenarios: %v", parsed, findings)
	}
}

func TestUpstreamSampleIsNotRefused(t *testing.T) {
	upstreamtest.Path(t, "scenarios.tsv") // Only the sample has this, and the count below.
	source, err := catalog.ReadPaths(upstreamtest.Path(t, "scenarios"))
	if err != nil {
		t.Fatal(err)
	}
	findings, parsed := Source(source)
	for _, finding := range findings {
		if t.Log(finding); finding.Severity == Error {
			t.Fail()
		}
	}
	if parsed != 109 {
		t.Errorf("%d scenarios parsed, want 109", parsed)
	}
}
