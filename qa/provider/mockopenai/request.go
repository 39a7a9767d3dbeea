package mockopenai

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// request is a model request in any wire format, reduced to what rules and the journal read.
type request struct {
	// answers are what the assistant has said so far.
	answers []string
	model   string
	session string
	stream  bool
	// instructions is all system and developer text.
	instructions string
	tools        []string
	items        []item
	// size is that of the body.
	size int
	// waitingRun is the id of a Code Mode program that has not ended, and waitingFor the tool that it calls.
	waitingRun, waitingFor string
	// asksToCompact is true if the server itself is to sum up the conversation.
	asksToCompact bool
}

type itemKind int

const (
	userMessage itemKind = iota
	// contextCarrier has the user's role, but the Gateway wrote it and it starts no turn.
	contextCarrier
	toolResult
)

// item is a user message, a context carrier or a tool result.
type item struct {
	kind   itemKind
	text   string
	images int
	callID string
	// tool is the tool that ran, also when it was reached through Tool Search.
	tool   string
	failed bool
	// answered is true for a user message to which the assistant has said something.
	answered bool
}

const compactionOpening = "You are a context summarization assistant"

func (r *request) isRecap() bool { return strings.HasPrefix(r.instructions, wording.RecapOpening) }

func (r *request) isCompaction() bool { return strings.HasPrefix(r.instructions, compactionOpening) }

func (r *request) addInstructions(text string) {
	r.instructions = strings.TrimSpace(r.instructions + "\n" + text)
}

func (r *request) addUserMessage(text string, images int) {
	text = strings.TrimSpace(text)
	kind := userMessage
	if wording.IsContext(text) {
		kind = contextCarrier
	} else {
		r.waitingRun = ""
	}
	r.items = append(r.items, item{kind: kind, text: text, images: images})
}

func (r *request) addAssistantMessage(text string) {
	r.answers = append(r.answers, text)
	for i, it := range slices.Backward(r.items) {
		if it.kind == userMessage {
			r.items[i].answered = it.answered || strings.TrimSpace(text) != ""
			return
		}
	}
}

// addToolResult adds the answer to a call, which is the zero value if the request no longer holds it.
func (r *request) addToolResult(callID string, call wireCall, text string, images int, flagged bool) {
	tool := call.name
	if wording.IsCodeControl(tool, call.args) {
		result := wording.ReadCodeResult(tool, call.args, text)
		tool, text, flagged = cmp.Or(result.Tool, r.waitingFor), result.Text, flagged || result.Failed
		if r.waitingRun, r.waitingFor = result.RunID, tool; result.RunID != "" {
			return
		}
	} else if wording.IsToolSearchCaller(tool) {
		var wrapped bool
		tool = wording.WrappedTool(call.args)
		text, wrapped = unwrapResult(text)
		flagged = flagged || wrapped
	}
	r.items = append(r.items, item{
		kind: toolResult, text: text, images: images, callID: callID, tool: tool, failed: flagged || wording.ReportsError(text),
	})
}

// allInputText is the instructions, the user items and the tool results.
func (r *request) allInputText() string {
	return strings.TrimSpace(r.instructions + "\n" + joinText(r.items, func(item) bool { return true }))
}

func joinText(items []item, keep func(item) bool) string {
	var texts []string
	for _, it := range items {
		if keep(it) && it.text != "" {
			texts = append(texts, it.text)
		}
	}
	return strings.Join(texts, "\n")
}

func countImages(items []item) int {
	count := 0
	for _, it := range items {
		count += it.images
	}
	return count
}

// wireCall is a tool call as the request or the response spells it.
type wireCall struct {
	name string
	args json.RawMessage
}

// part is a block of a message's content, in any wire format.
type part struct {
	Type string `json:"type"`
	Text string `json:"text"`
	// The rest are Anthropic's tool_use and tool_result.
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	Content   json.RawMessage `json:"content"`
	IsError   bool            `json:"is_error"`
}

// content is a list of parts, for which both APIs also take a plain string.
type content []part

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]part)(c))
}

func (c content) text() string {
	var texts []string
	for _, p := range c {
		if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}

func (c content) images() int {
	count := 0
	for _, p := range c {
		if p.Type == "input_image" || p.Type == "image" || p.Type == "image_url" {
			count++
		}
	}
	return count
}
