package jsparse_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

func TestNamesComeFromCodeAndNotFromItsSentences(t *testing.T) {
	for source, want := range map[string]string{
		`env.gateway?.restart()`:                        "[env.gateway?.restart] []",
		`env["gateway"].restart() /* patchConfig */`:    "[env.gateway.restart] [gateway]",
		"`call patchConfig with ${config.patch}`":       "[config.patch] []",
		"call(`a.b`, 'c.d', 'two words', {env}).then.x": "[.then.x call env] [a.b c.d]",
		`a[b.c].d`:                "[a.[].d b.c] []",
		`patchConfig(( 'x.y' and`: "[patchConfig x.y and] [patchConfig x.y and]",
		"f(" + strings.Repeat("(a = 1) => ", 5) + "g.h)": "[f a 1 a 1 a 1 a 1 a 1 g.h] [f a 1 a 1 a 1 a 1 a 1 g.h]",
	} {
		var names jsparse.Names
		names.AddCode(source)
		if got := fmt.Sprint(names.Paths, names.Words); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestGuard(t *testing.T) {
	for assertion, want := range map[string]string{
		`!env.mock || a || b`:              "!env.mock true",
		`((a === "||") || b) || c`:         `(a === "||") true`,
		`(a) === f(g(h())) || c`:           "(a) === f(g(h())) true",
		`a && b?.c || d`:                   "a && b?.c true",
		`a ?? b ? true : c`:                "a ?? b true",
		"é === 'é'\n  ? check\n  : true\n": "é === 'é' false",
		`a ? b : c`:                        " false",
		`(a || b) && c`:                    " false",
		`f(a || b)`:                        " false",
		`a ||`:                             " false",
	} {
		if guard, when := jsparse.Guard(assertion); fmt.Sprint(guard, " ", when) != want {
			t.Errorf("%s: got %q and %t, want %s", assertion, guard, when, want)
		}
	}
}

func TestFirstCall(t *testing.T) {
	for source, want := range map[string]string{
		`await load("a")`:                   "a",
		`/* why */ (await load("a")).run()`: "a",
		`load("a").then(f) ?? b`:            "a",
		`b && load("a")`:                    "",
		`() => load("a")`:                   "",
		`load(name)`:                        "",
		`load("a"`:                          "",
	} {
		if got := jsparse.FirstCall(source, "load"); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}
