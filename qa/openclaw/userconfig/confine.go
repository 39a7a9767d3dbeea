package userconfig

import (
	"regexp"
	"strings"
)

const anyAgent = `agents\.(defaults|list|entries\.[^.]+)`

// outside lists the settings that would reach beyond a lab, each with what is said of them. With no words, the lab
// has its own equivalent.
var outside = []struct {
	paths *regexp.Regexp
	why   string
}{
	{regexp.MustCompile(`^(` + anyAgent + `\.(workspace|agentDir)|session\.store|cron\.store|logging\.file|plugins\.(installs|load)|wizard|meta)$`), ""},
	{regexp.MustCompile(`^auth$`), "a lab signs in to no model provider"},
	{regexp.MustCompile(`^gateway\.(auth|remote|tailscale|tls|customBindHost|trustedProxies|publicOrigin|push|controlUi\.(basePath|root))$`),
		"the lab's Gateway listens on loopback, with a token of its own"},
	{regexp.MustCompile(`^(proxy|discovery|cloudWorkers|diagnostics\.otel|hooks\.gmail|cron\.(webhook|failureAlert|failureDestination)|tts\.auto|update|` +
		`browser\.(cdpUrl|profiles|defaultProfile|executablePath)|(.*\.)?(memory\.search|memorySearch)\.(provider|remote|model|fallback))$`),
		"a lab calls no outside service"},
	{regexp.MustCompile(`^(` + anyAgent + `\.(cwd|repoRoot)|worktreeRoot|security\.installPolicy|` +
		`(` + anyAgent + `\.)?tools\.exec\.pathPrepend|skills\.load\.(extraDirs|allowSymlinkTargets)|` +
		`hooks\.(transformsDir|internal\.load|mappings\.transform)|diagnostics\.cacheTrace\.filePath|(.*\.)?(memory\.search|memorySearch)\.(extraPaths|store\.path|local\.modelPath|store\.vector\.extensionPath))$`),
		"paths of your machine; bring the files with workspaceFrom or plugins"},
	{regexp.MustCompile(`^` + anyAgent + `\.sandbox\.mode$`), "a lab has no sandbox backend"},
	{regexp.MustCompile(`^` + anyAgent + `\.heartbeat\.every$`), "a lab runs no timed heartbeat"},
}

// confine takes out what would reach beyond the lab even if nothing stopped it.
func (c Config) confine() (untested []string) {
	for _, rule := range outside {
		var removed []string
		visit(c.Settings, "", func(holder object, key, path string) {
			if rule.paths.MatchString(path) {
				delete(holder, key)
				removed = append(removed, path)
			}
		})
		if rule.why != "" {
			untested = append(untested, note(removed, "%s", rule.why)...)
		}
	}
	return append(untested, note(c.turnOffServers(func(server object) bool { return server["command"] == nil }), "validated, but a lab calls no outside server")...)
}

// turnOffServers turns off the MCP servers that match, and returns their paths.
func (c Config) turnOffServers(matches func(server object) bool) (off []string) {
	for _, name := range keysOf(at(c.Settings, "mcp", "servers")) {
		if server := at(c.Settings, "mcp", "servers", name); server != nil && server["enabled"] != false && matches(server) {
			server["enabled"], off = false, append(off, "mcp.servers."+name)
		}
	}
	return off
}

// assignWorkspaces gives the default agent the lab's workspace, and the others one each in the lab's home.
func (c Config) assignWorkspaces(workspace string) {
	for id, agent := range c.agents() {
		if agent == nil {
			continue
		}
		agent["workspace"] = "~/" + WorkspaceInHome(id)
		if id == c.Agent {
			agent["workspace"] = workspace
		}
	}
}

// WorkspaceInHome returns the name, in the lab's home, of the workspace of an agent other than the default one.
func WorkspaceInHome(agent string) string {
	return strings.TrimPrefix(HomeWorkspaces, "~/") + strings.ReplaceAll(agent, "/", "-")
}

// HomeWorkspaces starts the path of the workspace of each agent but the default one.
const HomeWorkspaces = "~/workspace-"
