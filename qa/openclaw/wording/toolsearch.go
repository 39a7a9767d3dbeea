package wording

import (
	"encoding/json"
	"slices"
)

// ToolSearchCaller is the tool through which the Gateway offers the tools that it does not declare.
const ToolSearchCaller = "tool_call"

// toolSearchCallers also has its name in later releases.
var toolSearchCallers = []string{ToolSearchCaller, "dispatch_action"}

// IsToolSearchCaller says whether a call of this tool stands for a call of another.
func IsToolSearchCaller(tool string) bool { return slices.Contains(toolSearchCallers, tool) }

// The other tools that lead to those, and those through which the model calls them from JavaScript.
const (
	toolSearcher  = "tool_search"
	toolDescriber = "tool_describe"
	codeSearcher  = "tool_search_code"
	codeWaiter    = "wait"
)

// RunsCode says whether a request that declares these tools must call others from JavaScript.
func RunsCode(declared []string) bool {
	return slices.Contains(declared, codeWaiter) || slices.Contains(declared, codeSearcher)
}

// WrapCall spells a call so that the Gateway can run it. A tool that is on offer in neither way is called
// directly, and the Gateway's refusal is its result.
func WrapCall(declared []string, tool string, args map[string]any) (string, map[string]any) {
	if InCodeMode(declared) && (tool == codeRunner && args[codeArgument] == nil || !slices.Contains(declared, tool)) {
		return codeRunner, map[string]any{codeArgument: programCalling(tool, args)}
	}
	caller := slices.IndexFunc(declared, IsToolSearchCaller)
	if slices.Contains(declared, tool) || caller < 0 {
		return tool, args
	}
	return declared[caller], map[string]any{"id": tool, "args": args}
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
