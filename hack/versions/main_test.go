package main

import "testing"

func TestARunReplacesItsReleasesRowAndNoOther(t *testing.T) {
	row, err := packRow("2026.7.1", []byte(`<testsuites><testsuite>
		<testcase name="a"><system-out>A</system-out></testcase><testcase name="b"><failure/></testcase><testcase name="c"><skipped/></testcase>
	</testsuite></testsuites>`))
	earlier, later := "# Page\n"+pack.head+"| 2026.6.9 | x |\n", "| 2026.7.1-1 | y |\n\n| 2026.7.1 | in another table |\n"
	want := earlier + "| 2026.7.1 | 1 of 3 | `b` failed; `c` is skipped |\n" + later
	for _, old := range []string{"", "| 2026.7.1 | old |\n"} {
		if got := pack.withRow(earlier+old+later, row); err != nil || got != want {
			t.Errorf("got %v:\n%s", err, got)
		}
	}
}

func TestAnUpgradeGetsARowOnlyIfItHasAnOutcome(t *testing.T) {
	row, err := historyRow("a..b", []byte(`{"rehearsal": {"outcome": "NeedsRepair", "lost": ["jobs: gone: all", "memory: gone"], "rollback": "Safe"}}`))
	if want := "| a | b | NeedsRepair | jobs, memory | Safe |  |\n"; row != want || err != nil {
		t.Errorf("got %q, %v", row, err)
	}
	if row, err := historyRow("a..b", []byte(`{"rehearsal": {}}`)); err == nil {
		t.Errorf("got %q", row)
	}
}
