package mockopenai

import (
	"encoding/json"
	"slices"
)

// toolSearchCaller is the tool through which the Gateway offers the tools that it does not declare.
const toolSearchCaller = "tool_call"

// wrapCall returns a call in the form that the Gateway can run: direct if the tool is declared, and otherwise through
// Tool Search. With neither available it calls the tool directly, and the Gateway's refusal becomes the result.
func wrapCall(declared []string, tool string, args map[string]any) wireCall {
	if slices.Contains(declared, tool) || !slices.Contains(declared, toolSearchCaller) {
		return wireCall{name: tool, args: encodeJSON(args)}
	}
	return wireCall{name: toolSearchCaller, args: encodeJSON(object{"id": tool, "args": args})}
}

func wrappedTool(args json.RawMessage) string {
	var wrapper struct{ ID string }
	if json.Unmarshal(args, &wrapper) != nil {
		return toolSearchCaller
	}
	return wrapper.ID
}

// unwrapResult gives the text that the tool would have returned if called directly. A failure of the
// wrapper itself has no envelope and stays as it is.
func unwrapResult(output string) (text string, failed bool) {
	var envelope struct{ Tool, Result json.RawMessage }
	if json.Unmarshal([]byte(output), &envelope) != nil || envelope.Tool == nil || envelope.Result == nil {
		return output, false
	}
	var result struct {
		Content content
		IsError bool
	}
	if json.Unmarshal(envelope.Result, &result) != nil || result.Content.text() == "" {
		return string(envelope.Result), result.IsError
	}
	return result.Content.text(), result.IsError
}
