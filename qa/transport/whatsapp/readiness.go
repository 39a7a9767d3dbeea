package whatsapp

import (
	"context"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// liveStableAfter outlasts the reconnects with which WhatsApp's servers follow a login. A relay makes none.
	liveStableAfter = 20 * time.Second
	stableLimit     = 150 * time.Second
	statusInterval  = 250 * time.Millisecond
)

// WaitReady implements transport.Adapter.
func (a *adapter) WaitReady(ctx context.Context, gateway *client.Client) error {
	a.mu.Lock()
	a.gateway = gateway
	a.mu.Unlock()
	return a.Mirror.WaitReady(ctx, gateway)
}

func (a *adapter) status(ctx context.Context) (client.Activity, error) {
	a.mu.Lock()
	gateway := a.gateway
	a.mu.Unlock()
	return gateway.Activity(ctx, Channel, accountID)
}

// awaitStatus asks until the status is as wanted, and rides out a restart.
func (a *adapter) awaitStatus(ctx context.Context, wanted func(client.Activity) bool) error {
	for {
		if status, err := a.status(ctx); verdict.IsFailure(err) || err == nil && wanted(status) {
			return err
		}
		if err := pause.For(ctx, statusInterval); err != nil {
			return err
		}
	}
}

func (a *adapter) awaitStable(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stableLimit,
		fmt.Errorf("in %s the Gateway's connection to WhatsApp was never idle and %s old", stableLimit, a.stableAfter))
	defer cancel()
	return a.awaitStatus(ctx, func(status client.Activity) bool {
		return status.Connected && !status.RestartPending && !status.Busy && time.Since(time.UnixMilli(status.LastConnectedAt)) >= a.stableAfter
	})
}

// WaitDelivered implements remote.Tracker. The driver sees no receipts, so the evidence is the plugin's own.
func (a *adapter) WaitDelivered(ctx context.Context) error {
	a.mu.Lock()
	since, sent := a.untakenSince, a.untaken
	a.mu.Unlock()
	if len(sent) == 0 {
		return nil
	}
	// Only the lab's own relay has control routes.
	if a.options.Server.URL != nil {
		if err := a.server.WaitDelivered(ctx, sent...); err != nil {
			return err
		}
	}
	// A new connection has no record of what the old one took.
	if err := a.awaitStatus(ctx, func(status client.Activity) bool {
		return max(status.LastRunActivityAt, status.LastConnectedAt) >= since.UnixMilli()
	}); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.untaken) == len(sent) {
		a.untaken = nil
	}
	return nil
}

// gatewayWork adds what only the plugin knows of, such as a message that waits for its debounce or its transcript.
func (a *adapter) gatewayWork(ctx context.Context) (string, error) {
	status, err := a.status(ctx)
	if err != nil {
		return "", err
	}
	if status.Busy {
		return "the plugin is handling a message", nil
	}
	return a.options.GatewayWork(ctx)
}

// Sync implements remote.Driver.
func (a *adapter) Sync(ctx context.Context) error {
	return a.driver.Call(ctx, "sync", nil, nil)
}
