package gateway

import (
	"encoding/json"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

// noteUnfetched returns the plugins, not known before, that a boot's output says the Gateway could not fetch. It wants one
// for much that a config only implies, such as a vendor's key, and some releases do not start without it.
func (g *Gateway) noteUnfetched(output string) (ids []string) {
	if !g.options.Offline {
		return nil
	}
	for _, match := range g.info.Profile.Log.NotInstalled.FindAllStringSubmatch(output, -1) {
		if id := match[1]; !slices.Contains(g.unfetched, id) {
			g.unfetched, ids = append(g.unfetched, id), append(ids, id)
		}
	}
	return ids
}

// Untested has a line for each plugin that the Gateway has started without.
func (g *Gateway) Untested() (lines []string) {
	for _, id := range g.unfetched {
		lines = append(lines, "plugin "+id+": the Gateway would fetch it at its start, which a confined lab cannot")
	}
	return lines
}

// turnOffPlugins keeps what a failed boot has migrated in the config.
func (g *Gateway) turnOffPlugins(ids []string) error {
	entries := object{}
	for _, id := range ids {
		entries[id] = object{"enabled": false}
	}
	patch := object{"plugins": object{"entries": entries}}
	onDisk, err := g.configIn(tempRoot)
	if err != nil {
		return err
	}
	if g.info.Config, err = json.MarshalIndent(mergepatch.Apply(g.writtenConfig(), patch), "", "  "); err != nil {
		return err
	}
	return g.writeConfig(mergepatch.Apply(onDisk, patch))
}
