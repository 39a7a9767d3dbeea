package openclaw

import (
	"fmt"
	"regexp"
	"slices"
)

// Releases are the stable releases that clawqa supports, in the order of their numbers. That is not their order in
// time: 6.33 to 6.35 continue 6.11, and 7.33 to 7.35 continue 7.1.
var Releases = []string{
	OldestVersion, "2026.6.1", "2026.6.5", "2026.6.6", "2026.6.8", "2026.6.9", "2026.6.10", "2026.6.11", "2026.6.33", "2026.6.34", "2026.6.35",
	"2026.7.1", "2026.7.1-1", "2026.7.1-2", "2026.7.33", "2026.7.34", "2026.7.35",
	"2026.8.1", "2026.8.2", "2026.9.1", "2026.9.2", "2026.9.3", "2026.9.4", "2026.9.5", DefaultVersion,
}

// OldestVersion is the first release that a lab can run.
const OldestVersion = "2026.5.28"

// numbers returns a version's year, month and count. A correction or a prerelease has those of its release.
// It is nil for what is not the number of a release.
func numbers(version string) []int {
	n := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &n[0], &n[1], &n[2]); err != nil || n[0] < 2000 {
		return nil
	}
	return n
}

// IsBefore is false unless both are releases, so that any other build counts as the newest that is known.
func IsBefore(version, other string) bool {
	a, b := numbers(version), numbers(other)
	return a != nil && b != nil && slices.Compare(a, b) < 0
}

// CheckSupported refuses a version that is older than any that a lab can run.
func CheckSupported(version string) error {
	if IsBefore(version, OldestVersion) {
		return fmt.Errorf("OpenClaw %s is too old: the oldest that clawqa can run is %s", version, OldestVersion)
	}
	return nil
}

// Unknown returns a sentence about a version that is newer than any that clawqa knows, and otherwise "".
func Unknown(version string) string {
	if !IsBefore(DefaultVersion, version) {
		return ""
	}
	return fmt.Sprintf("OpenClaw %s is newer than %s, the newest that this clawqa knows", version, DefaultVersion)
}

// correction ends the version of a release that mends the Gateway's package alone, as in 2026.7.1-2.
var correction = regexp.MustCompile(`-\d+$`)

// PluginVersion returns the version of a published plugin that the users of a Gateway get. last is the plugin's last
// version, or empty if it is still released with each Gateway.
func PluginVersion(gateway, last string) string {
	if last != "" && !IsBefore(gateway, last) {
		return last
	}
	return correction.ReplaceAllString(gateway, "")
}
