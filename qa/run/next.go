package run

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/placement"
)

// Step is what a back end is to do next. A step that stops the run, or that settles scenarios, does nothing else:
// the back end stores that, and asks again.
type Step struct {
	// Run takes the place of Status.Run. It has the deadline, and why the run stops.
	Run v1alpha1.Run
	// Settle gives their verdicts to scenarios that will get no lab.
	Settle []Settlement
	Start  []Start
	// Retire names the labs to tear down. That cuts short an attempt which runs in one.
	Retire []string
	// Wake is the time until the run's deadline, or zero if it has none.
	Wake time.Duration
}

// Start is a try of a scenario that is to begin.
type Start struct {
	// Scenario is an index into State.Scenarios.
	Scenario int
	// Attempt is for Begin. If it has no Lab, the back end opens one and fills in its name and UID.
	Attempt v1alpha1.Attempt
}

// Opens is the number of new labs that the step needs.
func (s Step) Opens() (labs int) {
	for _, start := range s.Start {
		if start.Attempt.Lab == "" {
			labs++
		}
	}
	return labs
}

// Next decides what to do now.
func Next(s State, now time.Time) Step {
	step := Step{Run: *s.Status.Run}
	if s.Status.Phase.Final() {
		s.Scenarios = nil
	} else {
		step.Run.Deadline, step.Run.Stop = s.deadline(now), s.stop(now)
		if step.Run.Stop != nil && s.Status.Run.Stop == nil {
			step.Run.Deadline = nil
			return step
		}
		if s.incomplete() && step.Run.Deadline != nil {
			step.Wake = step.Run.Deadline.Sub(now)
		}
		if step.Settle = s.settle(now); len(step.Settle) > 0 {
			return step
		}
	}
	step.Start, step.Retire = s.place()
	return step
}

// place gives the scenarios that wait their labs, and finds the labs that have no more use.
func (s State) place() (starts []Start, retire []string) {
	labs := slices.DeleteFunc(slices.Clone(s.Labs), func(lab Lab) bool { return lab.Phase.AtRest() })
	uses := s.labUses()
	described, uids := make([]placement.Lab, len(labs)), map[string]types.UID{}
	for i, lab := range labs {
		// A failed lab goes even while it is busy: its teardown finds out what became of the attempt.
		doomed := s.Status.Run.Stop != nil || lab.Failure != nil
		use := uses[lab.UID]
		uids[lab.Name] = lab.UID
		described[i] = placement.Lab{
			Name: lab.Name, Setup: lab.Setup, Isolated: lab.Isolated, Ending: lab.Ending,
			Busy: lab.Busy || use.busy && !doomed, Spent: lab.Spent || use.spent || doomed,
		}
	}
	indexes, waiting := s.waiting(labs)
	decision := placement.Decide(waiting, described, s.Concurrency)
	for _, assignment := range decision.Assign {
		attempt := v1alpha1.Attempt{Lab: assignment.Lab, LabUID: uids[assignment.Lab], RetiresLab: assignment.Last}
		if assignment.Lab != "" {
			_, attempt.AfterOthers = uses[attempt.LabUID]
		}
		starts = append(starts, Start{Scenario: indexes[assignment.Waiting], Attempt: attempt})
	}
	return starts, decision.Retire
}

// waiting returns the scenarios that may be given a lab, by their index and as placement sees them.
func (s State) waiting(labs []Lab) (indexes []int, waiting []placement.Waiting) {
	if s.Spec.Suspend || s.Status.Run.Stop != nil {
		return nil, nil
	}
	// The attempt in a failed lab is about to show whether its set-up is broken.
	suspect := map[string]bool{}
	for _, lab := range labs {
		if lab.Failure != nil && breaksSetup(lab.Failure.Reason) {
			suspect[lab.Setup] = true
		}
	}
	times := meanTimes(s.Timings)
	indexes, waiting = make([]int, 0, len(s.Scenarios)), make([]placement.Waiting, 0, len(s.Scenarios))
	for index, scenario := range s.Scenarios {
		if suspect[scenario.Setup] || !scenario.NeedsLab() {
			continue
		}
		want := placement.Waiting{Setup: scenario.Setup, Isolated: scenario.Isolated, Time: times[scenario.group()]}
		if scenario.Rehearsal && want.Time == 0 {
			want.Time = rehearsalTime
		}
		switch last := scenario.Status.LastAttempt(); {
		case last == nil || scenario.Repeat > 1 && (last.Phase == v1alpha1.PhasePassed || !last.RetiresLab):
		case last.RetiresLab:
			want.PreviousLab = last.Lab
		default:
			// Its last lab serves the others meanwhile.
			want.Isolated = true
		}
		indexes, waiting = append(indexes, index), append(waiting, want)
	}
	return indexes, waiting
}

// labUse is what the tries so far have made of a lab.
type labUse struct{ busy, spent bool }

// labUses has an entry for each lab that has had a try.
func (s State) labUses() map[types.UID]labUse {
	uses := make(map[types.UID]labUse, len(s.Labs))
	for _, scenario := range s.Scenarios {
		for number := range scenario.Status.Tries() {
			try := scenario.Status.Try(number + 1)
			before := uses[try.LabUID]
			uses[try.LabUID] = labUse{busy: before.busy || !try.Phase.Final(), spent: before.spent || try.RetiresLab}
		}
	}
	return uses
}

// UnusedLabs returns the labs that have had no try.
func (s State) UnusedLabs() []Lab {
	uses := s.labUses()
	return slices.DeleteFunc(slices.Clone(s.Labs), func(lab Lab) bool { _, used := uses[lab.UID]; return used })
}
