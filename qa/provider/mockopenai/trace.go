package mockopenai

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	tracedRequests = 40
	// tracedBytes is the longest text in a trace. A longer one is left out, not cut, since the runner could not redact
	// half a secret.
	tracedBytes = 64 << 10
)

func (e record) moments() verdict.Trace {
	told := v1alpha1.Moment{Kind: v1alpha1.MomentPrompt, Who: e.Model, Text: wording.Sender.ReplaceAllString(e.Prompt, "")}
	if e.RequestKind == "tool-continuation" {
		told.Kind, told.Text = v1alpha1.MomentResult, e.ToolOutput
	}
	said := v1alpha1.Moment{Kind: v1alpha1.MomentReply, Text: e.Reply, Note: cmp.Or(e.Unanswered, e.ErrorCode)}
	if e.PlannedToolName != "" {
		args, _ := json.Marshal(e.PlannedToolArgs) // They came from JSON.
		said.Kind, said.Who, said.Text = v1alpha1.MomentCall, e.PlannedToolName, string(args)
	}
	both := verdict.Trace{told, said}
	for i := range both {
		if both[i].AtMs, both[i].Text = e.AtMs, strings.TrimSpace(both[i].Text); len(both[i].Text) > tracedBytes {
			both[i].Text = "[too long to show]"
		}
	}
	return both
}

func (s *Server) listMoments(w http.ResponseWriter, _ *http.Request) {
	log := s.journal.Load()
	log.mu.Lock()
	trace := log.trace
	log.mu.Unlock()
	writeJSON(w, http.StatusOK, trace)
}

// bytesPerToken is the usual estimate for English and JSON.
const bytesPerToken = 4

func (e record) usage() v1alpha1.Usage {
	said := len(e.Reply)
	if e.PlannedToolName != "" {
		said += len(e.PlannedToolName) + len(encodeJSON(e.PlannedToolArgs))
	}
	return v1alpha1.Usage{Requests: 1, InputTokens: int64(e.RawByteLength / bytesPerToken), OutputTokens: int64(said / bytesPerToken), Estimated: true}
}

func (s *Server) showUsage(w http.ResponseWriter, _ *http.Request) {
	log := s.journal.Load()
	log.mu.Lock()
	usage := log.usage
	log.mu.Unlock()
	writeJSON(w, http.StatusOK, usage)
}
