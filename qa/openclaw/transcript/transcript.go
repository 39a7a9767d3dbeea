// Package transcript reads the events that the Gateway records of a session.
package transcript

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Event is one entry of a session's transcript.
type Event struct {
	Type    string  `json:"type"`
	Summary string  `json:"summary"`
	Message Message `json:"message"`
	// Stored is the whole event.
	Stored json.RawMessage `json:"-"`
}

// Message is what a user, the assistant or a tool has said.
type Message struct {
	Role         string                                               `json:"role"`
	CustomType   string                                               `json:"customType"`
	Content      json.RawMessage                                      `json:"content"`
	Details      json.RawMessage                                      `json:"details"`
	ToolCallID   string                                               `json:"toolCallId"`
	IsError      bool                                                 `json:"isError"`
	StopReason   string                                               `json:"stopReason"`
	ErrorMessage string                                               `json:"errorMessage"`
	Timestamp    json.RawMessage                                      `json:"timestamp"`
	Model        string                                               `json:"model"`
	Usage        struct{ Input, Output, CacheRead, CacheWrite int64 } `json:"usage"`
	// Provenance is set on a message that another session caused.
	Provenance struct{ SourceSessionKey string } `json:"provenance"`
	// Marks are the Gateway's own notes on the message.
	Marks struct{ MirrorIdentity, SenderID, SenderName, SenderUsername string } `json:"__openclaw"`
}

type contentBlock struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// blocks reads content that is a list of blocks or a bare string.
func (m Message) blocks() (blocks []contentBlock) {
	var text string
	if json.Unmarshal(m.Content, &blocks) != nil && json.Unmarshal(m.Content, &text) == nil {
		return []contentBlock{{Type: "text", Text: text}}
	}
	return blocks
}

// Text joins the blocks of text.
func (m Message) Text() string {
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

// Decode refuses what would otherwise be counted as no message, no text or no tool call.
func Decode(stored []json.RawMessage) ([]Event, error) {
	events, sawCall := make([]Event, len(stored)), false
	for i, row := range stored {
		if err := json.Unmarshal(row, &events[i]); err != nil {
			return nil, fmt.Errorf("event %d: %w", i, err)
		}
		events[i].Stored = row
		kind, message := events[i].Type, events[i].Message
		blocks := message.blocks()
		sawCall = sawCall || slices.ContainsFunc(blocks, func(b contentBlock) bool { return b.Type == "toolCall" && b.Name != "" })
		var nested ToolCall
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
