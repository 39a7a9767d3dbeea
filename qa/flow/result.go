package flow

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Limits, in bytes, on the texts in a result.
const (
	maxMessage        = 4 << 10
	maxDetails        = 64 << 10
	maxTranscript     = 4 << 10
	maxTranscriptLine = 600
	maxNotes          = 20
)

func classify(err error) (verdict.Phase, string) {
	if fault, ok := errors.AsType[*verdict.Failure](err); ok {
		return verdict.Error, fault.Reason
	}
	if open, ok := errors.AsType[undecided](err); ok {
		return verdict.Error, open.reason
	}
	_, skipped := errors.AsType[skip](err)
	_, turn := errors.AsType[turnFailed](err)
	_, overran := errors.AsType[overrun](err)
	switch {
	case err == nil:
		return verdict.Passed, ""
	case errors.Is(err, errCancelled):
		return verdict.Cancelled, verdict.ReasonCancelled
	case skipped:
		return verdict.Skipped, verdict.ReasonNotApplicable
	case turn:
		return verdict.Failed, verdict.ReasonTurnFailed
	case overran:
		return verdict.Failed, verdict.ReasonFlowTimedOut
	}
	return verdict.Failed, verdict.ReasonStepFailed
}

// result describes a flow that ended with err, which is nil for a pass.
func (s *session) result(err error) verdict.Result {
	var result verdict.Result
	result.Phase, result.Reason = classify(err)
	s.setPosture(&result)
	result.Trace = s.chat()
	result.ReplyMs = result.Trace.ReplyTimes()
	if err != nil {
		status := verdict.StepFail
		if result.Phase == verdict.Skipped {
			status = verdict.StepSkip
		}
		result.Step = s.record.finish(status, err.Error())
		result.Message = text.Ends(s.Redact(err.Error()), maxMessage)
		result.Transcript = s.transcriptTail()
	}

	s.record.mu.Lock()
	defer s.record.mu.Unlock()
	if result.Step != "" && s.record.line > 0 {
		result.Line = s.record.line
		if result.Reason == verdict.ReasonScriptError {
			result.Message = fmt.Sprintf("%s:%d: %s", s.record.source, s.record.line, result.Message)
		}
		result.Notes = append(result.Notes, fmt.Sprintf("stopped at %s:%d", s.record.source, s.record.line))
	}
	for _, note := range s.record.notes {
		result.Notes = append(result.Notes, text.Ends(s.Redact(note), maxMessage))
	}
	for _, step := range s.record.steps {
		if result.Step == "" && result.Phase == verdict.Skipped && step.Status == verdict.StepSkip {
			result.Step = step.Name
		}
		step.Name, step.Details = s.Redact(step.Name), text.Ends(s.Redact(step.Details), maxDetails)
		result.Steps = append(result.Steps, step)
	}
	result.Step = s.Redact(result.Step)
	result.Files, result.Observations = maps.Clone(s.record.files), slices.Clone(s.record.observations)
	return result
}

// transcriptTail gives the last messages, one a line, with where each was said.
func (s *session) transcriptTail() string {
	var lines []string
	size := 0
	for _, message := range slices.Backward(s.Transport.State().Snapshot().Messages) {
		place := string(message.Conversation.Kind) + ":" + message.Conversation.ID
		if message.ThreadID != "" {
			place += "/" + message.ThreadID
		}
		if message.Deleted {
			place += ", deleted"
		}
		line := text.Ends(s.Redact("["+place+"] "+s.transcriptLine(message)), maxTranscriptLine)
		if size += len(line); size > maxTranscript {
			lines = append(lines, "[earlier messages cut]")
			break
		}
		lines = append(lines, line)
	}
	slices.Reverse(lines)
	return strings.Join(lines, "\n")
}
