package userconfig

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const labsPatch = `{
	channels: {chat: {enabled: true, apiRoot: "http://lab", token: "lab", streaming: "off", dmPolicy: "open", allowFrom: ["*"], groups: {"*": {requireMention: true}}}},
	messages: {visibleReplies: "automatic", groupChat: {mentionPatterns: ["lab"]}},
}`

func meet(t *testing.T, config string, options Options, change func(*Target)) (object, string) {
	t.Helper()
	lab := Target{Channel: "chat", Transport: parse(t, labsPatch), NativeSender: strings.ToUpper, Senders: []string{"ann"}, Installed: []string{"chat", "other"}, Workspace: "/lab"}
	if change != nil {
		change(&lab)
	}
	options.LaneChannel = lab.Channel
	r := Ready(parse(t, config), options)
	settings, untested := r.Adapt(lab)
	return settings, strings.Join(append(r.Untested, untested...), "\n")
}

func expect(t *testing.T, got object, want, untested string, lines ...string) {
	t.Helper()
	if diff := cmp.Diff(parse(t, want), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, line := range lines {
		if !strings.Contains(untested, line) {
			t.Errorf("nothing says %q in:\n%s", line, untested)
		}
	}
}

func TestALabReplacesCredentialsAndEndpointsAndKeepsPolicies(t *testing.T) {
	got, untested := meet(t, `{
		channels: {
			absent: {token: "t"}, other: {dmPolicy: "open"},
			chat: {
				token: "real", webhookUrl: "https://real", proxy: "socks://real", streaming: "on", historyLimit: 5, dmPolicy: "open",
				accounts: {default: {dmPolicy: "allowlist", allowFrom: [7]}, second: {}}, groups: {a: {requireMention: false}, b: {}},
			},
		},
		messages: {visibleReplies: "message_tool", groupChat: {mentionPatterns: ["mine"]}},
		plugins: {allow: ["other", "gone"], entries: {gone: {}}},
	}`, Options{}, nil)
	expect(t, got, `{
		channels: {
			other: {dmPolicy: "open", enabled: false},
			chat: {
				enabled: true, apiRoot: "http://lab", token: "lab", streaming: "off", historyLimit: 5, dmPolicy: "allowlist", allowFrom: [7, "ANN"],
				groups: {"*": {requireMention: false}, a: {requireMention: false}, b: {}},
			},
		},
		messages: {visibleReplies: "message_tool", groupChat: {mentionPatterns: ["mine", "lab"]}},
		plugins: {allow: ["other"], entries: {}},
	}`, untested, "channels.chat.accounts.second: ", "channels.chat.allowFrom: ", "rooms get the rules of a", "channels.chat.groups.b: ",
		"channels.chat.streaming: the lab sets its own", "channels.other: validated", "channels.absent: not validated", "plugin gone: ")
}

func TestAChannelThatTheCandidateLostAnswersNobody(t *testing.T) {
	for _, config := range []string{`{}`, `{channels: {chat: {enabled: false}}}`, `{channels: {other: {}}}`} {
		got, untested := meet(t, config, Options{Channel: "chat"}, nil)
		expect(t, at(got, "channels", "chat"),
			`{enabled: true, apiRoot: "http://lab", token: "lab", streaming: "off", dmPolicy: "disabled", groupPolicy: "disabled"}`, untested, "it is off")
	}
}

func TestATransportThatKeepsNoPoliciesHasItsOwn(t *testing.T) {
	got, untested := meet(t, `{channels: {chat: {dmPolicy: "disabled"}}}`, Options{}, func(lab *Target) { lab.NativeSender = nil })
	expect(t, got, labsPatch, untested, "channels.chat: this transport uses policies of its own")
}

func TestNothingReachesBeyondTheLab(t *testing.T) {
	r := Ready(parse(t, `{
		env: {shellEnv: {enabled: true}}, gateway: {tailscale: {mode: "funnel"}}, session: {store: "/home/x"}, plugins: {load: {paths: ["/home/x"]}},
		mcp: {servers: {x: {url: "https://real"}}}, diagnostics: {otel: {enabled: true}}, agents: {list: [{id: "x", workspace: "/home/x"}]},
	}`), Options{})
	expect(t, r.Settings, `{
		env: {}, gateway: {}, session: {}, plugins: {}, mcp: {servers: {x: {url: "https://real", enabled: false}}}, diagnostics: {}, agents: {list: [{id: "x"}]},
	}`, strings.Join(r.Untested, "\n"), "gateway.tailscale", "mcp.servers.x", "diagnostics.otel")
}

func TestTheDefaultAgentAndWhatItMayCall(t *testing.T) {
	for _, test := range []struct{ config, agent, tool, setting string }{
		{`{}`, "main", "message", ""},
		{`{tools: {profile: "coding"}}`, "main", "message", "tools.profile"},
		{`{tools: {profile: "coding", alsoAllow: ["group:messaging"]}}`, "main", "message", ""},
		{`{tools: {profile: "minimal"}}`, "main", "unheard_of", ""},
		{`{tools: {allow: ["read"]}, agents: {entries: {solo: {}}}}`, "solo", "write", "tools.allow"},
		{`{tools: {deny: ["SESSIONS_*"]}, agents: {entries: {a: {}, main: {}}}}`, "main", "sessions_spawn", "tools.deny"},
		{`{agents: {entries: {a: {}, b: {default: true, tools: {deny: ["group:fs"]}}}}}`, "b", "read", "agents.entries.b.tools.deny"},
		{`{tools: {profile: "minimal"}, agents: {list: [{id: "z", tools: {profile: "full"}}, {id: "a"}]}}`, "z", "read", ""},
	} {
		r := Ready(parse(t, test.config), Options{})
		if got := r.Forbids(test.tool); r.Agent != test.agent || got != test.setting {
			t.Errorf("%s: agent %s, and %s is forbidden by %q", test.config, r.Agent, test.tool, got)
		}
	}
}

func TestNoShapeOfConfigPanics(t *testing.T) {
	for path := range strings.FieldsSeq(`channels channels.chat channels.chat.accounts.* channels.chat.groups channels.chat.groups.* channels.chat.allowFrom
		agents agents.entries.* agents.list[] bindings[] bindings[].match plugins plugins.entries.* plugins.slots.* plugins.allow[] mcp.servers.* env
		commands.ownerAllowFrom[] channels.chat.guilds.*.channels.* models.providers.* models.providers.*.models[] agents.defaults.model`) {
		for _, value := range []string{`null`, `1`, `"x"`, `[null]`, `{}`} {
			r := Ready(nest(path, parse(t, `{v: `+value+`}`)["v"]), Options{})
			if settings, _ := r.Adapt(Target{Channel: "chat", Transport: parse(t, labsPatch), NativeSender: strings.ToUpper}); settings == nil {
				t.Errorf("%s = %s gives no settings", path, value)
			}
			standIn(r.Config)
			CoverageOf(r.Config, r.Config)
			r.UseModels(labsModels(t))
		}
	}
}

func TestAPhoneNumberStaysInTheConfigAndOutOfWhatIsSaidOfIt(t *testing.T) {
	got, untested := meet(t, `{channels: {chat: {groups: {"+15555550123": {}, "120363403215116621@g.us": {}}}}}`, Options{}, nil)
	if at(got, "channels", "chat", "groups", "+15555550123") == nil || !strings.Contains(untested, "groups.<redacted>@g.us") || strings.Contains(untested, "5550123") {
		t.Errorf("got %v, and said:\n%s", got, untested)
	}
}
