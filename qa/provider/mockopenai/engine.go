package mockopenai

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
)

const (
	maxSpentReplies = 4096
	callPrefix      = "call_mock_"
)

// decision is an answer and how it came about.
type decision struct {
	answer
	rule string
	// unanswered says why no rule gave the answer, which is then the fallback.
	unanswered string
	// byGateway is true if a rule of the scenario's missed because of what the Gateway sent.
	byGateway bool
	// own is true if a rule of the scenario's matched the request.
	own bool
}

// engine answers turns from a scenario's rules and then the built-in ones.
type engine struct {
	script

	mu      sync.Mutex
	matched map[*rule]bool
	// nearMisses says why each of the scenario's rules last missed a turn that it was meant for.
	nearMisses map[*rule]string
	// spent identifies the once-only replies that were sent, oldest first.
	spent [][sha256.Size]byte
}

func newEngine(own script) *engine {
	return &engine{script: own, matched: map[*rule]bool{}, nearMisses: map[*rule]string{}}
}

func (e *engine) decide(t *turn) (d decision) {
	if t.waitingRun != "" {
		d.tool, d.args = wording.WaitCall(t.waitingRun)
		return d
	}
	ownMatched := false
	defer func() { d.own = ownMatched }()
	nearMiss := ""
	for i, r := range slices.Concat(e.own, builtinRules()) {
		s, own := r.begin(t), i < len(e.own)
		if s == nil {
			if own {
				nearMiss = cmp.Or(e.noteNearMiss(r, t), nearMiss)
			}
			continue
		}
		e.mu.Lock()
		e.matched[r] = true
		e.mu.Unlock()
		ownMatched = ownMatched || own

		next, err := r.nextCall(s)
		if next == nil && len(r.replies) > 0 {
			next, err = r.firstReply(s, func(index int) bool { return e.claim(t, r, index) })
		}
		// If this rule matched but cannot answer, no later rule may. A built-in one could echo the text that the prompt
		// asks for, and the scenario would pass without its tool call.
		if err != nil {
			why := fmt.Sprintf("rule %q matched, but %v", r.name, err)
			if result := s.newest().text; result != "" {
				why += ", after the tool's result: " + excerpt(result)
			}
			return unanswered(why, own || nearMiss != "" || s.newest().looksFailed())
		}
		if next != nil {
			return decision{answer: *next, rule: r.name}
		}
	}
	return unanswered(cmp.Or(nearMiss, "no rule matched"), nearMiss != "")
}

func unanswered(reason string, byGateway bool) decision {
	return decision{answer: answer{text: provider.Fallback}, unanswered: reason, byGateway: byGateway}
}

func (e *engine) noteNearMiss(r *rule, t *turn) string {
	why := r.nearMiss(t)
	if why != "" {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.nearMisses[r] = why
	}
	return why
}

func (e *engine) claim(t *turn, r *rule, index int) bool {
	key := sha256.Sum256(fmt.Appendf(nil, "%p %d %q %q %q", r, index, t.session, t.historyBeforeRetries(), t.task()))
	e.mu.Lock()
	defer e.mu.Unlock()
	if slices.Contains(e.spent, key) {
		return false
	}
	e.spent = append(e.spent[max(0, len(e.spent)+1-maxSpentReplies):], key)
	return true
}

// unusedRule is a rule of the scenario's that no request has matched, and why if one came near.
type unusedRule struct {
	*rule
	why string
}

func (e *engine) unusedRules() (unused []unusedRule) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, r := range e.own {
		if !e.matched[r] {
			unused = append(unused, unusedRule{r, e.nearMisses[r]})
		}
	}
	return unused
}

var notInID = regexp.MustCompile(`[^\w-]`)

// address sets the wire form and the id of the answer's tool call. The id is a hash of the whole request body, since
// the Gateway pairs calls and results by id across a conversation.
func (a *answer) address(r *request, body []byte) {
	if a.tool == "" {
		return
	}
	a.wire = wrapCall(r.tools, a.tool, a.args)
	sum := sha256.Sum256(body)
	a.callID = fmt.Sprintf("%s%s_%x", callPrefix, notInID.ReplaceAllString(a.tool, "_"), sum[:5])
}

func (a answer) itemID() string { return strings.Replace(a.callID, "call_", "fc_", 1) }
