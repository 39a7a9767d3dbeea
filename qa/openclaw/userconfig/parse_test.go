package userconfig

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func parseFiles(files map[string]string) (object, error) {
	return Parse("main", func(name string) ([]byte, error) {
		if text, found := files[name]; found {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	})
}

func parse(t *testing.T, text string) object {
	t.Helper()
	config, err := parseFiles(map[string]string{"main": text})
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestJSON5AsPeopleSaveIt(t *testing.T) {
	const text = "// c:\\users\n{ /* a */ $a_1: 'it\\'s', \"b\": [0x10, +1, .5, 2., /* x */ ], c: 'a\\\nb\\.\\x41\\\\x41', // b\n d /* k */ : /* v */ null, e: true/**/, } // end"
	want := object{"$a_1": "it's", "b": []any{16.0, 1.0, 0.5, 2.0}, "c": `ab.A\x41`, "d": nil, "e": true}
	utf16 := "\xff\xfe"
	for _, b := range []byte(text) {
		utf16 += string([]byte{b, 0})
	}
	for _, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		if diff := cmp.Diff(want, parse(t, saved)); diff != "" {
			t.Errorf("%q (-want +got):\n%s", saved, diff)
		}
	}
}

func TestIncludesMergeAsTheGatewayMergesThem(t *testing.T) {
	got, err := parseFiles(map[string]string{
		"main":    `{a: {$include: ["./dir/one", "dir/two"], own: 3}, b: {$include: "list"}}`,
		"dir/one": `{list: [1], own: 1, deep: {$include: "../list"}}`,
		"dir/two": `{list: [2], own: 2}`,
		"list":    `[9]`,
	})
	want := object{"a": object{"list": []any{1.0, 2.0}, "own": 3.0, "deep": []any{9.0}}, "b": []any{9.0}}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestABadConfigIsRefusedWithItsCauseAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\ntoken: MARKER}":             "main: line 3 is not valid JSON5",
		"":                                "line 1 is not valid JSON5",
		"[]":                              "must hold an object",
		`{a: {$include: "./gone.json5"}}`: `$include "./gone.json5" is unresolved`,
		`{a: {$include: "/etc/x"}}`:       `$include "/etc/x" is unresolved`,
		`{$include: "main"}`:              "main includes itself",
		`{$include: 1}`:                   "takes a path",
		`{a: Infinity}`:                   "Infinity or NaN",
		strings.Repeat("[", 1<<20):        "more than 20000 objects",
		strings.Repeat("[", 99) + strings.Repeat("]", 99):  "nests more than 64",
		"{" + strings.Repeat(" ", MaxBytes) + "a: MARKER}": "limit of 2 MiB",
	} {
		if _, err := parseFiles(map[string]string{"main": text}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "MARKER") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
