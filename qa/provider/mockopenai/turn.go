package mockopenai

import (
	"regexp"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// turn is the latest exchange in a request, which rules are matched against. A rule sees earlier turns only through
// history.
type turn struct {
	*request
	// promptAt and taskAt index the last user message, and the last that is no follow-up. Both are -1 if there is none.
	promptAt, taskAt int
	input            func() string
}

func newTurn(r *request) *turn {
	t := &turn{request: r, promptAt: -1, taskAt: -1, input: sync.OnceValue(r.allInputText)}
	for i, it := range slices.Backward(r.items) {
		if it.kind != userMessage {
			continue
		}
		t.promptAt, t.taskAt = max(t.promptAt, i), i
		if !wording.FollowUp.MatchString(it.text) {
			break
		}
	}
	return t
}

func (t *turn) textAt(index int) string {
	if index < 0 {
		return ""
	}
	return t.items[index].text
}

func (t *turn) prompt() string { return t.textAt(t.promptAt) }

func (t *turn) task() string { return t.textAt(t.taskAt) }

func (t *turn) history() string {
	return joinText(t.items[:max(t.taskAt, 0)], func(it item) bool { return it.kind == userMessage })
}

// historyBeforeRetries leaves out the copies of the task that come right before it, since releases before 2026.8.1
// retry a turn by sending its message again.
func (t *turn) historyBeforeRetries() string {
	first := max(t.taskAt, 0)
	for i, it := range slices.Backward(t.items[:first]) {
		if it.kind != userMessage {
			continue
		}
		if it.text != t.task() || it.answered {
			break
		}
		first = i
	}
	return joinText(t.items[:first], func(it item) bool { return it.kind == userMessage })
}

// followUp includes the task itself if the Gateway appended its words to that message.
func (t *turn) followUp() string {
	return joinText(t.items[max(t.taskAt, 0):], func(it item) bool {
		return it.kind != toolResult && wording.FollowUp.MatchString(it.text)
	})
}

func (t *turn) context() string {
	return joinText(t.items[t.taskAt+1:], func(it item) bool { return it.kind == contextCarrier })
}

func (t *turn) hasImage() bool { return countImages(t.items[max(t.taskAt, 0):]) > 0 }

func (t *turn) resultsAfter(index int) []item {
	return slices.DeleteFunc(slices.Clone(t.items[index+1:]), func(it item) bool { return it.kind != toolResult })
}

var continuationWord = regexp.MustCompile(`(?i)\b(continue|continuation|retry|resume|compaction)\b`)

// journalResult is the tool result that OpenClaw's scenarios expect in a record. Rules do not use it, since a
// new prompt that merely says "continue" would inherit the previous turn's result.
func (t *turn) journalResult() (item, bool) {
	for _, it := range slices.Backward(t.items) {
		if it.kind == toolResult {
			return it, true
		}
		if it.kind == userMessage && !continuationWord.MatchString(it.text) {
			break
		}
	}
	return item{}, false
}
