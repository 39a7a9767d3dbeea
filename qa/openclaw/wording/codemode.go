package wording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
)

// In Code Mode the model calls tools from a program that it gives to codeRunner, which is then no shell.
const (
	codeRunner   = "exec"
	codeArgument = "code"
)

// InCodeMode says whether a request that declares these tools is made in Code Mode.
func InCodeMode(declared []string) bool {
	return slices.Contains(declared, codeWaiter) && slices.Contains(declared, codeRunner)
}

// IsCodeControl says whether a call only starts a program or waits for one.
func IsCodeControl(tool string, args json.RawMessage) bool {
	var given struct{ Code, RunID string }
	return json.Unmarshal(args, &given) == nil && (tool == codeRunner && given.Code != "" || tool == codeWaiter && given.RunID != "")
}

// An MCP server's tool is in no list, and is found by the part of its name after the server's.
const callingProgram = `const name = %s;
const [, server, method] = /^(.+?)__(.+)$/.exec(name) ?? [];
const found = server ? await catalog.search(method) : [];
const tool = catalog.all().find((t) => t.toolName === name) ?? found.find((t) => t.source === "mcp" && t.toolName === method);
if (!tool) throw new Error("Tool " + name + " not found");
return await tool(%s);`

var calledName = regexp.MustCompile(`^const name = "([^"]+)";`)

func programCalling(tool string, args map[string]any) string {
	name, _ := json.Marshal(tool)
	input, _ := json.Marshal(args) // It came from JSON.
	return fmt.Sprintf(callingProgram, name, input)
}

// CodeResult is how a program has ended, or that it has not.
type CodeResult struct {
	// Tool is the one that the program calls. It is empty for the result of a wait.
	Tool string
	// Text is what that tool would have returned if it had been called directly.
	Text   string
	Failed bool
	// RunID is set if the program is still running.
	RunID string
}

// ReadCodeResult reads the output of a call that IsCodeControl.
func ReadCodeResult(tool string, args json.RawMessage, output string) (r CodeResult) {
	var given struct{ Code string }
	var ended struct {
		Status, Error, RunID string
		Value                json.RawMessage
	}
	var plain struct{ Content string }
	_, _ = json.Unmarshal(args, &given), json.Unmarshal([]byte(output), &ended) // What has another shape is passed on as it is.
	_ = json.Unmarshal(ended.Value, &plain)
	r = CodeResult{Text: cmp.Or(ended.Error, plain.Content, string(ended.Value), output), Failed: ended.Status == "failed"}
	if ended.Status == "waiting" {
		r.RunID = ended.RunID
	}
	if groups := calledName.FindStringSubmatch(given.Code); groups != nil {
		r.Tool = groups[1]
	} else if tool == codeRunner {
		r.Tool = tool
	}
	return r
}

// WaitCall returns the call that waits for a program.
func WaitCall(runID string) (tool string, args map[string]any) {
	return codeWaiter, map[string]any{"runId": runID}
}
