package gateway

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

func TestDroppedKeys(t *testing.T) {
	for name, test := range map[string]struct{ patch, migrated, log, want string }{
		"kept":              {"{a: {b: 1}}", "{a: {b: 1}, c: 2}", "", ""},
		"deleted by a null": {"{a: null}", "{}", "", ""},
		"retired":           {"{a: {b: 1}, c: {d: false, e: 1}}", "{c: {e: 1}}", "Removed a, c.d", "a c.d"},
		"collapsed":         {"{a: {enabled: false}}", "{a: false}", "", ""},
		"moved":             {"{a: {b: {c: 1}}}", "{a: {}, d: {c: 1}}", "│ - Moved a.b  │\n│ → d. │", ""},
		"moved in part":     {"{a: {b: 1, c: 2}}", "{d: 1}", "Moved a.b → d.", "a.c"},
	} {
		parse := func(text string) object {
			value, err := mergepatch.Parse(text)
			if err != nil {
				t.Fatal(err)
			}
			return value
		}
		patch := parse(test.patch)
		got := droppedKeys(patch, mergepatch.Apply(object{}, patch), parse(test.migrated), test.log)
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
