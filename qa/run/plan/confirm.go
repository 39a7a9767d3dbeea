package plan

import (
	"slices"

	"github.com/clawqa/clawqa/qa/verdict"
)

// Confirm says whether a baseline's scenario that gets no retry is tried in a new lab all the same.
// A failure that was seen only once excuses no candidate.
func Confirm(attempts []Ended) bool {
	return slices.IndexFunc(attempts, func(e Ended) bool { return e.Phase == verdict.Failed }) == len(attempts)-1
}
