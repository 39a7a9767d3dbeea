package provider

import "strings"

// How the Gateway words what it adds to a conversation, which a mock must tell from what a user said.
const (
	RecapOpening   = "Write an Activity recap for someone scanning their tasks"
	ContextOpening = "OpenClaw runtime context:"
	ContextBegin   = "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>"
	ContextEnd     = "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>"
)

// RetryWording is a pattern for how the Gateway opens a user message that asks the model to try again.
var RetryWording = strings.Join([]string{
	`The previous (attempt|assistant turn) [^.]*user-visible answer`,
	`Continue the current task from the existing transcript`,
}, "|")

// BadArgumentsWording is in the result of a call whose arguments do not fit its tool's schema.
const BadArgumentsWording = "Validation failed for tool"

// RecapAnswer is what a mock says to a request for a recap.
const RecapAnswer = "The mock model answered this conversation from its rules."
