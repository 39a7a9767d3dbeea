package openclaw

import (
	"fmt"
	"slices"
)

// extendedStable has the releases that are off the main line: the one that each continues, and the first of the main
// line that was published after it.
var extendedStable = map[string]struct{ continues, next string }{
	"2026.6.33": {"2026.6.11", "2026.8.1"}, "2026.6.34": {"2026.6.11", "2026.8.1"}, "2026.6.35": {"2026.6.11", "2026.9.4"},
	"2026.7.33": {"2026.7.1-2", "2026.9.5"}, "2026.7.34": {"2026.7.1-2", "2026.9.6"}, "2026.7.35": {"2026.7.1-2", "2026.9.6"},
}

// MainLine returns the releases of which each continues the one before.
func MainLine() []string {
	return slices.DeleteFunc(slices.Clone(Releases), func(release string) bool { return extendedStable[release].next != "" })
}

// Between returns the releases that an upgrade steps over, the oldest first. It refuses a pair that is no upgrade.
func Between(from, to string) (between []string, err error) {
	start, end := extendedStable[from], extendedStable[to]
	follows := func(release string) bool {
		if line := extendedStable[release].continues; line != "" && line == start.continues {
			return precedes(from, release)
		}
		return precedes(from, release) && !IsBefore(release, start.next)
	}
	if end.continues == "" && !follows(to) || !precedes(from, to) {
		return nil, fmt.Errorf("%s was not published after %s", to, from)
	}
	for _, release := range Releases {
		line := extendedStable[release].continues
		if follows(release) && precedes(release, to) && (line == "" || line == end.continues) {
			between = append(between, release)
		}
	}
	return between, nil
}

// precedes is like IsBefore, but also orders the corrections of a release.
func precedes(version, other string) bool {
	if a, b := slices.Index(Releases, version), slices.Index(Releases, other); a >= 0 && b >= 0 {
		return a < b
	}
	return IsBefore(version, other)
}
