package transcript

import (
	"encoding/json"
	"slices"
	"strings"
)

// Summary is what a flow is told of a transcript.
type Summary struct {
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

// Summarize sums up the events that end at cursor. ownChat is the target of the session's chat, such as dm:alice.
func Summarize(events []Event, cursor int, ownChat string) Summary {
	summary := Summary{
		EventCursor: cursor, CompactionSummaries: []string{},
		AssistantToolCallCounts: map[string]int{}, CompletedToolCallCounts: map[string]int{}, SuccessfulToolCallCounts: map[string]int{},
	}
	for _, event := range events {
		summary.add(event)
	}
	sentHere := false
	for _, call := range ToolCalls(events) {
		summary.AssistantToolCallCounts[call.ToolName]++
		if call.Completed {
			summary.CompletedToolCallCounts[call.ToolName]++
		}
		if call.Successful {
			summary.SuccessfulToolCallCounts[call.ToolName]++
		}
		sentHere = sentHere || sendsTo(call, ownChat)
	}
	summary.HasDirectReplySelfMessage = sentHere && strings.EqualFold(summary.FinalText, "Sent.")
	return summary
}

func (t *Summary) add(event Event) {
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
		if text := message.Text(); text != "" {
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

func sendsTo(call ToolCall, ownChat string) bool {
	var input struct{ Action, To, Target string }
	if call.ToolName != "message" || json.Unmarshal(call.Input, &input) != nil || input.Action != "send" {
		return false
	}
	target := strings.ToLower(input.To + input.Target)
	return slices.Contains([]string{"", "current", "self", strings.TrimPrefix(ownChat, "dm:"), ownChat}, target)
}
