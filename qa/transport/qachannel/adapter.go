// Package qachannel is the default transport: a chat service that lives in the runner, and the plugin that
// connects the Gateway to it. Import it to register it.
package qachannel

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// ID names the driver, the channel and the plugin alike.
const ID = "qa-channel"

//go:embed plugins
var embedded embed.FS

func init() {
	plugins, err := fs.Sub(embedded, "plugins")
	if err != nil {
		panic(err) // Only a malformed path fails, and this one is a constant.
	}
	transport.Implement(ID, ID, func(transport.Factory) transport.Code { return transport.Code{New: start, Plugins: plugins} })
}

type adapter struct {
	policy  transport.Policy
	baseURL string
	state   *bus.Bus
	inbox   *inbox
	server  *http.Server
	// faults gets the first error that the plugin puts down to its own code.
	faults chan error
}

func start(ctx context.Context, options transport.Options) (transport.Adapter, error) {
	if options.RunnerToken == "" || options.PluginKey == "" || options.RunnerToken == options.PluginKey {
		return nil, errors.New("qa-channel needs a runner token and a plugin key that differ")
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the qa-channel bus: %w", err)
	}
	state := bus.New()
	state.KeyByKind = options.Policy.ThreadsByRoom
	a := &adapter{policy: options.Policy, baseURL: httpx.URL(listener), state: state, inbox: newInbox(state), faults: make(chan error, 1)}
	a.server = httpx.NewServer(a.routes(options))
	a.server.IdleTimeout, a.server.MaxHeaderBytes = time.Minute, 16<<10
	// If serving ends early, the plugin reports itself disconnected and WaitReady says why.
	go func() { _ = a.server.Serve(listener) }()
	return a, nil
}

func (a *adapter) AccountID() string { return bus.DefaultAccountID }

// BaseURL is the root of the bus's HTTP API, to which the runner adds its token for a flow's requests.
func (a *adapter) BaseURL() string { return a.baseURL }

// WhenUnhealthy implements transport.Monitor.
func (a *adapter) WhenUnhealthy() <-chan error { return a.faults }

func (a *adapter) State() *bus.Bus { return a.state }

func (a *adapter) WaitReady(ctx context.Context, gateway *client.Client) error {
	return gateway.WaitForAccount(ctx, ID, a.AccountID())
}

func (a *adapter) Inject(_ context.Context, message bus.Inbound) (bus.Message, error) {
	// Nobody would ever take such a message, and that must not be mistaken for the bot's silence.
	if message.AccountID != "" && message.AccountID != a.AccountID() {
		return bus.Message{}, fmt.Errorf("qa-channel has no account %q: its only account is %q", message.AccountID, a.AccountID())
	}
	return a.inbox.add(message)
}

func (a *adapter) WaitTaken(ctx context.Context) error { return a.inbox.waitTaken(ctx) }

func (a *adapter) WaitFinished(ctx context.Context) error { return a.inbox.waitFinished(ctx) }

func (a *adapter) Reset(ctx context.Context) error {
	if err := a.WaitFinished(ctx); err != nil {
		return err
	}
	a.state.Reset()
	return nil
}

func (a *adapter) Close() error { return a.server.Close() }
