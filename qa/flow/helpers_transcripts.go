package flow

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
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

// transcriptEvent is one entry of a session's transcript.
type transcriptEvent struct {
	Type    string            `json:"type"`
	Summary string            `json:"summary"`
	Message transcriptMessage `json:"message"`
}

type transcriptMessage struct {
	Role         string          `json:"role"`
	CustomType   string          `json:"customType"`
	Content      json.RawMessage `json:"content"`
	Details      json.RawMessage `json:"details"`
	ToolCallID   string          `json:"toolCallId"`
	IsError      bool            `json:"isError"`
	StopReason   string          `json:"stopReason"`
	ErrorMessage string          `json:"errorMessage"`
}

type contentBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// blocks reads content that is a list of blocks or a bare string.
func (m transcriptMessage) blocks() (blocks []contentBlock) {
	var text string
	if json.Unmarshal(m.Content, &blocks) != nil && json.Unmarshal(m.Content, &text) == nil {
		return []contentBlock{{Type: "text", Text: text}}
	}
	return blocks
}

func (m transcriptMessage) text() string {
	var parts []string
	for _, block := range m.blocks() {
		if block.Type == "text" {
			parts = append(parts, block.Text)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

// nestedTool starts the type of the record of a call through Tool Search. A version follows it.
const nestedTool = "openclaw.nested-tool."

type transcriptOptions struct {
	AfterEventCursor int  `json:"afterEventCursor"`
	AllowEmpty       bool `json:"allowEmpty"`
}

// readTranscript returns a session's events after a cursor, and the cursor of its end.
func (s *session) readTranscript(ctx context.Context, key string, options transcriptOptions) ([]transcriptEvent, int, error) {
	if key == "" {
		return nil, 0, mistake("a session key is needed to read a transcript")
	}
	agent := ""
	if parts := strings.Split(key, ":"); len(parts) > 2 && parts[0] == "agent" {
		agent = parts[1]
	}
	stored, err := s.queryAgent(ctx, agent, sql(
		`SELECT coalesce(event_json, unzstd(event_zstd)) AS json FROM transcript_events
		JOIN session_nodes ON session_id = current_session_id WHERE session_key IN (?, ?) AND entry_json <> '{}' ORDER BY seq`, key, strings.ToLower(key)))
	if err != nil {
		return nil, 0, err
	}
	if len(stored) == 0 && !options.AllowEmpty {
		return nil, 0, fmt.Errorf("session transcript is empty or missing for %s", key)
	}
	if options.AfterEventCursor < 0 || options.AfterEventCursor > len(stored) {
		return nil, 0, mistake("afterEventCursor %d is outside the %d events of %s", options.AfterEventCursor, len(stored), key)
	}
	events, err := decodeEvents(stored)
	if err != nil {
		return nil, 0, unsupported("the transcript of %s has a shape that clawqa does not know: %v", key, err)
	}
	return events[options.AfterEventCursor:], len(stored), nil
}

// decodeEvents refuses what would otherwise be counted as no message, no text or no tool call.
func decodeEvents(stored []document) ([]transcriptEvent, error) {
	events, sawCall := make([]transcriptEvent, len(stored)), false
	for i, row := range stored {
		if err := json.Unmarshal([]byte(row.JSON), &events[i]); err != nil {
			return nil, fmt.Errorf("event %d: %w", i, err)
		}
		kind, message := events[i].Type, events[i].Message
		blocks := message.blocks()
		sawCall = sawCall || slices.ContainsFunc(blocks, func(b contentBlock) bool { return b.Type == "toolCall" && b.Name != "" })
		var nested toolActivity
		switch {
		case kind == "" || kind == "message" && message.Role == "":
			return nil, fmt.Errorf("event %d has no type or no role", i)
		case (message.Role == "user" || message.Role == "assistant") && blocks == nil:
			return nil, fmt.Errorf("event %d has no content", i)
		case message.Role == "toolResult" && (!sawCall || message.ToolCallID == ""):
			return nil, fmt.Errorf("event %d is the result of no toolCall", i)
		case strings.HasPrefix(message.CustomType, nestedTool) && (json.Unmarshal(message.Details, &nested) != nil || nested.ToolName == ""):
			return nil, fmt.Errorf("event %d names no tool", i)
		}
	}
	return events, nil
}

type transcriptSummary struct {
	FinalText                 string         `json:"finalText"`
	HasDirectReplySelfMessage bool           `json:"hasDirectReplySelfMessage"`
	EventCursor               int            `json:"eventCursor"`
	UserMessageCount          int            `json:"userMessageCount"`
	UserMessagesSinceReset    int            `json:"userMessagesSinceReset"`
	CompactionSummaries       []string       `json:"compactionSummaries"`
	AssistantToolCallCounts   map[string]int `json:"assistantToolCallCounts"`
	CompletedToolCallCounts   map[string]int `json:"completedToolCallCounts"`
	SuccessfulToolCallCounts  map[string]int `json:"successfulToolCallCounts"`
	LastMessageRole           string         `json:"lastMessageRole,omitempty"`
	LastAssistantStopReason   string         `json:"lastAssistantStopReason,omitempty"`
	LastAssistantErrorMessage string         `json:"lastAssistantErrorMessage,omitempty"`
	LastAssistantToolNames    []string       `json:"lastAssistantToolNames,omitempty"`
}

func (s *session) summarizeTranscript(ctx context.Context, _ unused, key string, options transcriptOptions) (transcriptSummary, error) {
	events, cursor, err := s.readTranscript(ctx, key, options)
	summary := transcriptSummary{
		EventCursor: cursor, CompactionSummaries: []string{},
		AssistantToolCallCounts: map[string]int{}, CompletedToolCallCounts: map[string]int{}, SuccessfulToolCallCounts: map[string]int{},
	}
	for _, event := range events {
		summary.add(event)
	}
	sentHere := false
	for _, call := range toolActivities(events) {
		summary.AssistantToolCallCounts[call.ToolName]++
		if call.Completed {
			summary.CompletedToolCallCounts[call.ToolName]++
		}
		if call.Successful {
			summary.SuccessfulToolCallCounts[call.ToolName]++
		}
		sentHere = sentHere || sendsToOwnChat(call)
	}
	summary.HasDirectReplySelfMessage = sentHere && strings.EqualFold(summary.FinalText, "Sent.")
	return summary, err
}

func (t *transcriptSummary) add(event transcriptEvent) {
	message := event.Message
	if event.Type == "compaction" {
		t.CompactionSummaries = append(t.CompactionSummaries, event.Summary)
	}
	// A reset keeps the session's id and transcript, and hides what came before from the model.
	if event.Type == "reset" {
		t.UserMessagesSinceReset = 0
	}
	if message.Role != "" {
		t.LastMessageRole = message.Role
	}
	switch message.Role {
	case "user":
		t.UserMessageCount++
		t.UserMessagesSinceReset++
	case "assistant":
		if text := message.text(); text != "" {
			t.FinalText = text
		}
		t.LastAssistantStopReason, t.LastAssistantErrorMessage, t.LastAssistantToolNames = message.StopReason, message.ErrorMessage, nil
		for _, block := range message.blocks() {
			if block.Type == "toolCall" {
				t.LastAssistantToolNames = append(t.LastAssistantToolNames, block.Name)
			}
		}
	}
}

func sendsToOwnChat(call toolActivity) bool {
	var input struct{ Action, To, Target string }
	if call.ToolName != "message" || json.Unmarshal(call.Input, &input) != nil || input.Action != "send" {
		return false
	}
	target := strings.ToLower(input.To + input.Target)
	return slices.Contains([]string{"", "current", "self", "qa-operator", defaultRecipient}, target)
}
