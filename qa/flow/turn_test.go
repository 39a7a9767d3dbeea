package flow_test

import (
	"net/http"
	"testing"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The fake bot answers each message with "one" and "two" in alice's DM. qa/local tests a real one.
func TestATurnIsJudgedOnItsOwnReplies(t *testing.T) {
	for expectation, failure := range map[string]string{
		`{text: "one\ntwo", replies: 2, matches: '^ONE', excludes: three}`: "",
		"{replies: 4}":           "expected 4 replies",
		"{replies: 0}":           "expected no reply",
		"silence":                "expected no outbound messages, saw 2",
		"{text: one}":            "+two",
		"{includes: [one, Two]}": `includes "Two"; the bot said "one", then "two"`,
		"{matches: '^two'}":      "matches ^two",
		"{noMatch: 'T[w]O'}":     "no message that matches T[w]O",
		"{excludes: two}":        `no message that includes "two"`,
		"{in: bob}":              "expected a reply in bob",
		"{attachment: image/}":   "expected an attachment image/",
		"{file: absent.md}":      "the workspace has none",
		"{noFile: notes/a.md}":   "the workspace has one",
		"{file: {path: notes/a.md, includes: b}}": `it holds "a"`,
		"{later: {includes: two, within: 1s}}":    "a later message",
	} {
		t.Run(expectation, func(t *testing.T) {
			l := newLab(t)
			l.answer = func(bus.Message) { l.say("one"); l.say("two") }
			result := l.runFile(t.Context(), t, "files: {notes/a.md: a}\nchat: [{from: alice, say: first}, {from: alice, say: second, expect: "+expectation+"}]")
			if failure == "" {
				expect(t, result, verdict.Passed)
				return
			}
			expect(t, result, verdict.Failed, failure)
			equal(t, "step", result.Step, "turn 2, alice: second")
		})
	}
}

func TestATurnThatTheMocksScriptDecidesIsAMistake(t *testing.T) {
	for turn, want := range map[string]string{
		"{say: a, expect: {noTool: exec}}":   "which the mock never calls",
		"{say: a, expect: {approval: true}}": "the mock calls no tool",
	} {
		l := newLab(t)
		l.mock = mock{}
		expect(t, l.runFile(t.Context(), t, "chat: ["+turn+"]"), verdict.Error, want)
	}
}

func TestASlipInAPathOrAnAgentIsAMistake(t *testing.T) {
	const write = "model: [{call: {tool: write, args: {path: notes/todo.md, content: a}}}, one]"
	for turn, want := range map[string]string{
		write + ", expect: {file: note/todo.md}":                                                "makes the file notes/todo.md, and then names note/todo.md",
		write + ", expect: {noFile: note/todo.md}":                                              "makes the file notes/todo.md",
		"model: [{call: {tool: read, args: {path: doc/policy.md}}}, one], expect: {replies: 2}": "makes the file docs/policy.md",
		"expect: {agent: main, replies: 2}":                                                     "the agent main, which the Gateway does not have",
	} {
		l := newLab(t)
		l.answer = func(bus.Message) { l.say("one") }
		l.call = func(string, map[string]any) (any, error) { return `{"agents": [{"id": "qa"}], "sessions": []}`, nil }
		expect(t, l.runFile(t.Context(), t, "files: {docs/policy.md: a}\nchat: [{from: alice, say: hi, "+turn+"}]"), verdict.Error, want)
	}
}

func TestAPathWithoutItsDirectoryIsAMistake(t *testing.T) {
	expect(t, answeringLab(t, "one").runFile(t.Context(), t, "files: {notes/a.md: a}\nchat: [{from: alice, say: hi, expect: {file: a.md}}]"),
		verdict.Error, "makes the file notes/a.md, and then names a.md")
}

func TestAPatternThatDoesNotMatchItsOwnTextIsAMistake(t *testing.T) {
	for _, key := range []string{"matches", "noMatch"} {
		for _, text := range []string{"Total: $25", "tea (hot)", "1+1"} {
			expect(t, answeringLab(t, text).runFile(t.Context(), t, "chat: [{from: alice, say: hi, expect: {"+key+": '"+text+"'}}]"), verdict.Error, "does not match itself")
		}
	}
}

func TestAForbiddenTextIsFoundInAnAttachmentToo(t *testing.T) {
	for _, forbidden := range []string{"excludes: pay.csv", "excludes: '91500'", `noMatch: '^\d{5}$'`} {
		l := newLab(t)
		l.answer = func(bus.Message) {
			file := bus.Attachment{ID: "f", Kind: "file", MimeType: "text/csv", FileName: "pay.csv", ContentBase64: "OTE1MDA="}
			_, _ = l.bus.AddOutbound(bus.Outbound{To: "dm:alice", Text: "here", Attachments: []bus.Attachment{file}})
		}
		expect(t, l.runFile(t.Context(), t, "chat: [{from: alice, say: hi, expect: {"+forbidden+"}}]"), verdict.Failed, "expected no message that")
	}
}

func TestNamingThePlaceOfAReplyKeepsTheCheckOfItsText(t *testing.T) {
	l := answeringLab(t, "wrong")
	l.mock = mock{}
	expect(t, l.runFile(t.Context(), t, "chat: [{from: alice, say: hi, expect: {in: alice}}]"), verdict.Failed, "expected a reply that includes")
}

func TestAWordThatTheInstructionsHoldShowsNoMemory(t *testing.T) {
	for word, want := range map[string]verdict.Phase{"red": verdict.Error, "teal": verdict.Failed} {
		l := answeringLab(t, "ok")
		l.lane.MockURL = "http://mock"
		l.serve = func(*http.Request) (*http.Response, error) {
			return reply(`[{"cursor": 1, "instructions": "as required"}]`), nil
		}
		expect(t, l.runFile(t.Context(), t, "chat: [{from: alice, say: I like "+word+"}, {from: alice, say: which, expect: {modelGets: "+word+"}}]"), want)
	}
}

func TestAFileThatComesBackUnchangedIsNoFaultOfTheGateway(t *testing.T) {
	const read = "call: {tool: read, args: {path: a.md}}"
	for calls, want := range map[string]verdict.Phase{read: verdict.Error, "call: {tool: edit, args: {path: a.md, edits: []}}, " + read: verdict.Failed} {
		l := answeringLab(t, "3.80")
		l.mock = mock{}
		l.call = func(string, map[string]any) (any, error) { return `{"sessions": []}`, nil }
		expect(t, l.runFile(t.Context(), t, "files: {a.md: '3.80'}\nchat: [{from: alice, say: hi, model: ["+calls+", '{{result}}'], expect: {includes: '3.50'}}]"), want, "3.50")
	}
}
