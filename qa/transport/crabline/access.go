package crabline

import (
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

func (a *adapter) GatewayConfig() map[string]any {
	channel := openclaw.Channel{ID: a.channel.id, Settings: with(object{"enabled": true}, a.channel.config(a))}
	if a.channel.mentionsInText {
		channel.MentionPattern = `\b@?` + bus.BotID + `\b`
	}
	return channel.Config()
}

// NativeSender returns the id under which a scenario's sender appears in the channel's allowlists.
func (a *adapter) NativeSender(label string) string { return a.channel.sender(label) }

// senders returns the allowlist of the lab's policy.
func (a *adapter) senders() (ids []any) {
	for _, label := range a.options.Policy.SenderAllowlist {
		ids = append(ids, a.channel.sender(label))
	}
	if len(ids) == 0 {
		return []any{"*"}
	}
	return ids
}

func (a *adapter) senderPolicy() string {
	if len(a.options.Policy.SenderAllowlist) > 0 {
		return "allowlist"
	}
	return "open"
}

// access returns the keys with which most plugins admit senders.
func (a *adapter) access() object {
	return object{"dmPolicy": a.senderPolicy(), "allowFrom": a.senders(), "groupPolicy": a.senderPolicy(), "groupAllowFrom": a.senders()}
}

// accessByRoom is for a plugin that keeps a room's allowlist in the room's entry, which it also returns.
func (a *adapter) accessByRoom() (access, room object) {
	room = a.mentionGate()
	if len(a.options.Policy.SenderAllowlist) > 0 {
		room["users"] = a.senders()
	}
	return object{"dmPolicy": a.senderPolicy(), "allowFrom": a.senders(), "groupPolicy": "open"}, room
}

func (a *adapter) mentionGate() object {
	return object{"requireMention": a.options.Policy.RequireGroupMention}
}
