// Package placement decides which scenario runs in which lab, so that a run needs few boots and ends soon.
package placement

import (
	"cmp"
	"slices"
	"time"
)

// The costs by which labs are ordered and counted, rounded up from docs/dev/performance.md.
const (
	// labCost is a boot, a first turn and a teardown.
	labCost = 24 * time.Second
	// resetCost is what a scenario's own time leaves out.
	resetCost = time.Second
	// usualTime stands in for the time of a scenario that has not run before.
	usualTime = time.Second
)

// Waiting is a scenario that needs a lab.
type Waiting struct {
	// Setup is equal for scenarios that need the same Gateway.
	Setup string
	// Isolated scenarios get a new lab and leave it to nobody.
	Isolated bool
	// PreviousLab ran the attempt before this one. The next starts once that lab has gone, and is the first in a new one.
	PreviousLab string
	// Time is how long the scenario is expected to take; zero if that is not known.
	Time time.Duration
}

func (w Waiting) cost() time.Duration { return cmp.Or(w.Time, usualTime) + resetCost }

// Lab is a lab that exists.
type Lab struct {
	Name  string
	Setup string
	// Isolated labs serve one scenario.
	Isolated bool
	// Busy labs have an attempt that has not finished.
	Busy bool
	// Spent labs must not take another scenario.
	Spent bool
	// Ending labs are being torn down. They still count against the concurrency.
	Ending bool
}

func (l Lab) shareable() bool { return !l.Ending && !l.Spent && !l.Isolated }

// Assignment starts a waiting scenario.
type Assignment struct {
	// Waiting is an index into the waiting scenarios.
	Waiting int
	// Lab names the lab to use; empty means open a new one.
	Lab string
	// Last is true if no other scenario will follow in that lab.
	Last bool
}

// Decision is what to do next.
type Decision struct {
	Assign []Assignment
	// Retire names the labs to tear down.
	Retire []string
}

// Opens is the number of new labs.
func (d Decision) Opens() (count int) {
	for _, assignment := range d.Assign {
		if assignment.Lab == "" {
			count++
		}
	}
	return count
}

// Decide gives idle labs the next scenario with their set-up, retires those with nothing left to do, and opens labs
// up to the concurrency: first for scenarios that no lab can serve, longest first, then where a backlog pays for a boot.
func Decide(waiting []Waiting, labs []Lab, concurrency int) Decision {
	q := newQueue(waiting, labs)
	var decision Decision
	kept := 0
	for _, lab := range labs {
		if lab.Busy && !lab.Ending {
			kept++
			if lab.shareable() {
				q.group(lab.Setup).labs++
			}
		}
	}
	for _, lab := range labs {
		switch group := q.group(lab.Setup); {
		case lab.Busy || lab.Ending:
		case lab.shareable() && len(group.waiting) > 0 && kept < concurrency:
			decision.Assign = append(decision.Assign, q.take(group.waiting[0], lab.Name))
			kept++
		default:
			decision.Retire = append(decision.Retire, lab.Name)
		}
	}

	free := concurrency - len(labs)
	if free <= 0 {
		return decision
	}
	// With one lab at a time the order saves nothing, so the user's stands.
	for _, index := range q.unserved(concurrency > 1) {
		if free > 0 && (waiting[index].opensALab() || q.group(waiting[index].Setup).labs == 0) {
			decision.Assign = append(decision.Assign, q.take(index, ""))
			free--
		}
	}
	for ; free > 0 && len(q.groups) > 0; free-- {
		longest := slices.MaxFunc(q.groups, func(a, b *group) int { return cmp.Compare(a.backlogPerLab(), b.backlogPerLab()) })
		if longest.backlogPerLab() <= labCost {
			break
		}
		decision.Assign = append(decision.Assign, q.take(longest.waiting[0], ""))
	}
	return decision
}
