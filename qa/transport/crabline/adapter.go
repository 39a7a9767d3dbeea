package crabline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

// ReceiptsFile is the name under which a lab keeps the end of Crabline's recorder.
const ReceiptsFile = "crabline-recorder.jsonl"

const trustEnv = "NODE_EXTRA_CA_CERTS"

// secretFields are those of the servers' manifests.
var secretFields = []string{"adminToken", "botToken", "driverBotToken", "accessToken", "signingSecret", "appSecret"}

type adapter struct {
	*remote.Mirror
	channel  channel
	options  transport.Options
	manifest gjson.Result
	progress *progress
	// url is the root of the server as the Gateway reaches it.
	url       string
	forwarder *transport.Loopback
	// listeners are those that the channel needs besides the forwarder, and proxyURL is that of standIn.
	listeners []*transport.Loopback
	proxyURL  string
	env       map[string]string
	// call is set once the Gateway has started.
	gateway atomic.Pointer[client.Client]
	// parents has the id of the chat that a thread or a message is in, where the protocol names them without it.
	parents sync.Map
	// webhooks holds those that the Gateway has yet to accept.
	webhooks chan webhook
	stop     context.CancelFunc
}

func newAdapter(c channel, options transport.Options) *adapter {
	a := &adapter{channel: c, options: options, progress: newProgress(), env: map[string]string{}, webhooks: make(chan webhook, maxWebhooks)}
	a.Mirror = remote.New(remote.Config{
		Channel: c.id, AccountID: bus.DefaultAccountID, Driver: a, GatewayWork: options.GatewayWork, Ready: a.ready,
	})
	return a
}

func start(ctx context.Context, c channel, options transport.Options) (transport.Adapter, error) {
	a := newAdapter(c, options)
	var manifest json.RawMessage
	if err := a.control(ctx, http.MethodGet, server.ManifestPath, nil, &manifest); err != nil {
		return nil, err
	}
	a.manifest = gjson.ParseBytes(manifest)
	for _, name := range secretFields {
		if secret := a.field(name); secret != "" {
			options.Mask(secret)
		}
	}

	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	a.stop = stop
	err := a.forward(ctx)
	if err == nil && c.prepare != nil {
		err = c.prepare(ctx, a)
	}
	if err != nil {
		return nil, errors.Join(err, a.Close())
	}
	go a.follow(life)
	go a.deliverWebhooks(life)
	return a, nil
}

func (a *adapter) forward(ctx context.Context) (err error) {
	proxy := a.options.Server.Proxy(server.ProviderPrefix)
	if !a.channel.server.TLS {
		if a.forwarder, err = transport.ServeLoopback(ctx, proxy, nil); err == nil {
			a.url = "http://" + a.forwarder.Address
		}
		return err
	}
	forwarder, err := transport.ServeLoopbackTLS(ctx, proxy)
	if err != nil {
		return err
	}
	a.forwarder, a.url = forwarder.Loopback, "https://"+forwarder.Address
	a.env[trustEnv], err = forwarder.Trust(a.options.GatewayDir)
	return err
}

// field returns a value of the server's manifest.
func (a *adapter) field(path string) string { return a.manifest.Get(path).String() }

func (a *adapter) gatewayIsBefore(version string) bool {
	return a.options.GatewayVersion != nil && openclaw.IsBefore(a.options.GatewayVersion(), version)
}

func (a *adapter) GatewayEnv() map[string]string { return a.env }

func (a *adapter) ready(ctx context.Context, gateway *client.Client) error {
	a.gateway.Store(gateway)
	if a.channel.connectsLate || a.gatewayIsBefore(a.channel.connectsSince) {
		return gateway.WaitForRunningAccount(ctx, a.channel.id, a.AccountID())
	}
	return gateway.WaitForAccount(ctx, a.channel.id, a.AccountID())
}

func (a *adapter) Inject(ctx context.Context, message bus.Inbound) (bus.Message, error) {
	if err := transport.CheckGaps(a.channel.id, a.channel.lacks, message); err != nil {
		return bus.Message{}, err
	}
	if why := refusal(message); why != "" {
		return bus.Message{}, transport.CannotSend(a.channel.id, why)
	}
	return a.Mirror.Inject(ctx, message)
}

// refusal says why no server can carry a message. To send only a part of it would test something else.
func refusal(message bus.Inbound) string {
	switch {
	case message.ThreadID != "" && message.Conversation.Kind == bus.Direct:
		return "threads are only for rooms"
	case message.Text == "" || len(message.Attachments) > 0 || message.Poll != nil || message.Location != nil || message.Contact != nil:
		return "it sends text alone"
	case message.ReplyToID != "":
		return "it quotes no message"
	case message.SenderIsBot:
		return "its senders are people"
	}
	return ""
}

// Send implements remote.Driver.
func (a *adapter) Send(ctx context.Context, message remote.Outgoing) (remote.Sent, error) {
	message.SenderName = cmp.Or(message.SenderName, message.SenderID)
	sent, err := a.channel.send(ctx, a, message)
	if err == nil {
		a.progress.sent(sent.ID)
	}
	return sent, err
}

// WaitDelivered implements remote.Tracker.
func (a *adapter) WaitDelivered(ctx context.Context) error { return a.progress.waitTaken(ctx) }

func (a *adapter) CaptureBeforeGatewayCleanup(ctx context.Context) (map[string][]byte, error) {
	var recorded []byte
	if err := a.control(ctx, http.MethodGet, server.RecorderPath, nil, &recorded); err != nil {
		return nil, err
	}
	return map[string][]byte{ReceiptsFile: recorded}, nil
}

func (a *adapter) Close() error {
	a.stop()
	if a.forwarder == nil {
		return nil
	}
	err := a.forwarder.Close()
	for _, listener := range a.listeners {
		err = errors.Join(err, listener.Close())
	}
	return err
}

func isDirect(message remote.Outgoing) bool { return message.Conversation.Kind == bus.Direct }

// kindOf returns the kind to record for a chat that no scenario has written to.
func kindOf(direct bool) bus.Kind {
	if direct {
		return bus.Direct
	}
	return bus.Channel
}
