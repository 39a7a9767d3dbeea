package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
)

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
	var hashes struct{ AppliedConfigHash string }
	if err := g.Client().AskByName(ctx, "config.get", object{}, &hashes); err != nil {
		return err
	}
	if hashes.AppliedConfigHash != "" {
		return g.reload(ctx, config)
	}
	return g.Restart(ctx, func(context.Context) error { return g.files.Replace(configFile, config, 0o600) })
}

// reload returns once the config is live and the channel ready.
func (g *Gateway) reload(ctx context.Context, config []byte) error {
	change := client.Change{SoleWriter: true}
	if err := json.Unmarshal(config, &change.Whole); err != nil {
		return fmt.Errorf("read the Gateway's new config: %w", err)
	}
	l := g.life.Load()
	ctx, cancel := l.within(ctx, bootLimit)
	defer cancel()
	_, err := g.Client().Apply(ctx, change, client.Settling{
		Limit: bootLimit, Ready: func(ctx context.Context) error { return g.awaitReady(ctx, l) }, Profile: g.info.Profile, Log: g.Logs,
	})
	return err
}
