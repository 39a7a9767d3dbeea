// Package findbot finds a bot that is deployed, on this machine or on a cluster. It only reads.
package findbot

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
)

// Files are the keys of a Secret.
type Files = map[string][]byte

// Bot is a deployment of OpenClaw.
type Bot struct {
	// Gateway is its image, or on this machine its version or the directory of its install.
	Gateway    string
	Entrypoint v1alpha1.Entrypoint
	Repair     v1alpha1.Repair
	// Facts say what was found, and where the running bot may differ from that.
	Facts []string
}

// Note adds a fact, once.
func (b *Bot) Note(fact string) {
	if !slices.Contains(b.Facts, fact) {
		b.Facts = append(b.Facts, fact)
	}
}

// Setup is what a Gateway of the bot is given.
type Setup struct {
	Config     Files
	Workspaces []Workspace
	// Plugins has the files of each by its id.
	Plugins map[string]Files
}

// Workspace is a part of an agent's workspace. An empty Agent is the default one.
type Workspace struct {
	Agent, Path string
	Files       Files
}

// parse reads the config among the keys of a Secret.
func parse(files Files) (userconfig.Config, error) {
	settings, err := userconfig.Parse(openclaw.ConfigFile, func(name string) ([]byte, error) { return files[name], nil })
	return userconfig.Config{Settings: settings, Written: settings}, err
}

// readManifest returns a plugin's id, and whether it is that of a chat channel. The id is empty if the text is no manifest.
func readManifest(text []byte) (id string, isChannel bool) {
	manifest, _ := userconfig.Parse(openclaw.PluginManifest, func(string) ([]byte, error) { return text, nil })
	id, _ = manifest["id"].(string)
	channels, _ := manifest["channels"].([]any)
	return id, len(channels) > 0
}

// WithPlugin returns the setup with a plugin added, in the place of any with its id.
func (s Setup) WithPlugin(files Files) (Setup, error) {
	id, _ := readManifest(files["./"+openclaw.PluginManifest])
	if id == "" {
		return s, errors.New("it has no " + openclaw.PluginManifest + " that gives the plugin's id")
	}
	plugins := map[string]Files{}
	maps.Copy(plugins, s.Plugins)
	plugins[id], s.Plugins = files, plugins
	return s, nil
}

// WithWorkspace returns the setup with other files for its default agent.
func (s Setup) WithWorkspace(files Files) Setup {
	config, _ := parse(s.Config) // It has been read once.
	agent := config.DefaultAgent()
	s.Workspaces = slices.DeleteFunc(slices.Clone(s.Workspaces), func(w Workspace) bool { return w.Path == "" && cmp.Or(w.Agent, agent) == agent })
	if len(files) > 0 {
		s.Workspaces = append(s.Workspaces, Workspace{Agent: agent, Files: files})
	}
	return s
}
