package mockopenai

import (
	"net/http"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
)

const noteRule = `
rules:
  - name: note
    match: {prompt: 'code in (?P<file>\S+\.md)'}
    calls:
      - {tool: read, args: {path: '{{file}}'}, capture: 'code: (?P<code>\S+)'}
    reply: 'The code is {{code}}.'
`

func TestTheCurrentTurnIsAnsweredNotTheHistory(t *testing.T) {
	for current, want := range map[string]string{
		"Use this exact marker: `B`":  "B",
		"reply exactly B":             "B",
		"retry, and reply exactly: B": "B",
		"finish with exactly B":       "B",
		"hot install marker":          noSkill,
		"build lobster invaders":      "Protocol note: Lobster Invaders is in lobster-invaders.html.",
	} {
		for _, earlier := range []string{"Use this exact marker: `A`", "Tool progress QA check: reply exactly `A`"} {
			c := newChat(t, "")
			equal(t, earlier, "A", c.say(earlier).Reply)
			equal(t, current, want, c.say(current).Reply)
		}
	}
}

func TestAnEarlierTurnsResultDoesNotStandInForACall(t *testing.T) {
	c := newChat(t, noteRule)
	c.outputs = map[string]string{"a.md": "code: A", "b.md": "code: B"}
	c.say("the code in a.md")
	equal(t, "reply", "The code is B.", c.say("continue with the code in b.md").Reply)
}

func TestACallIsMadeOnceWhateverItReturns(t *testing.T) {
	for _, declared := range [][]string{{"read"}, {wording.ToolSearchCaller}} {
		for output, want := range map[string]string{"code: 7": "The code is 7.", toolError: provider.Fallback, "": provider.Fallback} {
			c := newChat(t, noteRule)
			c.declared, c.outputs = declared, map[string]string{"read": output}
			last := c.say("What is the code in n.md?")
			equal(t, "calls", []string{`read {"path":"n.md"}`}, c.calls)
			equal(t, "reply", want, last.Reply)
			equal(t, "flagged", want == provider.Fallback, last.Unanswered != "")
		}
	}
}

func TestAStuckRuleIsNotCoveredByADirective(t *testing.T) {
	c := newChat(t, noteRule)
	c.outputs = map[string]string{"read": toolError}
	equal(t, "reply", provider.Fallback, c.say("Find the code in n.md and reply exactly `DONE`").Reply)
	contains(t, strings.Join(get[[]string](t, c.server, "/debug/notes"), "\n"),
		`request 2 (gpt-5.5): rule "note" matched, but {{code}} has no value`, "Find the code in n.md", "File not found")
}

func TestOwnRules(t *testing.T) {
	for _, test := range []struct {
		name, rules string
		say         []string
		calls       []string
		want        string
	}{
		{"win over the built-in ones", `{match: {prompt: marker}, reply: mine}`, []string{"exact marker: X"}, nil, "mine"},
		{"match the model", `{match: {model: '-alt$'}, reply: alt}, {match: {model: '^gpt-5\.5$'}, reply: '{{model}}'}`, []string{"hi"}, nil, "gpt-5.5"},
		{"need every pattern", `{match: {prompt: [one, two]}, reply: both}`, []string{"one"}, nil, provider.Fallback},
		{"any and not", `{match: {any: [{prompt: a1}, {prompt: b1}], not: {prompt: c1}}, reply: x}`, []string{"B1"}, nil, "x"},
		{"read the history", `{match: {history: 'I am (?P<who>\w+)'}, reply: '{{who}}'}`, []string{"I am Ada", "I am asking"}, nil, "Ada"},
		{"read the context", `{match: {context: 'Active (?P<what>\w+)'}, reply: '{{what}}'}`, []string{"hi"}, nil, "exec"},
		{
			"forget the groups of an option that failed",
			`{match: {any: [{prompt: ['(?P<x>hi)', never]}, {prompt: hi}]}, reply: ['{{x}}', none]}`, []string{"hi"}, nil, "none",
		},
		{
			"never fill a group that missed with the standard value of its name",
			`{match: {prompt: go}, calls: [{tool: first, capture: 'found (?P<marker>.+)'}], reply: '{{marker}}'}`,
			[]string{"go, exact marker: M"}, []string{"first {}"}, provider.Fallback,
		},
		{
			"keep captured text as text", `{match: {prompt: 'say (?P<x>.*)'}, reply: '{{x}} \{{x}}'}`,
			[]string{`say {{model}} $1 "q"`}, nil, `{{model}} $1 "q" {{x}}`,
		},
		{
			"fill nested, numeric and optional arguments",
			`{match: {prompt: ['(?P<n>\d+)', '(?P<o>never)|$']}, calls: [{tool: t, args: {a: [{b: 'n={{n}}'}], n: '{{n|number}}', o: '{{o?}}', k: true}}], reply: ok}`,
			[]string{"42"}, []string{`t {"a":[{"b":"n=42"}],"k":true,"n":42}`}, "ok",
		},
		{
			"refuse a number that is none", `{match: {prompt: '(?P<n>\w+)'}, calls: [{tool: t, args: {n: '{{n|number}}'}}], reply: ok}`,
			[]string{"NaN"}, nil, provider.Fallback,
		},
		{
			"pass one result to the next call",
			`{match: {prompt: go}, calls: [{tool: first, capture: 'id=(?P<id>\d)'}, {tool: second, when: {toolOutput: id}, args: {id: '{{id}}'}}, {tool: first}], reply: ok}`,
			[]string{"go"}, []string{"first {}", `second {"id":"7"}`, "first {}"}, "ok",
		},
		{
			"leave the reply to later rules", `{match: {prompt: go}, calls: [{tool: first}]}`,
			[]string{"go"}, []string{"first {}"}, "Protocol note: the tool returned: id=7",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newChat(t, "rules: ["+test.rules+"]")
			c.outputs = map[string]string{"first": "id=7"}
			equal(t, "reply", test.want, c.say(test.say...).Reply)
			equal(t, "calls", test.calls, c.calls)
		})
	}
}

func TestOnceIsKeptForEachSessionAndTask(t *testing.T) {
	c := newChat(t, `rules: [{match: {task: go}, reply: [{once: true, text: first}, later]}]`)
	c.add("go")
	for _, session := range []string{"one", "two"} {
		c.instructions = "Runtime: agent=qa | session=agent:qa:main | sessionId=" + session + " | host=h"
		last := c.step()
		equal(t, "session and replies", []string{session, "first", "later"}, []string{last.SessionID, last.Reply, c.step().Reply})
	}
	equal(t, "a follow-up", "later", c.say(askedAgain).Reply)
	equal(t, "the next task", "first", c.say("go").Reply)
}

func TestOnceHoldsWhenTheGatewaySendsAnUnansweredTaskAgain(t *testing.T) {
	c := newChat(t, `rules: [{match: {task: go}, reply: [{once: true, reasoning: hm}, later]}]`)
	equal(t, "replies", []string{"", "later", ""}, []string{c.say("go").Reply, c.say("go").Reply, c.say("go").Reply})
}

func TestARecapTriggersNothingAndLeavesNoTrace(t *testing.T) {
	c := newChat(t, noteRule)
	const quoted = `"{\"messages\":[\"the code in n.md\"]}"`
	for _, test := range []struct{ path, body string }{
		{"/v1/responses", `{"instructions":"` + wording.RecapOpening + `: x","input":` + quoted + `}`},
		{"/v1/responses", `{"input":[{"role":"developer","content":"` + wording.RecapOpening + `"},{"role":"user","content":` + quoted + `}]}`},
		{"/v1/messages", `{"system":[{"type":"text","text":"` + wording.RecapOpening + `"}],"messages":[{"role":"user","content":` + quoted + `}]}`},
	} {
		contains(t, post(c.server, test.path, test.body).Body.String(), provider.RecapAnswer)
	}
	equal(t, "journal", "[]", send(c.server, http.MethodGet, "/debug/requests", nil).Body.String())
	equal(t, "notes", []string{`The scenario's mock rule "note" matched no request.`}, get[[]string](t, c.server, "/debug/notes"))
	equal(t, "the same words from a user", "X", c.say(wording.RecapOpening+". Reply exactly X").Reply)
}

func TestASummaryRequestDoesNotTriggerTheRulesThatItQuotes(t *testing.T) {
	c := newChat(t, noteRule)
	c.instructions = compactionOpening + ". Your task is to summarise."
	last := c.say("<conversation>[User]: the code in n.md</conversation>")
	equal(t, "kind and rule", []string{"compaction-summary", "compaction-summary"}, []string{last.RequestKind, last.Rule})
	equal(t, "calls", nil, c.calls)
}

func TestContextCarriersAreNotPrompts(t *testing.T) {
	for text, isCarrier := range map[string]bool{
		carrier:                                     true,
		"Header\n" + carrier + "\n":                 true,
		wording.ContextOpening + " nothing new":     true,
		carrier + "\nand my own words":              false,
		carrier + " words " + carrier:               false,
		"only the end marker " + wording.ContextEnd: false,
	} {
		equal(t, text, isCarrier, newChat(t, "").say("the prompt", text).Prompt == "the prompt")
	}
}

func TestToolSearch(t *testing.T) {
	c := newChat(t, noteRule)
	c.declared, c.outputs = []string{"exec", wording.ToolSearchCaller}, map[string]string{"read": "code: 7"}
	planned := c.add("the code in n.md").step()
	equal(t, "names", []string{"read", wording.ToolSearchCaller}, []string{planned.PlannedToolName, planned.PlannedWireToolName})
	equal(t, "wire arguments", any(`{"args":{"path":"n.md"},"id":"read"}`), c.input[1]["arguments"])
	answered := c.step()
	equal(t, "result", []string{"code: 7", planned.PlannedToolCallID}, []string{answered.ToolOutput, answered.ToolOutputCallID})
}

func TestAJobsOwnDirectiveOutranksTheGatewaysAdviceOnSilence(t *testing.T) {
	const advice = "If nothing needs doing, reply exactly NO_REPLY."
	for task, want := range map[string]string{
		"Reply exactly `DUE`\n" + advice: "DUE", advice: "NO_REPLY", "Reply exactly ONE\nNow reply exactly NO_REPLY": "NO_REPLY",
	} {
		equal(t, task, want, askedReply(task))
	}
}
