package needs

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// file gives a scenario file with more in its scenario block, and one step of the actions.
func file(more string, actions ...string) string {
	return "title: T\nscenario:\n  id: a\n  surface: dm\n  " + more +
		"\nflow:\n  steps:\n    - name: one\n      actions:\n        - " + strings.Join(append(actions, "assert: ok"), "\n        - ")
}

func mustParse(t *testing.T, text string) *catalog.Scenario {
	t.Helper()
	s, err := catalog.Parse("a.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestIsolation(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{file(""), ""},
		{file("gatewayConfigPatch: {a: 1}"), ""},
		{file("", "{call: say, args: [please patchConfig now]}"), ""},
		{file("", "{call: env.gateway.call, args: [config.get]}", "assert: config.patch"), ""},
		{file("", "assert: config.setupText && config.patch.length"), ""},
		{file("", `assert: ok /* no patchConfig */ || fail("patchConfig did not run")`), ""},
		{file("", `assert: env.gateway["restart"]()`), "it uses gateway.restart"},
		{file("", "assert: f("+strings.Repeat("(a = 1) => ", 5)+"runQaCli())"), "it uses runQaCli"},
		{file("execution: {suiteIsolation: isolated}"), "it sets suiteIsolation"},
		{file("execution: {runtime: codex}"), "it forces an agent runtime"},
		{file("execution: {transportPolicy: {topLevelReplies: true}}"), ""},
		{file("execution: {config: {ensureImageGeneration: true}}"), "it configures image generation"},
		{file("gatewayRuntime: {env: {A: b}}"), "it sets gatewayRuntime"},
		{file("plugins: [p]"), "it enables plugins"},
		{strings.Replace(file(""), "surface: dm", "surface: memory", 1), "it tests memory"},
		{"title: T\nscenario: {id: a, surface: dm}\nflow: {shared: channel-restart-resume}", "it restarts the Gateway"},
		{file("", "try: {actions: [{assert: x}], finally: [{call: patchConfig}]}"), "it uses patchConfig"},
		{file("", "{set: f, value: [{lambda: {expr: env.gateway.restart()}}]}"), "it uses gateway.restart"},
		{file("", "{call: env.gateway.call, args: [config.patch]}"), "it uses config.patch"},
		{file("", "{call: env.gateway.call, args: [tasks.list]}"), "it uses tasks.list"},
		{file("", `assert: await env.gateway.call("config.apply", {})`), "it uses config.apply"},
		{file("", "{call: fs.writeFile, args: [{ref: env.gateway.configPath}]}"), "it uses gateway.configPath"},
	} {
		s := mustParse(t, tc.text)
		if got := isolationReason(s); got != tc.want || Isolated(s) != (tc.want != "") {
			t.Errorf("%s\n got %q, want %q", tc.text, got, tc.want)
		}
	}
}

func TestSetupJSON(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{file("gatewayConfigPatch: {}\n  plugins: []\n  gatewayRuntime: {}"), `{}`},
		{file("gatewayConfigPatch: {b: null, a: 1.0}\n  plugins: [y, x, y]"), `{"plugins":["x","y"],"configPatch":{"a":1,"b":null}}`},
		{strings.Replace(file("", "call: webOpenPage"), "surface: dm", "surface: control-ui", 1), `{"controlUi":true,"browser":true}`},
		{file("", "assert: await browserSnapshot(env)"), `{"browser":true}`},
		{file("", "{call: env.gateway.call, args: [browser.request]}"), `{"browser":true}`},
		{file("execution: {transportPolicy: {topLevelReplies: true}}"), `{"transportPolicy":{"topLevelReplies":true}}`},
		{file("codeRefs: [src/a.ts]"), `{"openClawsOwn":true}`},
		{file("codeRefs: [src/a.ts]\n  mock: {rules: []}"), `{}`},
		{file("", "assert: webhook && browserName"), `{}`},
	} {
		got, err := json.Marshal(Setup(mustParse(t, tc.text)))
		if err != nil || string(got) != tc.want {
			t.Errorf("%s\n got %s, %v, want %s", tc.text, got, err, tc.want)
		}
	}
}
