package rpc

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/clawqa/clawqa/qa/openclaw"
)

const (
	adminScope     = "operator.admin"
	maxFrameBytes  = 32 << 20
	handshakeLimit = 20 * time.Second
	writeLimit     = 20 * time.Second
)

type frame struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Event   string          `json:"event"`
	OK      bool            `json:"ok"`
	Payload json.RawMessage `json:"payload"`
	Error   Error           `json:"error"`
}

type waiter struct {
	expectFinal bool
	answer      chan frame
}

type connection struct {
	socket *websocket.Conn
	lost   chan struct{}
	// closing is set once the Gateway has announced its shutdown: new requests wait for its next life.
	closing atomic.Bool

	mu      sync.Mutex
	lastID  int
	waiters map[string]waiter
}

func dial(ctx context.Context, url, token string, profile *openclaw.Profile) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	direct := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: direct}) //nolint:bodyclose // Dial owns the body.
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(maxFrameBytes)
	c := &connection{socket: socket, lost: make(chan struct{}), waiters: map[string]waiter{}}
	if err := c.handshake(ctx, token, profile); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) handshake(ctx context.Context, token string, profile *openclaw.Profile) error {
	for f := (frame{}); f.Event != "connect.challenge"; {
		if err := wsjson.Read(ctx, c.socket, &f); err != nil {
			return err
		}
	}
	go c.receive()
	payload, err := c.call(ctx, "connect", map[string]any{
		"minProtocol": profile.MinProtocol, "maxProtocol": profile.MaxProtocol,
		"client": map[string]any{"id": "gateway-client", "mode": "backend", "version": "clawqa", "platform": runtime.GOOS},
		"role":   "operator", "scopes": []string{adminScope}, "auth": map[string]any{"token": token},
	}, false)
	if err != nil {
		return err
	}
	var hello struct {
		Auth struct {
			Scopes []string `json:"scopes"`
		} `json:"auth"`
	}
	if json.Unmarshal(payload, &hello) != nil || !slices.Contains(hello.Auth.Scopes, adminScope) {
		return &Error{Message: fmt.Sprintf("it granted the scopes %q, not %s", hello.Auth.Scopes, adminScope)}
	}
	return nil
}

func (c *connection) close() { _ = c.socket.CloseNow() }

func (c *connection) usable() bool { return !c.closing.Load() }

func (c *connection) call(ctx context.Context, method string, params any, expectFinal bool) (json.RawMessage, error) {
	w := waiter{expectFinal: expectFinal, answer: make(chan frame, 1)}
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiters[id] = w
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.waiters, id)
	}()

	data, err := json.Marshal(map[string]any{"type": "req", "id": id, "method": method, "params": params})
	if err != nil {
		return nil, fmt.Errorf("%s was not sent: %w", method, err)
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%s was not sent: %w", method, context.Cause(ctx))
	}
	// A write whose context ends closes the socket, which other calls share.
	writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	go func() {
		defer cancel()
		if c.socket.Write(writing, websocket.MessageText, data) != nil {
			c.close()
		}
	}()
	var answer frame
	select {
	case answer = <-w.answer:
	case <-ctx.Done():
		return nil, fmt.Errorf("%s got no answer: %w", method, context.Cause(ctx))
	case <-c.lost:
		if len(w.answer) == 0 {
			return nil, fmt.Errorf("%s: %w", method, ErrConnectionLost)
		}
		answer = <-w.answer
	}
	if !answer.OK {
		return nil, &answer.Error
	}
	return answer.Payload, nil
}

func (c *connection) receive() {
	defer close(c.lost)
	defer c.closing.Store(true)
	defer c.close()
	for {
		var f frame
		if wsjson.Read(context.Background(), c.socket, &f) != nil {
			return
		}
		switch {
		case f.Type == "event" && f.Event == "shutdown":
			c.closing.Store(true)
		case f.Type == "res":
			c.deliver(f)
		}
	}
}

func (c *connection) deliver(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w, waiting := c.waiters[f.ID]
	if !waiting || (w.expectFinal && f.OK && isAccepted(f.Payload)) {
		return
	}
	delete(c.waiters, f.ID)
	w.answer <- f
}

func isAccepted(payload json.RawMessage) bool {
	var interim struct {
		Status string `json:"status"`
	}
	return json.Unmarshal(payload, &interim) == nil && interim.Status == "accepted"
}
