package qachannel

import (
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// mentionOnlyRoom always needs a mention, so that a scenario can test the gate without a Gateway of its own.
const mentionOnlyRoom = "mention-only"

func (a *adapter) GatewayConfig() map[string]any {
	groups := map[string]any{mentionOnlyRoom: map[string]any{"requireMention": true}}
	channel := map[string]any{
		"enabled":        true,
		"baseUrl":        a.baseURL,
		"botUserId":      bus.BotID,
		"botDisplayName": bus.BotName,
		"allowFrom":      []any{"*"},
		"groups":         groups,
	}
	for key, on := range map[string]bool{"previews": a.policy.Previews, "threadsByRoom": a.policy.ThreadsByRoom} {
		if on {
			channel[key] = true
		}
	}
	if a.policy.RequireGroupMention {
		groups["*"] = map[string]any{"requireMention": true}
	}
	if len(a.policy.SenderAllowlist) > 0 {
		var senders []any
		for _, sender := range a.policy.SenderAllowlist {
			senders = append(senders, sender)
		}
		channel["allowFrom"], channel["groupAllowFrom"], channel["groupPolicy"] = senders, senders, "allowlist"
	}
	return openclaw.Channel{ID: ID, Settings: channel, MentionPattern: `\b@?` + bus.BotID + `\b`}.Config()
}
