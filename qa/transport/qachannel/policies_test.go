package qachannel

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

func TestEachAccountHasAllItsOwnRules(t *testing.T) {
	got, _ := json.Marshal(new(adapter).MapAccounts(map[string]userconfig.Access{
		"default": {DMPolicy: "pairing", Senders: []string{"1"}, Rooms: map[string]userconfig.Room{"*": {Senders: []string{"*"}, Tools: object{"tools": object{}}}}},
		"other":   {DMPolicy: "disabled", Rooms: map[string]userconfig.Room{"*": {RequireMention: true}}},
	}))
	const want = `{"accounts":{"other":{"allowFrom":[],"dmPolicy":"disabled","groupPolicy":"allowlist","groups":{"*":{"allowFrom":[],"requireMention":true}}}},` +
		`"allowFrom":["1"],"dmPolicy":"pairing","groupPolicy":"allowlist","groups":{"*":{"allowFrom":["*"],"requireMention":false,"tools":{}}},"plainIds":true}`
	if string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestAMessageIsOfferedOnlyToItsAccount(t *testing.T) {
	in := newInbox(bus.New())
	if _, err := in.add(bus.Inbound{On: "other", Conversation: bus.Conversation{ID: "a", Kind: bus.Direct}}); err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if first, other := in.offer(ended, "default", 0), in.offer(ended, "other", 0); len(first) != 0 || len(other) != 1 {
		t.Errorf("the default account is offered %d, and the other %d", len(first), len(other))
	}
}
