package wording

import (
	"encoding/json"
	"slices"
)

// ToolSearchCaller is the tool through which the Gateway offers the tools that it does not declare.
const ToolSearchCaller = "tool_call"

// WrapCall spells a call so that the Gateway can run it. A tool that is on offer in neither way is called
// directly, and the Gateway's refusal is its result.
func WrapCall(declared []string, tool string, args map[string]any) (string, map[string]any) {
	if slices.Contains(declared, tool) || !slices.Contains(declared, ToolSearchCaller) {
		return tool, args
	}
	return ToolSearchCaller, map[string]any{"id": tool, "args": args}
}

// WrappedTool returns the tool that the arguments of a call of ToolSearchCaller name.
func WrappedTool(args json.RawMessage) string {
	var wrapper struct{ ID string }
	if json.Unmarshal(args, &wrapper) != nil {
		return ToolSearchCaller
	}
	return wrapper.ID
}

// WrappedResult returns the tool's own result in the output of such a call. It is nil for a failure of the
// wrapper itself.
func WrappedResult(output string) json.RawMessage {
	var envelope struct{ Tool, Result json.RawMessage }
	if json.Unmarshal([]byte(output), &envelope) != nil || envelope.Tool == nil {
		return nil
	}
	return envelope.Result
}
