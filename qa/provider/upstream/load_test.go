package upstream

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/httpxtest"
	"github.com/clawqa/clawqa/qa/provider"
)

// loadRelay returns a relay that listens, and the URL of its turns.
func loadRelay(t *testing.T) (*Relay, string) {
	t.Helper()
	vendor := httptest.NewServer(http.HandlerFunc(httpxtest.Serve))
	t.Cleanup(vendor.Close)
	service, err := Resolve(provider.Settings{Model: "acme/big", BaseURL: vendor.URL + "/v1"})
	if err != nil {
		t.Fatal(err)
	}
	relay, err := NewRelay(t.Context(), service, nil)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(relay)
	t.Cleanup(front.Close)
	return relay, front.URL + Prefix + "acme/v1/responses"
}

func TestEveryReplyIsWholeUnderLoad(t *testing.T) {
	relay, url := loadRelay(t)
	httpxtest.ExpectWhole(t, url)
	if outage := relay.Outage(t.Context()); outage != nil {
		t.Error(outage)
	}
}

func TestNoRetryMakesOurOwnCutGood(t *testing.T) {
	relay, url := loadRelay(t)
	sound := relay.transport
	relay.transport = new(http.Transport)
	httpxtest.CloseEarly(relay.transport)
	httpxtest.Post(t, url)
	relay.transport = sound
	if got := httpxtest.Post(t, url); relay.Health() == nil {
		t.Errorf("the relay is healthy after a retry that gave %s", got)
	}
}
