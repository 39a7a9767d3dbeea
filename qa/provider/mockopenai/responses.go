package mockopenai

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
)

// responsesDialect is OpenAI's Responses API.
var responsesDialect = dialect{parse: parseResponses, whole: wholeResponse, stream: streamResponse}

// noDetails is the code of a stream that breaks off, and says only that it has failed.
const noDetails = "response_failed_no_details"

type responsesItem struct {
	Type      string  `json:"type"`
	Role      string  `json:"role"`
	Content   content `json:"content"`
	CallID    string  `json:"call_id"`
	Name      string  `json:"name"`
	Arguments string  `json:"arguments"`
	Output    content `json:"output"`
	IsError   bool    `json:"is_error"`
}

// responsesInput is a list of items, or a string that stands for one user message.
type responsesInput []responsesItem

func (in *responsesInput) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*in = responsesInput{{Role: "user", Content: content{{Text: text}}}}
		return nil
	}
	return json.Unmarshal(data, (*[]responsesItem)(in))
}

func parseResponses(data []byte) (*request, error) {
	var body struct {
		Model, Instructions string
		Stream              bool
		PromptCacheKey      string `json:"prompt_cache_key"`
		Input               responsesInput
		Tools               []struct{ Name string }
	}
	if err := json.Unmarshal(data, &body); err != nil {
		return nil, err
	}
	r := &request{model: body.Model, stream: body.Stream, session: body.PromptCacheKey}
	r.addInstructions(body.Instructions)
	for _, tool := range body.Tools {
		r.tools = append(r.tools, tool.Name)
	}
	calls := map[string]wireCall{}
	for _, in := range body.Input {
		switch {
		case in.Type == "function_call":
			calls[in.CallID] = wireCall{name: in.Name, args: json.RawMessage(in.Arguments)}
		case in.Type == "function_call_output":
			r.addToolResult(in.CallID, calls[in.CallID], in.Output.text(), in.Output.images(), in.IsError)
		case in.Type == "compaction_trigger":
			r.asksToCompact = true
		case in.Role == "system" || in.Role == "developer":
			r.addInstructions(in.Content.text())
		case in.Role == "user":
			r.addUserMessage(in.Content.text(), in.Content.images())
		case in.Role == "assistant":
			r.addAssistantMessage(in.Content.text())
		}
	}
	return r, nil
}

func wholeResponse(r *request, a answer) object {
	output := []object{}
	if a.reasoning != "" {
		output = append(output, object{
			"type": "reasoning", "id": "rs_" + rand.Text(),
			"summary": []object{{"type": "summary_text", "text": a.reasoning}},
		})
	}
	if r.asksToCompact {
		output = append(output, object{"type": "compaction", "id": "cmp_" + rand.Text(), "encrypted_content": rand.Text()})
	} else if a.hasMessage() {
		message := object{
			"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": a.text, "annotations": []any{}}},
		}
		if a.phase != "" {
			message["phase"] = a.phase
		}
		output = append(output, message)
	}
	if a.tool != "" {
		output = append(output, object{
			"type": "function_call", "id": a.itemID(), "status": "completed",
			"call_id": a.callID, "name": a.wire.name, "arguments": string(a.wire.args),
		})
	}
	return object{
		"id": "resp_" + rand.Text(), "object": "response", "model": r.model, "status": "completed", "output": output,
		"usage": object{"input_tokens": inputTokens, "output_tokens": outputTokens, "total_tokens": inputTokens + outputTokens},
	}
}

func streamResponse(events eventStream, r *request, a answer) {
	response := wholeResponse(r, a)
	events.send("response.created", object{"response": with(response, object{"status": "in_progress", "output": []any{}, "usage": nil})})
	output, _ := response["output"].([]object)
	for index, done := range output {
		send := func(kind string, fields object) {
			events.send("response."+kind, with(fields, object{"output_index": index, "item_id": done["id"]}))
		}
		switch done["type"] {
		case "reasoning":
			send("output_item.added", object{"item": with(done, object{"summary": []any{}})})
			send("reasoning_summary_text.delta", object{"summary_index": 0, "delta": a.reasoning})
		case "message":
			send("output_item.added", object{"item": with(done, object{"status": "in_progress", "content": []any{}})})
			streamed := a
			streamed.text = cmp.Or(a.preview, a.text)
			events.sendDeltas(streamed, func(delta string) { send("output_text.delta", object{"content_index": 0, "delta": delta}) })
			if a.code == noDetails {
				continue
			}
			send("output_text.done", object{"content_index": 0, "text": a.text})
		case "function_call":
			send("output_item.added", object{"item": with(done, object{"status": "in_progress", "arguments": ""})})
			send("function_call_arguments.delta", object{"delta": done["arguments"]})
		}
		send("output_item.done", object{"item": done})
	}
	if a.failure != "" {
		var failure any
		if a.code != noDetails {
			failure = object{"code": cmp.Or(a.code, "server_error"), "message": a.failure}
		}
		events.send("response.failed", object{"response": with(response, object{"status": "failed", "error": failure})})
	} else {
		events.send("response.completed", object{"response": response})
	}
	events.write("data: [DONE]\n\n")
}

// with returns a copy of base with some fields replaced.
func with(base, fields object) object {
	changed := maps.Clone(base)
	maps.Copy(changed, fields)
	return changed
}
