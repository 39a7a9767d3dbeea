package flow

import (
	"cmp"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// chat returns the flow's whole conversation, through its resets. The runner redacts and bounds it.
func (s *session) chat() (trace verdict.Trace) {
	for _, message := range s.Transport.State().TakeHistory() {
		moment := v1alpha1.Moment{
			Kind: v1alpha1.MomentUser, AtMs: message.Timestamp, Who: cmp.Or(message.SenderName, message.SenderID), Where: message.Conversation.Target(),
		}
		if message.Direction == bus.DirectionOutbound {
			moment.Kind = v1alpha1.MomentBot
		}
		if message.ThreadID != "" {
			moment.Where += verdict.InThread + cmp.Or(message.ThreadTitle, "thread")
		}
		if transport.HidesContent(s.Transport) {
			moment.Text = shapeOfMessage(message)
		} else {
			moment.Text, moment.Note = message.Text, trimmings(message)
		}
		trace = append(trace, moment)
	}
	return trace
}

func trimmings(message bus.Message) string {
	var parts []string
	if message.Deleted {
		parts = append(parts, "deleted")
	} else if message.EditedAt != 0 {
		parts = append(parts, "edited")
	}
	for _, file := range message.Attachments {
		parts = append(parts, strings.TrimSpace(file.Kind+" "+file.FileName))
	}
	for _, call := range message.ToolCalls {
		parts = append(parts, "used "+call.Name)
	}
	for _, reaction := range message.Reactions {
		parts = append(parts, reaction.Emoji)
	}
	return strings.Join(parts, " · ")
}
