package mockopenai

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/pattern"
)

func TestAMistakeInARuleIsNamed(t *testing.T) {
	for _, test := range []struct{ rule, want string }{
		{`{match: {promt: a}, reply: b}`, `rules.0.match.promt: unknown key "promt"; did you mean "prompt"?`},
		{`{match: {}, reply: b, zzz: 1}`, `rules.0.zzz: unknown key "zzz"; expected one of calls, match, name, reply`},
		{`{match: {}, calls: [{tool: t, arg: {}}]}`, `rules.0.calls.0.arg: unknown key "arg"; did you mean "args"?`},
		{`{match: {}, reply: {text: a, delay: 1}}`, `rules.0.reply.delay: unknown key "delay"; did you mean "delayMs"?`},
		{`{match: {any: [{not: {modelx: a}}]}, reply: b}`, `rules.0.match.any.0.not.modelx: unknown key "modelx"; did you mean "model"?`},
		{`{match: {}, reply: {text: a, phase: finalanswer}}`, `rules.0.reply.phase: unknown phase "finalanswer"; did you mean "final_answer"?`},
		{`{reply: b}`, `rules.0: needs the key "match"`},
		{`{match: {}}`, `rules.0: needs the key "reply"`},
		{`{match: {}, calls: [{}]}`, `rules.0.calls.0: needs the key "tool"`},
		{`{match: {}, reply: {chunks: 2}}`, `rules.0.reply: needs the key "text"`},
		{`{match: hello, reply: b}`, `rules.0.match: must be a map`},
		{`{match: {prompt: null}, reply: b}`, `rules.0.match.prompt: must be text; put it in quotes`},
		{`{match: {prompt: []}, reply: b}`, `rules.0.match.prompt: must not be empty`},
		{`{match: {image: yes}, reply: b}`, `rules.0.match.image: must be true or false`},
		{`{match: {prompt: '(a'}, reply: b}`, "rules.0.match.prompt: error parsing regexp: missing closing ): `(a`"},
		{`{match: {}, reply: {text: a, chunks: 1.5}}`, `rules.0.reply.chunks: must be a whole number from 1 to 1000`},
		{`{match: {}, reply: {text: a, status: 500}}`, `rules.0.reply.status: needs a message in "error"`},
		{`{match: {prompt: '(?P<code>.)'}, reply: '{{cod}}'}`, `rules.0.reply: no earlier pattern has a group named "cod"; did you mean "code"?`},
		{`{match: {}, reply: '{{model|upper}}'}`, `rules.0.reply: unknown modifier "|upper" in {{model|upper}}; expected ? or |number`},
		{
			`{match: {}, calls: [{tool: t, args: {a: ['{{models}}']}, capture: '(?P<models>.)'}]}`,
			`rules.0.calls.0.args.a.0: no earlier pattern has a group named "models"; did you mean "model"?`,
		},
	} {
		var got []string
		for _, problem := range (mock{}).CheckMock([]byte("rules: ["+test.rule+"]"), pattern.Alone()) {
			got = append(got, problem.String())
		}
		equal(t, test.rule, []string{test.want}, got)
	}
}

func TestRulesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF and a BOM": "\ufeff---\r\n# note\r\n" + strings.ReplaceAll(noteRule, "\n", "\r\n"),
		"JSON":           `{"rules": [{"match": {"prompt": "code"}, "reply": "The code is 7."}]}`,
	} {
		c := newChat(t, text)
		c.outputs = map[string]string{"read": "code: 7"}
		equal(t, name, "The code is 7.", c.say("the code in n.md").Reply)
	}
}

func FuzzRules(f *testing.F) {
	f.Add(noteRule, "the code in n.md")
	f.Add(`rules: [{match: {prompt: '(?P<n>.*)'}, calls: [{tool: t, args: {n: '{{n|number}}', x: .inf}}], reply: {text: a, chunks: .nan}}]`, "1e999")
	f.Fuzz(func(t *testing.T, rules, prompt string) {
		compiled, problems := compileRules([]byte(rules))
		if len(problems) > 0 {
			return
		}
		asked := &request{}
		asked.addUserMessage(prompt, 0)
		decided := newEngine(compiled).decide(newTurn(asked))
		decided.address(asked, nil)
		if (decided.rule == "") == (decided.unanswered == "") {
			t.Errorf("the decision must name either a rule or a reason: %+v", decided)
		}
	})
}
