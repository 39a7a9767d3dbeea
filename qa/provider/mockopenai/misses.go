package mockopenai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
)

const (
	maxKeptMisses = 200
	maxTaskBytes  = 4 << 10
)

// nearMiss returns the condition that failed, for a rule that matches what the user said but not the rest of the
// request. It returns "" if the rule does not match what the user said.
func (r *rule) nearMiss(t *turn) string {
	s := r.matchStateOf(t)
	if s == nil || !r.match.onUsersWords().holds(s) {
		return ""
	}
	for _, test := range r.match {
		if !test.holds(s) {
			return fmt.Sprintf("rule %q fits the prompt, but the request does not meet its condition %s", r.name, excerpt(test.text))
		}
	}
	return ""
}

// fitsWords reports whether the rule is about a user's message with this text.
func (r *rule) fitsWords(text string) bool {
	words := r.match.onUsersWords()
	return len(words) > 0 && words.holds(r.matchStateOf(newTurn(&request{items: []item{{kind: userMessage, text: text}}})))
}

func (r *rule) canBeSilent() bool {
	return slices.ContainsFunc(r.replies, func(reply reply) bool { return reply.failure == "" && wording.IsSilent(reply.text) })
}

// noteMiss records a turn that no rule answered. If the turn's input contains the fallback text, it marks the previous
// miss as Spread.
func (j *journal) noteMiss(t *turn, d decision) {
	handed := slices.ContainsFunc(t.items[max(t.taskAt, 0):], func(it item) bool {
		return (it.kind == toolResult || wording.FollowUp.MatchString(it.text)) && strings.Contains(it.text, provider.Fallback)
	})
	j.mu.Lock()
	defer j.mu.Unlock()
	if handed && len(j.missed) > 0 {
		j.missed[len(j.missed)-1].Spread = true
	}
	if results := t.resultsAfter(t.taskAt); d.own && len(results) > 0 {
		j.malformed = cmp.Or(t.mistakeBehind(results[len(results)-1]), j.malformed)
	}
	if d.unanswered != "" {
		task := t.task()
		j.keepMiss(provider.Miss{Task: text.Last(task, maxTaskBytes), Why: d.unanswered, ByGateway: d.byGateway})
	}
}

// keepMiss needs the journal's lock.
func (j *journal) keepMiss(miss provider.Miss) {
	j.missed = append(j.missed[max(0, len(j.missed)+1-maxKeptMisses):], miss)
}

// toolName matches a name in prose that is most likely a tool's, as the Gateway lists those that it does not declare.
var toolName = regexp.MustCompile(`\b[a-z]+(_[a-z]+)+\b`)

// mistakeBehind says what is wrong with the call that had this result, if its rule is to blame.
func (t *turn) mistakeBehind(result item) string {
	if strings.Contains(result.text, wording.BadArguments) {
		return "gives a tool arguments that it does not take: " + excerpt(result.text)
	}
	if !result.looksFailed() {
		return ""
	}
	if meant := spelling.SlipOf(result.tool, slices.Concat(t.tools, toolName.FindAllString(t.instructions, -1))); meant != "" {
		return fmt.Sprintf("calls the tool %q; did you mean %q?", result.tool, meant)
	}
	return ""
}

func (s *Server) listMisses(w http.ResponseWriter, r *http.Request) {
	var said []string
	if !readJSON(w, r, &said) {
		return
	}
	rules, log := s.engine.Load(), s.journal.Load()
	log.mu.Lock()
	misses := provider.Misses{Requests: slices.Clone(log.missed), Malformed: log.malformed}
	log.mu.Unlock()
	for _, unused := range rules.unusedRules() {
		misses.UnusedSilence = misses.UnusedSilence || unused.canBeSilent()
		why := unused.why
		if why == "" && slices.ContainsFunc(said, unused.fitsWords) {
			why = fmt.Sprintf("rule %q fits a message that the flow sent, but no request has held that message", unused.name)
			// The newest request is then most likely what the Gateway made of that message.
			if last := len(misses.Requests) - 1; last >= 0 && len(said) > 0 && unused.fitsWords(said[len(said)-1]) {
				misses.Requests[last].ByGateway = true
			}
		} else if why == "" {
			why = fmt.Sprintf("rule %q matched no request", unused.name)
		}
		misses.UnusedRules = append(misses.UnusedRules, why)
	}
	writeJSON(w, http.StatusOK, misses)
}

// readJSON decodes a request's body, or else answers it and returns false.
func readJSON(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		return false
	}
	if err := json.Unmarshal(body, into); err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return false
	}
	return true
}
