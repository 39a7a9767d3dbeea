package needs

import "testing"

func TestOnlyListedSettingsAndValuesAreLive(t *testing.T) {
	for patch, want := range map[string]bool{
		`{}`:                              true,
		`{tools: {alsoAllow: [message]}}`: true,
		`{messages: {visibleReplies: message_tool, groupChat: {visibleReplies: automatic}}}`: true,

		`{tools: {alsoAllow: [message, browser]}}`:                          false,
		`{tools: {alsoAllow: [{id: message}]}}`:                             false,
		`{tools: {alsoAllow: message}}`:                                     false,
		`{tools: {profile: full}}`:                                          false,
		`{tools: null}`:                                                     false,
		`{tools.alsoAllow: [message]}`:                                      false,
		`{messages: {visibleReplies: [message_tool]}}`:                      false,
		`{messages: {ackReactionScope: all}}`:                               false,
		`{tools: {alsoAllow: [message]}, gateway: {reload: {mode: 'off'}}}`: false,
	} {
		if got := IsLivePatch(mustParse(t, file("gatewayConfigPatch: "+patch)).GatewayConfigPatch); got != want {
			t.Errorf("%s: live is %t, want %t", patch, got, want)
		}
	}
}
