package whatsapp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/remote"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/archive"
	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay"
	"github.com/clawqa/clawqa/qa/verdict"
)

// captureContentEnv, set to 1 for the runner, lets the text of messages into the evidence.
const captureContentEnv = "OPENCLAW_QA_WHATSAPP_CAPTURE_CONTENT"

// adapter is both a transport.Adapter and the remote.Driver of its own Mirror.
type adapter struct {
	*remote.Mirror
	options transport.Options
	// The driver's direct chat has the Gateway's phone as its id, whichever address a message comes from.
	driverPhone, gatewayPhone, group string
	// server and forwarder are nil on WhatsApp's own servers.
	server     *relay.Client
	forwarder  *relay.Forwarder
	gatewayEnv map[string]string
	driver     *remote.Lines
	// stopWatching keeps the end of the driver from being a fault.
	stopWatching func() bool
	// stableAfter is how old the Gateway's connection must be for a scenario to start.
	stableAfter time.Duration

	mu      sync.Mutex
	gateway *client.Client
	// untaken are the ids of the messages that the Gateway has yet to show that it has. The last was sent at untakenSince.
	untaken      []string
	untakenSince time.Time
	// keys names each of the bot's messages as a quote or a reaction must.
	keys         map[remote.Ref]messageKey
	showsContent bool
}

func newAdapter(options transport.Options, server *relay.Client) *adapter {
	a := &adapter{
		options: options, server: server, keys: map[remote.Ref]messageKey{}, showsContent: os.Getenv(captureContentEnv) == "1",
		driverPhone: options.Credential.Get("driverPhoneE164"), gatewayPhone: options.Credential.Get("sutPhoneE164"),
		group: options.Credential.Get("groupJid"),
	}
	if server == nil {
		a.stableAfter = liveStableAfter
	}
	a.Mirror = remote.New(remote.Config{Channel: Channel, AccountID: accountID, Driver: a, GatewayWork: a.gatewayWork})
	return a
}

func start(ctx context.Context, options transport.Options, server *relay.Client) (transport.Adapter, error) {
	a := newAdapter(options, server)
	if err := a.connect(ctx); err != nil {
		return nil, errors.Join(err, a.Close(), os.RemoveAll(a.gatewayAuthDir()))
	}
	return a, nil
}

func (a *adapter) gatewayAuthDir() string { return filepath.Join(a.options.GatewayDir, "sut-auth") }

func (a *adapter) driverAuthDir() string {
	return filepath.Join(a.options.Companion.Dir(), "driver-auth")
}

func (a *adapter) connect(ctx context.Context) error {
	for _, auth := range []struct{ field, dir string }{
		{"driverAuthArchiveBase64", a.driverAuthDir()}, {"sutAuthArchiveBase64", a.gatewayAuthDir()},
	} {
		if err := archive.Unpack(a.options.Credential.Get(auth.field), auth.dir); err != nil {
			return &verdict.Failure{Reason: verdict.ReasonCredentialInvalid, Message: fmt.Sprintf("the credential's %s is refused: %v", auth.field, err)}
		}
	}
	driverEnv, err := a.forward(ctx)
	if err != nil {
		return fmt.Errorf("reach the relay: %w", err)
	}
	conn, err := launchDriver(ctx, a.options.Companion, driverEnv)
	if err != nil {
		return fmt.Errorf("start the WhatsApp driver: %w", err)
	}
	a.attach(conn)
	if err := a.driver.Call(ctx, "start", []any{a.driverAuthDir()}, nil); err != nil {
		return fmt.Errorf("connect the WhatsApp driver: %w", err)
	}
	return nil
}

// forward opens the way to a relay for both clients, and returns the driver's environment.
func (a *adapter) forward(ctx context.Context) (_ map[string]string, err error) {
	if a.server == nil {
		return nil, nil
	}
	a.server.OnCut = a.Fail
	if a.forwarder, err = a.server.Forward(ctx); err != nil {
		return nil, err
	}
	if a.gatewayEnv, err = a.forwarder.Env(a.options.GatewayDir); err != nil {
		return nil, err
	}
	return a.forwarder.Env(a.options.Companion.Dir())
}

// GatewayEnv implements transport.Environer.
func (a *adapter) GatewayEnv() map[string]string { return a.gatewayEnv }

// HidesContent implements transport.Discreet.
func (a *adapter) HidesContent() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.showsContent
}

// hide keeps what was said out of everything that leaves the lab, wherever it is repeated.
func (a *adapter) hide(texts ...string) {
	if a.HidesContent() {
		a.options.Mask(texts...)
	}
}

// Close implements transport.Adapter.
func (a *adapter) Close() (err error) {
	if a.driver != nil {
		a.stopWatching()
		err = a.driver.Close()
	}
	if a.forwarder != nil {
		err = errors.Join(err, a.forwarder.Close())
	}
	return errors.Join(err, os.RemoveAll(a.driverAuthDir()))
}
