//go:build gateway && full

package slack_test

import (
	"net/http/httptest"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/gatewaytest"
	"github.com/clawqa/clawqa/internal/testing/livetest"
	"github.com/clawqa/clawqa/qa/transport/live/slack"
)

func TestWithTheRealPlugin(t *testing.T) {
	room := &livetest.Room{}
	server := httptest.NewServer(slack.Serve(room))
	t.Cleanup(server.Close)
	lab := gatewaytest.Check(t, gatewaytest.LabOptions(livetest.Credential("slack"), server.URL))
	if err := lab.Close(); err != nil || len(room.From(livetest.Driver)) > 0 {
		t.Errorf("the teardown gave %v and left %+v", err, room.From(livetest.Driver))
	}
}
