// Package spelling finds the name that a user probably meant.
package spelling

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName keeps a huge key from costing quadratic time.
const longestName = 200

// longName is the length from which two names seldom differ by just one letter, as mode and model do.
const longName = 6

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

// SlipOf returns the name that a word can hardly be anything but a slip for, or "". Unlike Closest, it may decide a verdict:
// the two differ only in case and separators, in two swapped letters, or in one letter of a long name.
func SlipOf(word string, names []string) string {
	if len(word) > longestName || slices.Contains(names, word) {
		return ""
	}
	typed := fold(word)
	for _, name := range names {
		meant := fold(name)
		if typed == meant || isSwap(typed, meant) || min(len(typed), len(meant)) >= longName && len(meant) <= longestName && levenshtein.ComputeDistance(typed, meant) == 1 {
			return name
		}
	}
	return ""
}

func isSwap(a, b string) bool {
	for i := 0; len(a) == len(b) && i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }
