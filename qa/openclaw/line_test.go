package openclaw

import (
	"strings"
	"testing"
)

func TestAnUpgradeStepsOverItsOwnLineAndWhatWasPublishedLater(t *testing.T) {
	for ends, want := range map[string]string{
		"6.10 8.2":  "6.11 7.1 7.1-1 7.1-2 8.1",
		"7.1 7.1-2": "7.1-1",
		"9.5 9.6":   "",
		"6.35 9.6":  "9.4 9.5",
		"7.1 7.35":  "7.1-1 7.1-2 7.33 7.34",
		"6.33 6.35": "6.34",
		"9.4 10.10": "9.5 9.6",
		"9.6 9.5":   "refused",
		"9.6 9.6":   "refused",
		"7.35 8.1":  "refused",
	} {
		from, to, _ := strings.Cut(ends, " ")
		between, err := Between("2026."+from, "2026."+to)
		got := strings.ReplaceAll(strings.Join(between, " "), "2026.", "")
		if err != nil {
			got = "refused"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", ends, got, want)
		}
	}
}
