package mockopenai

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// record is a journal entry. Scenario files read these names.
type record struct {
	Cursor          int             `json:"cursor"`
	AtMs            int64           `json:"-"`
	Raw             string          `json:"raw"`
	RawByteLength   int             `json:"rawByteLength"`
	Body            json.RawMessage `json:"body"`
	Model           string          `json:"model"`
	ProviderVariant string          `json:"providerVariant"`
	SessionID       string          `json:"sessionId,omitempty"`
	RequestKind     string          `json:"requestKind"`
	Instructions    string          `json:"instructions,omitempty"`
	Prompt          string          `json:"prompt"`
	AllInputText    string          `json:"allInputText"`
	EarlierAnswers  string          `json:"earlierAnswers,omitempty"`
	ImageInputCount int             `json:"imageInputCount"`

	ToolOutput                string `json:"toolOutput"`
	ToolOutputCallID          string `json:"toolOutputCallId,omitempty"`
	ToolOutputStructuredError bool   `json:"toolOutputStructuredError,omitempty"`

	PlannedToolName     string         `json:"plannedToolName,omitempty"`
	PlannedWireToolName string         `json:"plannedWireToolName,omitempty"`
	PlannedToolArgs     map[string]any `json:"plannedToolArgs,omitzero"`
	PlannedToolCallID   string         `json:"plannedToolCallId,omitempty"`
	PlannedToolItemID   string         `json:"plannedToolItemId,omitempty"`

	CodeModeExecSurface        string `json:"codeModeExecSurface,omitempty"`
	CompactionSummaryFaultMode string `json:"compactionSummaryFaultMode"`

	Outcome    string `json:"outcome"`
	ErrorCode  string `json:"errorCode,omitempty"`
	Rule       string `json:"rule,omitempty"`
	Reply      string `json:"reply,omitempty"`
	Unanswered string `json:"unanswered,omitempty"`
}

func newRecord(body []byte, t *turn, d decision) record {
	result, afterTool := t.journalResult()
	entry := record{
		AtMs: time.Now().UnixMilli(), Raw: string(body), RawByteLength: len(body), Body: body,
		Model: t.model, ProviderVariant: providerVariant(t.model), SessionID: t.session, RequestKind: "agent-initial",
		Instructions: t.instructions, Prompt: t.prompt(), AllInputText: t.input(), ImageInputCount: countImages(t.items),
		ToolOutput: result.text, ToolOutputCallID: result.callID, ToolOutputStructuredError: result.failed,
		PlannedToolName: d.tool, PlannedWireToolName: d.wire.name, PlannedToolArgs: d.args, PlannedToolCallID: d.callID,
		EarlierAnswers: strings.Join(t.answers, "\n"), PlannedToolItemID: d.itemID(), CompactionSummaryFaultMode: "none",
		Outcome: "success", Rule: d.rule, Reply: d.text, Unanswered: d.unanswered,
	}
	if t.isCompaction() {
		entry.RequestKind = "compaction-summary"
	} else if afterTool {
		entry.RequestKind = "tool-continuation"
	}
	if wording.InCodeMode(t.tools) {
		entry.CodeModeExecSurface = "guest"
	}
	switch {
	case d.failure != "":
		entry.Outcome, entry.ErrorCode = "error", cmp.Or(d.code, errorType(d.status))
	case !t.isCompaction() || d.text != "":
	case d.reasoning != "":
		entry.CompactionSummaryFaultMode = "reasoning-only-output-once"
	default:
		entry.CompactionSummaryFaultMode = "empty-output-once"
	}
	return entry
}

func providerVariant(model string) string {
	vendor, name, qualified := strings.Cut(strings.ToLower(model), "/")
	if !qualified {
		name = vendor
	}
	switch {
	case vendor == "openai", vendor == "anthropic":
		return vendor
	case strings.HasPrefix(name, "gpt-"):
		return "openai"
	case strings.HasPrefix(name, "claude-"):
		return "anthropic"
	default:
		return "unknown"
	}
}
