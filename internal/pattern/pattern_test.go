package pattern

import (
	"errors"
	"regexp/syntax"
	"strings"
	"testing"
)

var ordinary = []string{
	``, `reply exactly (?P<word>\S+)`, `(?s)a.{0,1000}b.{0,1000}c`, `^\pL+ [а-яё]+ [一-龥]{2,8}$`, `(a|bc|){3,}?x*`, `((a{2,5}){0,4}b?){7}`, `(\b|^)*(x{0,}){9}`,
}

func TestOrdinaryPatternsCompileAndIgnoreCase(t *testing.T) {
	for _, source := range ordinary {
		if compiled, err := Alone().Compile(source + "|yes"); err != nil || !compiled.MatchString("YES") {
			t.Errorf("%s: got %v, %v", source, compiled, err)
		}
	}
}

func FuzzSizeIsNeverFarBelowTheProgram(f *testing.F) {
	for _, source := range ordinary {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		tree, err := syntax.Parse(source, syntax.Perl|syntax.FoldCase)
		if err != nil || sizeOf(tree) > MaxPattern {
			return
		}
		program, err := syntax.Compile(tree.Simplify())
		if err != nil || len(program.Inst) > leastSize+2*sizeOf(tree) {
			t.Errorf("%s was measured as %d, and has %d instructions: %v", source, sizeOf(tree), len(program.Inst), err)
		}
	})
}

func TestAPatternThatIsCostlyInAnyWayIsRefused(t *testing.T) {
	for name, source := range map[string]string{
		"a repeat":               `(?:` + strings.Repeat("ab", 250) + `){1000}`,
		"nested repeats":         `((?:` + strings.Repeat("ab", 20) + `){30,}){30}`,
		"many repeats":           strings.Repeat(`.{0,1000}`, 11),
		"past Go's own limit":    `(?:` + strings.Repeat("ab", 2500) + `){1000}`,
		"a long text":            strings.Repeat("a", MaxPattern),
		"Unicode classes":        strings.Repeat(`\pL`, 200),
		"a repeated large class": `^\pL{900}$`,
		"wide ranges":            strings.Repeat(`[B-\x{1e900}][B-𞤀]`, 6),
	} {
		if _, err := Alone().Compile(source); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "size limit of 20000") {
			t.Errorf("%s: got %.200v", name, err)
		}
	}
}

func TestPatternsThatDoNotParseSpendTheBudgetToo(t *testing.T) {
	file := Alone()
	var err error
	for range MaxFile/1000 + 1 {
		_, err = file.Compile(strings.Repeat("a", 1000) + "(")
	}
	if !errors.Is(err, ErrTooLarge) {
		t.Errorf("got %.200v", err)
	}
}
