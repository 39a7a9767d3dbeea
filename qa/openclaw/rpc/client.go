// Package rpc is a client for the Gateway's WebSocket protocol.
package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw"
)

const redialInterval = 50 * time.Millisecond

// ErrConnectionLost means that a request was sent and its answer never came. It may have taken effect.
var ErrConnectionLost = errors.New("gateway closed the connection before it answered")

// Error is the Gateway's refusal of a request.
type Error struct {
	Code         string `json:"code"`
	Message      string `json:"message"`
	Retryable    bool   `json:"retryable"`
	RetryAfterMs int64  `json:"retryAfterMs"`
}

func (e *Error) Error() string { return e.Message }

// ErrorCode gives the error that a flow catches its code.
func (e *Error) ErrorCode() string { return e.Code }

// Client calls one Gateway, across its restarts. It is safe for concurrent use.
type Client struct {
	url, token string
	profile    *openclaw.Profile
	// current holds the connection, which may be nil. Taking it out is the right to dial.
	current chan *connection
}

// New returns a client that connects when it is first used.
func New(url, token string, profile *openclaw.Profile) *Client {
	c := &Client{url: url, token: token, profile: profile, current: make(chan *connection, 1)}
	c.current <- nil
	return c
}

// Call returns the payload of the first answer, or with expectFinal that of the answer after "accepted".
// It waits for a connection until ctx ends, but never repeats a request that it has sent. A refusal is an *Error.
func (c *Client) Call(ctx context.Context, method string, params any, expectFinal bool) (json.RawMessage, error) {
	conn, err := c.connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s was not sent: %w", method, err)
	}
	return conn.call(ctx, method, params, expectFinal)
}

// Disconnect drops the connection. The next call makes a new one.
func (c *Client) Disconnect() {
	select {
	case conn := <-c.current:
		if conn != nil {
			conn.close()
		}
		c.current <- nil
	default: // A call is dialling, so there is nothing to drop.
	}
}

func (c *Client) connect(ctx context.Context) (conn *connection, err error) {
	select {
	case conn = <-c.current:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	defer func() { c.current <- conn }()
	if conn != nil && conn.usable() {
		return conn, nil
	}
	for {
		if conn, err = dial(ctx, c.url, c.token, c.profile); err == nil {
			return conn, nil
		}
		if refusal, ok := errors.AsType[*Error](err); ok && !refusal.Retryable && refusal.Code != Unavailable {
			return nil, fmt.Errorf("the Gateway refused the connection: %w", err)
		}
		if ended := pause.For(ctx, redialInterval); ended != nil {
			return nil, fmt.Errorf("%w while connecting (%s)", ended, err.Error())
		}
	}
}
