package rpc_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

type object = map[string]any

// gateway counts the requests after connect. It is unavailable for as many connects as starting says.
type gateway struct {
	scope    string
	starting atomic.Int32
	requests atomic.Int32
}

func (g *gateway) client(t *testing.T, token string) *rpc.Client {
	t.Helper()
	server := httptest.NewServer(g)
	client := rpc.New("ws"+strings.TrimPrefix(server.URL, "http"), token, openclaw.ProfileOf(openclaw.DefaultVersion))
	t.Cleanup(server.Close)
	t.Cleanup(client.Disconnect)
	return client
}

func (g *gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	send := func(frame object) { _ = wsjson.Write(r.Context(), socket, frame) }
	send(object{"type": "event", "event": "connect.challenge"})
	for {
		var request struct {
			ID, Method string
			Params     struct{ Auth struct{ Token string } }
		}
		if wsjson.Read(r.Context(), socket, &request) != nil {
			return
		}
		answer := func(payload any) { send(object{"type": "res", "id": request.ID, "ok": true, "payload": payload}) }
		refuse := func(code string) {
			send(object{"type": "res", "id": request.ID, "error": object{"code": code, "message": "no: " + code, "retryAfterMs": 7}})
		}
		const handshake = "connect"
		if request.Method != handshake {
			g.requests.Add(1)
		}
		switch {
		case request.Method == handshake && g.starting.Add(-1) >= 0:
			refuse("UNAVAILABLE")
		case request.Method == handshake && request.Params.Auth.Token != "token":
			refuse("INVALID_REQUEST")
		case request.Method == handshake:
			answer(object{"auth": object{"scopes": []string{g.scope}}})
		case request.Method == "drop":
			return
		case request.Method == "limited":
			refuse("UNAVAILABLE")
		case request.Method == "large":
			answer(strings.Repeat("x", 1<<20))
		case request.Method == "agent":
			answer(object{"status": "accepted"})
			answer(object{"status": "ok"})
		}
	}
}

const admin = "operator.admin"

func TestUnsentCallWaitsForTheGateway(t *testing.T) {
	g := &gateway{scope: admin}
	g.starting.Store(3)
	if payload, err := g.client(t, "token").Call(t.Context(), "large", nil, false); err != nil || len(payload) < 1<<20 {
		t.Errorf("got %d bytes, %v", len(payload), err)
	}
}

func TestSentCallIsNeverReplayed(t *testing.T) {
	g := &gateway{scope: admin}
	client := g.client(t, "token")
	if _, err := client.Call(t.Context(), "drop", nil, false); !errors.Is(err, rpc.ErrConnectionLost) {
		t.Errorf("a dropped call gave %v", err)
	}
	_, err := client.Call(t.Context(), "limited", nil, false)
	if refusal, ok := errors.AsType[*rpc.Error](err); !ok || refusal.RetryAfterMs != 7 {
		t.Errorf("a refused call gave %v", err)
	}
	if got := g.requests.Load(); got != 2 {
		t.Errorf("the Gateway got %d requests, want 2", got)
	}
}

func TestExpectFinalPassesOverAccepted(t *testing.T) {
	client := (&gateway{scope: admin}).client(t, "token")
	for expectFinal, want := range map[bool]string{false: `{"status":"accepted"}`, true: `{"status":"ok"}`} {
		if got, err := client.Call(t.Context(), "agent", nil, expectFinal); err != nil || string(got) != want {
			t.Errorf("expectFinal=%t gave %s, %v", expectFinal, got, err)
		}
	}
}

func TestAbandonedCallLeavesTheConnectionUsable(t *testing.T) {
	g := &gateway{scope: admin}
	client := g.client(t, "token")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		for g.requests.Load() == 0 {
			time.Sleep(time.Millisecond)
		}
		g.starting.Store(1 << 30) // A new connection would never be let in.
		cancel()
	}()
	if _, err := client.Call(ctx, "unanswered", nil, false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := client.Call(t.Context(), "agent", nil, true); err != nil {
		t.Error(err)
	}
}

func TestRefusedConnectionFailsAtOnce(t *testing.T) {
	for _, c := range []struct{ scope, token, want string }{
		{admin, "wrong", "no: INVALID_REQUEST"},
		{"operator.read", "token", "not operator.admin"},
	} {
		_, err := (&gateway{scope: c.scope}).client(t, c.token).Call(t.Context(), "agent", nil, false)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}
