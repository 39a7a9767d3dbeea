package userconfig

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

var (
	// outward matches the settings that call a host, run a program or message someone of the user's choosing.
	outward = regexp.MustCompile(`^(hooks|acp|nodeHost|desktop|browser|talk|tts|messages\.tts|transcripts|env\.[^.]+|gateway\.nodes|` +
		`approvals\.\w+\.targets|skills\.entries\.[^.]+\.(env|config)|` + anyAgent + `\.(cliBackends|runtime|tts)|` +
		`(` + anyAgent + `\.)?tools\.(links|web|github|media|exec\.node)|memory\.(backend|qmd))$`)
	// address matches a value that names a server.
	address = regexp.MustCompile(`^[a-zA-Z][\w+.-]*://\S+$`)
	// inwardPlugins are the bundled plugins that work only on the Gateway's own files and model.
	inwardPlugins = []string{"memory-core", "memory-wiki", "active-memory", "llm-task", "workboard", "policy", "oc-path", "document-extract", "code-mode-quickjs"}
	// program matches the files of a workspace that a skill, a hook or a plugin would run.
	program = regexp.MustCompile(`(?i)\.([cm]?[jt]s|py|sh|bash|zsh|rb|pl|php|lua|ps1|go|jar|lobster)$|(^|/)\.?mcp\.json$`)
)

// TurnOffOutward is for a lab that nothing confines. It takes out the user's own plugins and each setting that could
// reach outside, and returns their names. It leaves alone the plugins in needed, which are the lab's.
func (c *Config) TurnOffOutward(needed []string) (off []string) {
	plugins := at(c.Settings, "plugins")
	for _, plugin := range c.Plugins {
		off = append(off, "plugin "+plugin.ID)
	}
	// With no entry, a plugin is off or knows nothing of the user's.
	for _, id := range keysOf(at(plugins, "entries")) {
		own := slices.Contains(off, "plugin "+id)
		if !own && (slices.Contains(inwardPlugins, id) || slices.Contains(needed, id) || at(plugins, "entries", id)["enabled"] == false) {
			continue
		}
		if delete(at(plugins, "entries"), id); !own {
			off = append(off, "plugins.entries."+id)
		}
	}
	for _, plugin := range c.Plugins {
		c.forget(plugin.ID, needed)
	}
	c.Plugins = nil

	if bindings := list(c.Settings["bindings"]); slices.ContainsFunc(bindings, startsHarness) {
		c.Settings["bindings"], off = slices.DeleteFunc(bindings, startsHarness), append(off, "bindings of type acp")
	}
	off = append(off, c.turnOffServers(func(object) bool { return true })...)
	visit(c.Settings, "", func(holder object, key, path string) {
		// Channels and MCP servers are off and must still be valid, and providers get the lab's address.
		inert := strings.HasPrefix(path, "channels.") || strings.HasPrefix(path, "mcp.") || strings.HasPrefix(path, "models.providers.") || key == "$schema"
		empty := at(holder, key) != nil && len(at(holder, key)) == 0
		if !empty && outward.MatchString(path) || !inert && address.MatchString(text(holder[key])) && key != "avatar" {
			delete(holder, key)
			off = append(off, path)
		}
	})
	return off
}

func startsHarness(binding any) bool {
	settings, _ := binding.(object)
	return settings["type"] == "acp"
}

// forget takes a plugin out of the slots and the allowlist.
func (c Config) forget(id string, needed []string) {
	plugins := at(c.Settings, "plugins")
	for slot, holder := range at(plugins, "slots") {
		if holder == id {
			delete(at(plugins, "slots"), slot)
		}
	}
	if allowed := list(plugins["allow"]); len(allowed) > 0 {
		// An empty list would allow every plugin.
		if allowed = slices.DeleteFunc(allowed, func(other any) bool { return other == id }); len(allowed) == 0 {
			for _, labs := range needed {
				allowed = append(allowed, labs)
			}
		}
		plugins["allow"] = allowed
	}
}

// DropPrograms takes the scripts and programs out of a workspace, and returns their names.
func DropPrograms(workspace map[string][]byte) (off []string) {
	for _, name := range keysOf(workspace) {
		if data := workspace[name]; program.MatchString(name) || bytes.HasPrefix(data, []byte("#!")) || bytes.HasPrefix(data, []byte("\x7fELF")) {
			delete(workspace, name)
			off = append(off, "workspace/"+name)
		}
	}
	return off
}

// TurnedOff returns the line that tells of what TurnOffOutward and DropPrograms took out, or none.
func TurnedOff(off []string) []string {
	return note(off, "turned off, since the lab is not confined")
}
