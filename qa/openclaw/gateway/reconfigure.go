package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

const appliedInterval = 100 * time.Millisecond

type configHashes struct {
	Hash               string `json:"hash"`
	ConfigRevisionHash string `json:"configRevisionHash"`
	AppliedConfigHash  string `json:"appliedConfigHash"`
}

// Reconfigure makes the config that of the first boot plus a patch, and returns once it is live and the channel ready.
// A reset then keeps that config. Call it only between scenarios.
func (g *Gateway) Reconfigure(ctx context.Context, patch map[string]any) error {
	if samePatch(patch, g.baseline.patch) {
		return nil
	}
	var first object
	if err := json.Unmarshal(g.baseline.firstConfig, &first); err != nil {
		return fmt.Errorf("read the Gateway's first config: %w", err)
	}
	wanted, err := json.Marshal(mergepatch.Apply(first, patch))
	if err != nil {
		return err
	}
	if err := g.reloadOrRestart(ctx, wanted); err != nil {
		return err
	}
	g.baseline.patch, g.baseline.err = patch, cmp.Or(g.baseline.err, g.checkWorkspaces(wanted))
	g.baseline.config, err = g.files.ReadFile(configFile)
	return err
}

// SwapLivePatch gives the Gateway the config that it would have booted with for a scenario with that patch, if both
// that and the present scenario patch are live. A reset then keeps that config. Call it only between scenarios.
func (g *Gateway) SwapLivePatch(ctx context.Context, patch map[string]any) error {
	present := &g.options.Layers.Setup.ConfigPatch
	if samePatch(patch, *present) || !needs.IsLivePatch(patch) || !needs.IsLivePatch(*present) {
		return nil
	}
	touched := slices.AppendSeq(slices.Collect(maps.Keys(patch)), maps.Keys(*present))
	*present = patch
	// The layers give these sections anew, so that what the last patch covered comes back.
	layered := g.config(0)
	wanted, err := withSections(g.baseline.firstConfig, layered, touched)
	if err != nil {
		return err
	}
	if g.info.Config, err = withSections(g.info.Config, layered, touched); err != nil {
		return err
	}
	if err := g.reloadOrRestart(ctx, wanted); err != nil {
		return err
	}
	g.output.rewind(g.baseline.logLength)
	g.baseline.config, err = g.files.ReadFile(configFile)
	g.baseline.firstConfig, g.baseline.patch = g.baseline.config, nil
	return err
}

func samePatch(a, b object) bool { return len(a)+len(b) == 0 || mergepatch.Equal(a, b) }

// withSections returns the config with those top-level keys as they are in source.
func withSections(text []byte, source object, keys []string) ([]byte, error) {
	var config object
	if err := json.Unmarshal(text, &config); err != nil {
		return nil, fmt.Errorf("read the Gateway's config: %w", err)
	}
	for _, key := range keys {
		if config[key] = source[key]; source[key] == nil {
			delete(config, key)
		}
	}
	return json.MarshalIndent(config, "", "  ")
}

// reloadOrRestart restarts a Gateway that does not say which config it runs, since a flow could pass on the old one.
func (g *Gateway) reloadOrRestart(ctx context.Context, config []byte) error {
	var hashes configHashes
	if err := g.ask(ctx, "config.get", object{}, &hashes); err != nil {
		return err
	}
	if hashes.AppliedConfigHash != "" {
		return g.reload(ctx, config)
	}
	return g.Restart(ctx, func(context.Context) error {
		if err := g.files.Remove(configFile); err != nil {
			return err
		}
		return g.files.Create(configFile, config, 0o600)
	})
}

// reload returns once the config is live and the channel ready.
func (g *Gateway) reload(ctx context.Context, config []byte) error {
	ctx, cancel := g.life.Load().within(ctx, bootLimit)
	defer cancel()
	if err := g.apply(ctx, config); err != nil {
		return err
	}
	if err := g.awaitApplied(ctx); err != nil {
		return err
	}
	return g.awaitReady(ctx, g.life.Load())
}

// apply waits out the Gateway's limit on config writes.
func (g *Gateway) apply(ctx context.Context, config []byte) error {
	for {
		var current configHashes
		if err := g.ask(ctx, "config.get", object{}, &current, "hash"); err != nil {
			return err
		}
		err := g.ask(ctx, "config.apply", object{"raw": string(config), "baseHash": current.Hash, "restartDelayMs": 0}, nil)
		refusal, refused := errors.AsType[*rpc.Error](err)
		switch {
		case err == nil:
			return nil
		case verdict.IsFailure(err):
			return err
		case !refused:
			// A restart can take the socket before the answer is out.
			var after configHashes
			if g.ask(ctx, "config.get", object{}, &after, "hash") == nil && after.Hash != current.Hash {
				return nil
			}
			return err
		case refusal.RetryAfterMs == 0:
			return err
		}
		if err := pause.For(ctx, time.Duration(refusal.RetryAfterMs)*time.Millisecond); err != nil {
			return err
		}
	}
}

// awaitApplied is needed because a Gateway whose restart is still to come looks healthy.
func (g *Gateway) awaitApplied(ctx context.Context) error {
	for {
		var hashes configHashes
		// The applied hash is null until a Gateway that restarts has loaded its config.
		err := g.ask(ctx, "config.get", object{}, &hashes, "configRevisionHash")
		if verdict.IsFailure(err) || err == nil && hashes.AppliedConfigHash != "" && hashes.ConfigRevisionHash == hashes.AppliedConfigHash {
			return err
		}
		if err := pause.For(ctx, appliedInterval); err != nil {
			return fmt.Errorf("the Gateway still runs the old config: %w", err)
		}
	}
}
