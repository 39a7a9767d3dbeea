package mockopenai

import (
	"encoding/json"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

func wrapCall(declared []string, tool string, args map[string]any) wireCall {
	tool, args = wording.WrapCall(declared, tool, args)
	return wireCall{name: tool, args: encodeJSON(args)}
}

// unwrapResult gives the text that a tool behind tool search would have returned if called directly.
func unwrapResult(output string) (text string, failed bool) {
	wrapped := wording.WrappedResult(output)
	if wrapped == nil {
		return output, false
	}
	var result struct {
		Content content
		IsError bool
	}
	if json.Unmarshal(wrapped, &result) != nil || result.Content.text() == "" {
		return string(wrapped), result.IsError
	}
	return result.Content.text(), result.IsError
}
