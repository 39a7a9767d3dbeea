package compare

import (
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// chat is a failure's message, what the flow sent and what the bot said.
type chat struct{ message, sent, said string }

func (c chat) result() verdict.Result {
	return verdict.Result{Phase: verdict.Failed, Message: c.message, Steps: make([]verdict.Step, 1), Trace: verdict.Trace{
		{Kind: v1alpha1.MomentUser, Text: c.sent}, {Kind: v1alpha1.MomentBot, Text: c.said},
	}}
}

func why(lines ...string) string {
	return "silent\n" + verdict.AccountOpening + strings.Join(lines, "\n")
}

func TestAFingerprintIgnoresWhatDiffersInEveryRun(t *testing.T) {
	for _, pair := range [][2]chat{
		{{"no kzmwpq!", "say M-kzmwpq", "M-kzmwpq"}, {"no 4hx0aa!", "say M-4hx0aa", "M-4hx0aa"}},
		{{message: "run 0b9e3c1a-7f21-4c55-9d10-aaaaaaaaaaaa"}, {message: "run 12345678-abcd-4c55-bbbb-0123456789ab"}},
		{{said: "token 3fa9c1d2"}, {said: "token 12345678"}},
		{{said: "sent at 2026-09-01T12:00:01.123Z, 1788000000000"}, {said: "sent at 2026-09-02T00:10:59.001Z, 1788000012345"}},
		{{message: "gave up after 30012ms, 1.5 s late"}, {message: "gave up after 30140ms, 2 s late"}},
		{{message: "GET http://127.0.0.1:40123/x on port 40123"}, {message: "GET http://127.0.0.1:35001/x on port 35001"}},
		{{message: "no /tmp/clawqa-lab12/state/a.md"}, {message: "no /tmp/clawqa-labxy/state/a.md"}},
		{{message: why("tool failed in 12ms", "no answer")}, {message: why("no answer", "tool failed in 9ms", "tool failed in 30ms")}},
		{{message: "silent. Its log ends:\nloaded 3 plugins"}, {message: "silent. Its log ends:\nready\nidle"}},
		{{message: "silent\n2026-09-01T12:00:01Z [gateway] ready"}, {message: "silent"}},
	} {
		if a, b := PointOf(pair[0].result()), PointOf(pair[1].result()); a != b {
			t.Errorf("%q differs from %q", pair[0], pair[1])
		}
	}
}

func TestAFingerprintTellsCausesApart(t *testing.T) {
	for _, pair := range [][2]chat{
		{{"assertion failed", "help", "Hello there"}, {"assertion failed", "help", "Something went wrong"}},
		{{said: "within 30 days"}, {said: "within 45 days"}},
		{{message: why("the sender is not listed")}, {message: why("rooms are disabled")}},
		{{said: "你好"}, {said: "错误"}},
		{{message: "got HTTP 401"}, {message: "got HTTP 500"}},
		{{message: "wanted 3 replies, got 2"}, {message: "wanted 3 replies, got 0"}},
		{{message: "got:\nmodel gpt-4o"}, {message: "got:\nmodel gpt-5"}},
		{{message: "no /tmp/lab/a.md"}, {message: "no /tmp/lab/b.md"}},
		{{"wrong", "3fa9c1d2 then 77aa01bc", "3fa9c1d2"}, {"wrong", "0c0c12ab then 9d9d34ef", "9d9d34ef"}},
	} {
		if a, b := PointOf(pair[0].result()), PointOf(pair[1].result()); a.Fingerprint == b.Fingerprint {
			t.Errorf("%q passes for %q", pair[0], pair[1])
		}
	}
	unheard, heard := chat{}.result(), chat{}.result()
	heard.Trace = append(heard.Trace, v1alpha1.Moment{Kind: v1alpha1.MomentPrompt})
	if PointOf(unheard) == PointOf(heard) {
		t.Error("a bot that never asked its model passes for one that did")
	}
}

func TestAnEarlierTurnOfALoopIsSoonerWhateverItsLine(t *testing.T) {
	turn := func(number, line, kept int) v1alpha1.FailurePoint {
		result := chat{}.result()
		result.Line, result.Trace = line, slices.Repeat(result.Trace, number).Bounded(kept, 100)
		return PointOf(result)
	}
	if order(turn(2, 12, 100), turn(9, 11, 100)) >= 0 {
		t.Error("turn 2 is not before turn 9")
	}
	if order(turn(60, 11, 100), turn(60, 11, 90)) != 0 {
		t.Error("the turns of a trace that was cut were counted")
	}
}
