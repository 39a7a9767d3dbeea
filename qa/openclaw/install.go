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

// Paths below the install directory.
const (
	// Launcher is the file that Node runs.
	Launcher = "openclaw.mjs"
	// PluginsDir has a directory for each plugin that the Gateway trusts.
	PluginsDir = "dist/extensions"
)

const (
	// ConfigFile is the name of the Gateway's config.
	ConfigFile = "openclaw.json"
	// PluginManifest is the file that describes a plugin.
	PluginManifest = "openclaw.plugin.json"
)

// Variables in the environment of an OpenClaw process.
const (
	HomeEnv     = "OPENCLAW_HOME"
	StateDirEnv = "OPENCLAW_STATE_DIR"
	LogLevelEnv = "OPENCLAW_LOG_LEVEL"
)
