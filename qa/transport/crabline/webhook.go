package crabline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
)

const (
	maxWebhooks     = 10_000
	webhookInterval = 250 * time.Millisecond
	// webhookLimit outlasts a restart of the Gateway.
	webhookLimit = 4 * time.Minute
)

// gatewayClient uses no proxy, and keeps no connection that a restart would break.
var gatewayClient = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// webhook is a request of Crabline's on its way to the Gateway, which listens only on the runner's loopback.
type webhook struct {
	event
	path, messageID string
}

func (a *adapter) queueWebhook(hook webhook) {
	select {
	case a.webhooks <- hook:
	default:
		a.Fail(fmt.Errorf("more than %d webhooks wait for the Gateway", maxWebhooks))
	}
}

func (a *adapter) deliverWebhooks(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case hook := <-a.webhooks:
			if err := a.deliver(ctx, hook); err != nil {
				if ctx.Err() == nil {
					a.Fail(fmt.Errorf("the Gateway does not accept the server's webhook: %w", err))
				}
				return
			}
			a.progress.took(hook.messageID)
		}
	}
}

// deliver repeats a webhook until it is accepted, as the real service does.
func (a *adapter) deliver(ctx context.Context, hook webhook) error {
	ctx, cancel := context.WithTimeout(ctx, webhookLimit)
	defer cancel()
	for {
		err := a.post(ctx, hook)
		if err == nil {
			return nil
		}
		if pause.For(ctx, webhookInterval) != nil {
			return err
		}
	}
}

func (a *adapter) post(ctx context.Context, hook webhook) error {
	gateway := a.gateway.Load()
	if gateway == nil {
		return errors.New("it has not started")
	}
	port, err := gateway.Port(ctx)
	if err != nil {
		return err
	}
	address := net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+address+hook.path, bytes.NewReader(hook.Signed))
	if err != nil {
		return err
	}
	request.Header = hook.Header
	_, err = exchange(gatewayClient, request)
	return err
}
