package mockopenai

import (
	"net/http/httptest"
	"testing"

	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
)

func controlOf(t *testing.T, c *chat) provider.Control {
	t.Helper()
	server := httptest.NewServer(c.server)
	t.Cleanup(server.Close)
	return provider.Control{Client: server.Client(), BaseURL: server.URL}
}

func TestAMissSaysWhoseItIs(t *testing.T) {
	for name, test := range map[string]struct {
		rule, said, arrives string
		byGateway           bool
		why                 string
	}{
		"a mistyped pattern": {`{match: {prompt: qestion}, reply: a}`, "question", "question", false, "no rule matched"},
		"a missing skill":    {`{match: {prompt: question, instructions: refund}, reply: a}`, "question", "question", true, "its condition instructions: refund"},
		"missing history":    {`{match: {task: question, any: [{history: one}]}, reply: a}`, "question", "question", true, "its condition any: [history: one]"},
		"a message cut off":  {`{match: {prompt: long question}, reply: a}`, "long question", "long", true, "no rule matched"},
		"a tool's result":    {`{match: {prompt: question}, calls: [{tool: ls, capture: '(?P<n>\d{9})'}], reply: '{{n}}'}`, "question", "question", true, "matched, but"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newChat(t, "rules: ["+test.rule+"]")
			c.say(test.arrives)
			misses, err := controlOf(t, c).Misses(t.Context(), []string{test.said})
			if err != nil || len(misses.Requests) != 1 {
				t.Fatalf("misses = %+v, %v", misses, err)
			}
			equal(t, "by the Gateway", test.byGateway, misses.Requests[0].ByGateway)
			contains(t, misses.Requests[0].Why, test.why)
		})
	}
}

func TestSabotageSpoilsAnswersAndCalls(t *testing.T) {
	const rules = `rules: [{match: {prompt: go}, calls: [{tool: read, args: {path: a.md}}], reply: [{when: {toolFailed: true}, text: lost}, found]}]`
	for kind, want := range map[sabotage.Kind]string{"": "found", sabotage.WrongReply: sabotage.WrongText, sabotage.FailingTools: "lost"} {
		c := newChat(t, rules)
		control := controlOf(t, c)
		if _, err := control.Sabotage(t.Context(), kind); err != nil {
			t.Fatal(err)
		}
		equal(t, "reply with "+string(kind), want, c.say("go").Reply)
		done, err := control.Sabotage(t.Context(), "")
		if err != nil || done.Answers != 1 || done.ToolCalls != 1 || (done.ToolsWorked == 0) != (kind == sabotage.FailingTools) {
			t.Errorf("with %q the mock did %+v, %v", kind, done, err)
		}
	}
}

func TestAMisspeltToolIsTheRulesMistakeAndAMissingOneIsNot(t *testing.T) {
	offered := newTurn(&request{tools: []string{"read"}, instructions: "More tools: memory_search, web_fetch."})
	for tool, want := range map[string]string{
		"raed": `calls the tool "raed"; did you mean "read"?`, "memorySearch": `calls the tool "memorySearch"; did you mean "memory_search"?`,
		"read": "", "memory_search": "", "write": "", "web_search": "",
	} {
		equal(t, tool, want, offered.mistakeBehind(item{kind: toolResult, tool: tool, failed: true}))
	}
}
