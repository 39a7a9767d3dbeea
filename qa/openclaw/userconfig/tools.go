package userconfig

import (
	"path"
	"slices"
	"strings"
)

type toolFacts struct{ groups, profiles []string }

var (
	fileTool    = toolFacts{[]string{"group:fs"}, []string{"coding"}}
	sessionTool = toolFacts{[]string{"group:sessions", "group:openclaw"}, []string{"coding", "messaging"}}
	memoryTool  = toolFacts{[]string{"group:memory", "group:openclaw", "group:plugins", "memory-core"}, []string{"coding"}}
)

// tools says where OpenClaw files the tools that built-in scenarios call.
var tools = map[string]toolFacts{
	"ls": fileTool, "read": fileTool, "write": fileTool, "edit": fileTool,
	"sessions_spawn": sessionTool, "sessions_yield": sessionTool,
	"memory_search": memoryTool, "memory_get": memoryTool,
	"exec":    {[]string{"group:runtime", "bash"}, []string{"coding"}},
	"message": {[]string{"group:messaging", "group:openclaw"}, []string{"messaging"}},
}

// Forbids returns the setting that keeps a tool from the default agent, or "". It also returns "" for a tool that it
// does not know, so that doubt runs the scenario.
func (c Config) Forbids(tool string) (setting string) {
	facts, known := tools[tool]
	if !known {
		return ""
	}
	names := func(entries any) bool {
		return slices.ContainsFunc(list(entries), func(entry any) bool {
			pattern := strings.ToLower(strings.TrimSpace(text(entry)))
			matches, _ := path.Match(pattern, tool)
			return matches || slices.Contains(facts.groups, pattern)
		})
	}
	var profile, profileSetting string
	var alsoAllow any
	for _, scope := range []struct {
		path   string
		policy object
	}{{"tools", at(c.Settings, "tools")}, {"agents.entries." + c.Agent + ".tools", at(c.agents()[c.Agent], "tools")}} {
		switch {
		case names(scope.policy["deny"]):
			return scope.path + ".deny"
		case len(list(scope.policy["allow"])) > 0 && !names(scope.policy["allow"]):
			return scope.path + ".allow"
		}
		if name := text(scope.policy["profile"]); name != "" {
			profile, profileSetting = name, scope.path+".profile"
		}
		if scope.policy["alsoAllow"] != nil {
			alsoAllow = scope.policy["alsoAllow"]
		}
	}
	if slices.Contains([]string{"minimal", "coding", "messaging"}, profile) && !slices.Contains(facts.profiles, profile) && !names(alsoAllow) {
		return profileSetting
	}
	return ""
}
