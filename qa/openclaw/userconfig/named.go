package userconfig

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// Text returns the config as it was written, in one layout and without what the Gateway notes for itself.
func (c Config) Text() string {
	settings := object{}
	for key, value := range c.Written {
		if !bookkeeping.MatchString(key) {
			settings[key] = value
		}
	}
	data, _ := json.MarshalIndent(settings, "", "  ") // It came from JSON.
	return string(data)
}

// NamesPlugin says whether the user has brought a plugin, or the config asks for it.
func (c Config) NamesPlugin(id string) bool {
	return slices.Contains(c.Survey.Plugins, id) && !slices.Contains(c.Survey.Channels(), id) ||
		slices.ContainsFunc(c.Plugins, func(p Plugin) bool { return p.ID == id })
}

// RunningServers returns the names of the MCP servers that the lab's Gateway is to start.
func (c Config) RunningServers() []string {
	servers := at(c.Settings, "mcp", "servers")
	return slices.DeleteFunc(keysOf(servers), func(name string) bool { return at(servers, name)["enabled"] == false })
}

// ExpectsServer says whether an agent should get a server's tools: its program is among the user's files, and no list of tools could keep them out.
func (c Config) ExpectsServer(name string) bool {
	server := at(c.Settings, "mcp", "servers", name)
	words := strings.Join(append(texts(server["args"]), text(server["command"])), " ")
	fetches := slices.Contains([]string{"npx", "uvx", "bunx", "pnpm", "docker"}, path.Base(text(server["command"]))) || c.Installed.Servers[name] != ""
	limited := false
	visit(c.Settings, "", func(holder object, key, path string) {
		limited = limited || toolList.MatchString(path) && key != "alsoAllow" || key == "profile" && holder[key] == "minimal"
	})
	return !fetches && !limited && !strings.Contains(words, movedPrefix)
}

// NamesTool says whether the entries of a list of tools name one: by itself, by a pattern, by its group or by its plugin.
func NamesTool(entries []string, tool, group, plugin string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		entry = strings.ToLower(strings.TrimSpace(entry))
		matches, _ := path.Match(entry, strings.ToLower(tool))
		return matches || toolAliases[entry] == tool || entry == "group:"+group || plugin != "" && (entry == plugin || entry == "group:plugins")
	})
}

// toolAliases are the earlier names that a list of tools may still have.
var toolAliases = map[string]string{"bash": "exec", "cron": "automations"}

// RunsJobs says whether the Gateway's scheduler is on.
func (c Config) RunsJobs() bool { return at(c.Written, "cron")["enabled"] != false }

// Standing returns a function whose result is equal for two senders, or two rooms, that a config treats alike on an account.
func (c Config) Standing(account Account) func(id string) any {
	access, owners, agents := c.Access(account), c.Owners(account), map[string][]any{}
	for _, binding := range c.bindingsOf(account) {
		id := bareID(account.Channel(), at(binding, "match", "peer")["id"])
		agents[id] = append(agents[id], binding["agentId"])
	}
	return func(id string) any { return []any{access.Answers(id), slices.Contains(owners, id), agents[id]} }
}

// ShapesPrompt says whether an entry at the top of a workspace is one that the agent's prompt is made from.
func ShapesPrompt(entry string) bool { return entry == openclaw.SkillsDir || path.Ext(entry) == ".md" }

// PluginPaths returns the directories from which the config, as it was written, loads plugins.
func (c Config) PluginPaths() []string {
	plugins := at(c.Written, "plugins")
	paths := texts(at(plugins, "load")["paths"])
	for _, id := range keysOf(at(plugins, "installs")) {
		paths = append(paths, texts([]any{at(plugins, "installs", id)["installPath"]})...)
	}
	return paths
}

// WrittenBy returns the release that has last written the config, or "".
func (c Config) WrittenBy() string { return text(at(c.Written, "meta")["lastTouchedVersion"]) }

// ChatText is equal for two configs that give a channel's plugin the same settings.
func (c Config) ChatText(channel string) string {
	return fmt.Sprint(at(c.Written, "channels", channel), at(c.Written, "channels", "defaults"), c.Written["messages"], c.Written["commands"], c.Written["accessGroups"])
}

// FiltersServer says whether the config keeps some of an MCP server's tools from the agents.
func (c Config) FiltersServer(name string) bool {
	return len(at(c.Written, "mcp", "servers", name, "toolFilter")) > 0
}
