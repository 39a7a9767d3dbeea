package client

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	channelsMethod      = "channels.status"
	accountPollInterval = 250 * time.Millisecond
)

// Account is how a channel's account stands.
type Account struct {
	Running        bool   `json:"running"`
	Connected      bool   `json:"connected"`
	RestartPending bool   `json:"restartPending"`
	Lifecycle      string `json:"lifecycle"`
	LastError      string `json:"lastError"`
}

// WaitForAccount asks the Gateway until it reports a channel's account connected. The Gateway's own
// /readyz is no substitute: it is true even when a channel's plugin failed to load.
func (c *Client) WaitForAccount(ctx context.Context, channel, accountID string) error {
	return c.waitForAccount(ctx, channel, accountID, true)
}

// WaitForRunningAccount is WaitForAccount for a plugin that does not report a connection while it waits for messages.
func (c *Client) WaitForRunningAccount(ctx context.Context, channel, accountID string) error {
	return c.waitForAccount(ctx, channel, accountID, false)
}

func (c *Client) waitForAccount(ctx context.Context, channel, accountID string, mustConnect bool) error {
	seen := "the Gateway did not answer " + channelsMethod
	for {
		status, err := c.Account(ctx, channel, accountID)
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

// Account asks once how an account stands.
func (c *Client) Account(ctx context.Context, channel, accountID string) (account Account, err error) {
	_, err = c.readAccount(ctx, channel, accountID, &account)
	return account, err
}

// Activity is what some plugins report of an account's work. Times are Unix milliseconds.
type Activity struct {
	Account
	LastConnectedAt int64 `json:"lastConnectedAt"`
	// Busy and LastRunActivityAt follow the work on incoming messages, even those that a policy then drops.
	Busy              bool  `json:"busy"`
	LastRunActivityAt int64 `json:"lastRunActivityAt"`
}

// Activity is Account for such a plugin.
func (c *Client) Activity(ctx context.Context, channel, accountID string) (activity Activity, err error) {
	raw, err := c.readAccount(ctx, channel, accountID, &activity)
	if err == nil && activity.Connected {
		// Without these, a connection would always look idle and old.
		err = rpc.Decode(channelsMethod, raw, &activity, "busy", "lastConnectedAt")
	}
	return activity, err
}

func (c *Client) readAccount(ctx context.Context, channel, accountID string, into any) (json.RawMessage, error) {
	var all struct{ ChannelAccounts map[string][]json.RawMessage }
	if err := c.AskByName(ctx, channelsMethod, object{"probe": false}, &all, "channelAccounts"); err != nil {
		return nil, err
	}
	for _, account := range all.ChannelAccounts[channel] {
		var named struct{ AccountID string }
		if err := rpc.Decode(channelsMethod, account, &named, "accountId"); err != nil {
			return nil, err
		}
		if named.AccountID == accountID {
			return account, rpc.Decode(channelsMethod, account, into)
		}
	}
	return nil, fmt.Errorf("the Gateway lists no account %q", accountID)
}
