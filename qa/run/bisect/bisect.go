// Package bisect finds the first of some releases on which something breaks.
package bisect

import (
	"fmt"
	"slices"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Mark is what a release is found to be.
type Mark string

// The marks.
const (
	Good      Mark = "good"
	Bad       Mark = "bad"
	Undecided Mark = "undecided"
)

// Trial is what came of one release.
type Trial struct {
	Release string `json:"release"`
	Mark    Mark   `json:"mark"`
	// Why is empty for a good release.
	Why string `json:"why,omitempty"`
	// Broken has the ids of what makes it bad.
	Broken []string `json:"broken,omitempty"`
}

// Answer says where the break is: after LastGood, and at FirstBad or at one of Undecided.
type Answer struct {
	LastGood  string   `json:"lastGood"`
	FirstBad  Trial    `json:"firstBad"`
	Undecided []string `json:"undecided,omitempty"`
}

// Try tests a release on the scenarios with those ids, or on all if there are none. left is how many releases are
// still in question. Its error ends the search.
type Try func(release string, ids []string, left int) (Trial, error)

// Search confirms both ends of the releases, and then halves them. After the bad end it tries only what broke there.
func Search(releases []string, try Try) (Answer, error) {
	good, bad := 0, len(releases)-1
	last, err := try(releases[bad], nil, bad)
	if err != nil {
		return Answer{}, err
	} else if last.Mark != Bad {
		return Answer{}, wrongEnd(last, Bad)
	}
	ids := last.Broken
	if first, err := try(releases[good], ids, bad); err != nil {
		return Answer{}, err
	} else if first.Mark != Good {
		return Answer{}, wrongEnd(first, Good)
	}
	undecided := map[int]bool{}
	for {
		var open []int
		for i := good + 1; i < bad; i++ {
			if !undecided[i] {
				open = append(open, i)
			}
		}
		if len(open) == 0 {
			return Answer{LastGood: releases[good], FirstBad: last, Undecided: releases[good+1 : bad]}, nil
		}
		next := open[len(open)/2]
		trial, err := try(releases[next], ids, len(open)+1)
		switch {
		case err != nil:
			return Answer{}, err
		case trial.Mark == Good:
			good = next
		case trial.Mark == Bad:
			bad, last = next, trial
		default:
			undecided[next] = true
		}
	}
}

func wrongEnd(trial Trial, want Mark) error {
	if trial.Why == "" {
		return fmt.Errorf("%s is not %s: all passes on it", trial.Release, want)
	}
	return fmt.Errorf("%s is not %s, but %s: %s", trial.Release, want, trial.Mark, trial.Why)
}

const whyBytes = 600

// Judge marks a release by its run. Only a fault of the Gateway's makes it bad, and only passes make it good.
func Judge(release string, run report.Run) Trial {
	trial := Trial{Release: release, Mark: Good}
	var doubts []string
	for _, one := range run.Scenarios {
		result := verdict.Result{Phase: verdict.Cancelled}
		if len(one.Attempts) > 0 {
			result = one.Attempts[len(one.Attempts)-1]
		}
		why := text.Ends(fmt.Sprintf("%s: %s: %s", one.Scenario.ID, result.Phase, text.Line(result.Message)), whyBytes)
		// A rehearsal that ends in an error has found nothing about the candidate.
		crashed := !one.Rehearsal && result.IsGatewayFault()
		switch {
		case crashed || result.Phase == verdict.Failed && one.Diagnosis != verdict.Passed:
			if trial.Broken = append(trial.Broken, one.Scenario.ID); trial.Mark != Bad {
				trial.Mark, trial.Why = Bad, why
			}
		case result.Phase != verdict.Passed:
			doubts = append(doubts, why)
		}
	}
	if doubts = slices.Concat(doubts, run.Errors); trial.Mark == Good && len(doubts) > 0 {
		trial.Mark, trial.Why = Undecided, doubts[0]
	}
	return trial
}
