package catalog

import (
	"encoding/json"
	"strings"
	"testing"
)

var mockLane = Capabilities{ProviderMode: "mock-openai", PrimaryModel: "mock-openai/gpt-5.5", Driver: "qa-channel"}

func TestIsolation(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{file("a", ""), ""},
		{file("a", "gatewayConfigPatch: {a: 1}"), ""},
		{file("a", "", "{call: say, args: [please patchConfig now]}"), ""},
		{file("a", "", "{call: env.gateway.call, args: [config.get]}", "assert: config.patch"), ""},
		{file("a", "", "assert: config.setupText && config.patch.length"), ""},
		{file("a", "execution: {suiteIsolation: isolated}"), "it sets suiteIsolation"},
		{file("a", "execution: {runtime: codex}"), "it forces an agent runtime"},
		{file("a", "execution: {transportPolicy: {topLevelReplies: true}}"), ""},
		{file("a", "execution: {config: {ensureImageGeneration: true}}"), "it configures image generation"},
		{file("a", "gatewayRuntime: {env: {A: b}}"), "it sets gatewayRuntime"},
		{file("a", "plugins: [p]"), "it enables plugins"},
		{strings.Replace(file("a", ""), "surface: dm", "surface: memory", 1), "it tests memory"},
		{header + "flow: {shared: channel-restart-resume}", "it restarts the Gateway"},
		{file("a", "", "try: {actions: [{assert: x}], finally: [{call: patchConfig}]}"), "it uses patchConfig"},
		{file("a", "", "{set: f, value: [{lambda: {expr: env.gateway.restart()}}]}"), "it uses gateway.restart"},
		{file("a", "", "{call: env.gateway.call, args: [config.patch]}"), "it uses config.patch"},
		{file("a", "", "{call: env.gateway.call, args: [tasks.list]}"), "it uses tasks.list"},
		{file("a", "", `assert: await env.gateway.call("config.apply", {})`), "it uses config.apply"},
		{file("a", "", "{call: fs.writeFile, args: [{ref: env.gateway.configPath}]}"), "it uses gateway.configPath"},
	} {
		s := mustParse(t, tc.text)
		if got := s.IsolationReason(); got != tc.want || s.Isolated() != (tc.want != "") {
			t.Errorf("%s\n got %q, want %q", tc.text, got, tc.want)
		}
	}
}

func TestSetupJSON(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{file("a", "gatewayConfigPatch: {}\n  plugins: []\n  gatewayRuntime: {}"), `{}`},
		{file("a", "gatewayConfigPatch: {b: null, a: 1.0}\n  plugins: [y, x, y]"), `{"plugins":["x","y"],"configPatch":{"a":1,"b":null}}`},
		{strings.Replace(file("a", "", "call: webOpenPage"), "surface: dm", "surface: control-ui", 1), `{"controlUi":true,"browser":true}`},
		{file("a", "", "assert: await browserSnapshot(env)"), `{"browser":true}`},
		{file("a", "", "{call: env.gateway.call, args: [browser.request]}"), `{"browser":true}`},
		{file("a", "execution: {transportPolicy: {topLevelReplies: true}}"), `{"transportPolicy":{"topLevelReplies":true}}`},
		{file("a", "", "assert: webhook && browserName"), `{}`},
	} {
		got, err := json.Marshal(mustParse(t, tc.text).Setup())
		if err != nil || string(got) != tc.want {
			t.Errorf("%s\n got %s, %v, want %s", tc.text, got, err, tc.want)
		}
	}
}

func TestFits(t *testing.T) {
	live := Capabilities{
		ProviderMode: "live-frontier", Live: true, PrimaryModel: "anthropic/opus", AuthMode: "api-key",
		Driver: "live", Channel: "slack", ModuleFlows: true, Checkout: true,
	}
	for text, want := range map[string]string{
		file("a", "runtimeParityTier: live-only"):                               "needs a live model",
		file("a", "execution: {providerMode: live-frontier}"):                   "needs provider mode live-frontier, and the run has mock-openai",
		file("a", "execution: {config: {requiredProviderMode: live-frontier}}"): "needs provider mode live-frontier",
		file("a", "execution: {config: {requiredProvider: anthropic}}"):         "needs model provider anthropic",
		file("a", "execution: {config: {requiredModel: opus}}"):                 "needs model opus, and the run has gpt-5.5",
		file("a", "execution: {config: {authMode: api-key}}"):                   "needs auth mode api-key, and the run has none",
		file("a", "execution: {config: {requiredChannelDriver: live}}"):         "needs transport driver live",
		file("a", "execution: {channels: [matrix, slack]}"):                     "needs channel matrix or slack, and the run has qa-channel",
		file("a", "execution: {channel: slack, channels: [qa-channel, slack]}"): "needs channel slack,",
		file("a", "execution: {kind: vitest, path: a.test.ts}"):                 "needs a checkout",
		header + "flow: {module: m, call: c}":                                   "is a module flow",
	} {
		s := mustParse(t, text)
		if got := s.Fits(mockLane); !strings.Contains(got, want) {
			t.Errorf("%s\non the mock lane: got %q, want %q", text, got, want)
		}
		if got := s.Fits(live); got != "" {
			t.Errorf("%s\non the live lane: %s", text, got)
		}
	}
	if got := mustParse(t, file("a", "execution: {channel: qa-channel, config: {requiredProvider: mock-openai}}")).Fits(mockLane); got != "" {
		t.Errorf("a mock scenario on the mock lane: %s", got)
	}
}

func TestAFlowThatNeedsAPrivateModuleFitsNoLane(t *testing.T) {
	load := `{set: m, value: {expr: 'await qaImport("./a.fixture.js")'}}`
	if got := mustParse(t, file("a", "", load)).Fits(mockLane); !strings.Contains(got, "needs the module ./a.fixture.js") {
		t.Errorf("got %q", got)
	}
	for _, action := range []string{"if: {expr: 'false', then: [" + load + "]}", strings.Replace(load, "./a.fixture.js", "node:fs", 1), "set: m"} {
		if got := mustParse(t, file("a", "", action)).Fits(mockLane); got != "" {
			t.Errorf("%s: %s", action, got)
		}
	}
}
