// Package userconfig readies a user's real openclaw.json for a lab: it strips the secrets, takes out what reaches
// beyond the lab, keeps the policies, and says what that leaves untested.
package userconfig

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

// Config is a user's Gateway as a lab may see it. It holds no secret.
type Config struct {
	// Settings is openclaw.json, or nil if the user gave none.
	Settings map[string]any `json:"settings"`
	Includes Includes       `json:"includes,omitempty"`
	// Agent is the id of the agent that answers in the lab.
	Agent string `json:"agent,omitempty"`
	// Channel is the channel that the built-in scenarios talk on, or empty. ChannelChosen is true if the user has said which.
	Channel       string `json:"channel,omitempty"`
	ChannelChosen bool   `json:"channelChosen,omitempty"`
	// Account is that channel's account.
	Account Account  `json:"account,omitempty"`
	Plugins []Plugin `json:"plugins,omitempty"`
	// Written is the config as the user wrote it, but for its secrets.
	Written   map[string]any `json:"written,omitempty"`
	Survey    Survey         `json:"survey,omitzero"`
	Installed Installed      `json:"installed,omitzero"`
}

// Plugin is one of the user's own plugins.
type Plugin struct {
	ID string `json:"id"`
	// Path is its directory beside the Gateway. Empty means that the lab has its files.
	Path string `json:"path,omitempty"`
}

// Options say what a config is readied for.
type Options struct {
	// Channel is the channel that the user has chosen, if any.
	Channel string
	// Account is the one that the baseline tests. It is tested even if this config has turned it off.
	Account Account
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
	r := Readied{Config: Config{Settings: s.config, Written: mergepatch.Copy(s.config)}, Untested: s.notes(), known: s.found}
	r.Channel, r.ChannelChosen = cmp.Or(options.Channel, options.Account.Channel(), r.firstChannel(options.LaneChannel)), options.Channel != ""
	if r.Account = options.Account; r.Account.Channel() != r.Channel {
		r.Account = r.accounts(r.Channel)[0]
	}
	r.Survey = SurveyOf(r.Config)
	r.Agent = r.DefaultAgent()
	r.Untested = append(r.Untested, r.confine()...)
	return r
}

// firstChannel returns the lab's own channel if the config has it, or else the first that leads to the config's default agent.
func (c Config) firstChannel(labs string) string {
	channels, agent := c.Channels(), c.DefaultAgent()
	if slices.Contains(channels, labs) {
		return labs
	}
	for _, c.Channel = range channels {
		if c.DefaultAgent() == agent {
			return c.Channel
		}
	}
	return cmp.Or(channels...)
}

// Agents returns the ids of the config's agents.
func (c Config) Agents() []string {
	if ids := slices.DeleteFunc(keysOf(c.agents()), func(id string) bool { return id == "" }); len(ids) > 0 {
		return ids
	}
	return []string{implicitAgent}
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

// DefaultAgent is the agent that the tested channel is bound to, or else the one that the config falls back on.
func (c Config) DefaultAgent() string {
	agents := c.agents()
	var choices []string
	for _, binding := range c.bindingsOf(c.tested()) {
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
