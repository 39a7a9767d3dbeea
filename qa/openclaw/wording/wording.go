// Package wording has the words that the Gateway adds to a model's conversation, which a mock must tell from what a
// user said. A model server is not told which release calls it, so this has the wording of all releases together.
package wording

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Texts that the Gateway writes.
const (
	RecapOpening   = "Write an Activity recap for someone scanning their tasks"
	ContextOpening = "OpenClaw runtime context"
	ContextBegin   = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>"
	ContextEnd     = "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
	// BadArguments is in the result of a call whose arguments do not fit its tool's schema.
	BadArguments = "Validation failed for tool"
)

// Patterns that mean the same in Go and in JavaScript.
const (
	// RetryPattern opens a user message that asks the model to try again.
	RetryPattern = `The previous (attempt|assistant turn) [^.]*user-visible answer|Continue the current task from the existing transcript`
	// TimestampPattern and SenderPattern are what the Gateway puts before a user's words.
	TimestampPattern = `\[\w{3} \d{4}-\d\d-\d\d [^\]\n]*\] `
	SenderPattern    = "(Conversation info|Sender)\\b.*\n```json\n[\\s\\S]*?\n```\n*"
)

// HousekeepingRules answer the requests that the Gateway makes on its own account, in the mock's language of rules.
//
//go:embed housekeeping.yaml
var HousekeepingRules []byte

// silentAnswers are how a model says nothing.
var silentAnswers = []string{Silence, "HEARTBEAT_OK"}

var (
	// FollowUp opens the user messages that the Gateway writes to carry a turn on.
	FollowUp = regexp.MustCompile(`(?m)^(\[[^\]\n]*\] )?(` + strings.Join([]string{
		RetryPattern,
		`Continue the OpenClaw runtime event`,
		`\[Internal task completion event\]`,
		`\[Context: The previous turn ended intentionally via sessions_yield`,
		`A background task completed\.`,
		`(\[System\] )?Your previous reply was not delivered to the conversation`,
		`\[Subagent Context\] (Every subagent spawned|Your prior run ended)`,
	}, "|") + `)`)
	// Sender is SenderPattern.
	Sender = regexp.MustCompile(SenderPattern)
	// SilenceRule is the Gateway's standing advice on how to say nothing.
	SilenceRule = regexp.MustCompile(`(?i)reply(?: with)? exactly\W+(` + strings.Join(silentAnswers, "|") + `)`)
	// SilenceIfIdle is such advice with a condition, which the Gateway adds to a job's own task.
	SilenceIfIdle = regexp.MustCompile(`(?i)\bif [^.\n]*, ` + SilenceRule.String())
	// SessionID has the session's id in the system prompt as its group.
	SessionID = regexp.MustCompile(`(?m)^Runtime: .*\bsessionId=([^\s|]+)`)
	// Directive is a part of a model's answer that the Gateway acts on, and does not post.
	Directive = regexp.MustCompile(`(?m)^\s*MEDIA:|\[\[.*\]\]|</?think`)
	// ErrorEnvelope starts the result of a tool that has failed, even if more follows it.
	ErrorEnvelope = regexp.MustCompile(`^\s*\{\s*"status":\s*"(error|forbidden)"`)

	errorOpening = regexp.MustCompile(`^(Error:|ENOENT|` + BadArguments + `|Tool \S+ not found)`)
)

// IsSilent reports whether the Gateway posts nothing for a model's answer.
func IsSilent(answer string) bool {
	answer = strings.TrimSpace(answer)
	return answer == "" || slices.Contains(silentAnswers, answer)
}

// IsContext reports whether a user message holds only the Gateway's own context.
func IsContext(text string) bool {
	_, rest, closed := strings.Cut(text, ContextEnd)
	return strings.HasPrefix(text, ContextOpening) || closed && rest == "" && strings.Contains(text, ContextBegin)
}

// ReportsError recognises how the Gateway words a tool's failure, since not every protocol has a flag for it.
func ReportsError(output string) bool {
	var structured struct{ Status string }
	return json.Unmarshal([]byte(output), &structured) == nil && slices.Contains([]string{"error", "failed", "forbidden"}, structured.Status) ||
		errorOpening.MatchString(output)
}
