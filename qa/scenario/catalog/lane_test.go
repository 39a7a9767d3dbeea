package catalog

import (
	"strings"
	"testing"
)

var mockLane = Capabilities{ProviderMode: "mock-openai", PrimaryModel: "mock-openai/gpt-5.5", Driver: "qa-channel"}

func TestFits(t *testing.T) {
	live := Capabilities{
		ProviderMode: "live-frontier", Live: true, PrimaryModel: "anthropic/opus",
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

func TestALiveModelSignsInWithAKeyAndNeverASubscription(t *testing.T) {
	for mode, want := range map[string]string{"api-key": "", "subscription": "needs auth mode subscription, and the run has api-key"} {
		if got := mustParse(t, file("a", "execution: {config: {authMode: "+mode+"}}")).Fits(Capabilities{Live: true}); got != want {
			t.Errorf("%s: got %q, want %q", mode, got, want)
		}
	}
}

func TestAFlowThatNeedsAPrivateModuleFitsNoLane(t *testing.T) {
	load := `{set: m, value: {expr: 'await qaImport("./a.fixture.js")'}}`
	if got := mustParse(t, file("a", "", load)).Fits(mockLane); !strings.Contains(got, "needs the module ./a.fixture.js") {
		t.Errorf("got %q", got)
	}
	for _, action := range []string{"if: {expr: 'false', then: [" + load + "]}", strings.Replace(load, "./a.fixture.js", "node:fs", 1), "set: m", `{set: m, value: {lambda: {expr: 'qaImport("./a.js")'}}}`} {
		if got := mustParse(t, file("a", "", action)).Fits(mockLane); got != "" {
			t.Errorf("%s: %s", action, got)
		}
	}
}
