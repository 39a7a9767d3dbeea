package mockopenai

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// messagesDialect is Anthropic's Messages API.
var messagesDialect = dialect{parse: parseMessages, whole: wholeMessage, stream: streamMessage}

const thinkingSignature = "mock-thinking-signature"

func parseMessages(data []byte) (*request, error) {
	var body struct {
		Model    string
		Stream   bool
		System   content
		Tools    []struct{ Name string }
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return nil, err
	}
	r := &request{model: body.Model, stream: body.Stream}
	r.addInstructions(body.System.text())
	for _, tool := range body.Tools {
		r.tools = append(r.tools, tool.Name)
	}
	calls := map[string]wireCall{}
	for _, message := range body.Messages {
		for _, block := range message.Content {
			switch block.Type {
			case "tool_use":
				calls[block.ID] = wireCall{name: block.Name, args: block.Input}
			case "tool_result":
				var output content
				if err := json.Unmarshal(block.Content, &output); err != nil && block.Content != nil {
					return nil, fmt.Errorf("tool_result %s: %w", block.ToolUseID, err)
				}
				r.addToolResult(block.ToolUseID, calls[block.ToolUseID], output.text(), output.images(), block.IsError)
			}
		}
		if message.Role == "user" {
			addUserBlocks(r, message.Content, 0)
		} else {
			r.addAssistantMessage(message.Content.text())
		}
	}
	return r, nil
}

// addUserBlocks takes a message apart, because this API lets a prompt, context carriers and tool results share one.
// images counts those that came beside the blocks.
func addUserBlocks(r *request, blocks content, images int) {
	isCarrier := func(block part) bool { return wording.IsContext(block.Text) }
	if said := slices.DeleteFunc(slices.Clone(blocks), isCarrier); said.text() != "" || images+said.images() > 0 {
		r.addUserMessage(said.text(), images+said.images())
	}
	for _, block := range blocks {
		if isCarrier(block) {
			r.addUserMessage(block.Text, 0)
		}
	}
}

func wholeMessage(r *request, a answer) object {
	blocks, stopReason := []object{}, "end_turn"
	if a.reasoning != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": a.reasoning, "signature": thinkingSignature})
	}
	if a.hasMessage() {
		blocks = append(blocks, object{"type": "text", "text": a.text})
	}
	if a.tool != "" {
		blocks = append(blocks, object{"type": "tool_use", "id": a.callID, "name": a.wire.name, "input": a.wire.args})
		stopReason = "tool_use"
	}
	return object{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": r.model, "content": blocks,
		"stop_reason": stopReason, "stop_sequence": nil, "usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens},
	}
}

func streamMessage(events eventStream, r *request, a answer) {
	message := wholeMessage(r, a)
	events.send("message_start", object{"message": with(message, object{
		"content": []any{}, "stop_reason": nil, "usage": object{"input_tokens": inputTokens, "output_tokens": 0},
	})})
	blocks, _ := message["content"].([]object)
	for index, block := range blocks {
		start := func(empty object) {
			events.send("content_block_start", object{"index": index, "content_block": with(block, empty)})
		}
		delta := func(kind, field, value string) {
			events.send("content_block_delta", object{"index": index, "delta": object{"type": kind, field: value}})
		}
		switch block["type"] {
		case "thinking":
			start(object{"thinking": "", "signature": ""})
			delta("thinking_delta", "thinking", a.reasoning)
			delta("signature_delta", "signature", thinkingSignature)
		case "text":
			start(object{"text": ""})
			events.sendDeltas(a, func(piece string) { delta("text_delta", "text", piece) })
		case "tool_use":
			start(object{"input": object{}})
			delta("input_json_delta", "partial_json", string(a.wire.args))
		}
		events.send("content_block_stop", object{"index": index})
	}
	if a.failure != "" {
		events.send("error", object{"error": newErrorBody(http.StatusInternalServerError, a.failure).Error})
		return
	}
	events.send("message_delta", object{
		"delta": object{"stop_reason": message["stop_reason"], "stop_sequence": nil}, "usage": message["usage"],
	})
	events.send("message_stop", object{})
}
