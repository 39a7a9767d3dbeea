package remote

import (
	"strings"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// Overheard returns a room whose last message neither mentioned the bot nor got an answer, or "". A channel's
// plugin keeps such a message, in memory or on disk, and shows it to the model at the room's next turn.
func (m *Mirror) Overheard() (room string) { return overheard(m.bus.Snapshot().Messages) }

func overheard(messages []bus.Message) string {
	type place struct{ room, thread string }
	last := map[place]string{}
	for _, message := range messages {
		last[place{message.Conversation.ID, message.ThreadID}] = message.ID
		if message.Direction != bus.DirectionInbound {
			// The bot may answer a room's message in a thread.
			last[place{message.Conversation.ID, ""}] = message.ID
		}
	}
	for _, message := range messages {
		unaddressed := message.Direction == bus.DirectionInbound && message.Conversation.Kind != bus.Direct && !strings.Contains(message.Text, Mention)
		if unaddressed && last[place{message.Conversation.ID, message.ThreadID}] == message.ID {
			return message.Conversation.ID
		}
	}
	return ""
}
