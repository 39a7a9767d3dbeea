//go:build gateway && full

package telegram_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/gatewaytest"
	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/transport/live/telegram"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestWithTheRealPlugin(t *testing.T) {
	room := &livetest.Room{}
	server := httptest.NewServer(telegram.Serve(room))
	t.Cleanup(server.Close)
	lab := gatewaytest.Check(t, gatewaytest.LabOptions(livetest.Credential("telegram"), server.URL))

	// The check for silence that has just passed must not do so once the driver dies during it.
	room.Break(livetest.Read, livetest.None, livetest.None, livetest.None, livetest.Revoked)
	result := lab.Run(t, gatewaytest.Blocked).Result
	if result.Phase != verdict.Error || result.Reason != verdict.ReasonTransportUnavailable || !strings.Contains(result.Message, livetest.RevokedWords) {
		t.Errorf("got %s (%s): %s", result.Phase, result.Reason, result.Message)
	}
	if err := lab.Close(); err != nil || len(room.From(livetest.Driver)) > 0 {
		t.Errorf("the teardown gave %v and left %+v", err, room.From(livetest.Driver))
	}
}
