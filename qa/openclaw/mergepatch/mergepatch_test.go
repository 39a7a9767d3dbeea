package mergepatch

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustParse(t *testing.T, text string) map[string]any {
	t.Helper()
	parsed, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestApply(t *testing.T) {
	for _, tc := range []struct{ name, base, patch, want string }{
		{"maps merge", "a: {b: 1, c: 2}", "a: {c: 3, d: 4}", "a: {b: 1, c: 3, d: 4}"},
		{"null removes", "a: {b: 1, c: 2}", "a: {b: null}\nabsent: null", "a: {c: 2}"},
		{"null in a new map is dropped", "", "a: {b: null, c: 1}", "a: {c: 1}"},
		{"null in the base stays", "a: null", "b: 1", "{a: null, b: 1}"},
		{"types replace each other", "{a: 1, b: {c: 1}}", "{a: {c: 1}, b: false}", "{a: {c: 1}, b: false}"},
		{"plain lists replace", "a: [1, 2]", "a: [3]", "a: [3]"},
		{"lists merge by id", "a: [{id: x, v: 1, w: 1}, {id: y}]", "a: [{id: z}, {id: x, v: 2, w: null}, 7]", "a: [{id: x, v: 2}, {id: y}, {id: z}, 7]"},
		{"one element with no id makes it replace", "a: [{id: x}, {id: ''}]", "a: [{id: y}]", "a: [{id: y}]"},
		{"an empty list counts as keyed", "a: []", "a: [{id: x, v: 1}, {id: x, w: 2}]", "a: [{id: x, v: 1, w: 2}]"},
		{"prototype keys are ignored", "constructor: 1", "{__proto__: {a: 1}, constructor: 2, b: {prototype: 1}}", "{constructor: 1, b: {}}"},
		{"expr is literal", "", "a: {expr: 1 + 1}", "a: {expr: 1 + 1}"},
		{"blank patch", "a: 1", "# nothing\n", "a: 1"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if diff := cmp.Diff(mustParse(t, tc.want), Apply(mustParse(t, tc.base), mustParse(t, tc.patch))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestApplySharesNothingWithItsInputs(t *testing.T) {
	const baseText, patchText = "{kept: {v: 1}, list: [{id: x}]}", "{added: [{v: 1}], list: [{id: y}]}"
	base, patch := mustParse(t, baseText), mustParse(t, patchText)
	result := Apply(base, patch)
	clear(result["kept"].(map[string]any))
	for _, element := range append(result["added"].([]any), result["list"].([]any)...) {
		clear(element.(map[string]any))
	}
	if !Equal(base, mustParse(t, baseText)) || !Equal(patch, mustParse(t, patchText)) {
		t.Errorf("inputs changed to %v and %v", base, patch)
	}
}

func TestEqualIgnoresGoTypes(t *testing.T) {
	typed := map[string]any{"n": 1, "list": []string{"a"}}
	if !Equal(typed, mustParse(t, "{list: [a], n: 1}")) || Equal(typed, mustParse(t, "{list: [a], n: 2}")) {
		t.Error("Equal does not compare as JSON")
	}
}

func TestParseRefusesWhatIsNoMap(t *testing.T) {
	if _, err := Parse("\n- a"); err == nil || !strings.Contains(err.Error(), "line 2: a config patch must be a map") {
		t.Errorf("got %v", err)
	}
}
