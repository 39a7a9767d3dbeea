package userconfig

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

func labsModels(t *testing.T) Models {
	return Models{
		Key: "key", Config: parse(t, `{models: {mode: "replace", providers: {lab: {}}}, agents: {defaults: {model: {primary: "lab/one"}}}}`),
		Endpoint: func(format string) string {
			return map[string]string{"anthropic-messages": "http://lab", "openai-completions": "http://lab/v1"}[format]
		},
	}
}

const ownModels = `{
	agents: {defaults: {model: {primary: "claude-cli/opus", fallbacks: ["google/gem", "antropic/x"]}, models: {"local/q": {agentRuntime: {id: "codex"}}}}},
	models: {providers: {local: {baseUrl: "http://real", request: {proxy: {}}, models: [{id: "q", baseUrl: "http://real/q", contextWindow: 9}]}}},
}`

func TestTheUsersModelsStayAndOnlyTheLabAnswersThem(t *testing.T) {
	r := Ready(parse(t, ownModels), Options{})
	patch, untested := r.UseModels(labsModels(t))
	got := mergepatch.Apply(r.Settings, patch)
	providers := at(got, "models", "providers")
	if all, _ := json.Marshal(got); strings.Contains(string(all), "real") || strings.Contains(string(all), "proxy") || providers["antropic"] != nil {
		t.Errorf("got %s", all)
	}
	if at(providers, "anthropic")["baseUrl"] != "http://lab" || at(providers, "google")["api"] != "openai-completions" ||
		objects(at(providers, "local")["models"])[0]["contextWindow"] != 9.0 {
		t.Errorf("the providers are %v", providers)
	}
	expect(t, at(got, "agents"), `{defaults: {model: {primary: "anthropic/opus", fallbacks: ["google/gem", "antropic/x"]}, models: {"local/q": {}, "lab/one": {}}}}`,
		strings.Join(untested, "\n"), "provider google: the mock does not speak", "agentRuntime: a lab runs every model")
}

func TestAProviderThatCannotStandInReplacesTheUsersModels(t *testing.T) {
	r, lab := Ready(parse(t, ownModels), Options{}), labsModels(t)
	lab.Endpoint = nil
	_, untested := r.UseModels(lab)
	expect(t, r.Settings, `{agents: {defaults: {}}}`, strings.Join(untested, "\n"), "agents.defaults.model, agents.defaults.models, models: replaced")
}
