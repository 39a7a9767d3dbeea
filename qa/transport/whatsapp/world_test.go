package whatsapp

import (
	"context"
	"encoding/json"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

const (
	driverPhone  = "+15550000001"
	gatewayPhone = "+15550000002"
	group        = "120363000000000001@g.us"
)

var (
	direct = bus.Conversation{ID: "driver", Kind: bus.Direct}
	room   = bus.Conversation{ID: "qa-group", Kind: bus.Group}
)

// world is an adapter between a fake driver process and a fake Gateway.
type world struct {
	*adapter
	t        *testing.T
	process  net.Conn
	redactor redact.Redactor

	guard sync.Mutex
	// requests has each send as its method and its arguments in JSON.
	requests []string
	account  client.Activity
	// deaf stands for a connection that has died unnoticed.
	deaf bool
}

func newWorld(t *testing.T, groupJID string) *world {
	t.Helper()
	accounts, err := credential.FromFields(Channel, map[string][]byte{
		"driverPhoneE164": []byte(driverPhone), "sutPhoneE164": []byte(gatewayPhone), "groupJid": []byte(groupJID),
		"driverAuthArchiveBase64": []byte("unused"), "sutAuthArchiveBase64": []byte("unused"),
	})
	must(t, err)
	w := &world{t: t, account: client.Activity{Account: client.Account{Running: true, Connected: true}}}
	w.adapter = newAdapter(transport.Options{
		Credential: accounts, Writes: transport.NewWrites(t.Context(), time.Minute), Mask: w.redactor.Add,
		GatewayWork: func(context.Context) (string, error) { return "", nil },
	}, nil)
	var own net.Conn
	own, w.process = net.Pipe()
	t.Cleanup(func() { _ = own.Close() })
	w.attach(own)
	go w.serve()
	must(t, w.WaitReady(t.Context(), client.New(w.callGateway)))
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) change(change func()) {
	w.guard.Lock()
	defer w.guard.Unlock()
	change()
}

func (w *world) callGateway(context.Context, string, any) (json.RawMessage, error) {
	w.guard.Lock()
	defer w.guard.Unlock()
	return json.Marshal(object{"channelAccounts": object{Channel: []any{struct {
		client.Activity
		AccountID string `json:"accountId"`
	}{w.account, accountID}}}})
}

func (w *world) serve() {
	for lines := json.NewDecoder(w.process); ; {
		var request struct {
			ID     int
			Method string
			Params json.RawMessage
		}
		if lines.Decode(&request) != nil {
			return
		}
		var deaf bool
		w.change(func() {
			if deaf = w.deaf; request.Method != "sync" {
				w.requests = append(w.requests, request.Method+" "+string(request.Params))
			}
		})
		if !deaf {
			_ = json.NewEncoder(w.process).Encode(object{"id": request.ID, "result": object{"messageId": "SENT"}})
		}
	}
}

// see returns the bus once it has what the driver observed.
func (w *world) see(observed ...object) []bus.Message {
	w.t.Helper()
	for _, one := range observed {
		must(w.t, json.NewEncoder(w.process).Encode(object{"observed": one}))
	}
	must(w.t, w.Confirm(w.t.Context()))
	return w.State().Snapshot().Messages
}

func (w *world) say(message bus.Inbound) bus.Message {
	w.t.Helper()
	sent, err := w.Inject(w.t.Context(), message)
	must(w.t, err)
	return sent
}

func (w *world) lastRequest() (request string) {
	w.change(func() { request = w.requests[len(w.requests)-1] })
	return request
}

// prepare also returns the patches that the Gateway was given.
func (w *world) prepare(file string) (prepared transport.Prepared, patches []object, err error) {
	w.t.Helper()
	scenario, err := catalog.Parse("t.yaml", []byte(file))
	must(w.t, err)
	prepared, err = prepareFlow(w.t.Context(), w.adapter, transport.FlowSetup{
		Scenario: scenario, Gateway: client.New(w.callGateway),
		Configure: func(_ context.Context, patch map[string]any) error {
			patches = append(patches, patch)
			return nil
		},
	})
	return prepared, patches, err
}
