package qachannel

import (
	"maps"

	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

type object = map[string]any

// NativeSender implements transport.PolicyKeeper. On this channel a sender's label is its id.
func (*adapter) NativeSender(label string) string { return label }

// MapAccounts implements transport.PolicyMapper.
func (*adapter) MapAccounts(accounts map[string]userconfig.Access) object {
	own, others := object{"plainIds": true}, object{}
	for id, access := range accounts {
		if id == bus.DefaultAccountID {
			maps.Copy(own, accountSettings(access))
		} else {
			others[id] = accountSettings(access)
		}
	}
	own["accounts"] = others
	return own
}

func accountSettings(access userconfig.Access) object {
	rooms := object{}
	for id, room := range access.Rooms {
		rules := object{"requireMention": room.RequireMention, "allowFrom": listOf(room.Senders)}
		maps.Copy(rules, room.Tools)
		rooms[id] = rules
	}
	settings := object{"dmPolicy": access.DMPolicy, "allowFrom": listOf(access.Senders), "groupPolicy": "allowlist", "groups": rooms}
	maps.Copy(settings, access.Settings)
	return settings
}

func listOf(ids []string) []any {
	list := make([]any, len(ids))
	for i, id := range ids {
		list[i] = id
	}
	return list
}
