package yamldoc

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func TestValues(t *testing.T) {
	for _, tc := range []struct{ name, text, want string }{
		{"keys keep their order", "b: 1\na: 2", `{"b":1,"a":2}`},
		{"YAML 1.1 words are text", "[on, off, yes, no, 2026-01-02, 1_000, 1:30, 0b1]", `["on","off","yes","no","2026-01-02","1_000","1:30","0b1"]`},
		{"numbers", "[010, 0o10, 0x10, 1e3, -.5, '7', !!str 8]", `[10,8,16,1000,-0.5,"7","8"]`},
		{"nulls and booleans", "{a: , b: ~, c: True, d: 'null'}", `{"a":null,"b":null,"c":true,"d":"null"}`},
		{"keys are text", "{1: a, true: b}", `{"1":"a","true":"b"}`},
		{"alias", "a: &x [1]\nb: *x", `{"a":[1],"b":[1]}`},
		{"own keys beat merged ones", "- &x {a: 1, b: 2}\n- {a: 3, <<: *x}", `[{"a":1,"b":2},{"b":2,"a":3}]`},
		{"the first merged map wins", "<<: [{a: 1}, {a: 2, b: 2}]", `{"a":1,"b":2}`},
		{"a quoted << is a key", `"<<": 1`, `{"\u003c\u003c":1}`},
		{"blank documents", "---\n# none\n---\na: 1\n...\n---\n", `{"a":1}`},
		{"version directive", "%YAML 1.2\n---\na: 1", `{"a":1}`},
		{"JSON with tabs and escapes", "{\n\t\"a\": [\"x\\/y\", \"\\U0001F99E\"]\n}", `{"a":["x/y","🦞"]}`},
		{"JSON as Python writes an emoji", `["\ud83e\udd9e", "\\\uD83E\uDD9E", "\\ud83e\\udd9e"]`, `["🦞","\\🦞","\\ud83e\\udd9e"]`},
		{"no escapes in single quotes", `['\ud83e\udd9e']`, `["\\ud83e\\udd9e"]`},
		{"CRLF in a block", "a: |\r\n  x\r\n  y\r\n", `{"a":"x\ny\n"}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			doc, err := Parse([]byte(tc.text))
			if err != nil {
				t.Fatal(err)
			}
			if got := string(doc.Root.JSON()); got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for _, tc := range []struct{ text, want string }{
		{"a: 1\nb: x ? y : z", `line 2: invalid YAML: mapping values are not allowed in this context; check the indentation, and quote text that contains ": "`},
		{"a:\n  b: 1\n c: 2", "line 3: invalid YAML"},
		{"a:\n\tb: 1", "not tabs"},
		{"a: 1\nb: 2\na: 3", `line 3: key "a" is already set on line 1`},
		{"a: 1\n---\nb: 2", "line 3: a second YAML document"},
		{"a: 1\nb: caf\xe9", "line 2: this is neither UTF-8"},
		{"a\x00:\x00", "line 1: this is neither UTF-8"},
		{"a: 1\nb: *missing", "line 2: invalid YAML"},
		{"expr: !done", "quote a value that starts with !"},
		{"expr: ! done", "quote a value that starts with !"},
		{`a: "\ud83e\udd9e"`, "in place of a surrogate pair"},
		{"a:\u00a0x\nb: 1", "line 1 has a no-break space"},
		{"a: .inf", "not a number that JSON can hold"},
		{"a: {{name}}", "a key must be text"},
		{"<<: 1", "<< takes a map"},
	} {
		if _, err := Parse([]byte(tc.text)); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", tc.text, err, tc.want)
		}
	}
}

func TestLimitsAreRefusedInBoundedMemory(t *testing.T) {
	bomb := func(first, level string) string {
		text := "a0: &a0 " + first + "\n"
		for i := range 40 {
			text += fmt.Sprintf("a%d: &a%[1]d %s\n", i+1, strings.ReplaceAll(level, "@", fmt.Sprint("*a", i)))
		}
		return text
	}
	for name, text := range map[string]string{
		"size":           "a: " + strings.Repeat("x", MaxBytes),
		"size on disk":   strings.Repeat("#", 20<<20),
		"flow nesting":   strings.Repeat("[", 19_000),
		"block nesting":  strings.Repeat("- ", 100_000),
		"mixed nesting":  strings.Repeat("- ", 60) + strings.Repeat("[", 60) + strings.Repeat("]", 60),
		"many values":    "[" + strings.Repeat("1,", 130_000) + "]",
		"many lines":     strings.Repeat("-\n", 130_000),
		"alias bomb":     bomb("x", "[@, @, @, @]"),
		"merge bomb":     bomb("{k: v}", "{<<: [@, @, @, @]}"),
		"long text bomb": bomb(strings.Repeat("x", 100_000), "[@, @]"),
		"alias cycle":    "a: &a [*a]",
		"merge cycle":    "a: &a {<<: *a}",
	} {
		t.Run(name, func(t *testing.T) {
			data := []byte(text)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Parse(data)
			runtime.ReadMemStats(&after)
			if err == nil || !strings.Contains(err.Error(), "the limit of") {
				t.Errorf("got %v, want an error that states the limit", err)
			}
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 64 {
				t.Errorf("allocated %d MiB in all, want at most 64", allocated)
			}
		})
	}
}

func TestTextAtTheLimitsIsAccepted(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("x", MaxBytes),
		strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth),
		"[" + strings.Repeat("1,", MaxValues-1) + "]",
	} {
		if _, err := Parse([]byte(text)); err != nil {
			t.Errorf("%.10s…: %v", text, err)
		}
	}
}
