package whatsapp

import "slices"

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
	return object{
		"plugins":  object{"entries": object{Channel: object{"enabled": true}}},
		"commands": object{"ownerAllowFrom": allowed},
		"channels": object{Channel: object{"enabled": true, "defaultAccount": accountID, "accounts": object{accountID: account}}},
		"messages": object{
			"visibleReplies": "automatic",
			"groupChat":      object{"visibleReplies": "automatic", "mentionPatterns": []any{`\b` + mentionWord + `\b`}},
		},
	}
}

// speaksFor reports whether the driver can play a sender. Its one account is on the allowlist, so it cannot play a
// sender who is not.
func (a *adapter) speaksFor(sender string) bool {
	allowlist := a.options.Policy.SenderAllowlist
	return len(allowlist) == 0 || slices.Contains(allowlist, sender)
}
