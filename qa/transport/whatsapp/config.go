package whatsapp

import (
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// mentionWord is what remote.Mention becomes. The published driver cannot make a native mention.
const mentionWord = "openclawqa"

type object = map[string]any

// GatewayConfig implements transport.Adapter. The group always needs a mention, and replies are always top-level.
func (a *adapter) GatewayConfig() map[string]any {
	allowed := []any{a.driverPhone}
	account := object{"enabled": true, "authDir": a.gatewayAuthDir(), "dmPolicy": "allowlist", "allowFrom": allowed}
	if a.group != "" {
		account["groupPolicy"], account["groups"] = "open", object{a.group: object{"requireMention": true}}
		if len(a.options.Policy.SenderAllowlist) > 0 {
			account["groupPolicy"], account["groupAllowFrom"] = "allowlist", allowed
		}
	}
	return openclaw.Channel{
		ID: Channel, Settings: object{"enabled": true, "defaultAccount": accountID, "accounts": object{accountID: account}},
		MentionPattern: `\b` + mentionWord + `\b`, Owners: allowed, EnablePlugin: true,
	}.Config()
}

// speaksFor reports whether the driver can play a sender. Its one account is on the allowlist, so it cannot play a
// sender who is not.
func (a *adapter) speaksFor(sender string) bool {
	allowlist := a.options.Policy.SenderAllowlist
	return len(allowlist) == 0 || slices.Contains(allowlist, sender)
}
