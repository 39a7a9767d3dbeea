// Package remote holds what all adapters on a real channel protocol share. It copies a driver's view of the chat onto
// the bus, and checks that the driver is still listening, so that a broken driver is never taken for a silent bot.
package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// answerLimit is how long a server may take over one request of the driver's, its rate limit included.
	answerLimit = 90 * time.Second
	// idleInterval is the time between two checks that must both find the Gateway idle, since one check could fall
	// between two steps of a turn.
	idleInterval = 200 * time.Millisecond
)

// Mention is how a scenario addresses the bot. A driver turns it into the channel's own mention.
const Mention = "@openclaw"

// Driver is the half of an adapter that knows the channel. It reports what the bot does to the Mirror.
type Driver interface {
	// Send says something as a chat user.
	Send(ctx context.Context, message Outgoing) (Sent, error)
	// Sync makes a round trip to the server, and returns once all that the bot had said by then is reported.
	Sync(ctx context.Context) error
}

// Tracker is a Driver whose server knows when the Gateway has taken every message that was sent.
// With any other, a quiet window starts once the server has the message and the Gateway is connected to it.
type Tracker interface {
	WaitDelivered(ctx context.Context) error
}

// Config describes a Mirror.
type Config struct {
	Channel   string
	AccountID string
	Driver    Driver
	// GatewayWork is transport.Options.GatewayWork.
	GatewayWork func(ctx context.Context) (string, error)
	// Ready, unless nil, takes the place of client.WaitForAccount.
	Ready func(ctx context.Context, gateway *client.Client) error
}

// Mirror implements all of transport.Adapter but GatewayConfig and Close, and is a Monitor and a Confirmer. Embed it.
type Mirror struct {
	config    Config
	bus       *bus.Bus
	unhealthy chan error
	// healthy ends with the first failure.
	healthy context.Context
	fail    context.CancelCauseFunc

	mu      sync.Mutex
	gateway *client.Client
	// sending counts the sends in flight. A reply can overtake the answer to its send, so reports are held meanwhile.
	sending int
	held    []func()
	names
}

// New returns a Mirror with an empty bus.
func New(config Config) *Mirror {
	m := &Mirror{config: config, bus: bus.New(), unhealthy: make(chan error, 1), names: newNames()}
	m.healthy, m.fail = context.WithCancelCause(context.Background())
	context.AfterFunc(m.healthy, func() { m.unhealthy <- context.Cause(m.healthy) })
	return m
}

// Fail says that the driver may have missed something, which ends the running scenario as an Error.
// The error must hold no secret that the lab does not know.
func (m *Mirror) Fail(err error) {
	m.fail(&verdict.Failure{Reason: verdict.ReasonTransportUnavailable, Message: fmt.Sprintf("the %s driver: %v", m.config.Channel, err)})
}

// WhenUnhealthy implements transport.Monitor.
func (m *Mirror) WhenUnhealthy() <-chan error { return m.unhealthy }

// AccountID implements transport.Adapter.
func (m *Mirror) AccountID() string { return m.config.AccountID }

// State implements transport.Adapter.
func (m *Mirror) State() *bus.Bus { return m.bus }

// Action refuses: on a real channel only the Gateway can act as the bot.
func (m *Mirror) Action(_ context.Context, name string, _ map[string]any) (map[string]any, error) {
	return nil, &verdict.Failure{
		Reason:  verdict.ReasonScenarioInvalid,
		Message: fmt.Sprintf("the %s driver cannot run the action %s as the bot: call the Gateway's message.action", m.config.Channel, name),
	}
}

// WaitReady implements transport.Adapter.
func (m *Mirror) WaitReady(ctx context.Context, gateway *client.Client) error {
	m.mu.Lock()
	m.gateway = gateway
	m.mu.Unlock()
	return m.connected(ctx)
}

func (m *Mirror) connected(ctx context.Context) error {
	m.mu.Lock()
	gateway := m.gateway
	m.mu.Unlock()
	return m.whileHealthy(ctx, func(ctx context.Context) error {
		switch {
		case gateway == nil:
			return errors.New("the Gateway has not started")
		case m.config.Ready != nil:
			return m.config.Ready(ctx, gateway)
		}
		return gateway.WaitForAccount(ctx, m.config.Channel, m.config.AccountID)
	})
}

// WaitTaken implements transport.Adapter.
func (m *Mirror) WaitTaken(ctx context.Context) error {
	if tracker, ok := m.config.Driver.(Tracker); ok {
		if err := m.whileHealthy(ctx, tracker.WaitDelivered); err != nil {
			return err
		}
	}
	return m.connected(ctx)
}

// WaitFinished implements transport.Adapter.
func (m *Mirror) WaitFinished(ctx context.Context) error {
	if err := m.WaitTaken(ctx); err != nil {
		return err
	}
	if err := m.whileHealthy(ctx, m.awaitIdle); err != nil {
		return err
	}
	return m.Confirm(ctx)
}

func (m *Mirror) awaitIdle(ctx context.Context) error {
	for wasIdle := false; ; {
		work, err := m.config.GatewayWork(ctx)
		if err != nil || wasIdle && work == "" {
			return err
		}
		wasIdle = work == ""
		if err := pause.For(ctx, idleInterval); err != nil {
			return err
		}
	}
}

// Confirm implements transport.Confirmer.
func (m *Mirror) Confirm(ctx context.Context) error { return m.request(ctx, m.config.Driver.Sync) }

// Reset implements transport.Adapter.
func (m *Mirror) Reset(ctx context.Context) error {
	if err := m.WaitFinished(ctx); err != nil {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bus.Reset()
	m.forget()
	return nil
}

// request runs a call of the driver's. Unless its caller gave up first, an error fails the mirror, so no flow can catch it and pass.
func (m *Mirror) request(ctx context.Context, call func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	err := m.whileHealthy(limited, call)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if limited.Err() != nil {
		err = fmt.Errorf("the server did not answer within %s: %w", answerLimit, err)
	}
	m.Fail(err)
	return context.Cause(m.healthy)
}

// whileHealthy runs wait, and cancels it if the driver fails. After a failure it returns that error even if wait
// succeeded.
func (m *Mirror) whileHealthy(ctx context.Context, wait func(context.Context) error) error {
	if m.healthy.Err() != nil {
		return context.Cause(m.healthy)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.healthy, cancel)()
	err := wait(ctx)
	if m.healthy.Err() != nil {
		return context.Cause(m.healthy)
	}
	return err
}
