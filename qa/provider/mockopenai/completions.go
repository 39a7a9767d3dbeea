package mockopenai

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
)

// completionsDialect is OpenAI's Chat Completions API, which most other vendors and local servers speak too.
var completionsDialect = dialect{parse: parseCompletions, whole: wholeCompletion, stream: streamCompletion}

// chatMessage is a message of Chat Completions or of Ollama, which has no ids for calls and gives arguments as an object.
type chatMessage struct {
	Role      string
	Content   content
	Images    []json.RawMessage
	ToolCalls []struct {
		ID       string
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
	} `json:"tool_calls"`
	ToolCallID string `json:"tool_call_id"`
}

func parseCompletions(data []byte) (*request, error) {
	var body struct {
		Model    string
		Stream   bool
		Messages []chatMessage
		Tools    []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return nil, err
	}
	r := &request{model: body.Model, stream: body.Stream}
	for _, tool := range body.Tools {
		r.tools = append(r.tools, tool.Function.Name)
	}
	calls := map[string]wireCall{}
	for _, message := range body.Messages {
		images := message.Content.images() + len(message.Images)
		switch message.Role {
		case "system", "developer":
			r.addInstructions(message.Content.text())
		case "user":
			addUserBlocks(r, message.Content, len(message.Images))
		case "tool":
			r.addToolResult(message.ToolCallID, calls[message.ToolCallID], message.Content.text(), images, false)
		default:
			r.addAssistantMessage(message.Content.text())
		}
		for _, call := range message.ToolCalls {
			wire := wireCall{name: call.Function.Name, args: call.Function.Arguments}
			if inText := ""; json.Unmarshal(wire.args, &inText) == nil {
				wire.args = json.RawMessage(inText)
			}
			// A result with no id answers the latest call.
			calls[call.ID], calls[""] = wire, wire
		}
	}
	return r, nil
}

func newCompletion(r *request, kind string) object {
	return object{"id": "chatcmpl-" + rand.Text(), "object": kind, "model": r.model}
}

func withChoice(completion, choice object) object {
	return with(completion, object{"choices": []object{with(choice, object{"index": 0})}})
}

func completionCalls(a answer) []object {
	return []object{{"index": 0, "id": a.callID, "type": "function", "function": object{"name": a.wire.name, "arguments": string(a.wire.args)}}}
}

func completionEnd(a answer) (reason string, usage object) {
	usage = object{"usage": object{"prompt_tokens": inputTokens, "completion_tokens": outputTokens, "total_tokens": inputTokens + outputTokens}}
	if a.tool != "" {
		return "tool_calls", usage
	}
	return "stop", usage
}

func wholeCompletion(r *request, a answer) object {
	message := object{"role": "assistant", "content": a.text}
	if a.reasoning != "" {
		message["reasoning_content"] = a.reasoning
	}
	if a.tool != "" {
		message["tool_calls"] = completionCalls(a)
	}
	reason, usage := completionEnd(a)
	return with(withChoice(newCompletion(r, "chat.completion"), object{"message": message, "finish_reason": reason}), usage)
}

func streamCompletion(events eventStream, r *request, a answer) {
	send := func(data any) { events.write(fmt.Sprintf("data: %s\n\n", encodeJSON(data))) }
	chunk := newCompletion(r, "chat.completion.chunk")
	delta := func(fields object) { send(withChoice(chunk, object{"delta": fields, "finish_reason": nil})) }
	delta(object{"role": "assistant"})
	if a.reasoning != "" {
		delta(object{"reasoning_content": a.reasoning})
	}
	events.sendDeltas(a, func(piece string) { delta(object{"content": piece}) })
	if a.tool != "" {
		delta(object{"tool_calls": completionCalls(a)})
	}
	if a.failure != "" {
		send(newErrorBody(http.StatusInternalServerError, a.failure))
		return
	}
	reason, usage := completionEnd(a)
	send(with(withChoice(chunk, object{"delta": object{}, "finish_reason": reason}), usage))
	events.write("data: [DONE]\n\n")
}
