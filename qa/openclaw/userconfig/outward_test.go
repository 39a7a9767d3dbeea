package userconfig

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestALabThatIsNotConfinedKeepsNothingThatReachesOutside(t *testing.T) {
	c := Config{Plugins: []Plugin{{ID: "mine"}}, Settings: parse(t, `{
		plugins: {allow: ["mine"], slots: {memory: "mine"}, entries: {
			mine: {enabled: false}, chat: {config: {}}, idle: {enabled: false}, "memory-wiki": {config: {feed: "https://real/feed", depth: 2}},
			imap: {enabled: true, config: {accounts: {work: {host: "mail.real", user: "me"}}}},
		}},
		hooks: {enabled: true, internal: {enabled: true}}, env: {vars: {HTTPS_PROXY: "real:3128"}}, nodeHost: {mcp: {servers: {x: {command: "x"}}}},
		tools: {deny: ["exec"], links: {models: [{command: "curl"}]}, web: {search: {provider: "real"}}},
		approvals: {exec: {enabled: true, targets: [{channel: "chat", to: "boss"}]}},
		agents: {entries: {a: {runtime: {type: "acp"}, name: "see https://real"}}}, bindings: [{type: "acp"}, {agentId: "a"}],
		mcp: {servers: {x: {url: "https://real", enabled: false}, y: {command: "y"}}},
	}`)}
	untested := TurnedOff(c.TurnOffOutward([]string{"chat"}))
	expect(t, c.Settings, `{
		plugins: {allow: ["chat"], slots: {}, entries: {chat: {config: {}}, idle: {enabled: false}, "memory-wiki": {config: {depth: 2}}}},
		env: {}, tools: {deny: ["exec"]}, approvals: {exec: {enabled: true}},
		agents: {entries: {a: {name: "see https://real"}}}, bindings: [{agentId: "a"}],
		mcp: {servers: {x: {url: "https://real", enabled: false}, y: {command: "y", enabled: false}}},
	}`, strings.Join(untested, "\n"), "plugin mine", "plugins.entries.imap", "memory-wiki.config.feed", "hooks", "env.vars", "nodeHost", "tools.links",
		"tools.web", "approvals.exec.targets", "agents.entries.a.runtime", "bindings of type acp", "mcp.servers.y", "not confined")
	if len(c.Plugins) > 0 {
		t.Errorf("the lab would still load %v", c.Plugins)
	}
}

func TestAWorkspaceLosesItsProgramsAndKeepsItsText(t *testing.T) {
	workspace := map[string][]byte{
		"AGENTS.md": nil, "skills/mail/SKILL.md": nil, "data.json": nil,
		"skills/mail/send": []byte("#!/bin/sh"), "skills/mail/send.py": nil, "hooks/x/handler.ts": nil, ".mcp.json": nil,
	}
	if off := DropPrograms(workspace); len(off) != 4 || !slices.Equal(keysOf(workspace), []string{"AGENTS.md", "data.json", "skills/mail/SKILL.md"}) {
		t.Errorf("it dropped %v and kept %v", off, keysOf(workspace))
	}
}

func TestNoPathOfTheUsersMachineSurvives(t *testing.T) {
	for setting, value := range map[string]string{
		"worktreeRoot":                                   `"/real/trees"`,
		"tools.exec.pathPrepend":                         `["/real/bin"]`,
		"agents.entries.a.tools.exec.pathPrepend":        `["/real/bin"]`,
		"tools.exec.safeBinTrustedDirs":                  `["/real"]`,
		"tools.links.models":                             `[{command: "/real/bin/summarize", args: ["--config=/home/real/a.toml", "{{LinkUrl}}"]}]`,
		"security.installPolicy.exec.command":            `"/real/bin/policy"`,
		"memory.search.local.modelPath":                  `"/real/model.gguf"`,
		"bindings":                                       `[{acp: {cwd: "/real/project"}}]`,
		"plugins.entries.other.config.vault.path":        `"/Users/real/My Notes"`,
		"plugins.entries.other.config.unsafeLocal.paths": `["../../real/notes", "~real/notes"]`,
		"plugins.entries.other.config.notes":             `"/home/real/notes"`,
		"plugins.entries.other.config.source":            `"file:///real/notes"`,
		"plugins.entries.other.config.dataDir":           `"C:\\real\\notes"`,
		"plugins.entries.other.config.command":           `"node /opt/real/a.js --quiet"`,
	} {
		settings := nest(setting, parse(t, `{v: `+value+`}`)["v"])
		r := Ready(settings, Options{})
		got, untested := r.Adapt(Target{Channel: "chat", Installed: []string{"other"}, Home: "/lab/home"})
		encoded, _ := json.Marshal(got)
		said := strings.Join(append(r.Untested, untested...), "\n")
		if text := string(encoded); strings.Contains(text, "real/") || strings.Contains(text, `"/real`) || strings.Contains(text, `real\\`) ||
			!strings.Contains(said, "paths of your machine") {
			t.Errorf("%s gives %s, and the run says %q", setting, text, said)
		}
	}
}

func TestWhatIsNoPathOfTheUsersMachineStays(t *testing.T) {
	const config = `{
		hooks: {path: "/hooks/in", mappings: [{match: {path: "/mail/new"}}]}, messages: {responsePrefix: "/bot/"},
		plugins: {entries: {other: {config: {
			vault: {path: "~/wiki"}, dataDir: "notes/daily", command: "/reset", prompt: "Look in /home/me first",
			routes: {ci: {path: "/plugins/ci"}}, serve: {path: "/voice/webhook"}, callbackPath: "/api/done",
		}}}},
	}`
	c := Config{Settings: parse(t, config)}
	if untested := c.movePaths("/lab/home", nil); len(untested) > 0 {
		t.Error(untested)
	}
	expect(t, c.Settings, config, "")
}

func TestAPathInAWorkspaceLeadsToTheLabsCopy(t *testing.T) {
	r := Ready(parse(t, `{
		agents: {entries: {a: {default: true}, b: {workspace: "/Users/me/ops"}}},
		mcp: {servers: {x: {command: "~/ops/run", args: ["/home/node/.openclaw/workspace/crm.mjs", "--data=/Users/me/ops/d", "/Users/me/opsx", "exec node ~/ops/a"]}}},
	}`), Options{})
	got, untested := r.Adapt(Target{Channel: "chat", Workspace: "/lab", Home: "/h"})
	server := at(got, "mcp", "servers", "x")
	args := texts(server["args"])
	if server["command"] != "/h/workspace-b/run" || args[0] != "/lab/crm.mjs" || args[1] != "--data=/h/workspace-b/d" || !strings.HasPrefix(args[2], "/h/moved-") ||
		args[3] != "exec node /h/workspace-b/a" {
		t.Errorf("got %v, and said %q", server, untested)
	}
}
