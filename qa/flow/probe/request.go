package probe

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Request is a record of the mock's journal.
type Request struct {
	Cursor                                  int
	Body                                    json.RawMessage
	Model, Rule, Instructions, AllInputText string
	ImageInputCount                         int
	// PlannedToolName is the tool that the model answered with, and ToolOutputCallID the call whose result it got.
	PlannedToolName              string
	ToolOutput, ToolOutputCallID string
	ToolOutputStructuredError    bool
}

func (r Request) holds(text string) bool { return strings.Contains(r.AllInputText, text) }

// tools returns the schema of each tool that the request declares, in any wire format.
func (r Request) tools() (schemas map[string]gjson.Result, repeated bool) {
	schemas = map[string]gjson.Result{}
	for _, tool := range gjson.GetBytes(r.Body, "tools").Array() {
		if inner := tool.Get("function"); inner.Exists() {
			tool = inner
		}
		name := tool.Get("name").String()
		_, again := schemas[name]
		if repeated = repeated || again; name != "" {
			schemas[name] = tool.Get("[parameters,input_schema].0")
		}
	}
	return schemas, repeated
}

// options returns those that steer the model, each as name=value.
func (r Request) options() (options []string) {
	for _, name := range []string{"max_tokens", "max_output_tokens", "max_completion_tokens", "temperature", "top_p", "thinking", "reasoning",
		"reasoning_effort", "output_config", "tool_choice", "service_tier", "store", "think", "options"} {
		if value := gjson.GetBytes(r.Body, name); value.Exists() {
			options = append(options, name+"="+value.Raw)
		}
	}
	return options
}

func (r Request) cacheMarks() int { return strings.Count(string(r.Body), `"cache_control":`) }

// cacheable returns the start of the request that a provider could keep for the next turn: the tools, and the instructions
// up to the last mark in them.
func (r Request) cacheable() (prefix string, marked bool) {
	tools := gjson.GetBytes(r.Body, "tools").Raw
	var blocks strings.Builder
	for _, block := range gjson.GetBytes(r.Body, "system").Array() {
		if blocks.WriteString(block.Get("text").String()); block.Get("cache_control").Exists() && !marked {
			prefix, marked = tools+blocks.String(), true
		}
	}
	if marked {
		return prefix, true
	}
	return tools + r.Instructions, false
}

const maxCacheMarks = 4

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

// flaws returns what a vendor's own server would refuse the request for.
func (r Request) flaws() (flaws []string) {
	schemas, repeated := r.tools()
	note := func(holds bool, flaw string) {
		if holds {
			flaws = append(flaws, flaw)
		}
	}
	note(repeated, "a tool is declared twice")
	note(r.cacheMarks() > maxCacheMarks, "it has more than four cache marks")
	for name, schema := range schemas {
		note(!toolName.MatchString(name), "a tool's name is not valid")
		note(schema.Exists() && schema.Get("type").String() != "object", "the schema of "+name+" is not that of an object")
	}
	all := func(paths ...string) (values []string) {
		for _, path := range paths {
			for _, value := range gjson.GetBytes(r.Body, path+`|@flatten`).Array() {
				values = append(values, value.String())
			}
		}
		return values
	}
	calls := all(`messages.#.content.#(type=="tool_use")#.id`, `messages.#.tool_calls.#.id`, `input.#(type=="function_call")#.call_id`)
	results := all(`messages.#.content.#.tool_use_id`, `messages.#.tool_call_id`, `input.#(type=="function_call_output")#.call_id`)
	note(slices.ContainsFunc(results, func(id string) bool { return !slices.Contains(calls, id) }), "a tool's result has no call")
	note(slices.Contains(all(`messages.#.content.#(type=="text")#.text`), ""), "a block of text is empty")
	return flaws
}

// sampleArguments returns arguments that fit a JSON schema.
func sampleArguments(schema gjson.Result) map[string]any {
	args := map[string]any{}
	properties := schema.Get("properties").Map()
	for _, name := range schema.Get("required").Array() {
		args[name.String()] = sample(properties[name.String()])
	}
	return args
}

func sample(schema gjson.Result) any {
	if given := schema.Get(`[const,default,enum.0,examples.0].0`); given.Exists() {
		return given.Value()
	}
	if choice := schema.Get(`[anyOf.0,oneOf.0].0`); choice.Exists() {
		return sample(choice)
	}
	switch schema.Get(`[type.0,type].0`).String() {
	case "number", "integer":
		return max(schema.Get("minimum").Float(), 1)
	case "boolean":
		return false
	case "array":
		return []any{sample(schema.Get("items"))}
	case "object":
		return sampleArguments(schema)
	}
	return "test"
}
