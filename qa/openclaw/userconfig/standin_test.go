package userconfig

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const twoChannels = `{
	agents: {entries: {support: {default: true}, ops: {}}},
	bindings: [
		{agentId: "support", match: {channel: "telegram"}}, {agentId: "ops", match: {channel: "slack"}},
		{agentId: "ops", match: {channel: "telegram", peer: {kind: "direct", id: "1002"}}},
	],
	commands: {ownerAllowFrom: ["telegram:1001"]}, session: {resetByChannel: {slack: {}}},
	channels: {
		telegram: {botToken: "1:abcdefghij", dmPolicy: "allowlist", allowFrom: [1001, "tg:1002"], groups: {"-9": {}}, accounts: {work: {allowFrom: ["7"]}}},
		slack: {dmPolicy: "allowlist", allowFrom: ["U1"], channels: {C1: {}}, historyLimit: 1},
	},
}`

func standIn(c Config) (settings object, accounts map[string]Access, untested []string) {
	settings, untested = c.Adapt(Target{Channel: "lab", NativeSender: strings.ToLower, MapAccounts: func(all map[string]Access) object {
		accounts = all
		return nil
	}})
	return settings, accounts, untested
}

func TestEveryAccountIsInTheLabWithItsAgentsAndOwners(t *testing.T) {
	r := Ready(parse(t, twoChannels), Options{})
	if r.Account != "telegram" || r.Agent != "support" {
		t.Fatalf("the built-in scenarios talk to agent %s on %s", r.Agent, r.Account)
	}
	got, accounts, untested := standIn(r.Config)
	if diff := cmp.Diff([]string{"clawqa", "default", "slack", "telegram-work"}, keysOf(accounts)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	var routes []string
	for _, binding := range objects(got["bindings"]) {
		if match := at(binding, "match"); match["channel"] == "lab" && match["accountId"] != "clawqa" {
			routes = append(routes, strings.Join([]string{text(match["accountId"]), text(at(match, "peer")["id"]), text(binding["agentId"])}, " "))
		}
	}
	if diff := cmp.Diff([]string{"slack  ops", "default 1002 ops", "default  support"}, routes); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if owners := texts(at(got, "commands")["ownerAllowFrom"]); !slices.Contains(owners, "lab:1001") || slices.Contains(owners, "lab:1002") {
		t.Errorf("the owners are %q", owners)
	}
	// The lab's senders get a room, and that opens none to the user's.
	if other := accounts["default"].Room("other"); !other.Answers("alice") || other.Answers("1001") || accounts["slack"].Answers("alice") {
		t.Errorf("the accounts are %v", accounts)
	}
	if want := "channels.slack.historyLimit, session.resetByChannel.slack: not mapped onto lab"; !slices.Contains(untested, want) {
		t.Errorf("nothing says %q in %q", want, untested)
	}
}

func TestWhoIsAnsweredWhere(t *testing.T) {
	for _, test := range []struct {
		block, room, sender string
		answered, mention   bool
	}{
		{`{allowFrom: [1]}`, "any", "1", true, true},
		{`{allowFrom: [1]}`, "any", "2", false, true},
		{`{allowFrom: [1], groupAllowFrom: ["accessGroup:staff"]}`, "any", "5", true, true},
		{`{allowFrom: [1], groupAllowFrom: [2]}`, "any", "1", false, true},
		{`{allowFrom: [1], groups: {a: {}}}`, "b", "1", false, true},
		{`{groupPolicy: "open", groups: {"*": {requireMention: false}, a: {}}}`, "a", "2", true, false},
		{`{groupPolicy: "open", groups: {"*": {}, a: {enabled: false}}}`, "a", "2", false, true},
		{`{groupPolicy: "disabled", allowFrom: [1], groups: {a: {}}}`, "a", "1", false, false},
		{`{channels: {a: {}}}`, "a", "2", true, true},
		{`{channels: {a: {users: [1]}}}`, "a", "2", false, true},
		{`{channels: {a: {}}}`, "b", "2", false, true},
		{`{groupPolicy: "open", channels: {a: {}}}`, "b", "2", true, true},
		{`{guilds: {g: {requireMention: false, channels: {a: {}}}}}`, "a", "2", true, false},
		{`{guilds: {g: {users: [1]}}}`, "g", "1", true, true},
		{`{enabled: false, groupPolicy: "open"}`, "a", "1", false, false},
	} {
		r := Ready(parse(t, `{accessGroups: {staff: {members: {chat: [5]}}}, channels: {chat: `+test.block+`}}`), Options{})
		if room := r.Access("chat").Room(test.room); room.Answers(test.sender) != test.answered || room.RequireMention != test.mention {
			t.Errorf("%s, for %s in %s: %+v", test.block, test.sender, test.room, room)
		}
	}
}

func TestAMessageGoesToTheOneAccountThatCanBeMeant(t *testing.T) {
	for _, test := range []struct{ chosen, named, sender, scenario, want string }{
		{"", "slack", "1001", "x", "slack"},
		{"", "telegram/work", "1001", "x", "telegram/work"},
		{"", "", "U1", "x", "slack"},
		{"", "", "alice", "x", "telegram"},
		{"", "", "666", `from: "U1"`, "slack"},
		{"", "", "666", "timeoutMs: 10011", "could be on any of slack, telegram, telegram/work"},
		{"", "", "666", "", "telegram"},
		{"slack", "", "1001", "x", "slack"},
		{"", "irc", "1001", "x", `no channel or account "irc"`},
	} {
		account, err := Ready(parse(t, twoChannels), Options{Channel: test.chosen}).Route(test.named, test.sender, test.scenario)
		if err == nil && string(account) != test.want || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %q, %v", test, account, err)
		}
	}
}

func TestAShortIDHidesTheRestAndLeadsBack(t *testing.T) {
	survey := SurveyOf(Ready(parse(t, `{channels: {chat: {allowFrom: ["+15555550123", "+15555559923"], groups: {"-1009001": {}}}}}`), Options{}).Config)
	for _, id := range []string{"+15555550123", "+15555559923"} {
		if short := ShortID(id); strings.Contains(short, "555") || survey.RealID(short) != id {
			t.Errorf("%s is %s, which leads to %s", id, short, survey.RealID(short))
		}
	}
	if got := survey.Shorten("channels.chat.groups.-1009001.topics: lost"); strings.Contains(got, "9001") {
		t.Error(got)
	}
}

func TestCoverageNamesWhatDiffersAndIsNotExercised(t *testing.T) {
	ready := func(config string) Config { return Ready(parse(t, config), Options{}).Config }
	got := CoverageOf(
		ready(`{meta: {a: 2}, session: {dmScope: "main", reset: {mode: "idle"}}, channels: {chat: {botToken: "1:abcdefghij", dmPolicy: "open"}}}`),
		ready(`{meta: {a: 1}, logging: {level: "debug"}, session: {dmScope: "per-peer"}}`))
	if diff := cmp.Diff(Coverage{Settings: 3, Exercised: 2, ChangedUnexercised: []string{"channels.chat.botToken", "logging.level", "session.reset.mode"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
