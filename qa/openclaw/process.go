package openclaw

import (
	"cmp"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
	"time"
)

// Info says where a running Gateway is. Paths are the same for the runner and the Gateway.
type Info struct {
	Profile      *Profile
	TempRoot     string
	StateDir     string
	WorkspaceDir string
	ConfigPath   string
	// InstallDir holds the Launcher, and Node is the program that runs it.
	InstallDir string
	Node       string
	BaseURL    string
	WSURL      string
	Token      string
	PID        int
	// AgentID names the default agent.
	AgentID string
	// OwnPlugins are the ids of the user's plugins.
	OwnPlugins []string
	// Config is the config as the Gateway was first started with it.
	Config json.RawMessage
	// Env is what the lab sets in the Gateway's environment.
	Env map[string]string
}

// Argv returns the command line that runs OpenClaw with those arguments.
func (i Info) Argv(args ...string) []string {
	return append([]string{i.Node, filepath.Join(i.InstallDir, Launcher)}, args...)
}

// ModelOfAlias returns the model that the config gives that alias, or else the name itself.
func (i Info) ModelOfAlias(name string) string {
	var config struct {
		Agents struct {
			Defaults struct {
				Models map[string]struct{ Alias string }
			}
		}
	}
	_ = json.Unmarshal(i.Config, &config) // The Gateway has accepted it.
	for model, settings := range config.Agents.Defaults.Models {
		if strings.EqualFold(settings.Alias, name) {
			return model
		}
	}
	return name
}

// SDKDir holds the modules of the plugin SDK.
func (i Info) SDKDir() string { return filepath.Join(i.InstallDir, "dist", "plugin-sdk") }

// AgentDir holds an agent's state. An empty id means the default agent.
func (i Info) AgentDir(agent string) string {
	return filepath.Join(i.StateDir, "agents", cmp.Or(agent, i.AgentID))
}

// SessionsDir holds the files of an agent's sessions.
func (i Info) SessionsDir(agent string) string { return filepath.Join(i.AgentDir(agent), "sessions") }

// GeneratedImagesDir is made with the first image that a tool generates.
func (i Info) GeneratedImagesDir() string {
	return filepath.Join(i.StateDir, "media", "tool-image-generation")
}

// SkillFile is where the workspace keeps a skill.
func (i Info) SkillFile(name string) string {
	return filepath.Join(i.WorkspaceDir, "skills", name, "SKILL.md")
}

// ControlUIURL opens the Control UI, signed in.
func (i Info) ControlUIURL() string { return i.BaseURL + "/#token=" + url.QueryEscape(i.Token) }

// Command is a program to run where the Gateway runs.
type Command struct {
	// Argv is the program and its arguments. The program is looked up in the supervisor's PATH.
	Argv []string
	// Env is laid over the Gateway's own environment.
	Env map[string]string
	// Dir defaults to the Gateway's TempRoot.
	Dir   string
	Stdin []byte
	// Limit is how long it may run. Zero means two minutes.
	Limit time.Duration
}

// Exit is how a program ended. Code is negative if a signal ended it.
type Exit struct {
	Code           int
	Stdout, Stderr []byte
}

// Usage is what the Gateway's processes consume.
type Usage struct {
	CPU       time.Duration
	RSSBytes  int64
	Processes int
	// Queued is the longest that one of them has waited for a CPU.
	Queued time.Duration
}
