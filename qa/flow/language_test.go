package flow_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/clawqa/clawqa/qa/verdict"
)

func TestValuesAndActions(t *testing.T) {
	const log = "{set: got, value: []}"
	push := func(source string) string { return `{set: _, value: {expr: "got.push(` + source + `)"}}` }
	for name, test := range map[string]struct {
		actions []string
		want    string
	}{
		"scalars are literal":      {[]string{`{set: got, value: ["${config.n}", 1.5, true, null]}`}, `["${config.n}",1.5,true,null]`},
		"maps keep their order":    {[]string{"{set: got, value: {z: {ref: config.n}, a: {expr: 1 + 1}}}"}, `{"z":2,"a":2}`},
		"ref is special alone":     {[]string{"{set: got, value: {ref: a, other: 1}}"}, `{"ref":"a","other":1}`},
		"ref stops at non-objects": {[]string{"{set: l, value: [1]}", "{set: s, value: ab}", "{set: got, value: [{ref: l.0}, {ref: s.length}, {ref: no.such}]}"}, `[null,null,null]`},
		"braces make an object":    {[]string{expr("{a: await Promise.resolve(1)} // comment")}, `{"a":1}`},
		"members run together":     {[]string{log, `{set: _, value: [{expr: "(await sleep(1), got.push(1))"}, {expr: "got.push(2)"}]}`}, `[2,1]`},
		"lambda binds by value": {[]string{
			"{set: x, value: 1}", `{set: f, value: {lambda: {params: [p], expr: "[x, vars.x, p]"}}}`, "{set: x, value: 2}", "{call: f, args: [3], saveAs: got}",
		}, `[1,2,3]`},
		"bare assignment is lost":  {[]string{"{set: x, value: 1}", expr("(x = 5, vars.y = 6)"), expr("[x, y]")}, `[1,6]`},
		"variable shadows helper":  {[]string{"{set: path, value: mine}", expr("path")}, `"mine"`},
		"call binds this":          {[]string{expr("{n: 7, f() { return this.n }}"), "{call: got.f, saveAs: got}"}, `7`},
		"compile is lazy":          {[]string{`{assert: {expr: "1", message: {expr: "(("}}}`, `{if: {expr: "0", then: [{assert: "(("}], else: [{set: got, value: ok}]}}`}, `"ok"`},
		"forEach leaves variables": {[]string{log, "{forEach: {items: [a, b], item: v, index: i, actions: [" + push("v + i") + "]}}", push("v")}, `["a0","b1","b"]`},
		"catch and finally": {[]string{
			log, "{try: {actions: [{throw: boom}, " + push("0") + "], catchAs: e, catch: [" + push("e instanceof Error, e.message") + "], finally: [" + push("1") + "]}}",
		}, `[true,"boom",1]`},
		"empty catch swallows":  {[]string{"{try: {actions: [{throw: boom}], catch: []}}", expr("1")}, `1`},
		"thrown object is kept": {[]string{expr("new Error('x')"), "{try: {actions: [{throw: {expr: got}}], catchAs: e, catch: []}}", expr("e === got")}, `true`},
		"modern JavaScript":     {[]string{expr("[[3, 1].toSorted().at(-1), Object.hasOwn({a: 1}, 'a'), /a(?=b)/u.test('ab'), 'a'.replaceAll('a', 'b')]")}, `[3,true,true,"b"]`},
		"structuredClone":       {[]string{expr("(c => (c.n = 3, [config.n, structuredClone(new Set([1])).size]))(structuredClone(config))")}, `[2,1]`},
		"URL":                   {[]string{expr("(u => (u.searchParams.set('s', 'a:b'), u.hash = 't=1', u.toString()))(new URL('http://[::1]:8/'))")}, `"http://[::1]:8/?s=a%3Ab#t=1"`},
		"timers":                {[]string{expr("new Promise((ok, no) => { clearTimeout(setTimeout(no, 1)); setTimeout(ok, 10, 'late') })")}, `"late"`},
		"objects":               {[]string{expr("[scenario.id, scenario.title, env.cfg.agents.list[0].id, Object.keys(env.cfg.agents), signal.aborted, typeof require]")}, `["t","T","qa",["entries"],false,"undefined"]`},
	} {
		t.Run(name, func(t *testing.T) { equal(t, "got", newLab(t).got(t, test.actions...), test.want) })
	}
}

func TestFailureMessages(t *testing.T) {
	for action, want := range map[string]string{
		`{assert: "1 > 2"}`:                                            "qa flow assertion failed: 1 > 2",
		`{assert: {expr: "0", message: " "}}`:                          "qa flow assertion failed: 0",
		`{assert: {expr: "0", message: {expr: "'n=' + config.n"}}}`:    "n=2",
		`{assert: {expr: "0", message: {expr: nope}}}`:                 "qa flow assertion failed: 0 (and so did its message: ReferenceError: nope is not defined)",
		`{throw: {expr: "0", message: second}}`:                        "second",
		`{throw: {expr: "0"}}`:                                         "qa flow throw",
		`{throw: {expr: "new Error('a', {cause: new Error('b')})"}}`:   "a | b",
		`{try: {actions: [{throw: first}], finally: [{throw: last}]}}`: "last",
		`{try: {actions: [{throw: first}], finally: [{assert: "1"}]}}`: "first",
		expr("Promise.reject({code: 1})"):                              `{"code":1}`,
		`{throw: {expr: "'token ' + env.gateway.token"}}`:              "token [redacted]",
	} {
		t.Run(want, func(t *testing.T) {
			result := newLab(t).run(t, action)
			expect(t, result, verdict.Failed)
			equal(t, "message", result.Message, want)
			equal(t, "step", result.Step, "only")
		})
	}
}

func TestOneFailedStepFailsAndHidesTheRest(t *testing.T) {
	result := newLab(t).runFile(t.Context(), t, scenario("", `  steps:
    - {name: object, actions: [{assert: "1"}], detailsExpr: "{a: 1}"}
    - {name: number, actions: [{assert: "1"}], detailsExpr: "0"}
    - {name: nothing, actions: [{assert: "1"}], detailsExpr: undefined}
    - {name: bad, actions: [{assert: "1"}], detailsExpr: "(() => { throw new Error('no details') })()"}
    - {name: unlisted, actions: [{assert: "1"}]}`))
	expect(t, result, verdict.Failed)
	want := []verdict.Step{
		{Name: "object", Status: verdict.StepPass, Details: "{\n  \"a\": 1\n}"},
		{Name: "number", Status: verdict.StepPass, Details: "0"},
		{Name: "nothing", Status: verdict.StepPass},
		{Name: "bad", Status: verdict.StepFail, Details: "no details"},
	}
	if diff := cmp.Diff(want, result.Steps, cmpopts.IgnoreFields(verdict.Step{}, "DurationMs")); diff != "" {
		t.Errorf("steps (-want +got):\n%s", diff)
	}
	if !slices.Contains(result.Notes, "stopped at t.yaml:8") {
		t.Errorf("notes = %q, want the line", result.Notes)
	}
}

func TestSecretIsMaskedBeforeTheCut(t *testing.T) {
	result := newLab(t).run(t, `{throw: {expr: "env.gateway.token.repeat(9000)"}}`)
	if text := result.Message + result.Steps[0].Details; strings.Contains(text, "hunt") || !strings.Contains(result.Message, "[cut]") {
		t.Errorf("message = %q, want it masked and cut", result.Message)
	}
}
