package labapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/clawqa/clawqa/internal/httpx"
)

const callTimeout = 10 * time.Second

// ErrMalformed means that the runner answered in full with something that is not the message asked for.
var ErrMalformed = errors.New("the runner's answer is cut off or malformed")

// Client is a Runner in another pod.
type Client struct {
	baseURL string
	http    *http.Client
}

// NewClient talks to the runner at a host:port, and only if it holds the key that the identity pins.
func NewClient(address string, identity Identity) (*Client, error) {
	config, err := identity.TLS(RoleRunner)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{TLSClientConfig: config, DialContext: (&net.Dialer{Timeout: 3 * time.Second}).DialContext}
	return &Client{baseURL: "https://" + address + "/v1", http: &http.Client{Transport: transport}}, nil
}

// Close drops the connections that are kept alive.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Configure implements Runner.
func (c *Client) Configure(ctx context.Context, config Config) error {
	return c.call(ctx, callTimeout, http.MethodPut, "/config", config, nil)
}

// State implements Runner. It may also return an unchanged state, as a sign of life.
func (c *Client) State(ctx context.Context, after int64) (state State, err error) {
	err = c.call(ctx, pollWindow+callTimeout, http.MethodGet, "/state?after="+strconv.FormatInt(after, 10), nil, &state)
	return state, err
}

// Start implements Runner.
func (c *Client) Start(ctx context.Context, attempt Attempt) error {
	return c.call(ctx, callTimeout, http.MethodPost, "/attempts", attempt, nil)
}

// Outcome implements Runner.
func (c *Client) Outcome(ctx context.Context, attemptID string) (outcome Outcome, err error) {
	err = c.call(ctx, callTimeout, http.MethodGet, "/attempts/"+url.PathEscape(attemptID), nil, &outcome)
	return outcome, err
}

// Forget implements Runner.
func (c *Client) Forget(ctx context.Context, attemptID string) error {
	return c.call(ctx, callTimeout, http.MethodDelete, "/attempts/"+url.PathEscape(attemptID), nil, nil)
}

// Teardown implements Runner.
func (c *Client) Teardown(ctx context.Context, stage Stage) error {
	return c.call(ctx, callTimeout, http.MethodPut, "/teardown/"+string(stage), nil, nil)
}

// Captured implements Runner.
func (c *Client) Captured(ctx context.Context) (files map[string][]byte, err error) {
	err = c.call(ctx, callTimeout, http.MethodGet, "/captured", nil, &files)
	return files, err
}

func (c *Client) call(ctx context.Context, timeout time.Duration, method, path string, body, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var payload []byte
	if body != nil {
		var err error
		if payload, err = json.Marshal(body); err != nil {
			return err
		}
	}
	data, err := httpx.Call(ctx, c.http, method, c.baseURL+path, payload, maxMessageBytes)
	refusal, refused := errors.AsType[*httpx.StatusError](err)
	switch {
	case refused && refusal.Code == http.StatusGone:
		return ErrNoOutcome
	case errors.Is(err, httpx.ErrTooLarge):
		return ErrMalformed
	case err != nil:
		return fmt.Errorf("%s %s: %w", method, path, err)
	case answer != nil && json.Unmarshal(data, answer) != nil:
		return ErrMalformed
	}
	return nil
}

var _ Runner = (*Client)(nil)
