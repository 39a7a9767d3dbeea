package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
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
	LastAssistantContentTypes []string       `json:"lastAssistantContentTypes,omitempty"`

	SuccessfulToolCallEvents    []toolEvent `json:"successfulToolCallEvents,omitempty"`
	CurrentSourceToolDeliveries []delivery  `json:"currentSourceToolDeliveries,omitempty"`
	AssistantMirrors            []mirror    `json:"assistantMirrors,omitempty"`
	HasPendingCodeModeWait      *bool       `json:"hasPendingCodeModeWait,omitempty"`
	// These count events from 1: the last reset, and the last that holds the probe's text.
	ResetRecallCutoffLine int `json:"resetRecallCutoffLine,omitempty"`
	ProbeTextEndLine      int `json:"probeTextEndLine,omitempty"`
}

type (
	toolEvent struct {
		Name       string          `json:"name"`
		Timestamp  json.RawMessage `json:"timestamp,omitempty"`
		ToolCallID string          `json:"toolCallId"`
	}
	delivery struct {
		ToolName string `json:"toolName"`
		ThreadID string `json:"threadId,omitempty"`
	}
	mirror struct {
		Identity string `json:"identity"`
		Text     string `json:"text"`
	}
)

const maxToolEvents = 64

// Questions ask for more than a summary always has.
type Questions struct {
	// IncludeCodeModeControl also counts the calls that start a program or wait for one.
	IncludeCodeModeControl bool `json:"includeCodeModeControl"`
	// PendingCodeModeExecNeedle asks whether the model still waits for a program that holds this text.
	PendingCodeModeExecNeedle string `json:"pendingCodeModeExecNeedle"`
	ProbeText                 string `json:"probeText"`
}

// Summarize sums up the events that end at cursor. ownChat is the target of the session's chat, such as dm:alice.
func Summarize(events []Event, cursor int, ownChat string, asked Questions) Summary {
	summary := Summary{
		EventCursor: cursor, CompactionSummaries: []string{},
		AssistantToolCallCounts: map[string]int{}, CompletedToolCallCounts: map[string]int{}, SuccessfulToolCallCounts: map[string]int{},
	}
	for i, event := range events {
		line := cursor - len(events) + i + 1
		if summary.add(event); event.Type == "reset" {
			summary.ResetRecallCutoffLine = line
		}
		if asked.ProbeText != "" && strings.Contains(event.Message.Text(), asked.ProbeText) {
			summary.ProbeTextEndLine = line
		}
	}
	sentHere, calls := false, ToolCalls(events)
	if needle := asked.PendingCodeModeExecNeedle; needle != "" {
		summary.HasPendingCodeModeWait = new(waitsForProgram(calls, needle))
	}
	for _, call := range calls {
		if !asked.IncludeCodeModeControl && wording.IsCodeControl(call.ToolName, call.Input) {
			continue
		}
		summary.AssistantToolCallCounts[call.ToolName]++
		if call.Completed {
			summary.CompletedToolCallCounts[call.ToolName]++
		}
		if call.Successful {
			summary.addSuccess(call, events[call.ResultIndex].Message)
		}
		sentHere = sentHere || sendsTo(call, ownChat)
	}
	summary.HasDirectReplySelfMessage = sentHere && strings.EqualFold(summary.FinalText, "Sent.")
	return summary
}

func (t *Summary) addSuccess(call ToolCall, result Message) {
	t.SuccessfulToolCallCounts[call.ToolName]++
	kept := t.SuccessfulToolCallEvents[max(0, len(t.SuccessfulToolCallEvents)+1-maxToolEvents):]
	t.SuccessfulToolCallEvents = append(slices.Clip(kept), toolEvent{call.ToolName, result.Timestamp, call.ToolCallID})
	if details := gjson.GetBytes(call.Result, "details"); details.Get("sourceReplyRoute").String() == "current-source" {
		t.CurrentSourceToolDeliveries = append(t.CurrentSourceToolDeliveries, delivery{call.ToolName, details.Get("receipt.threadId").String()})
	}
}

// waitsForProgram says whether a wait that has no result follows a program that holds the text.
func waitsForProgram(calls []ToolCall, text string) bool {
	runs := map[string]bool{}
	return slices.ContainsFunc(calls, func(call ToolCall) bool {
		if strings.Contains(gjson.GetBytes(call.Input, "code").String(), text) {
			runs[gjson.GetBytes(call.Result, "details.runId").String()] = true
		}
		run := gjson.GetBytes(call.Input, "runId")
		return run.Exists() && runs[run.String()] && call.Result == nil
	})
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
		if identity := message.Marks.MirrorIdentity; identity != "" && message.Text() != "" {
			t.AssistantMirrors = append(t.AssistantMirrors, mirror{identity, message.Text()})
		}
		t.LastAssistantContentTypes = nil
		for _, block := range message.blocks() {
			t.LastAssistantContentTypes = append(t.LastAssistantContentTypes, block.Type)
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
