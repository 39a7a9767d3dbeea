package flow

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
)

type toolActivity struct {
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
}

// settle records a call's result. A command that is still running or exited non-zero has not succeeded.
func (a *toolActivity) settle(index int) {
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
	a.Completed = status != "running" && status != "approval-pending"
	a.Successful = a.Completed && !a.IsError && result.Details.ExitCode == 0 && status != "error" && status != "failed"
}

func toolActivities(events []transcriptEvent) []toolActivity {
	calls := []toolActivity{}
	for index, event := range events {
		switch message := event.Message; {
		case message.Role == "assistant":
			for _, block := range message.blocks() {
				if block.Type == "toolCall" {
					calls = append(calls, toolActivity{Kind: "tool", ToolName: block.Name, ToolCallID: block.ID, Input: block.Arguments, CallIndex: index})
				}
			}
		case message.Role == "toolResult":
			if i := slices.IndexFunc(calls, func(c toolActivity) bool { return c.ToolCallID == message.ToolCallID && c.Result == nil }); i >= 0 {
				calls[i].IsError = message.IsError
				calls[i].Result = json.RawMessage(compactJSON(given(params{"content": message.Content, "details": message.Details})))
				calls[i].settle(index)
			}
		case strings.HasPrefix(message.CustomType, nestedTool):
			// A tool that was reached through Tool Search is recorded whole, beside the call that dispatched it.
			nested := toolActivity{CallIndex: index}
			if json.Unmarshal(message.Details, &nested) == nil {
				nested.settle(index)
				calls = append(calls, nested)
			}
		}
	}
	return calls
}

func (s *session) readToolActivity(ctx context.Context, _ unused, key string, options transcriptOptions) ([]toolActivity, error) {
	events, _, err := s.readTranscript(ctx, key, options)
	return toolActivities(events), err
}
