package whatsapp

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestAPluginThatDoesNotSayIfItIsBusyIsNotIdle(t *testing.T) {
	a := &adapter{gateway: client.New(func(context.Context, string, any) (json.RawMessage, error) {
		return json.Marshal(object{"channelAccounts": object{Channel: []object{{"accountId": accountID, "connected": true, "lastConnectedAt": 1}}}})
	})}
	if err := a.awaitStable(t.Context()); !verdict.IsFailure(err) || !strings.Contains(err.Error(), "has no busy") {
		t.Errorf("got %v, want a Failure that names the field", err)
	}
}
