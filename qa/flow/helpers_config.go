package flow

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Config",
		helper{name: "readConfigSnapshot", signature: "(env)", fn: (*session).readConfigForFlow,
			doc: "`{hash, config}`, with secrets masked by the Gateway. A [renamed key](conformance.md#renamed-config-keys) can be read under its old name too."},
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

const (
	configTries = 8
	// settleTimeout has room for the Gateway's cooldown between restarts as well as a boot.
	settleTimeout millis = 180_000
)

type configSnapshot struct {
	Hash   string `json:"hash"`
	Config params `json:"config"`
}

func (s *session) readConfig(ctx context.Context, _ unused) (configSnapshot, error) {
	return ask[configSnapshot](ctx, s, rpcTimeout, "config.get", params{}, "hash", "config")
}

func (s *session) readConfigForFlow(ctx context.Context, _ unused) (script.Builder, error) {
	snapshot, err := s.readConfig(ctx, unused{})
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
	change.Patch = s.withNewNames(change.Patch)
	return s.changeConfig(ctx, "config.patch", params{"raw": compactJSON(change.Patch), "replacePaths": change.ReplacePaths}, change.changeOptions,
		func(current params) bool { return mergepatch.Equal(current, mergepatch.Apply(current, change.Patch)) })
}

type configReplacement struct {
	changeOptions
	NextConfig params `json:"nextConfig"`
}

func (s *session) applyConfig(ctx context.Context, change configReplacement) (params, error) {
	if change.NextConfig == nil {
		return nil, mistake("applyConfig needs nextConfig")
	}
	change.NextConfig = s.withNewNames(change.NextConfig)
	withoutMeta := func(config params) params { return mergepatch.Apply(config, params{"meta": nil}) }
	return s.changeConfig(ctx, "config.apply", params{"raw": compactJSON(change.NextConfig)}, change.changeOptions,
		func(current params) bool {
			return mergepatch.Equal(withoutMeta(current), withoutMeta(change.NextConfig))
		})
}

// changeConfig writes the config unless inPlace says that it is already as wanted.
func (s *session) changeConfig(ctx context.Context, method string, request params, options changeOptions, inPlace func(params) bool) (params, error) {
	delay := millis(1000)
	if options.RestartDelayMs != nil {
		delay = *options.RestartDelayMs
	}
	maps.Copy(request, params{"restartDelayMs": delay, "sessionKey": options.SessionKey, "deliveryContext": options.DeliveryContext, "note": options.Note})
	for try := 1; ; try++ {
		snapshot, err := s.readConfig(ctx, unused{})
		if err != nil {
			return nil, err
		}
		if inPlace(snapshot.Config) {
			return params{"ok": true, "noop": true}, nil
		}
		request["baseHash"] = snapshot.Hash
		payload, err := ask[params](ctx, s, 2*rpcTimeout, method, given(request))
		refusal, refused := errors.AsType[*CallError](err)
		switch {
		case err == nil && restartless(payload):
			return payload, s.awaitLiveConfig(ctx, settleTimeout)
		case err == nil:
			return payload, s.waitForSettle(ctx, unused{}, delay, settleTimeout)
		case verdict.IsFailure(err):
			return nil, err
		case !refused:
			// The restart can take the socket before the answer is out.
			if settleErr := s.waitForSettle(ctx, unused{}, delay, settleTimeout); verdict.IsFailure(settleErr) {
				return nil, settleErr
			} else if settleErr == nil {
				if after, readErr := s.readConfig(ctx, unused{}); readErr == nil && inPlace(after.Config) {
					return params{"ok": true, "restarted": true}, nil
				}
			}
			return nil, err
		case try == configTries || refusal.RetryAfter == 0 && !strings.Contains(refusal.Message, "config changed since last load"):
			return nil, err
		}
		if err := pause.For(ctx, refusal.RetryAfter+pollInterval); err != nil {
			return nil, err
		}
	}
}

// restartless reports whether the Gateway said that a change is live without a restart.
func restartless(payload params) bool {
	var value any = payload
	for _, key := range []string{"sentinel", "payload", "stats", "requiresRestart"} {
		object, _ := value.(params)
		value = object[key]
	}
	return value == false || payload["noop"] == true
}

func (s *session) waitForSettle(ctx context.Context, _ unused, delay, limit millis) error {
	if err := pause.For(ctx, delay.or(1000)+750*time.Millisecond); err != nil {
		return err
	}
	return s.awaitLiveConfig(ctx, limit)
}

// awaitLiveConfig asks for the applied config, because a Gateway whose restart is still to come looks healthy.
func (s *session) awaitLiveConfig(ctx context.Context, limit millis) error {
	return within(ctx, limit.or(60_000), "the new config to be live", func(ctx context.Context) error {
		if err := poll(ctx, time.Hour, 250*time.Millisecond, "the applied config", func(ctx context.Context) error {
			hashes, err := ask[params](ctx, s, 10*time.Second, "config.get", params{}, "configRevisionHash")
			if err != nil {
				return keepWaiting(err)
			}
			// It is null until a Gateway that restarts has loaded its config.
			applied, reported := hashes["appliedConfigHash"]
			if !reported {
				return unsupported("the Gateway's answer to config.get has no appliedConfigHash")
			}
			if hash, _ := applied.(string); hash == "" || hashes["configRevisionHash"] != hash {
				return notYet("the Gateway still runs the old one")
			}
			return nil
		}); err != nil {
			return err
		}
		if err := s.waitForHealthy(ctx, unused{}, settleTimeout); err != nil {
			return err
		}
		return s.waitForChannel(ctx, unused{}, settleTimeout)
	})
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
		return s.writeText(path, compactJSON(mergepatch.Apply(config, s.withNewNames(change.Patch))))
	})
}
