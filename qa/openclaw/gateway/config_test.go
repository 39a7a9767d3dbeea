package gateway

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestLaterLayersWinExceptOverWhatTheLabNeeds(t *testing.T) {
	g := &Gateway{info: openclaw.Info{Token: "ours", Profile: openclaw.ProfileOf(openclaw.DefaultVersion)}, options: Options{Layers: Layers{
		Provider:  object{"x": object{"a": "provider", "b": "provider", "c": "provider", "d": "provider", "gone": 1}},
		Transport: object{"x": object{"b": "transport", "c": "transport", "d": "transport"}},
		User: object{
			"x":       object{"c": "user", "d": "user"},
			"gateway": object{"port": 1, "bind": "lan", "auth": object{"token": "theirs"}},
			"plugins": object{"allow": []any{"mine"}},
		},
		Setup:   catalog.Setup{Plugins: []string{"wanted"}, ControlUI: true, ConfigPatch: object{"x": object{"d": "scenario", "gone": nil}}},
		Plugins: []string{"channel"},
	}}}
	config := g.config(20001)
	want := object{
		"x": object{"a": "provider", "b": "transport", "c": "user", "d": "scenario"},
		"gateway": object{
			"mode": "local", "bind": "loopback", "port": 20001,
			"auth": object{"mode": "token", "token": "ours"}, "controlUi": object{"enabled": true},
		},
		"plugins": object{
			"allow": []any{"mine", "channel", "wanted"}, "slots": object{"memory": memoryPlugin},
			"entries": object{"wanted": object{"enabled": true}},
		},
	}
	for key := range want {
		if diff := cmp.Diff(want[key], config[key]); diff != "" {
			t.Errorf("%s (-want +got):\n%s", key, diff)
		}
	}
}

func TestOnlyOpenClawsOwnFilesChangeTheGatewaysDefaults(t *testing.T) {
	off := object{"plugins": object{"entries": object{activeMemoryPlugin: object{"config": object{"mode": "off"}}}}}
	for _, test := range []struct {
		own  bool
		user object
		want []any
	}{{false, nil, []any{nil, nil, nil}}, {true, nil, []any{"always", "allow", "automatic"}}, {true, off, []any{"off", "allow", "automatic"}}} {
		g := &Gateway{info: openclaw.Info{Profile: openclaw.ProfileOf(openclaw.DefaultVersion)}, options: Options{Layers: Layers{
			Transport: openclaw.Channel{ID: "x", MentionPattern: "bot"}.Config(), User: test.user,
			Setup: catalog.Setup{Plugins: []string{activeMemoryPlugin}, OpenClawsOwn: test.own},
		}}}
		config := g.config(1)
		got := []any{
			objectAt(config, "plugins", "entries", activeMemoryPlugin, "config")["mode"],
			objectAt(config, "agents", "defaults", "silentReply")["group"], objectAt(config, "messages", "groupChat")["visibleReplies"],
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v: got %v", test, got)
		}
	}
}

func TestTheLabsKeysAreFittedToAnOlderReleaseAndTheUsersAreNot(t *testing.T) {
	g := &Gateway{info: openclaw.Info{Profile: openclaw.ProfileOf(openclaw.OldestVersion)}}
	if config := g.config(1); config["telemetry"] != nil || objectAt(config, "agents", "entries") != nil || objectAt(config, "agents")["list"] == nil {
		t.Errorf("the config is %v", config)
	}
	g.options.Layers.User = object{"telemetry": object{"enabled": true}}
	if config := g.config(1); config["telemetry"] == nil {
		t.Error("a key of the user's that the Gateway would refuse was dropped")
	}
}

func TestSecretsAreFoundByTheirNames(t *testing.T) {
	got := Layers{
		User:  object{"providers": []any{object{"apiKey": "first-secret", "baseUrl": "http://example.test", "token": "short"}}},
		Setup: catalog.Setup{GatewayRuntime: catalog.GatewayRuntime{Env: map[string]string{"BOT_TOKEN": "second-secret"}}},
	}.secrets()
	slices.Sort(got)
	if diff := cmp.Diff([]string{"first-secret", "second-secret"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLabsNeverReserveTheSamePort(t *testing.T) {
	// By chance alone, 400 draws would repeat one almost every time.
	taken := map[int]bool{}
	for range 400 {
		port, reservation, err := reservePort(t.Context())
		if err != nil || taken[port] {
			t.Fatalf("port %d, taken: %t, %v", port, taken[port], err)
		}
		taken[port] = true
		t.Cleanup(func() { _ = reservation.Close() })
	}
}
