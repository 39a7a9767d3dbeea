package transport

import (
	"fmt"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// CannotSend is the error for a message that a channel could send only in part, or as something else.
func CannotSend(channel, why string) error {
	return &verdict.Failure{Reason: verdict.ReasonScenarioInvalid, Message: fmt.Sprintf("the %s driver cannot send this message: %s", channel, why)}
}

// CheckGaps refuses a message that needs a capability which the channel lacks. A scenario that names the capability
// is skipped before it starts, so only one that does not gets this error.
func CheckGaps(channel string, lacks catalog.Gaps, message bus.Inbound) error {
	needs := []catalog.Capability{catalog.Rooms}
	if message.Conversation.Kind == bus.Direct {
		needs[0] = catalog.DirectMessages
	}
	if message.NativeCommand != nil {
		needs = append(needs, catalog.NativeCommands)
	}
	if message.ThreadID != "" {
		needs = append(needs, catalog.Threads)
	}
	for _, capability := range needs {
		if why := lacks[capability]; why != "" {
			return CannotSend(channel, fmt.Sprintf("%s; to skip such a lane, list %s in execution.config.requiredCapabilities", why, capability))
		}
	}
	return nil
}
