package gateway

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// answering is a Gateway that gives a method's payloads in turn and repeats the last. It knows no other method.
func answering(t *testing.T, payloads map[string][]string) *Gateway {
	payloads["connect"] = []string{`{"auth":{"scopes":["operator.admin"]}}`}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			_, _ = io.WriteString(w, "<html>Control UI</html>")
			return
		}
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer func() { _ = socket.CloseNow() }()
		frame := object{"type": "event", "event": "connect.challenge"}
		var request struct{ ID, Method string }
		for wsjson.Write(r.Context(), socket, frame) == nil && wsjson.Read(r.Context(), socket, &request) == nil {
			frame = object{"type": "res", "id": request.ID, "error": object{"message": "unknown method: " + request.Method}}
			if left := payloads[request.Method]; len(left) > 0 {
				frame = object{"type": "res", "id": request.ID, "ok": true, "payload": json.RawMessage(left[0])}
				payloads[request.Method] = left[min(1, len(left)-1):]
			}
		}
	}))
	info := openclaw.Info{BaseURL: server.URL, Profile: openclaw.ProfileOf(openclaw.DefaultVersion)}
	g := &Gateway{rpc: rpc.New("ws"+strings.TrimPrefix(server.URL, "http"), "token", info.Profile), probes: server.Client(), info: info}
	t.Cleanup(server.Close)
	t.Cleanup(g.rpc.Disconnect)
	return g
}

func TestAnAnswerOfAnotherShapeIsNeverIdleLiveOrReady(t *testing.T) {
	const preflight, safe = "gateway.restart.preflight", `{"safe":true}`
	idle := func(g *Gateway, ctx context.Context) error { _, err := g.ActiveWork(ctx); return err }
	settle := func(g *Gateway, ctx context.Context) error {
		return g.Client().AwaitRestart(ctx, client.Settling{Limit: time.Minute, Profile: openclaw.ProfileOf(openclaw.DefaultVersion)})
	}
	for want, test := range map[string]struct {
		call     func(*Gateway, context.Context) error
		payloads map[string][]string
	}{
		"has no safe":                   {idle, map[string][]string{preflight: {`{}`}}},
		"has no sessions":               {idle, map[string][]string{preflight: {safe}, "sessions.list": {`{"items":[{"key":"a"}]}`}}},
		"unknown method: sessions.list": {idle, map[string][]string{preflight: {safe}}},
		"has no configRevisionHash": {settle, map[string][]string{
			"config.get": {`{"configRevisionHash":"","appliedConfigHash":null}`, `{"hash":"h"}`},
		}},
		"answer to /startupz": {func(g *Gateway, ctx context.Context) error {
			return g.await(ctx, openclaw.ProfileOf(openclaw.DefaultVersion).Boot[0])
		}, map[string][]string{}},
	} {
		if err := test.call(answering(t, test.payloads), t.Context()); !verdict.IsFailure(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a Failure that says %q", err, want)
		}
	}
}
