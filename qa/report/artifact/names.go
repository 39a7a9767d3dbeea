package artifact

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// maxPlainID leaves room for a side's suffix in a file name of 255 bytes.
const maxPlainID = 240

var (
	unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+|^\.`)
	// takenEnding matches the end of a baseline's directory, of a name that Names made, and one that Windows drops.
	takenEnding = regexp.MustCompile(`(?i)(_baseline_|-[0-9a-f]{16}|\.)$`)
)

// Names gives each of a run's scenario ids the name of its evidence. No two are alike, even where a file system ignores
// case. An id that is safe is its own name; any other gets a hash.
func Names(ids []string) map[string]string {
	spellings, clashes := map[string]string{}, map[string]bool{}
	for _, id := range ids {
		lower := strings.ToLower(id)
		if other, seen := spellings[lower]; seen && other != id {
			clashes[lower] = true
		}
		spellings[lower] = id
	}
	names := map[string]string{}
	for _, id := range ids {
		lower := strings.ToLower(id)
		if names[id] = id; len(id) > maxPlainID || unsafeInName.MatchString(id) || takenEnding.MatchString(id) || clashes[lower] && id != lower {
			names[id] = fmt.Sprintf("%.60s-%.8x", unsafeInName.ReplaceAllString(id, "_"), sha256.Sum256([]byte(id)))
		}
	}
	return names
}

// AttemptDir is the directory for the evidence of an attempt, counted from 1. The name comes from Names.
func AttemptDir(name string, baseline bool, attempt int) string {
	if baseline {
		name += " baseline "
	}
	return path.Join("scenarios", unsafeInName.ReplaceAllString(name, "_"), "attempt-"+strconv.Itoa(attempt))
}
