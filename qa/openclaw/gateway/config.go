package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/userconfig"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	defaultAgent       = "qa"
	memoryPlugin       = "memory-core"
	browserPlugin      = "browser"
	activeMemoryPlugin = "active-memory"
	// rehearsalOwner is who speaks in the built-in pairs.
	rehearsalOwner = "alice"
)

type object = map[string]any

// config returns openclaw.json.
func (g *Gateway) config(port int) object {
	layers, profile := g.options.Layers, g.info.Profile
	config := object{}
	// The lab's own layers are written for the newest release. The user's are for the one under test, and stay as they are.
	lay := func(patch object) { config = mergepatch.Apply(config, patch) }
	layOurs := func(patch object) { lay(profile.Fit(mergepatch.Copy(patch))) }
	if layers.Own.Settings == nil {
		layOurs(scenarioDefaults())
		layOurs(layers.openClawsOwnDefaults())
	} else {
		config = layers.Own.Settings
	}
	layOurs(g.baseConfig())
	lay(g.ownPlugins())
	layOurs(layers.Provider)
	if layers.Own.Settings == nil {
		layOurs(layers.Transport)
	}
	lay(layers.User)
	if layers.Setup.Rehearsal {
		// The user's patch may name the suite's models, which a rehearsal does not have.
		layOurs(layers.Provider)
		// With no owner, approving a pairing would write one into the config, and an older Gateway would restart in mid-proof.
		if owners, _ := objectAt(config, "commands")["ownerAllowFrom"].([]any); len(owners) == 0 {
			lay(object{"commands": object{"ownerAllowFrom": []any{rehearsalOwner}}})
		}
	}
	layOurs(layers.setupConfig(config))
	lay(profile.Respell(mergepatch.Copy(layers.Own.widenTools(layers.Setup.ConfigPatch))))
	lay(g.pinnedConfig(port))
	// A patch replaces the whole list, and its author cannot know what the lab needs.
	plugins := objectAt(config, "plugins")
	if allowed, restricted := plugins["allow"].([]any); restricted && (len(allowed) > 0 || layers.Own.Settings == nil) {
		for _, id := range slices.Concat(layers.Plugins, layers.setupPlugins(), layers.Own.pluginsToAllow()) {
			if !slices.Contains(allowed, any(id)) {
				allowed = append(allowed, id)
			}
		}
		plugins["allow"] = allowed
	}
	return config
}

// baseConfig keeps a Gateway inside its lab.
func (g *Gateway) baseConfig() object {
	return object{
		"gateway":   object{"controlUi": object{"enabled": false}},
		"update":    object{"checkOnStart": false},
		"telemetry": object{"enabled": false},
		"discovery": object{"mdns": object{"mode": "off"}},
		"models":    object{"catalogRefresh": object{"enabled": false}},
		// The default log file ignores both TMPDIR and the state directory.
		"logging": object{"file": g.path(path.Join(stateDir, "logs", "gateway.log")), "consoleLevel": "info"},
		// The console and the diagnostics are where the Gateway says that a turn has failed.
		"diagnostics": object{"enabled": true},
		// A timed heartbeat would be a turn that no scenario asked for. Events still wake the agent.
		"agents": object{"defaults": object{"skipBootstrap": true, "heartbeat": object{"every": "0m"}}},
	}
}

// scenarioDefaults give a lab with no config of a user's one agent, the tools that OpenClaw's onboarding chooses, and few plugins to load.
func scenarioDefaults() object {
	return object{
		"plugins": object{"allow": []any{memoryPlugin}, "slots": object{"memory": memoryPlugin}},
		"tools":   object{"profile": "coding"},
		"agents":  object{"entries": object{defaultAgent: object{}}},
	}
}

// openClawsOwnDefaults are what OpenClaw's own scenario files assume. No other file gets them, since they would hide
// a change in the Gateway's defaults.
func (l Layers) openClawsOwnDefaults() object {
	if !l.Setup.OpenClawsOwn {
		return object{}
	}
	config := object{
		"messages": object{"visibleReplies": "automatic", "groupChat": object{"visibleReplies": "automatic"}},
		// They restore this section by patching its first value back, which the Gateway refuses if that is null.
		"memory": object{"search": object{"enabled": true}},
		"agents": object{"defaults": object{
			"subagents": object{"allowAgents": []any{"*"}, "maxConcurrent": 2},
			// They expect NO_REPLY in a group to be silence, and not an error message.
			"silentReply": object{"group": "allow"},
		}},
	}
	if l.Setup.LaterCatalog {
		senders, owners := object{}, []any{}
		for _, channel := range slices.Sorted(maps.Keys(objectAt(l.Transport, "channels"))) {
			if channel != "defaults" {
				senders[channel], owners = []any{"*"}, append(owners, channel+":qa-operator", channel+":dm:qa-operator")
			}
		}
		config["commands"] = object{"allowFrom": senders, "ownerAllowFrom": owners}
		objectAt(config, "agents")["entries"] = object{defaultAgent: object{"identity": object{"name": "C-3PO QA"}}}
	}
	if slices.Contains(l.Setup.Plugins, activeMemoryPlugin) {
		// They expect a recall on every turn, and not only after the phrases that mode escalate knows.
		config["plugins"] = object{"entries": object{activeMemoryPlugin: object{"config": object{"mode": "always"}}}}
	}
	return config
}

// pinnedConfig is how the runner reaches the Gateway and its workspace, so no patch changes it.
func (g *Gateway) pinnedConfig(port int) object {
	// With another mode than local, the user's Gateway does not start either.
	mode, _ := objectAt(g.options.Layers.Own.Written, "gateway")["mode"].(string)
	return object{
		"gateway": object{
			"mode": cmp.Or(mode, "local"), "bind": "loopback", "port": port, "tls": nil,
			"auth": object{"mode": "token", "token": g.info.Token},
		},
		"agents": object{"defaults": object{"workspace": g.info.WorkspaceDir}},
	}
}

// checkPlugins refuses a scenario's plugin that the install lacks. The Gateway would try to download it and
// then start without it, and a flow that never looks for the plugin would pass.
func (l Layers) checkPlugins(install supervisor.Hello) error {
	for _, patch := range []object{l.User, l.Setup.ConfigPatch} {
		if objectAt(patch, "plugins", "load")["paths"] != nil {
			return nil
		}
	}
	for _, id := range l.Setup.Plugins {
		if !slices.Contains(install.Plugins, id) && !slices.ContainsFunc(l.Own.Plugins, func(p userconfig.Plugin) bool { return p.ID == id }) {
			return &verdict.Failure{Reason: verdict.ReasonPluginMissing, Message: fmt.Sprintf(
				"the scenario needs plugin %s, which this OpenClaw %s does not bundle: add it to dist/extensions, gateway.plugins or plugins.load.paths",
				id, install.Version)}
		}
	}
	return nil
}

func (l Layers) setupPlugins() []string {
	if l.Setup.Browser {
		return append(slices.Clone(l.Setup.Plugins), browserPlugin)
	}
	return l.Setup.Plugins
}

// setupConfig is what the scenario asks for outside its own patch.
func (l Layers) setupConfig(below object) object {
	patch := object{}
	for _, id := range l.setupPlugins() {
		patch = mergepatch.Apply(patch, object{"plugins": object{"entries": object{id: object{"enabled": true}}}})
	}
	if l.Setup.ControlUI || l.Setup.Browser {
		patch["gateway"] = object{"controlUi": object{"enabled": true}}
	}
	if l.Setup.Browser {
		patch["browser"] = object{
			"enabled": true, "defaultProfile": "openclaw",
			"profiles":   object{"openclaw": object{"cdpUrl": l.BrowserCDP, "attachOnly": true}},
			"ssrfPolicy": object{"allowedHostnames": []any{loopback, "localhost"}},
		}
	}
	if l.Setup.AgentRuntime != "" {
		models := object{}
		for id := range objectAt(below, "models", "providers") {
			models[id+"/*"] = object{"agentRuntime": object{"id": l.Setup.AgentRuntime}}
		}
		patch["agents"] = object{"defaults": object{"models": models}}
	}
	return patch
}

// objectAt returns nil if there is no object at that path.
func objectAt(value object, keys ...string) object {
	for _, key := range keys {
		value, _ = value[key].(object)
	}
	return value
}

// secrets finds the values that the user or the scenario gave under a secret's name.
func (l Layers) secrets() (found []string) {
	var walk func(name string, value any)
	walk = func(name string, value any) {
		switch value := value.(type) {
		case string:
			found = append(found, redact.SecretsIn(name, value)...)
		case []any:
			for _, element := range value {
				walk(name, element)
			}
		case object:
			for key, member := range value {
				walk(key, member)
			}
		}
	}
	walk("", l.User)
	walk("", l.Setup.ConfigPatch)
	for name, value := range l.Setup.GatewayRuntime.Env {
		walk(name, value)
	}
	return found
}

func (g *Gateway) environment() map[string]string {
	runtime := g.options.Layers.Setup.GatewayRuntime
	env := map[string]string{}
	for _, name := range []string{
		"DISABLE_BONJOUR", "OFFLINE", "QA_ALLOW_LOCAL_IMAGE_PROVIDER",
		"SKIP_CANVAS_HOST", "SKIP_GMAIL_WATCHER", "SKIP_BROWSER_CONTROL_SERVER",
	} {
		env["OPENCLAW_"+name] = "1"
	}
	if g.options.Layers.Setup.OwnState {
		env["OPENCLAW_SKIP_CRON"] = "1"
	}
	if g.options.Offline {
		// At each start the Gateway asks npm for the plugins that its config implies, and npm would try for a minute for each.
		env["npm_config_offline"] = "true"
	}
	if !runtime.ForwardHostHome {
		env["HOME"] = g.path(homeDir)
	}
	maps.Copy(env, runtime.Env)
	maps.Copy(env, map[string]string{
		openclaw.HomeEnv:         g.path(homeDir),
		openclaw.ConfigEnv:       g.info.ConfigPath,
		openclaw.StateDirEnv:     g.info.StateDir,
		"OPENCLAW_GATEWAY_TOKEN": g.info.Token,
		"OPENCLAW_NO_RESPAWN":    "1",
		supervisor.KeySocketEnv:  g.options.Supervisor.Hello.KeySocket,
	})
	return env
}
