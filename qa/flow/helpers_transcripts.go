package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/openclaw/transcript"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Stored state",
		helper{name: "readSessionTranscriptSummary", signature: "(env, sessionKey, options)", fn: (*session).summarizeTranscript,
			doc: "`finalText`, `hasDirectReplySelfMessage`, `eventCursor`, `userMessageCount`, `userMessagesSinceReset`, `compactionSummaries`, `lastMessageRole`, " +
				"`lastAssistantStopReason`, `lastAssistantErrorMessage`, `lastAssistantToolNames`, and by tool " +
				"`assistantToolCallCounts`, `completedToolCallCounts` and `successfulToolCallCounts`. A session that is empty or does not exist fails unless `allowEmpty`. " +
				"Where there are any: `successfulToolCallEvents`, `currentSourceToolDeliveries`, `assistantMirrors`, `lastAssistantContentTypes` and `resetRecallCutoffLine`. " +
				"`probeText` adds `probeTextEndLine`, and `pendingCodeModeExecNeedle` adds `hasPendingCodeModeWait`."},
		helper{name: "readQaSessionTranscriptEvents", signature: "(env, sessionKey, options)", fn: (*session).readEvents,
			doc: "`{normalizedSessionKey, sessionId, events, selectedEvents}`: the events as they are stored, and those after `afterEventCursor`."},
		helper{name: "extractGatewayMessageText", signature: "(message)", doc: "The text of a message of a history or a transcript.",
			fn: textOfMessage},
		helper{name: "readSubagentHandoffReply", signature: "(env, requesterKey, childKey, childResult?, messages?)", fn: (*session).readHandoffReply,
			doc: "The parent's last words in a turn that the child's result began, or undefined. They must quote `childResult`, and be among the history's `messages`, if those are given."},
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
	events, err := s.storedEvents(ctx, key)
	switch {
	case err != nil:
		return nil, 0, err
	case len(events) == 0 && !options.AllowEmpty:
		return nil, 0, s.noTranscript(ctx, key)
	case options.AfterEventCursor < 0 || options.AfterEventCursor > len(events):
		return nil, 0, mistake("afterEventCursor %d is outside the %d events of %s", options.AfterEventCursor, len(events), key)
	}
	s.Saboteur.readSession(key, s.record.at(), len(events) > 0)
	return events[options.AfterEventCursor:], len(events), nil
}

func (s *session) storedEvents(ctx context.Context, key string) ([]transcript.Event, error) {
	stored, err := s.stored().Transcript(ctx, key)
	if err != nil {
		return nil, err
	}
	events, err := transcript.Decode(stored)
	if err != nil {
		return nil, rpc.Unsupported("the transcript of %s has a shape that clawqa does not know: %v", key, err)
	}
	return events, nil
}

// noTranscript blames the Gateway only if it has no other session that the flow may have meant.
func (s *session) noTranscript(ctx context.Context, key string) error {
	missing := fmt.Errorf("session transcript is empty or missing for %s", key)
	keys, _ := s.client(rpcTimeout).Conversations(ctx, s.profile()) // They only add to the error.
	if len(keys) == 0 || slices.Contains(keys, strings.ToLower(key)) {
		return missing
	}
	return ifUncaught(verdict.ReasonScriptError, fmt.Errorf("%w; the Gateway's sessions are %s", missing, s.excerpt(strings.Join(keys, ", "))))
}

type summaryOptions struct {
	transcriptOptions
	transcript.Questions
}

func (s *session) summarizeTranscript(ctx context.Context, _ unused, key string, options summaryOptions) (transcript.Summary, error) {
	events, cursor, err := s.readTranscript(ctx, key, options.transcriptOptions)
	return transcript.Summarize(events, cursor, defaultRecipient, options.Questions), err
}

func (s *session) readEvents(ctx context.Context, _ unused, key string, options transcriptOptions) (params, error) {
	events, _, err := s.readTranscript(ctx, key, transcriptOptions{AllowEmpty: options.AllowEmpty})
	if err != nil {
		return nil, err
	} else if options.AfterEventCursor < 0 || options.AfterEventCursor > len(events) {
		return nil, mistake("afterEventCursor %d is outside the %d events of %s", options.AfterEventCursor, len(events), key)
	}
	stored := make([]json.RawMessage, len(events))
	for i, event := range events {
		stored[i] = event.Stored
	}
	key = fold(key)
	sessions, err := s.stored().Sessions(ctx, openclaw.AgentOf(key))
	var entry struct{ SessionID string }
	_ = json.Unmarshal(sessions[key], &entry) // An empty session may have no row.
	return params{"normalizedSessionKey": key, "sessionId": entry.SessionID, "events": stored, "selectedEvents": stored[options.AfterEventCursor:]}, err
}

func (s *session) readToolActivity(ctx context.Context, _ unused, key string, options transcriptOptions) ([]transcript.ToolCall, error) {
	events, _, err := s.readTranscript(ctx, key, options)
	return transcript.ToolCalls(events), err
}

func textOfMessage(stored json.RawMessage) string {
	var message transcript.Message
	_ = json.Unmarshal(stored, &message) // What is no message has no text.
	return message.Text()
}

func (s *session) readHandoffReply(ctx context.Context, _ unused, parent, child required, result string, shown []json.RawMessage) (any, error) {
	events, _, err := s.readTranscript(ctx, string(parent), transcriptOptions{AllowEmpty: true})
	for _, reply := range slices.Backward(transcript.RepliesToChild(events, string(child), result)) {
		isShown := shown == nil || slices.ContainsFunc(shown, func(message json.RawMessage) bool { return textOfMessage(message) == reply })
		if isShown && strings.Contains(reply, result) {
			return reply, s.refuseFallback(ctx, reply)
		}
	}
	return goja.Undefined(), err
}
