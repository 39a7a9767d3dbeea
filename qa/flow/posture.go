package flow

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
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
	// measuredMs is the round trip that a step has given itself.
	measuredMs int64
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

// readRoundTrip takes the round trip from a step's resultExpr, unless that is nil.
func (s *session) readRoundTrip(ctx context.Context, result *catalog.Expr) error {
	if result == nil {
		return nil
	}
	s.record.reach(result.Line)
	value, err := s.evaluate(ctx, result.Value())
	if err != nil {
		return err
	}
	text, err := s.formatDetails(ctx, value)
	s.exchange.mu.Lock()
	defer s.exchange.mu.Unlock()
	s.exchange.measuredMs = cmp.Or(gjson.Get(text, "[rttMeasurement.finalMatchedReplyRttMs,timing.rttMs,rttMs].0").Int(), s.exchange.measuredMs)
	return err
}

// setPosture sets the result's posture. It trusts the file's declared posture for a probe that failed before making
// its call, but never when the file declares the user's path.
func (s *session) setPosture(result *verdict.Result) {
	s.exchange.mu.Lock()
	defer s.exchange.mu.Unlock()
	if _, states := s.Transport.(transport.Addresser); !states && s.exchange.measuredMs == 0 {
		return
	}
	result.Posture, result.RoundTripMs = s.exchange.posture, cmp.Or(s.exchange.measuredMs, s.exchange.roundTripMs)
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
