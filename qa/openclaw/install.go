// Package openclaw and the packages below it hold all that clawqa knows of OpenClaw: its files, config keys, RPC
// methods, tables, log lines and prompts. No other package spells one of those.
//
// This package is data, and imports only the standard library, so that the smallest programs can use it.
// Package client makes the calls, store reads the databases, and gateway runs the process.
package openclaw

// What runs when a suite names nothing else.
const (
	DefaultVersion = "2026.9.6"
	DefaultImage   = "ghcr.io/openclaw/openclaw:" + DefaultVersion
	// DefaultInstallDir is where that image has the package.
	DefaultInstallDir = "/app"
)

// Package is OpenClaw's name on npm.
const Package = "openclaw"

// NodeRange are the versions of Node that DefaultVersion runs on. So do all earlier releases, and the lanes' servers.
const NodeRange = ">=24.16.0 <25 || >=26.1.0"

// Paths below the install directory.
const (
	// Launcher is the file that Node runs.
	Launcher = "openclaw.mjs"
	// Entrypoint is in the official images after 2026.9.6. It runs Doctor, and then becomes the command that it is given.
	Entrypoint = "docker-entrypoint.mjs"
	// PluginsDir has a directory for each plugin that the Gateway trusts.
	PluginsDir = "dist/extensions"
)

const (
	// UsualStateDir is where a Gateway has its config and its state unless StateDirEnv says otherwise.
	UsualStateDir = "~/.openclaw"
	// ConfigFile is the name of the Gateway's config.
	ConfigFile = "openclaw.json"
	// SessionIndex lists an agent's sessions, in a release that keeps them in files.
	SessionIndex = "sessions.json"
	// AgentsDir is in the state directory of every Gateway that has run.
	AgentsDir = "agents"
	// SkillsDir has skills, in a workspace or for all agents in the state directory.
	SkillsDir = "skills"
	// ExtensionsDir has the plugins of the state directory.
	ExtensionsDir = "extensions"
	// FirstRunFile makes the agent of its workspace start by setting itself up.
	FirstRunFile = "BOOTSTRAP.md"
	// CredentialsDir is where the state directory has its logins.
	CredentialsDir = "credentials"
	// PairingsSuffix ends the files there in which older releases keep pairings.
	PairingsSuffix = "-allowFrom.json"
	// PluginManifest is the file that describes a plugin.
	PluginManifest = "openclaw.plugin.json"
)

// DoctorCommand repairs a stopped Gateway's config and state.
const DoctorCommand = "openclaw doctor --fix --non-interactive"

// DoctorEnv returns the variables that keep Doctor from installing or restarting a system service.
func DoctorEnv() map[string]string {
	return map[string]string{"OPENCLAW_SERVICE_REPAIR_POLICY": "external"}
}

// Variables in the environment of an OpenClaw process.
const (
	HomeEnv     = "OPENCLAW_HOME"
	StateDirEnv = "OPENCLAW_STATE_DIR"
	ConfigEnv   = "OPENCLAW_CONFIG_PATH"
	LogLevelEnv = "OPENCLAW_LOG_LEVEL"
)
