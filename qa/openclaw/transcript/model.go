package transcript

import (
	"encoding/json"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
)

// mirrorModel marks the Gateway's own copy of a message that it has delivered, which no model wrote.
const mirrorModel = "delivery-mirror"

// FromModel reports whether a model wrote the message.
func (m Message) FromModel() bool { return m.Role == "assistant" && m.Model != mirrorModel }

// ModelSide returns what the model was told and what it said from a time on, and what that used.
func ModelSide(events []Event, since time.Time) (moments []v1alpha1.Moment, usage v1alpha1.Usage) {
	for _, event := range events {
		var stored struct{ Timestamp time.Time }
		if json.Unmarshal(event.Stored, &stored) != nil || stored.Timestamp.Before(since.Truncate(time.Millisecond)) {
			continue
		}
		message := event.Message
		add := func(kind, who, text, note string) {
			moments = append(moments, v1alpha1.Moment{Kind: kind, AtMs: stored.Timestamp.UnixMilli(), Who: who, Text: text, Note: note})
		}
		switch {
		case message.Role == "user":
			add(v1alpha1.MomentPrompt, "", wording.Sender.ReplaceAllString(message.Text(), ""), "")
		case message.Role == "toolResult":
			add(v1alpha1.MomentResult, "", message.Text(), "")
		case message.FromModel():
			used := message.Usage
			usage.Add(v1alpha1.Usage{Requests: 1, InputTokens: used.Input + used.CacheRead + used.CacheWrite, OutputTokens: used.Output})
			calls := message.Calls()
			if text := message.Text(); text != "" || len(calls) == 0 {
				add(v1alpha1.MomentReply, message.Model, text, message.ErrorMessage)
			}
			for _, call := range calls {
				add(v1alpha1.MomentCall, call.ToolName, string(call.Input), "")
			}
		}
	}
	return moments, usage
}
