package mockopenai

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// rule is a compiled entry of a script or of scenario.mock.rules.
type rule struct {
	name    string
	match   condition
	calls   []call
	replies []reply
	// groups has an empty value for each of the rule's named groups, so that a group that captured nothing still hides
	// the standard value of that name.
	groups map[string]string
	// spansFollowUps is true if the rule matches on the task, so that its calls outlast the Gateway's follow-ups.
	spansFollowUps bool
	// readsInstructions is true if the rule can tell an agent's turn from a request for a summary.
	readsInstructions bool
}

type call struct {
	tool, text string
	phase      string
	args       map[string]any
	when       condition
	capture    []*regexp.Regexp
}

type reply struct {
	answer
	when condition
	once bool
}

// answer is what the model says in one response.
type answer struct {
	text, reasoning string
	chunks          int
	delay           time.Duration
	// phase tells a remark before a call from the answer itself, where a wire format has it.
	phase string
	// preview, if set, is streamed in place of the text, where a wire format ends with the whole text.
	preview string
	// pause comes after the deltas.
	pause time.Duration
	// failure, if set, ends the response as an error: with status if that is set, or else inside the stream.
	failure string
	status  int
	// code names the failure, and retryAfter is when the Gateway may ask again.
	code       string
	retryAfter time.Duration

	tool   string
	args   map[string]any
	callID string
	wire   wireCall
}

// begin returns the rule's view of a turn, or nil if the rule does not match.
func (r *rule) begin(t *turn) *matchState {
	if s := r.matchStateOf(t); s != nil && r.match.holds(s) {
		return s
	}
	return nil
}

// matchStateOf returns the state for matching the rule against a turn. It is nil for a compaction request, unless the rule
// reads the instructions.
func (r *rule) matchStateOf(t *turn) *matchState {
	if t.isCompaction() && !r.readsInstructions {
		return nil
	}
	start := t.promptAt
	if r.spansFollowUps {
		start = t.taskAt
	}
	return &matchState{turn: t, results: t.resultsAfter(start), captures: maps.Clone(r.groups)}
}

// nextCall replays the rule's calls against the turn's results and returns the first without one, or nil.
// Progress is read from the request alone, so a retried request gets the same call and a finished call never recurs.
func (r *rule) nextCall(s *matchState) (*answer, error) {
	results := s.results
	defer func() { s.results = results }()
	used := 0
	for i, c := range r.calls {
		// Evaluate each call's condition against only the results that came before that call.
		s.results = results[:used]
		if !c.when.holds(s) {
			continue
		}
		fill := filler{state: s}
		tool := fill.text(c.tool)
		if at := indexOfResult(results[used:], tool); at >= 0 {
			used += at + 1
			for _, pattern := range c.capture {
				s.capture(pattern, results[used-1].text)
			}
			continue
		}
		// A later call's result means that compaction has removed this one's.
		if slices.ContainsFunc(r.calls[i+1:], func(later call) bool { return indexOfResult(results[used:], later.tool) >= 0 }) {
			continue
		}
		next := &answer{tool: tool, args: fill.args(c.args), text: fill.text(c.text), phase: c.phase}
		return next, fill.err
	}
	return nil, nil
}

func indexOfResult(results []item, tool string) int {
	return slices.IndexFunc(results, func(result item) bool { return strings.EqualFold(result.tool, tool) })
}

// firstReply returns the first reply that applies. claim reports whether a once-only reply is still unused, and uses it.
func (r *rule) firstReply(s *matchState, claim func(index int) bool) (*answer, error) {
	reason := errors.New("none of its replies applies")
	for i, candidate := range r.replies {
		if !candidate.when.holds(s) {
			continue
		}
		fill := filler{state: s}
		said := candidate.answer
		said.text, said.reasoning, said.failure = fill.text(said.text), fill.text(said.reasoning), fill.text(said.failure)
		said.preview = fill.text(said.preview)
		if fill.err != nil {
			reason = fill.err
		} else if !candidate.once || claim(i) {
			return &said, nil
		}
	}
	return nil, reason
}
