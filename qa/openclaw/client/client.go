// Package client is the typed client of a Gateway's RPC methods. An answer that lacks a field that its caller reads,
// and the refusal of a method or a parameter as unknown, are a *verdict.Failure with the reason GatewayUnsupported.
package client

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/rpc"
)

type object = map[string]any

// Caller makes one call and returns its payload. A refusal wraps an *rpc.Error.
type Caller func(ctx context.Context, method string, params any) (json.RawMessage, error)

// Client calls one Gateway. It is safe for concurrent use if its Caller is.
type Client struct{ call Caller }

// New returns a client whose calls go through call, which sets their time limit.
func New(call Caller) *Client { return &Client{call} }

// AskByName is for the packages below qa/openclaw. It makes a call, and decodes its payload into answer unless that is nil.
// The payload must have the fields, as rpc.Decode describes.
func (c *Client) AskByName(ctx context.Context, method string, params, answer any, fields ...string) error {
	payload, err := c.call(ctx, method, params)
	if err != nil || answer == nil {
		return rpc.NotKnown(method, err)
	}
	return rpc.Decode(method, payload, answer, fields...)
}

// given leaves out the members that are empty, since the Gateway refuses those.
func given(params object) object {
	for key, value := range params {
		if raw, isRaw := value.(json.RawMessage); isRaw && raw == nil || value == "" {
			delete(params, key)
		}
	}
	return params
}

// Effect is what a call does, whoever makes it.
type Effect struct {
	// Direct is true if it makes the Gateway speak or act with no chat user asking, and Approval if it asks for one.
	Direct, Approval bool
	// StartsRun and AwaitsRun say that its payload is a Run.
	StartsRun, AwaitsRun bool
	// These are what its parameters name, if anything.
	Message, To, RunID string
}

// directMethods also has the commands of the CLI that do the same.
var directMethods = []string{
	"message", "send", "poll", "message.action", "tools.invoke", "agent", "chat.send", "chat.inject", "sessions.send", "wake", "cron.add", "cron.run",
}

// EffectOf judges a call of a method, or of a command of the CLI.
func EffectOf(method string, params json.RawMessage) Effect {
	var sent struct{ Message, To, RunID string }
	_ = json.Unmarshal(params, &sent) // What has another shape is the Gateway's to refuse.
	return Effect{
		Direct: slices.Contains(directMethods, method), Approval: strings.HasSuffix(method, ".approval.request"),
		StartsRun: method == "agent", AwaitsRun: method == "agent.wait", Message: sent.Message, To: sent.To, RunID: sent.RunID,
	}
}
