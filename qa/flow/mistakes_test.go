package flow_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const getReply = "{waitForOutbound: {timeoutMs: 60000}, saveAs: reply}"

func assertion(source string) string { return `{assert: "` + source + `"}` }

func answeringLab(t *testing.T, text string) *lab {
	t.Helper()
	l := newLab(t)
	l.answer = func(bus.Message) { l.say(text) }
	return l
}

// Each action is on line 9, after a question and its reply, and inside a try whose catch swallows all that it can.
func TestAMistakeIsAnErrorAtItsLineThatNoCatchHides(t *testing.T) {
	for action, want := range map[string]string{
		assertion("() => reply.text === 'RIGHT'"):                                 "gives a function",
		assertion("reply.text.includes"):                                          "gives a function",
		assertion("state.getSnapshot().messages.filter(m => m.text === 'RIGHT')"): "empty list",
		assertion("[].filter(m => m) && reply.text"):                              "empty list",
		assertion("fs.access(env.repoRoot).then(() => 1, () => 0) && reply.id"):   "a promise is tested",
		assertion("Boolean(sleep(1))"):                                            "a promise is tested",
		assertion("sleep(1) !== null"):                                            "sleep gives a promise that is never awaited",
		assertion("[reply].some(async m => m.text === 'RIGHT')"):                  "returns a promise",
		assertion("reply.text = 'RIGHT'"):                                         "assigns with =",
		assertion("[reply].some(m => m.text = 'RIGHT')"):                          "assigns with =",
		assertion("reply.text === 'RIGHT' || 'FINE'"):                             "the text 'FINE' is tested",
		assertion("reply.text === 'RIGHT', 'it is wrong'"):                        "is tested",
		assertion(`!/\bWRONG\b/.test(reply.text)`):                                "made a backspace",
		assertion("reply.attachments.find(a => a.id) !== null"):                   "compared with null",
		assertion("![reply].some(m => m.direction === 'out')"):                    `direction is "out"`,
		assertion("reply.conversation.kind != 'dm'"):                              `conversation.kind is "dm"`,
		assertion("reply.conversation.type !== 'group'"):                          `a conversation has no field "type"`,
		expr("readTransportTranscript(state, {direction: 'out'})"):                `direction is "out"`,
		"{waitForOutbound: {textIncludes: '${marker}'}}":                          "is taken literally",
		"{waitForOutbound: {senderId: alice}}":                                    "alice is a user",
		"{waitForNoOutbound: {quietMs: 1}}":                                       "give sinceIndex: 1",
		assertion("['a', 'b'].every(word => reply.text.includes)"):                "a method is tested",
		assertion("reply.text.trim && reply.id"):                                  "a method is tested",
		assertion("!reply.text.indexOf('WRONG') >= 0"):                            "! applies before >=",
		assertion("!reply.text === 'WRONG'"):                                      "! applies before ===",
		assertion("0 < reply.text.length < 2"):                                    "compared again by <",
		assertion("!reply.text.includes('token' || 'WRONG')"):                     "the text 'token' is tested",
		assertion("reply === 'WRONG'"):                                            "a whole message or conversation is compared with a text",
		assertion("'alice' !== reply.conversation"):                               "a whole message or conversation is compared with a text",
		assertion("![reply].some(m => m.conversation === 'alice')"):               "a whole message or conversation is compared with a text",
		assertion("![reply].some(m => { m.text.includes('WRONG') })"):             "braces and no return",
		assertion("!reply.text.toLowerCase().includes('WRONG')"):                  "toLowerCase never holds 'WRONG'",
		assertion("reply.text.toUpperCase() !== 'wrong'"):                         "toUpperCase never holds 'wrong'",
		assertion("!reply.text.includes(['WRONG', 'BAD'])"):                       "given a list or a map",
		assertion("!(Number(reply.text) > 100)"):                                  "NaN is compared",
		"{if: {expr: 'Number(reply.text) > 100', then: [{throw: too much}]}}":     "NaN is compared",
		assertion("reply.attachments !== []"):                                     "never equal to another",
		assertion("env.providerMod !== 'live'"):                                   `no field "providerMod"; did you mean "providerMode"?`,
		assertion("!env.gateway.workspace_dir"):                                   `did you mean "workspaceDir"?`,
		assertion("!Object.keys(new Set(['a'])).includes('a')"):                   "finds nothing in a Set",
		assertion("/RIGHT/"):                                                      "call its test method",
		assertion("reply.text.indexOf('RIGHT')"):                                  "-1 counts as true",
		assertion("reply.threadId === config.thread"):                             "both sides of a comparison are undefined",
		assertion("!reply.text.includes(config.secret)"):                          "includes was given undefined",
		assertion("new RegExp(config.pattern).test(reply.text)"):                  "RegExp was given undefined",
		assertion("reply.txt !== 'SECRET'"):                                       `a message has no field "txt"; did you mean "text"?`,
		assertion("!state.getSnapshot().messages.some(m => m.role === 'bot')"):    `no field "role"`,
		assertion("new Intl.NumberFormat('en').format(1) === '1'"):                "ReferenceError: Intl is not defined",
		assertion("(a => (a.push(a), a.flat(Infinity).length))([1])"):             "recursed more than 2000 calls deep",
		expr("(() => { try { env.gateway.rpc() } catch {} })()"):                  "TypeError",
		expr("(async () => nope())().catch(() => 1)"):                             "ReferenceError: nope is not defined",
		expr("Promise.allSettled([(async () => nope())()])"):                      "ReferenceError: nope is not defined",
		expr("JSON.parse(config.none)"):                                           "SyntaxError",
		expr("1 +"):                                                               "SyntaxError: Unexpected token ) in: 1 +",
		expr("new Promise(() => {})"):                                             "a promise that nothing can settle",
		expr("path.join('a', undefined)"):                                         "path.join: argument 2: expected a string, got undefined",
		expr("transport.waitForOutbound({textInclude: 'RIGHT'})"):                 `there is no option "textInclude"; did you mean "textIncludes"?`,
		expr("transport.waitForOutbound({conversation: {ID: 'bob'}})"):            `conversation: there is no option "ID"`,
		expr("transport.waitForOutbound({conversation: {id: config.who}})"):       "conversation: id is undefined",
		expr("transport.waitForOutbound({textIncludes: ''})"):                     "textIncludes is empty",
		expr("transport.waitForOutbound({sinceIndex: 5, timeoutMs: 600000})"):     "sinceIndex is 5, and the bot had sent 1",
		expr("transport.waitForOutbound({sinceIndex: -1})"):                       "sinceIndex is -1",
		expr("transport.waitForOutbound({sinceIndex: config.none + 1})"):          "NaN",
		expr("transport.waitForOutbound(m => m.text === 'RIGHT')"):                "expected a map of options",
		expr("waitForNoOutbound(5000)"):                                           "expected env or state",
		expr("waitForOutboundMessage(state, m => m.text = 'RIGHT')"):              "assigns with =",
		expr("waitForOutboundMessage(state, m => m.text.includes)"):               "gives a function",
		expr("waitForCondition(() => () => false)"):                               "gives a function",
		expr("readTransportTranscript(state, {conversationId: config.room})"):     "conversationId is undefined",
		expr("transport.sendInbound({...reply.conversation})"):                    `there is no option "id"`,
		"{waitForOutbound: {textIncludes: {ref: config.expected}}}":               "textIncludes is undefined",
		"{waitForNoOutbound: {sinceIndex: 2}}":                                    "sinceIndex is 2, and the bot had sent 1",
		"{waitForOutboundSequence: {finalTextIncludes: a, sinceCursor: 99}}":      "sinceCursor is 99",
		"{sendInbound: {conversation: {id: a, kind: room}, text: hi}}":            `conversation.kind is "room"`,
		"{sendInbound: {conversation: {id: a, kind: direct}, text: {ref: none}}}": "text is undefined",
		"{sendInbound: {conversation: {id: a, kind: direct}}}":                    "has no text",
		"{call: no.such}":             "there is no helper or function no.such",
		"{call: sleep, args: [soon]}": "sleep: argument 1: expected a number, got string",
		"{forEach: {items: 1, item: v, actions: [" + holds + "]}}": "forEach needs a list",
		`{if: {expr: "sleep(1) && false", then: [{throw: bad}]}}`:  "a promise is tested",
	} {
		t.Run(action, func(t *testing.T) {
			result := answeringLab(t, "WRONG").run(t, ask, getReply, "{try: {actions: ["+action+"], catch: []}}")
			expect(t, result, verdict.Error, "t.yaml:9: ", want)
			equal(t, "reason", result.Reason, verdict.ReasonScriptError)
		})
	}
}

func TestWhatOnlyLooksLikeAMistakeRuns(t *testing.T) {
	for _, action := range []string{
		assertion("!reply.threadId === !reply.replyToId && reply !== undefined && (reply.threadId || 'none') === 'none' && [{run() {}}].some(x => x.run)"),
		assertion("!env.none && env?.providerMod === undefined && env.providerMode !== 'none'"),
		assertion("(list => list && list.length === 0)([])"),
		assertion("reply.threadId === undefined && !reply.isError && reply.text.indexOf('W') === 0"),
		assertion("(await transport.sendInbound({conversation: reply.conversation, text: 'a'})).id && reply.threadId === reply.replyToId"),
		assertion("reply.text && sleep(1).then(() => true)"),
		assertion("/a/ instanceof RegExp && RegExp('a', 'i').test('A') && [[1, [2]]].flat(2)[1] === 2"),
		expr("(() => { try { JSON.parse(reply.text) } catch {} })()"),
		expr("(() => { try { new URL(reply.text) } catch {} })()"),
		expr("Promise.race([waitForCondition(() => false, 600000), sleep(1)])"),
		expr("(sleep(600000), structuredClone(reply), JSON.stringify(reply), {...reply})"),
		expr("transport.waitForOutbound({timeoutMs: config.none})"),
		"{sendInbound: {conversation: {id: a, kind: direct}, text: hi, threadId: {ref: config.none}}}",
	} {
		t.Run(action, func(t *testing.T) { expect(t, answeringLab(t, "WRONG").run(t, ask, getReply, action), verdict.Passed) })
	}
}

func TestAWaitInAMisspeltConversationIsNoFaultOfTheGateway(t *testing.T) {
	expect(t, answeringLab(t, "hi").run(t, ask, "{waitForOutbound: {conversation: {id: Alice}, timeoutMs: 20}}"), verdict.Error, "wrote to alice, and waits in Alice")
	expect(t, answeringLab(t, "hi").run(t, ask, "{waitForOutbound: {conversation: {id: bob}, timeoutMs: 20}}"), verdict.Failed, "hi (in alice)")
}

func TestAWaitThatIsNeverAwaitedIsAnError(t *testing.T) {
	for _, source := range []string{
		"(transport.waitForOutbound({textIncludes: 'RIGHT'}), 1)",
		"(transport.waitForOutbound({textIncludes: 'WRONG'}), 1)",
		"['RIGHT'].forEach(async text => { await transport.waitForOutbound({textIncludes: text}) })",
		"['RIGHT'].map(text => transport.waitForOutbound({textIncludes: text, timeoutMs: 1}))",
	} {
		t.Run(source, func(t *testing.T) {
			result := answeringLab(t, "WRONG").run(t, ask, expr(source), "{call: sleep, args: [20]}")
			expect(t, result, verdict.Error, "t.yaml:8: transport.waitForOutbound gives a promise that is never awaited")
		})
	}
	expect(t, newLab(t).run(t, expr("(Promise.reject(new Error('lost')), 1)")), verdict.Error, "a promise that nothing awaited was rejected: lost")
	expect(t, answeringLab(t, "hi").run(t, expr("{wait: transport.waitForOutbound({})}"), ask, expr("got.wait")), verdict.Passed)
}

func TestAFlowPassesOnlyWithACheckThatCouldHaveFailed(t *testing.T) {
	for action, phase := range map[string]verdict.Phase{
		ask:                verdict.Error,
		assertion("true"):  verdict.Error,
		assertion("1 < 2"): verdict.Error,
		expr("1 === 2"):    verdict.Error,
		"{try: {actions: [" + getReply + "], catch: []}}":                    verdict.Error,
		"{forEach: {items: [], item: v, actions: [" + holds + "]}}":          verdict.Error,
		"{try: {actions: [" + getReply + "], catch: [{throw: late}]}}":       verdict.Passed,
		"{try: {actions: [" + getReply + "], finally: [" + expr("1") + "]}}": verdict.Passed,
		`{if: {expr: "config.n > 5", then: [{throw: bad}]}}`:                 verdict.Passed,
		expr("(() => { if (config.n > 5) throw new Error('bad') })()"):       verdict.Passed,
	} {
		t.Run(action, func(t *testing.T) {
			result := answeringLab(t, "hi").runFile(t.Context(), t, scenario("config: {n: 2}", step(ask, action)))
			if expect(t, result, phase); phase == verdict.Error {
				equal(t, "reason", result.Reason, verdict.ReasonNoCheck)
			}
		})
	}
}

func TestAnAssertionThatDoesNotWaitForTheBotBlamesItForNothing(t *testing.T) {
	answered := assertion("state.getSnapshot().messages.length === 2")
	l := newLab(t)
	expect(t, l.run(t, ask, answered), verdict.Failed)
	l = newLab(t)
	l.work = func() (string, error) { return "a turn runs", nil }
	expect(t, l.run(t, ask, answered), verdict.Error, "t.yaml:8: ", "wait for its reply first")
}

func TestAReplyAnswersOneMessage(t *testing.T) {
	const wait = "{waitForOutbound: {textIncludes: RIGHT, timeoutMs: 100}}"
	run := func(second, lastWait string) verdict.Result {
		l, replies := newLab(t), []string{"RIGHT", second}
		l.answer = func(bus.Message) { l.say(replies[0]); replies = replies[1:] }
		return l.run(t, ask, getReply, ask, lastWait)
	}
	expect(t, run("WRONG", wait), verdict.Failed, "it answered an earlier message")
	expect(t, run("RIGHT", "{waitForOutbound: {textIncludes: RIGHT}}"), verdict.Passed)
	expect(t, run("WRONG", "{waitForOutbound: {textIncludes: RIGHT, sinceIndex: 0}}"), verdict.Passed)
}

func TestAWaitInTheWrongKindOfRoomBlamesTheBotForNothing(t *testing.T) {
	const send = "{sendInbound: {conversation: {id: room, kind: group}, text: hi}}"
	expect(t, newLab(t).run(t, send, "{waitForOutbound: {conversation: {id: room, kind: channel}, timeoutMs: 1}}"), verdict.Error, "wrote to room with the kind group")
	expect(t, newLab(t).run(t, send, "{waitForOutbound: {conversation: {id: room, kind: group}, timeoutMs: 1}}"), verdict.Failed)
}

func TestATimeoutInSecondsBlamesTheBotForNothing(t *testing.T) {
	l := newLab(t)
	l.work = func() (string, error) { return "a turn runs", nil }
	expect(t, l.run(t, ask, "{waitForOutbound: {timeoutMs: 30}}"), verdict.Error, "a timeout is in milliseconds")
}

func TestAWaitInAnotherCaseThanTheFilesOwnIsAMistake(t *testing.T) {
	const wait = "{waitForOutbound: {textIncludes: order shipped, timeoutMs: 400}}"
	expect(t, answeringLab(t, "Order shipped").run(t, ask, wait), verdict.Failed, "Order shipped")
	expect(t, answeringLab(t, "Order shipped").run(t, expr("'Order shipped'"), ask, wait), verdict.Error, "the file itself has it as")
}

func TestAWaitWithAnotherSeparatorThanTheFilesOwnIsAMistake(t *testing.T) {
	expect(t, answeringLab(t, "ECHO-1").run(t, expr("'ECHO-1'"), ask, "{waitForOutbound: {textIncludes: ECHO_1, timeoutMs: 400}}"), verdict.Error, "the file itself has it as")
}

func TestATimeoutInSecondsIsAMistakeAlsoIfTheBotFinishesJustAfterIt(t *testing.T) {
	l := newLab(t)
	l.work = func() (string, error) { l.say("late"); return "", nil }
	expect(t, l.run(t, ask, "{waitForOutbound: {timeoutMs: 30}}"), verdict.Error, "a timeout is in milliseconds")
}

func TestAWaitInAThreadThatTheFlowNeverUsedIsAMistake(t *testing.T) {
	const (
		create = "{call: state.createThread, args: [{conversationId: room, title: a, createdBy: alice}], saveAs: thread}"
		wait   = "{waitForOutbound: {threadId: {ref: thread.id}, timeoutMs: 400}}"
	)
	expect(t, newLab(t).run(t, create, "{sendInbound: {conversation: {id: room, kind: channel}, text: hi}}", wait), verdict.Error, "never wrote in")
	expect(t, newLab(t).run(t, create, "{sendInbound: {conversation: {id: room, kind: channel}, threadId: {ref: thread.id}, text: hi}}", wait), verdict.Failed)
}

func TestATranscriptOfAMisspeltConversationIsNotEmpty(t *testing.T) {
	for id, want := range map[string]verdict.Phase{"#alice": verdict.Error, "dm:alice": verdict.Error, "Alice": verdict.Error, "alice2": verdict.Passed} {
		expect(t, answeringLab(t, "hi").run(t, ask, assertion("readTransportTranscript(state, {conversationId: '"+id+"'}).length === 0")), want)
	}
}

func TestARuleThatReadsASlipOfTheFlowsFileIsAMistake(t *testing.T) {
	for name, want := range map[string]verdict.Phase{"notes.md": verdict.Error, "other.md": verdict.Failed} {
		file := "title: T\nscenario: {id: t, surface: test, mock: {rules: [{match: {prompt: a}, reply: b}, {match: {prompt: ping}, calls: [{tool: read, args: {path: " + name + "}}], reply: a}]}}\nflow:\n" +
			step(expr("await fs.writeFile(path.join(env.gateway.workspaceDir, 'note.md'), 'a')"), ask, "{waitForOutbound: {timeoutMs: 400}}")
		expect(t, newLab(t).runFile(t.Context(), t, file), want)
	}
}
