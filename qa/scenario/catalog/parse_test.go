package catalog

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

// file returns a small scenario file. more goes into the scenario block, and the actions into its one step.
func file(id, more string, actions ...string) string {
	if len(actions) == 0 {
		actions = []string{"assert: ok"}
	}
	return "title: T\nscenario:\n  id: " + id + "\n  surface: dm\n  " + more +
		"\nflow:\n  steps:\n    - name: one\n      actions:\n        - " + strings.Join(actions, "\n        - ") + "\n"
}

func mustParse(t testing.TB, text string) *Scenario {
	t.Helper()
	s, err := Parse("a.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func everyField(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/every-field.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestParseMetadata(t *testing.T) {
	text := everyField(t)
	want := &Scenario{
		ID: "every-field", IDLine: 3, Title: "Every field", Source: "a.yaml", Text: text,
		Surface: "dm", Surfaces: []string{"dm", "channel"}, Objective: "Use the whole format once.", SuccessCriteria: []string{"It parses."},
		Category: "chat", Capabilities: []string{"threads"}, Risk: "high", RiskLevel: "severe",
		Lane:     map[string]string{"smoke": "true", "tier": "fast"},
		Coverage: Coverage{Primary: []string{"channels.dm"}, Secondary: []string{"channels.qa-channel"}},
		DocsRefs: []string{"docs/a.md"}, CodeRefs: []string{"src/a.ts"}, RegressionRefs: []string{"r1"},
		RuntimeParityTier: "standard", RuntimePairLane: "core", Plugins: []string{"b", "a", "b"},
		GatewayConfigPatch: map[string]any{"tools": map[string]any{"deny": nil, "note": map[string]any{"expr": "literal"}}},
		GatewayRuntime:     GatewayRuntime{ForwardHostHome: true, PreserveDebugArtifacts: true, Env: map[string]string{"A": "1"}},
		Mock:               json.RawMessage(`{"rules":[]}`), MockLine: 23,
		Execution: Execution{
			Kind: KindFlow, Summary: "All of it.", Channels: []string{"qa-channel", "slack"}, ProviderMode: "mock-openai",
			Runtime: "openclaw", Timeout: 1500 * time.Millisecond, RetryCount: new(0), Isolated: true, IsolationReason: "It says so.",
			Since:           Since{"2026.8.1", "audits"},
			TransportPolicy: &TransportPolicy{RequireGroupMention: true, SenderAllowlist: []string{"alice"}, TopLevelReplies: true},
			Config:          map[string]any{"zeta": "on", "replyAny": []any{"héllo"}},
			ConfigJSON:      json.RawMessage(`{"zeta":"on","replyAny":["héllo"]}`),
		},
	}
	if diff := cmp.Diff(want, mustParse(t, text), cmpopts.IgnoreFields(Scenario{}, "Flow", "Block")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestParseFlow(t *testing.T) {
	want := &Flow{Line: 37, Steps: []StepDefinition{{Line: 39, Name: "all actions", Details: &Expr{55, "out\n  .text"}, Actions: []Action{
		&Call{At: At{41}, Path: "a.b", SaveAs: "out", Args: []Value{
			{Scalar: 1.0},
			{Kind: ValueMap, Fields: []Field{
				{Key: "z", Value: Value{Kind: ValueRef, Source: "x.y"}},
				{Key: "a", Value: Value{Kind: ValueList, Items: []Value{{Kind: ValueExpr, Source: "1 + 1"}}}},
			}},
			{Kind: ValueMap, Fields: []Field{{Key: "expr", Value: Value{Scalar: "data"}}, {Key: "other"}}},
		}},
		&Set{At: At{44}, Name: "f", Value: &Value{Kind: ValueLambda, Source: "await m", Params: []string{"m"}, Async: true}},
		&Assert{At: At{46}, Expr: Expr{46, "out"}},
		&Assert{At: At{47}, Expr: Expr{47, "out"}, Message: &Value{Scalar: "no"}},
		&If{At: At{48}, Expr: Expr{49, "out"},
			Then: []Action{&Throw{At: At{50}, Message: &Value{Scalar: "text"}}},
			Else: []Action{&Throw{At: At{51}, Expr: &Expr{51, "error"}, Message: &Value{Kind: ValueRef, Source: "why"}}}},
		&ForEach{At: At{52}, Items: Value{Kind: ValueList}, Item: "it", Index: "i", Actions: []Action{&Set{At: At{52}, Name: "v"}}},
		&Try{At: At{53}, CatchAs: "error", HasCatch: true,
			Actions: []Action{&Transport{At: At{53}, Name: ActionResetTransport, Payload: Value{Scalar: true}}}},
		&Try{At: At{54},
			Actions: []Action{&Transport{At: At{54}, Name: ActionSendInbound, SaveAs: "sent",
				Payload: Value{Kind: ValueMap, Fields: []Field{{Key: "text", Value: Value{Scalar: "hi"}}}}}},
			Finally: []Action{&Transport{At: At{54}, Name: ActionWaitForNoOutbound, Payload: Value{Kind: ValueMap}}}},
	}}}}
	got := mustParse(t, everyField(t)).Flow
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Value{}, "Line"), cmpopts.IgnoreFields(Field{}, "Line")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

const header = "title: T\nscenario: {id: a, surface: dm}\n"

func TestParseOtherFlowForms(t *testing.T) {
	if got := mustParse(t, header+"flow: {shared: channel-access-control}").Flow.Shared; got != SharedAccessControl {
		t.Errorf("shared = %q", got)
	}
	want := &ModuleFlow{Module: "./m.js", Call: "run", Args: []Value{
		{Kind: ValueModuleExport, Line: 3, Source: "one"}, {Kind: ValueRef, Line: 3, Source: "env"},
	}}
	got := mustParse(t, header+"flow: {module: ./m.js, call: run, args: [{moduleExport: one}, {ref: env}]}").Flow.Module
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	script := mustParse(t, "title: T\nscenario: {id: a, surface: dm, execution: {kind: script, path: a/b.ts, args: [-n, 3], allowBlockedEvidence: true}}")
	if e := script.Execution; script.Flow != nil || e.Path != "a/b.ts" || !cmp.Equal(e.Args, []string{"-n", "3"}) || !e.AllowBlockedEvidence {
		t.Errorf("script = %+v", script)
	}
}

func TestDefaults(t *testing.T) {
	s := mustParse(t, file("a", ""))
	const want = `{"id":"a","surface":"dm","execution":{"kind":"flow"},"objective":"T","successCriteria":["T"],"title":"T","sourcePath":"a.yaml"}`
	if string(s.Block) != want || string(s.Execution.ConfigJSON) != "{}" {
		t.Errorf("block = %s, config = %s", s.Block, s.Execution.ConfigJSON)
	}
}

func TestRetriesAreCappedByRunAndFile(t *testing.T) {
	for _, tc := range []struct {
		more        string
		limit, want int
	}{
		{"", 0, 0}, {"", 3, 3}, {"execution: {retryCount: 0}", 3, 0}, {"execution: {retryCount: 1}", 3, 1}, {"execution: {retryCount: 1}", 0, 0},
	} {
		if got := mustParse(t, file("a", tc.more)).Retries(tc.limit); got != tc.want {
			t.Errorf("%q with limit %d: %d retries, want %d", tc.more, tc.limit, got, tc.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := everyField(t)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16 := func(order unicode.Endianness) string {
		encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	want := mustParse(t, clean)
	for name, text := range map[string]string{
		"CRLF": crlf, "CR": strings.ReplaceAll(clean, "\n", "\r"), "BOM": "\ufeff" + clean,
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		if diff := cmp.Diff(want, mustParse(t, text)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	ignoreLayout := cmp.FilterPath(func(p cmp.Path) bool {
		return strings.HasSuffix(p.Last().String(), "Line") || p.Last().String() == ".Text"
	}, cmp.Ignore())
	for name, text := range map[string]string{
		"markers and comments": "# about\n---\n" + strings.Replace(clean, "dm\n", "dm # why\n", 1) + "...\n",
		"blank documents":      "---\n---\n" + clean + "---\n# end\n",
		"anchors":              "common: &c {zeta: on}\n" + strings.Replace(clean, "zeta: on", "<<: *c", 1),
	} {
		if diff := cmp.Diff(want, mustParse(t, text), ignoreLayout); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestParseErrorsNameFileLineAndKey(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing":                        "a.yaml: the file is empty",
		"- a":                              "a.yaml:1: a scenario file must be a map",
		"apiVersion: v1":                   "a Kubernetes manifest",
		"title: [":                         "invalid YAML",
		header:                             "a.yaml:1: flow: is required",
		header + "flwo: {}":                `a.yaml:3: flwo: unknown key "flwo"; did you mean "flow"?`,
		header + "flow: {steps: []}":       "a.yaml:3: flow.steps: must not be empty",
		header + "flow: {steps: [null]}":   "flow.steps.0: must be a map",
		header + "flow: {shared: nothing}": `flow.shared: is "nothing", and must be one of`,

		header + "flow: {shared: a, steps: []}":              "has both steps and shared",
		header + "flow: {steps: [{name: one, actions: []}]}": `step "one": actions must not be empty`,

		file("7", ""):                                          "a.yaml:3: scenario.id: must be text",
		file("' '", ""):                                        "scenario.id: must not be blank",
		file("a", "risk: hihg"):                                `a.yaml:5: scenario.risk: is "hihg", and must be one of low, medium, high; did you mean "high"?`,
		file("a", "coverage: [a.b]"):                           "scenario.coverage: must be a map",
		file("a", "coverage: {primary: [Chat]}"):               "lowercase dotted id",
		file("a", "coverage: {primary: [a.b, a.b]}"):           `repeats "a.b"`,
		file("a", "plugins: a"):                                "scenario.plugins: must be a list",
		file("a", "execution: {retryCount: 2}"):                "from 0 to 1",
		file("a", "execution: {timeoutMs: 30s}"):               "timeoutMs: must be a whole number",
		file("a", "execution: {config: {xAny: [a: b]}}"):       "config.xAny.0: must be text",
		file("a", "execution: {kind: vitest}"):                 "scenario.execution.path: is required",
		file("a", "execution: {kind: script, path: a/../..}"):  "must not contain ..",
		file("a", "execution: {kind: script, path: /etc/x}"):   "a relative path",
		file("a", "execution: {kind: script, path: --import}"): "a relative path",

		file("a", "", "asert: x"):                          `a.yaml:10: step "one": unknown action "asert"; did you mean "assert"?`,
		file("a", "", "if: {expr: x, then: [{cal: f}]}"):   `unknown action "cal"; did you mean "call"?`,
		file("a", "", "frobnicate: x"):                     `unknown action "frobnicate"; the actions are call, set`,
		file("a", "", "resetTransport"):                    "an action must be a map",
		file("a", "", "resetTransport: false"):             "resetTransport must be true",
		file("a", "", "if: x"):                             "if must be a map",
		file("a", "", "assert:"):                           "assert is required",
		file("a", "", "assert: {exrp: x}"):                 `unknown key "exrp"; did you mean "expr"?`,
		file("a", "", "forEach: {items: [], actions: []}"): "item is required",
		file("a", "", "{call: f, args: {a: 1}}"):           "args must be a list",
		file("a", "", "{set: f, value: {lambda: {a: b}}}"): "expr is required",
	} {
		_, err := Parse("a.yaml", []byte(text))
		if _, typed := errors.AsType[Problems](err); !typed || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(everyField(f)))
	f.Add([]byte(header + "x: &a {call: f}\nflow: {steps: [{name: a, actions: [*a, {<<: *a}]}]}"))
	f.Add([]byte(header + "flow: {module: m, call: c, args: [{moduleExport: e}]}"))
	f.Add([]byte("\xff\xfet\x00:\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse("a.yaml", data)
		if err != nil {
			if message := err.Error(); !strings.HasPrefix(message, "a.yaml") || len(message) > 20_000 {
				t.Fatalf("unusable error %q", message)
			}
			return
		}
		if diff := cmp.Diff(s, mustParse(t, s.Text)); diff != "" {
			t.Fatalf("Text parses to another scenario:\n%s", diff)
		}
		if _, err := json.Marshal(s.GatewayConfigPatch); err != nil || !json.Valid(s.Block) || !json.Valid(s.Execution.ConfigJSON) {
			t.Fatalf("not JSON: %v, %s", err, s.Block)
		}
		s.Fits(mockLane)
		s.Names()
	})
}
