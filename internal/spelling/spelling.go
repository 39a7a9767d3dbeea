// Package spelling finds the name that a user probably meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps a huge key from costing quadratic time.
const longestName = 200

var separators = strings.NewReplacer("_", "", "-", "")

// Closest returns the candidate that word is a likely misspelling of, or "" if there is none.
// Case, dashes and underscores are ignored, and a name that only lacks or adds an ending counts as close.
func Closest(word string, candidates []string) string {
	if len(word) > longestName {
		return ""
	}
	typed := fold(word)
	allowed := max(2, len(typed)/4)
	if len(typed) < 4 {
		allowed = 1
	}
	best, bestDistance := "", allowed+2
	for _, candidate := range candidates {
		name := fold(candidate)
		distance := levenshtein.ComputeDistance(typed, name)
		if distance > allowed {
			if min(len(typed), len(name)) < 4 || (!strings.HasPrefix(name, typed) && !strings.HasPrefix(typed, name)) {
				continue
			}
			distance = allowed + 1
		}
		if distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// Hint returns `; did you mean "name"?` for the closest candidate, or "" if there is none.
func Hint(word string, candidates []string) string {
	if name := Closest(word, candidates); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }
