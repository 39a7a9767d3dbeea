package transcript

import (
	"encoding/json"
	"slices"
	"strings"
)

// ToolCall is a call of a tool, with its result once it has one.
type ToolCall struct {
	Kind        string          `json:"kind"`
	ToolName    string          `json:"toolName"`
	ToolCallID  string          `json:"toolCallId"`
	Input       json.RawMessage `json:"input"`
	Result      json.RawMessage `json:"result,omitempty"`
	CallIndex   int             `json:"callIndex"`
	ResultIndex int             `json:"resultIndex,omitempty"`
	IsError     bool            `json:"isError"`
	Completed   bool            `json:"completed"`
	Successful  bool            `json:"successful"`
	started     bool
	blocked     bool
}

// settle records a call's result. A command that is still running or exited non-zero has not succeeded.
func (a *ToolCall) settle(index int) {
	var result struct {
		Details struct {
			Status   any
			ExitCode float64
		}
	}
	// Details are the tool's own, and need not have this shape.
	_ = json.Unmarshal(a.Result, &result)
	status := result.Details.Status
	a.Kind, a.ResultIndex = "tool", index
	a.started = status == "running" || result.Details.ExitCode != 0
	a.blocked = status == "blocked"
	a.Completed = status != "running" && status != "approval-pending"
	a.Successful = a.Completed && !a.IsError && result.Details.ExitCode == 0 && status != "error" && status != "failed"
}

// Ran says whether the call has worked, or has started a command that failed or still runs.
func (a ToolCall) Ran() bool { return a.Successful || a.started }

// LastWasBlocked says whether a guard has stopped the latest call of a tool. The model is told only the guard's own words, which could be any failure's.
func LastWasBlocked(calls []ToolCall, tool string) bool {
	for _, call := range slices.Backward(calls) {
		if call.ToolName == tool {
			return call.blocked
		}
	}
	return false
}

// EndsTurn says whether the call's result is that it has begun work in the background.
func (a ToolCall) EndsTurn() bool {
	var result struct{ Details struct{ Async bool } }
	return json.Unmarshal(a.Result, &result) == nil && result.Details.Async
}

// Calls returns the tool calls of a model's message, without their results.
func (m Message) Calls() (calls []ToolCall) {
	for _, block := range m.blocks() {
		if block.Type == "toolCall" {
			calls = append(calls, ToolCall{Kind: "tool", ToolName: block.Name, ToolCallID: block.ID, Input: block.Arguments})
		}
	}
	return calls
}

// ToolCalls returns the calls among the events, in order.
func ToolCalls(events []Event) []ToolCall {
	calls := []ToolCall{}
	for index, event := range events {
		switch message := event.Message; {
		case message.Role == "assistant":
			for _, call := range message.Calls() {
				call.CallIndex = index
				calls = append(calls, call)
			}
		case message.Role == "toolResult":
			if i := slices.IndexFunc(calls, func(c ToolCall) bool { return c.ToolCallID == message.ToolCallID && c.Result == nil }); i >= 0 {
				calls[i].IsError = message.IsError
				calls[i].Result = message.result()
				calls[i].settle(index)
			}
		case strings.HasPrefix(message.CustomType, nestedTool):
			// A tool that was reached through Tool Search is recorded whole, beside the call that dispatched it.
			nested := ToolCall{CallIndex: index}
			if json.Unmarshal(message.Details, &nested) == nil {
				nested.settle(index)
				calls = append(calls, nested)
			}
		}
	}
	return calls
}

// ToolPayload returns a tool result's details, or else its first text, parsed if it is JSON.
func ToolPayload(raw json.RawMessage) any {
	var result Message
	switch {
	case raw == nil:
		return nil
	case json.Unmarshal(raw, &result) != nil:
		return raw
	case result.Details != nil:
		return result.Details
	case result.Content == nil:
		return raw
	}
	for _, block := range result.blocks() {
		if block.Type == "text" && json.Valid([]byte(block.Text)) {
			return json.RawMessage(block.Text)
		} else if block.Type == "text" {
			return block.Text
		}
	}
	return result.Content
}

func (m Message) result() json.RawMessage {
	encoded, _ := json.Marshal(struct { // Both were decoded from JSON.
		Content json.RawMessage `json:"content,omitempty"`
		Details json.RawMessage `json:"details,omitempty"`
	}{m.Content, m.Details})
	return encoded
}
