// Package transport is the seam between a lab and the chat channel on which it talks to the Gateway.
// Shared code finds a Factory in the registry and never branches on a channel's name.
package transport

import (
	"context"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// Options is what a lab gives to its adapter.
type Options struct {
	Policy Policy
	// RunnerToken is the bearer token for the adapter's routes that serve the runner. The Gateway must never see it.
	RunnerToken string
	// PluginKey is the bearer token for the routes that serve the Gateway's plugin. The lab gives it only to the
	// Gateway's process, through supervisor.KeySocketEnv.
	PluginKey string
	// Credential is what the lab has leased, or the zero value. The lab closes the adapter if the lease is lost.
	Credential credential.Credential
	// Writes must carry every request that changes something outside the lab.
	Writes *Writes
	// Endpoint, unless empty, is the URL that a live adapter and its plugin call in place of the real service.
	Endpoint string
	// Server and Companion are set if the factory asks for them.
	Server    Peer
	Companion Companion
	// GatewayDir is for files that the Gateway needs, and PrivateDir for those that it must not see. Both exist,
	// and go with the lab: a runtime that is kept has neither. The agent can write to GatewayDir once the Gateway runs.
	GatewayDir string
	PrivateDir string
	// Mask has values masked in everything that leaves the lab, as the credential's are.
	Mask func(secrets ...string)
	// GatewayVersion, unless nil, returns the version of OpenClaw. Call it only from GatewayConfig on.
	GatewayVersion func() string
	// GatewayWork says what the Gateway is busy with, or "" if it is idle. Call it only once WaitReady has been called.
	GatewayWork func(ctx context.Context) (string, error)
}

// Policy is a scenario's execution.transportPolicy.
type Policy struct {
	// RequireGroupMention makes the Gateway ignore room messages that do not mention the bot.
	RequireGroupMention bool `json:"requireGroupMention,omitempty"`
	// SenderAllowlist, unless empty, lists the only senders that the Gateway answers.
	SenderAllowlist []string `json:"senderAllowlist,omitempty"`
	// TopLevelReplies asks a channel that answers in threads by default not to.
	TopLevelReplies bool `json:"topLevelReplies,omitempty"`
	// Previews asks a channel that posts only whole answers by default to show them as they grow.
	Previews bool `json:"previews,omitempty"`
	// ThreadsByRoom asks one whose threads are peers of their own to route them by their room, as real channels do.
	ThreadsByRoom bool `json:"threadsByRoom,omitempty"`
}

// Adapter is one lab's end of a channel. Its methods are safe for concurrent use.
type Adapter interface {
	// AccountID is the channel account that the Gateway runs.
	AccountID() string
	// GatewayConfig is the merge patch for openclaw.json that turns the channel on under the policy.
	// The lab adds the factory's plugins to plugins.allow.
	GatewayConfig() map[string]any
	// WaitReady returns once the Gateway has the channel connected. It rides out a restart. If the channel cannot
	// start it returns a *verdict.Failure at once; if ctx ends, an error with the last state that it saw.
	WaitReady(ctx context.Context, gateway *client.Client) error
	// State is the normalised record of the conversation: observe, read, search and wait there.
	State() *bus.Bus
	// Inject says something as a chat user.
	Inject(ctx context.Context, message bus.Inbound) (bus.Message, error)
	// Action runs a channel action, such as "react", as the bot, and returns its payload.
	Action(ctx context.Context, name string, args map[string]any) (map[string]any, error)
	// WaitTaken returns once the Gateway has taken every injected message. A quiet window starts only then.
	WaitTaken(ctx context.Context) error
	// WaitFinished returns once the Gateway has answered or dropped every injected message.
	WaitFinished(ctx context.Context) error
	// Reset waits as WaitFinished does, then forgets the conversation.
	Reset(ctx context.Context) error
	// Close frees the adapter's servers and connections.
	Close() error
}
