package transport

import (
	"context"

	"github.com/clawqa/clawqa/qa/transport/bus"
)

// The optional parts of an Adapter that flows use.
type (
	// Addresser is for a channel that has its own ids, which a flow needs in order to call the Gateway directly.
	// Results on such a channel report their posture.
	Addresser interface {
		// Target returns what the Gateway must send to for its message to appear in a conversation.
		Target(conversation bus.Conversation) (string, error)
		// NativeID returns the channel's id for a message on the bus.
		NativeID(messageID string) (string, error)
	}
	// Reactor can react to a message as a chat user.
	Reactor interface {
		InjectReaction(ctx context.Context, reaction bus.MessageRef) (bus.Message, error)
	}
	// Discreet says whether the evidence of the running scenario must leave out what was said.
	Discreet interface {
		HidesContent() bool
	}
)

// HidesContent reports whether an adapter is Discreet just now.
func HidesContent(adapter Adapter) bool {
	discreet, ok := adapter.(Discreet)
	return ok && discreet.HidesContent()
}
