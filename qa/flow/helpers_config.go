package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

func init() {
	register("Config",
		helper{name: "readConfigSnapshot", signature: "(env)", fn: (*session).readConfig,
			doc: "`{hash, config}`, with secrets masked by the Gateway. A [renamed key](openclaw-files.md#renamed-config-keys) can be read under its old name too."},
		helper{name: "patchConfig", signature: "(change)", fn: (*session).patchConfig,
			doc: "Merges `patch` into the config and waits until it is live, through a restart if it needs one. " +
				"Gives `{ok, noop}` if nothing changes. List in `replacePaths` each array that shrinks."},
		helper{name: "applyConfig", signature: "(change)", fn: (*session).applyConfig, doc: "As `patchConfig`, with a whole `nextConfig`."},
		helper{name: "restartGatewayWithConfigPatch", signature: "(change)", fn: (*session).restartWithPatch,
			doc: "Stops the Gateway, merges `patch` into its file and starts it."},
		helper{name: "waitForConfigRestartSettle", signature: "(env, delayMs=1000, timeoutMs=60000)", fn: (*session).waitForSettle,
			doc: "Waits out a restart's delay, and then until the config is live and the channel ready."},
	)
}

// settleTimeout has room for the Gateway's cooldown between restarts as well as a boot.
const settleTimeout millis = 180_000

func (s *session) readConfig(ctx context.Context, _ unused) (script.Builder, error) {
	snapshot, err := s.client(rpcTimeout).Config(ctx)
	return build(func() goja.Value {
		return s.object(params{"hash": snapshot.Hash, "config": s.withOldNames(json.RawMessage(compactJSON(snapshot.Config)))})
	}), err
}

type changeOptions struct {
	Env             unused          `json:"env"`
	RestartDelayMs  *millis         `json:"restartDelayMs"`
	SessionKey      string          `json:"sessionKey"`
	DeliveryContext json.RawMessage `json:"deliveryContext"`
	Note            string          `json:"note"`
}

type configPatch struct {
	changeOptions
	Patch        params          `json:"patch"`
	ReplacePaths json.RawMessage `json:"replacePaths"`
}

func (s *session) patchConfig(ctx context.Context, change configPatch) (params, error) {
	if change.Patch == nil {
		return nil, mistake("patchConfig needs a patch")
	}
	return s.changeConfig(ctx, client.Change{Patch: s.withItsNames(change.Patch), ReplacePaths: change.ReplacePaths}, change.changeOptions)
}

type configReplacement struct {
	changeOptions
	NextConfig params `json:"nextConfig"`
}

func (s *session) applyConfig(ctx context.Context, change configReplacement) (params, error) {
	if change.NextConfig == nil {
		return nil, mistake("applyConfig needs nextConfig")
	}
	return s.changeConfig(ctx, client.Change{Whole: s.withItsNames(change.NextConfig)}, change.changeOptions)
}

func (s *session) changeConfig(ctx context.Context, change client.Change, options changeOptions) (params, error) {
	change.SessionKey, change.DeliveryContext, change.Note = options.SessionKey, options.DeliveryContext, options.Note
	delay := cmp.Or(options.RestartDelayMs, new(millis(1000))).or(0)
	return s.client(2*rpcTimeout).Apply(ctx, change, s.settling(delay, settleTimeout.or(0)))
}

func (s *session) waitForSettle(ctx context.Context, _ unused, delay, limit millis) error {
	return s.client(rpcTimeout).AwaitRestart(ctx, s.settling(delay.or(1000), limit.or(60_000)))
}

func (s *session) settling(restartDelay, limit time.Duration) client.Settling {
	return client.Settling{RestartDelay: restartDelay, Limit: limit, Ready: s.awaitReady, Profile: s.profile(), Log: s.Gateway.Logs}
}

func (s *session) awaitReady(ctx context.Context) error {
	if err := s.waitForHealthy(ctx, unused{}, settleTimeout); err != nil {
		return err
	}
	return s.waitForChannel(ctx, unused{}, settleTimeout)
}

type filePatch struct {
	Env   unused `json:"env"`
	Patch params `json:"patch"`
}

func (s *session) restartWithPatch(ctx context.Context, change filePatch) error {
	if change.Patch == nil {
		return mistake("restartGatewayWithConfigPatch needs a patch")
	}
	path := s.Gateway.Info().ConfigPath
	return s.restartWith(ctx, func(context.Context) error {
		data, err := s.files.ReadFile(path)
		if err != nil {
			return runnerFault("read the Gateway's config: %v", err)
		}
		var config params
		if err := json.Unmarshal(data, &config); err != nil {
			return runnerFault("read %s: %v", path, err)
		}
		return s.writeText(path, compactJSON(mergepatch.Apply(config, s.withItsNames(change.Patch))))
	})
}
