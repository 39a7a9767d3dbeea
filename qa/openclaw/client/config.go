package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	writeTries     = 8
	configInterval = 100 * time.Millisecond
	// hashLimit gives up on a question that a restarting Gateway will not answer, so that it can be asked again.
	hashLimit = 10 * time.Second
	// restartMargin lets a restart that is due begin.
	restartMargin = 750 * time.Millisecond
)

// Snapshot is the config, with its secrets masked by the Gateway.
type Snapshot struct {
	Hash   string
	Config map[string]any
}

// Config reads the config.
func (c *Client) Config(ctx context.Context) (snapshot Snapshot, err error) {
	err = c.AskByName(ctx, "config.get", object{}, &snapshot, "hash", "config")
	return snapshot, err
}

// Port returns the port on which the Gateway listens.
func (c *Client) Port(ctx context.Context) (int, error) {
	var snapshot struct {
		Config struct{ Gateway struct{ Port int } }
	}
	err := c.AskByName(ctx, "config.get", object{}, &snapshot, "config.gateway.port")
	return snapshot.Config.Gateway.Port, err
}

// Change is a new config: either a Patch, or the Whole.
type Change struct {
	Patch, Whole map[string]any
	// ReplacePaths lists the arrays that a patch shrinks.
	ReplacePaths json.RawMessage
	// These say where and how the Gateway tells of its restart.
	SessionKey, Note string
	DeliveryContext  json.RawMessage
	// SoleWriter promises that nothing else writes the config, so that a new hash proves this change.
	SoleWriter bool
}

// Settling is how to wait for a written config.
type Settling struct {
	// RestartDelay comes before a restart, and Limit bounds the wait after that.
	RestartDelay, Limit time.Duration
	// Ready returns once the Gateway and its channel are ready.
	Ready func(context.Context) error
	// Profile is the Gateway's, and Log returns its output.
	Profile *openclaw.Profile
	Log     func() string
}

func (change Change) isIn(config object) bool {
	if change.Whole == nil {
		return mergepatch.Equal(config, mergepatch.Apply(config, change.Patch))
	}
	noMeta := object{"meta": nil}
	return mergepatch.Equal(mergepatch.Apply(config, noMeta), mergepatch.Apply(change.Whole, noMeta))
}

// Apply writes a change, unless the config has it already, and returns the Gateway's answer once it is live.
// It waits out the Gateway's limit on writes, and tries again if another writer came first.
func (c *Client) Apply(ctx context.Context, change Change, settling Settling) (map[string]any, error) {
	if settling.Profile.ShrinksAnyList {
		change.ReplacePaths = nil
	}
	for try := 1; ; try++ {
		before, err := c.Config(ctx)
		if err != nil {
			return nil, err
		}
		if change.isIn(before.Config) {
			return object{"ok": true, "noop": true}, nil
		}
		answer, err := c.write(ctx, change, before.Hash, settling.RestartDelay)
		refusal, refused := errors.AsType[*rpc.Error](err)
		switch {
		case err == nil && needsNoRestart(answer) && !settling.Profile.LogsReloads:
			return answer, c.awaitLive(ctx, settling)
		case err == nil:
			return answer, c.AwaitRestart(ctx, settling)
		case verdict.IsFailure(err):
			return nil, err
		case !refused:
			// The restart can take the socket before the answer is out.
			if unsettled := c.AwaitRestart(ctx, settling); verdict.IsFailure(unsettled) {
				return nil, unsettled
			} else if unsettled != nil {
				return nil, err
			}
			if after, unread := c.Config(ctx); unread == nil && (change.isIn(after.Config) || change.SoleWriter && after.Hash != before.Hash) {
				return object{"ok": true, "restarted": true}, nil
			}
			return nil, err
		case try == writeTries || refusal.RetryAfterMs == 0 && !strings.Contains(refusal.Message, "config changed since last load"):
			return nil, err
		}
		if err := pause.For(ctx, time.Duration(refusal.RetryAfterMs)*time.Millisecond+configInterval); err != nil {
			return nil, err
		}
	}
}

func (c *Client) write(ctx context.Context, change Change, baseHash string, restartDelay time.Duration) (answer object, err error) {
	method, content := "config.patch", change.Patch
	if change.Whole != nil {
		method, content = "config.apply", change.Whole
	}
	raw, err := json.Marshal(content)
	if err != nil {
		return nil, &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "encode the config: " + err.Error()}
	}
	err = c.AskByName(ctx, method, given(object{
		"raw": string(raw), "baseHash": baseHash, "replacePaths": change.ReplacePaths, "restartDelayMs": restartDelay.Milliseconds(),
		"sessionKey": change.SessionKey, "deliveryContext": change.DeliveryContext, "note": change.Note,
	}), &answer)
	return answer, err
}

func needsNoRestart(answer object) bool {
	var value any = answer
	for _, key := range []string{"sentinel", "payload", "stats", "requiresRestart"} {
		members, _ := value.(object)
		value = members[key]
	}
	return value == false || answer["noop"] == true
}

// AwaitRestart waits out the delay of a restart, and then until the written config is live.
func (c *Client) AwaitRestart(ctx context.Context, settling Settling) error {
	if err := pause.For(ctx, settling.RestartDelay+restartMargin); err != nil {
		return err
	}
	return c.awaitLive(ctx, settling)
}

// awaitLive asks for the applied config, because a Gateway whose restart is still to come looks healthy.
func (c *Client) awaitLive(ctx context.Context, settling Settling) error {
	ctx, cancel := context.WithTimeoutCause(ctx, settling.Limit,
		fmt.Errorf("timed out after %dms waiting for the new config to be live", settling.Limit.Milliseconds()))
	defer cancel()
	for {
		live, err := c.runsWrittenConfig(ctx, settling)
		if verdict.IsFailure(err) {
			return err
		}
		if live {
			return settling.Ready(ctx)
		}
		if ended := pause.For(ctx, configInterval); ended != nil {
			return fmt.Errorf("%w; %s", ended, cmp.Or(err, errors.New("the Gateway still runs the old one")).Error())
		}
	}
}

func (c *Client) runsWrittenConfig(ctx context.Context, settling Settling) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, hashLimit)
	defer cancel()
	if settling.Profile.LogsReloads {
		// A Gateway that has answered has had its turn to look at the change.
		_, err := c.Config(ctx)
		return err == nil && !settling.Profile.Log.AwaitsRestart(settling.Log()), err
	}
	var hashes object
	if err := c.AskByName(ctx, "config.get", object{}, &hashes, "configRevisionHash"); err != nil {
		return false, err
	}
	// It is null until a Gateway that restarts has loaded its config.
	applied, reported := hashes["appliedConfigHash"]
	if !reported {
		return false, rpc.Unsupported("the Gateway's answer to config.get has no appliedConfigHash")
	}
	hash, _ := applied.(string)
	return hash != "" && hashes["configRevisionHash"] == hash, nil
}
