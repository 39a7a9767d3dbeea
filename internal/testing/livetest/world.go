package livetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential"
	_ "github.com/clawqa/clawqa/qa/lanes" // Describes the channels.
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/live"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Credential returns the accounts that a test's server must know.
func Credential(kind string) credential.Credential {
	return credentialtest.New(kind, int(Driver), int(SUT))
}

// World is a driver, its server and an idle stand-in for the Gateway.
type World struct {
	*Room
	Lane    live.ServiceSpec
	Options transport.Options
	// Adapter is set by Start.
	Adapter transport.Adapter

	t *testing.T
}

// NewWorld starts the server, unless serve is nil. A test may change the lane and the options before it starts the driver.
func NewWorld(t *testing.T, lane live.ServiceSpec, serve func(*Room) http.Handler) *World {
	w := &World{Room: &Room{}, Lane: lane, t: t}
	w.Lane.Pace = live.Pace{Poll: 5 * time.Millisecond, Answer: time.Minute}
	w.Options = transport.Options{
		Credential: Credential(lane.Channel), Policy: transport.Policy{RequireGroupMention: true},
		Writes:      transport.NewWrites(t.Context(), time.Minute),
		GatewayWork: func(context.Context) (string, error) { return "", nil },
	}
	if serve != nil {
		server := httptest.NewServer(serve(w.Room))
		t.Cleanup(server.Close)
		w.Options.Endpoint = server.URL
	}
	return w
}

// Code returns the driver, for the description that the channel has in qa/lanes.
func (w *World) Code() transport.Code {
	described, err := transport.Lookup(live.Driver, w.Lane.Channel)
	w.Must(err)
	return w.Lane.Code(described)
}

// Open starts the driver.
func (w *World) Open() (err error) {
	if w.Adapter, err = w.Code().New(w.t.Context(), w.Options); err != nil {
		return err
	}
	w.t.Cleanup(func() { w.Must(w.Adapter.Close()) })
	return w.Adapter.WaitReady(w.t.Context(), client.New(func(context.Context, string, any) (json.RawMessage, error) {
		return fmt.Appendf(nil, `{"channelAccounts": {%q: [{"accountId": "default", "running": true, "connected": true}]}}`, w.Lane.Channel), nil
	}))
}

// Start is Open for a test in which that must work.
func (w *World) Start() *World {
	w.t.Helper()
	w.Must(w.Open())
	return w
}

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Inbound is a message of the driver's in the room.
func Inbound(text string) bus.Inbound {
	return bus.Inbound{Conversation: bus.Conversation{ID: "qa-room", Kind: bus.Channel}, SenderID: "driver", Text: text}
}

// Send injects a message.
func (w *World) Send(message bus.Inbound) error {
	_, err := w.Adapter.Inject(w.t.Context(), message)
	return err
}

// Confirm has the driver catch up with the room.
func (w *World) Confirm() error { return w.Adapter.(transport.Confirmer).Confirm(w.t.Context()) }

// CleanUp does what a teardown does once the Gateway has stopped.
func (w *World) CleanUp() error {
	w.Options.Writes.Drain()
	return w.Adapter.(transport.Releaser).CleanupAfterGatewayStop(w.t.Context())
}

// ExpectReplies compares the bot's standing messages on the bus. One in a thread reads "thread: text".
func (w *World) ExpectReplies(want ...string) {
	w.t.Helper()
	w.Must(w.Confirm())
	var got []string
	for _, message := range w.Adapter.State().Snapshot().Messages {
		if message.Direction == bus.DirectionOutbound && !message.Deleted {
			got = append(got, strings.TrimPrefix(message.ThreadID+": "+message.Text, ": "))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Fatalf("replies (-want +got):\n%s", diff)
	}
}

// ExpectFailure demands an error with the reason and no secret, whose words outlast the redaction of a report.
func (w *World) ExpectFailure(err error, reason string, words ...string) {
	w.t.Helper()
	if failure, ok := errors.AsType[*verdict.Failure](err); !ok || failure.Reason != reason {
		w.t.Fatalf("got %#v, want a failure for the reason %s", err, reason)
	}
	for _, word := range words {
		if shown := redact.New().String(err.Error()); !strings.Contains(shown, word) {
			w.t.Errorf("%q does not say %q", shown, word)
		}
	}
	for _, secret := range w.Options.Credential.SecretValues() {
		if strings.Contains(err.Error(), secret) {
			w.t.Errorf("%q holds a secret", err)
		}
	}
}
