package placement

import (
	"cmp"
	"slices"
	"time"
)

// group is the scenarios of one set-up that may follow others in a lab.
type group struct {
	// waiting holds indexes, in order, and backlog is their cost.
	waiting []int
	backlog time.Duration
	// labs is the number that serve the group.
	labs int
}

func (g *group) backlogPerLab() time.Duration { return g.backlog / time.Duration(max(g.labs, 1)) }

// queue holds the scenarios that may start now.
type queue struct {
	waiting []Waiting
	// openers must each be the first in a new lab.
	openers []int
	groups  []*group
	bySetup map[string]*group
}

func (w Waiting) opensALab() bool { return w.Isolated || w.PreviousLab != "" }

func newQueue(waiting []Waiting, labs []Lab) *queue {
	q := &queue{waiting: waiting, bySetup: map[string]*group{}}
	for index, w := range waiting {
		switch {
		case w.PreviousLab != "" && slices.ContainsFunc(labs, func(lab Lab) bool { return lab.Name == w.PreviousLab }):
		case w.opensALab():
			q.openers = append(q.openers, index)
		default:
			g := q.group(w.Setup)
			g.waiting, g.backlog = append(g.waiting, index), g.backlog+w.cost()
		}
	}
	return q
}

func (q *queue) group(setup string) *group {
	g := q.bySetup[setup]
	if g == nil {
		g = &group{}
		q.bySetup[setup], q.groups = g, append(q.groups, g)
	}
	return g
}

// unserved returns the scenarios that no lab will take, one for each group. One that runs again
// comes before the rest of its group, which can then follow it and save a boot.
func (q *queue) unserved(longestFirst bool) []int {
	type opening struct {
		index, place int
		length       time.Duration
	}
	var openings []opening
	for _, index := range q.openers {
		w := q.waiting[index]
		o := opening{index: index, place: index, length: w.cost()}
		if g := q.bySetup[w.Setup]; !w.Isolated && g != nil && g.labs == 0 && len(g.waiting) > 0 {
			o.place, o.length = min(index, g.waiting[0]), o.length+g.backlog
		}
		openings = append(openings, o)
	}
	for _, g := range q.groups {
		if g.labs == 0 && len(g.waiting) > 0 {
			openings = append(openings, opening{index: g.waiting[0], place: g.waiting[0], length: g.backlog})
		}
	}
	slices.SortStableFunc(openings, func(a, b opening) int {
		if longestFirst && a.length != b.length {
			return cmp.Compare(b.length, a.length)
		}
		return a.place - b.place
	})
	indexes := make([]int, len(openings))
	for i, o := range openings {
		indexes[i] = o.index
	}
	return indexes
}

// take assigns a scenario, which is an opener or the first of its group.
func (q *queue) take(index int, lab string) Assignment {
	w := q.waiting[index]
	if w.Isolated {
		return Assignment{Waiting: index, Lab: lab, Last: true}
	}
	g := q.group(w.Setup)
	if !w.opensALab() {
		g.waiting, g.backlog = g.waiting[1:], g.backlog-w.cost()
	}
	g.labs++
	return Assignment{Waiting: index, Lab: lab, Last: len(g.waiting) == 0}
}
