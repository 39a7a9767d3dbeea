package userconfig

import (
	"slices"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

// Target describes the lab that a config is adapted to. It is known once the lab's transport has started.
type Target struct {
	// Channel is the transport's, and Transport the patch that turns it on.
	Channel   string
	Transport map[string]any
	// NativeSender and MapAccounts are the adapter's, or nil.
	NativeSender func(label string) string
	MapAccounts  func(accounts map[string]Access) map[string]any
	// Senders, unless empty, are the only senders whom the scenario expects the bot to answer.
	Senders []string
	// AsWritten keeps the lab's senders and rooms out of the user's rules.
	AsWritten bool
	// Installed are the ids of the plugins that the Gateway has. Workspace and Home are its directories.
	Installed       []string
	Workspace, Home string
}

// Adapt returns the user's settings joined with the transport's, and what that leaves untested.
func (c Config) Adapt(lab Target) (settings map[string]any, untested []string) {
	c.Settings = mergepatch.Apply(object{"channels": object{}}, c.Settings)
	if at(c.Settings, "channels") == nil {
		return c.Settings, nil // The Gateway says best what is wrong with it.
	}
	for _, plugin := range c.Plugins {
		lab.Installed = append(slices.Clip(lab.Installed), plugin.ID)
	}
	untested = slices.Concat(c.dropAbsentPlugins(lab.Installed), c.movePaths(lab.Home, c.labWorkspaces(lab)))
	c.useInstalledServers()
	c.assignWorkspaces(lab.Workspace)
	untested = append(c.mergeChannel(lab), untested...)

	for i, line := range untested {
		untested[i] = redact.PersonalIDs(line)
	}

	// Scenarios call the bot by the lab's name for it, so that joins the user's names.
	ours := list(at(lab.Transport, "messages", "groupChat")["mentionPatterns"])
	visit(c.Settings, "", func(holder object, key, _ string) {
		if theirs := list(holder[key]); key == "mentionPatterns" && len(theirs) > 0 {
			holder[key] = append(theirs, ours...)
		}
	})
	return mergepatch.Apply(mergepatch.Apply(lab.Transport, object{"channels": object{lab.Channel: nil}}), c.Settings), untested
}

// dropAbsentPlugins keeps the Gateway from trying to download them.
func (c Config) dropAbsentPlugins(installed []string) []string {
	plugins := at(c.Settings, "plugins")
	var absent []string
	drop := func(id any) bool {
		if slices.Contains(installed, text(id)) || id == "none" || id == "legacy" {
			return false
		}
		absent = append(absent, "plugin "+text(id))
		return true
	}
	for _, id := range keysOf(at(plugins, "entries")) {
		if at(plugins, "entries", id)["enabled"] != false && drop(id) {
			delete(at(plugins, "entries"), id)
		}
	}
	for slot, id := range at(plugins, "slots") {
		if drop(id) {
			delete(at(plugins, "slots"), slot)
		}
	}
	if allowed := list(plugins["allow"]); len(allowed) > 0 {
		plugins["allow"] = slices.DeleteFunc(allowed, drop)
	}
	slices.Sort(absent)
	return note(absent, "this Gateway does not bundle it; bring it with gateway.plugins")
}
