package mockopenai

import (
	"net/http"
	"sync"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
)

const toolFailure = `{"status": "error", "error": "` + sabotage.WrongText + `"}`

// saboteur makes the model's answers wrong for `clawqa prove`, and counts the answers and tool calls that it could
// change.
type saboteur struct {
	mu   sync.Mutex
	kind sabotage.Kind
	done sabotage.Model
	// spoilt has the ids of the calls that were made to fail.
	spoilt map[string]bool
}

// spoilResults replaces the results of sabotaged calls with a failure, since a tool with no required argument succeeds
// even with broken arguments.
func (s *saboteur) spoilResults(asked *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range asked.items {
		if it := &asked.items[i]; it.kind == toolResult && s.spoilt[it.callID] {
			it.text, it.failed = toolFailure, true
		}
	}
}

// spoil sabotages an answer that address has completed. The journal keeps a call's original arguments, so that only a
// check of its result or its effect can catch it.
func (s *saboteur) spoil(t *turn, d *decision) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if results := t.resultsAfter(t.promptAt); len(results) > 0 && !results[len(results)-1].looksFailed() {
		s.done.ToolsWorked++
	}
	switch {
	case d.tool != "":
		if s.done.ToolCalls++; s.kind == sabotage.FailingTools {
			s.spoilt[d.callID], d.wire = true, wrapCall(t.tools, d.tool, unusable(d.args))
		}
	case d.failure == "" && d.unanswered == "" && !wording.IsSilent(d.text):
		if s.done.Answers++; s.kind == sabotage.WrongReply {
			d.text = sabotage.WrongText
		}
	}
}

// unusable returns arguments of a type that no tool's schema takes.
func unusable(args map[string]any) map[string]any {
	broken := map[string]any{}
	for name := range args {
		broken[name] = []any{[]any{nil}}
	}
	return broken
}

func (s *Server) putSabotage(w http.ResponseWriter, r *http.Request) {
	var kind sabotage.Kind
	if !readJSON(w, r, &kind) {
		return
	}
	saboteur := &s.journal.Load().saboteur
	saboteur.mu.Lock()
	done := saboteur.done
	saboteur.kind, saboteur.done = kind, sabotage.Model{}
	saboteur.mu.Unlock()
	writeJSON(w, http.StatusOK, done)
}

func (it item) looksFailed() bool { return it.failed || wording.ErrorEnvelope.MatchString(it.text) }
