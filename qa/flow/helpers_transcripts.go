package flow

import (
	"context"
	"fmt"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
)

func init() {
	register("Stored state",
		helper{name: "readSessionTranscriptSummary", signature: "(env, sessionKey, options)", fn: (*session).summarizeTranscript,
			doc: "`finalText`, `hasDirectReplySelfMessage`, `eventCursor`, `userMessageCount`, `userMessagesSinceReset`, `compactionSummaries`, `lastMessageRole`, " +
				"`lastAssistantStopReason`, `lastAssistantErrorMessage`, `lastAssistantToolNames`, and by tool " +
				"`assistantToolCallCounts`, `completedToolCallCounts` and `successfulToolCallCounts`. An empty session fails unless `allowEmpty`."},
		helper{name: "readSessionToolActivity", signature: "(env, sessionKey, options)", fn: (*session).readToolActivity,
			doc: "The session's tool calls in order: `toolName`, `toolCallId`, `input`, `result`, `isError`, `completed` and `successful`."},
	)
}

type transcriptOptions struct {
	AfterEventCursor int  `json:"afterEventCursor"`
	AllowEmpty       bool `json:"allowEmpty"`
}

// readTranscript returns a session's events after a cursor, and the cursor of its end.
func (s *session) readTranscript(ctx context.Context, key string, options transcriptOptions) ([]transcript.Event, int, error) {
	if key == "" {
		return nil, 0, mistake("a session key is needed to read a transcript")
	}
	stored, err := s.stored().Transcript(ctx, key)
	if err != nil {
		return nil, 0, err
	}
	if len(stored) == 0 && !options.AllowEmpty {
		return nil, 0, fmt.Errorf("session transcript is empty or missing for %s", key)
	}
	if options.AfterEventCursor < 0 || options.AfterEventCursor > len(stored) {
		return nil, 0, mistake("afterEventCursor %d is outside the %d events of %s", options.AfterEventCursor, len(stored), key)
	}
	events, err := transcript.Decode(stored)
	if err != nil {
		return nil, 0, rpc.Unsupported("the transcript of %s has a shape that clawqa does not know: %v", key, err)
	}
	return events[options.AfterEventCursor:], len(stored), nil
}

func (s *session) summarizeTranscript(ctx context.Context, _ unused, key string, options transcriptOptions) (transcript.Summary, error) {
	events, cursor, err := s.readTranscript(ctx, key, options)
	return transcript.Summarize(events, cursor, defaultRecipient), err
}

func (s *session) readToolActivity(ctx context.Context, _ unused, key string, options transcriptOptions) ([]transcript.ToolCall, error) {
	events, _, err := s.readTranscript(ctx, key, options)
	return transcript.ToolCalls(events), err
}
