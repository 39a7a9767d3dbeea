package flow

import (
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// exchange records how a flow got an answer (through the chat or by a direct call), and how long that took. Times are
// Unix milliseconds.
type exchange struct {
	mu          sync.Mutex
	posture     verdict.Posture
	stimulusAt  int64
	roundTripMs int64
}

// called records a call to the Gateway, and reports whether it makes the bot act. The result's posture is derived from
// these calls, whatever the scenario file declares.
func (e *exchange) called(effect client.Effect) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch {
	case effect.Approval:
		e.posture, e.stimulusAt = verdict.NativeApproval, time.Now().UnixMilli()
	case effect.Direct:
		e.posture, e.stimulusAt = verdict.DirectGateway, time.Now().UnixMilli()
	default:
		return false
	}
	return true
}

func (e *exchange) stimulated(at int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.stimulusAt = at
}

// answered times the first answer. An approval's round trip lasts until the last, which tells of the decision.
func (e *exchange) answered(at int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.stimulusAt > 0 && at >= e.stimulusAt && (e.roundTripMs == 0 || e.posture == verdict.NativeApproval) {
		e.roundTripMs = max(at-e.stimulusAt, 1)
	}
}

// setPosture sets the result's posture. It trusts the file's declared posture for a probe that failed before making
// its call, but never when the file declares the user's path.
func (s *session) setPosture(result *verdict.Result) {
	if _, states := s.Transport.(transport.Addresser); !states {
		return
	}
	s.exchange.mu.Lock()
	defer s.exchange.mu.Unlock()
	result.Posture, result.RoundTripMs = s.exchange.posture, s.exchange.roundTripMs
	if result.Posture != "" {
		return
	}
	result.Posture = verdict.UserPath
	for _, posture := range []verdict.Posture{verdict.DirectGateway, verdict.NativeApproval} {
		if s.scenario.Execution.Config["posture"] == string(posture) {
			result.Posture = posture
		}
	}
}
