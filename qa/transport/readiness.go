package transport

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const accountPollInterval = 250 * time.Millisecond

type accountStatus struct {
	Running        bool   `json:"running"`
	Connected      bool   `json:"connected"`
	RestartPending bool   `json:"restartPending"`
	Lifecycle      string `json:"lifecycle"`
	LastError      string `json:"lastError"`
}

// WaitForAccount asks the Gateway until it reports a channel's account connected. The Gateway's own
// /readyz is no substitute: it is true even when a channel's plugin failed to load.
func WaitForAccount(ctx context.Context, call CallGateway, channel, accountID string) error {
	return waitForAccount(ctx, call, channel, accountID, true)
}

// WaitForRunningAccount is WaitForAccount for a plugin that does not report a connection while it waits for messages.
func WaitForRunningAccount(ctx context.Context, call CallGateway, channel, accountID string) error {
	return waitForAccount(ctx, call, channel, accountID, false)
}

func waitForAccount(ctx context.Context, call CallGateway, channel, accountID string, mustConnect bool) error {
	seen := "the Gateway did not answer channels.status"
	for {
		status, err := ReadAccount[accountStatus](ctx, call, channel, accountID)
		switch {
		case verdict.IsFailure(err):
			return err
		case err != nil:
			if ctx.Err() == nil {
				seen = err.Error()
			}
		case status.Lifecycle == "blocked":
			return &verdict.Failure{
				Reason:  verdict.ReasonTransportUnavailable,
				Message: fmt.Sprintf("channel %s cannot start: %s", channel, status.LastError),
			}
		case status.Running && (status.Connected || !mustConnect) && !status.RestartPending:
			return nil
		default:
			seen = fmt.Sprintf("running=%t connected=%t restartPending=%t lastError=%q",
				status.Running, status.Connected, status.RestartPending, status.LastError)
		}
		if err := pause.For(ctx, accountPollInterval); err != nil {
			return fmt.Errorf("channel %s is not ready (%s): %w", channel, seen, err)
		}
	}
}

// ReadAccount asks the Gateway once for an account's status. Plugins report different fields, so the caller names those that it reads.
func ReadAccount[Status any](ctx context.Context, call CallGateway, channel, accountID string) (status Status, err error) {
	const method = "channels.status"
	payload, err := call(ctx, method, map[string]any{"probe": false})
	if err != nil {
		return status, rpc.NotKnown(method, err)
	}
	var all struct {
		ChannelAccounts map[string][]json.RawMessage `json:"channelAccounts"`
	}
	if err := rpc.Decode(method, payload, &all, "channelAccounts"); err != nil {
		return status, err
	}
	for _, account := range all.ChannelAccounts[channel] {
		var named struct{ AccountID string }
		if err := rpc.Decode(method, account, &named, "accountId"); err != nil {
			return status, err
		}
		if named.AccountID == accountID {
			err := rpc.Decode(method, account, &status)
			return status, err
		}
	}
	return status, fmt.Errorf("the Gateway lists no account %q", accountID)
}
