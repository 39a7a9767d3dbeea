package upstreamtest

import (
	"os"
	"path/filepath"
	"testing"
)

// unskippable turns a skip into a note, since a skipped test would pass.
type unskippable struct {
	testing.TB
	skipped bool
}

func (u *unskippable) Skipf(string, ...any) { u.skipped = true }

func TestEveryLayoutGivesTheSameScenarios(t *testing.T) {
	checkout := t.TempDir()
	want := filepath.Join(checkout, "qa", "scenarios", "memory")
	if err := os.MkdirAll(want, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, below := range []string{"", "qa", "qa/scenarios"} {
		t.Setenv(Variable, filepath.Join(checkout, below))
		test := &unskippable{TB: t}
		if got := Path(test, "scenarios/memory"); got != want || test.skipped {
			t.Errorf("from %q: got %s, skipped: %t", below, got, test.skipped)
		}
		if Path(test, "scenarios.tsv"); !test.skipped {
			t.Errorf("from %q: a missing file did not skip the test", below)
		}
	}
}
