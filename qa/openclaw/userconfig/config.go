// Package userconfig readies a user's real openclaw.json for a lab: it strips the secrets, takes out what reaches
// beyond the lab, keeps the policies, and says what that leaves untested.
package userconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Config is a user's Gateway as a lab may see it. It holds no secret.
type Config struct {
	// Settings is openclaw.json, or nil if the user gave none.
	Settings map[string]any `json:"settings"`
	Includes Includes       `json:"includes,omitempty"`
	// Agent is the id of the agent that answers in the lab.
	Agent string `json:"agent,omitempty"`
	// Channel is the channel whose policies are tested, or empty.
	Channel string   `json:"channel,omitempty"`
	Plugins []Plugin `json:"plugins,omitempty"`
}

// Plugin is one of the user's own plugins.
type Plugin struct {
	ID string `json:"id"`
	// Path is its directory beside the Gateway. Empty means that the lab has its files.
	Path string `json:"path,omitempty"`
}

// Options say what a config is readied for.
type Options struct {
	// Channel is the channel to test, even if the config has turned it off. Empty means choose one.
	Channel string
	// LaneChannel is the transport's channel.
	LaneChannel string
	// Env names the variables that the lab's Gateway has.
	Env []string
}

// Readied is a config, and what became of the rest.
type Readied struct {
	Config
	// Untested has a line for each part that a lab does not exercise.
	Untested []string
	// known are the secrets that the config held.
	known []string
}

// Ready strips the secrets from a user's parsed config and picks the channel to test.
func Ready(settings map[string]any, options Options) Readied {
	s := strip(settings, options.Env)
	r := Readied{Config: Config{Settings: s.config}, Untested: s.notes(), known: s.found}
	r.Channel = options.Channel
	if channels := r.Channels(); r.Channel == "" && slices.Contains(channels, options.LaneChannel) {
		r.Channel = options.LaneChannel
	} else if r.Channel == "" && len(channels) > 0 {
		r.Channel = channels[0]
	}
	r.Agent = r.defaultAgent()
	r.Untested = append(r.Untested, r.confine()...)
	return r
}

// agents returns each agent's own settings by id. Older configs have a list.
func (c Config) agents() map[string]object {
	agents := map[string]object{}
	for id := range at(c.Settings, "agents", "entries") {
		agents[id] = at(c.Settings, "agents", "entries", id)
	}
	for _, entry := range objects(at(c.Settings, "agents")["list"]) {
		agents[text(entry["id"])] = entry
	}
	return agents
}

// implicitAgent is the Gateway's name for the agent of a config that lists none.
const implicitAgent = "main"

// defaultAgent is the agent that the tested channel is bound to, or else the one that the config falls back on.
func (c Config) defaultAgent() string {
	agents := c.agents()
	var choices []string
	for _, binding := range c.bindings() {
		if coversChannel(binding) {
			choices = append(choices, text(binding["agentId"]))
		}
	}
	for _, id := range keysOf(agents) {
		if agents[id]["default"] == true {
			choices = append(choices, id)
		}
	}
	if list := objects(at(c.Settings, "agents")["list"]); len(list) > 0 {
		choices = append(choices, text(list[0]["id"]))
	}
	choices = append(choices, text(at(c.Settings, "agents", "defaults", "systemAgent")["agentId"]), implicitAgent)
	choices = slices.DeleteFunc(append(choices, keysOf(agents)...), func(id string) bool { return agents[id] == nil })
	return cmp.Or(append(choices, implicitAgent)...)
}

// note returns the one line that says the same of all the paths, or none if there are no paths.
func note(paths []string, format string, args ...any) []string {
	if len(paths) == 0 {
		return nil
	}
	return []string{strings.Join(slices.Compact(paths), ", ") + ": " + fmt.Sprintf(format, args...)}
}
