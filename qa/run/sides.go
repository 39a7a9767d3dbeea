package run

import (
	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// pairs joins each scenario of a comparison on the baseline with the same one on the candidate.
func (s State) pairs() compare.Pairs {
	ended := make([]compare.Ended, 0, len(s.Scenarios))
	for _, scenario := range s.Scenarios {
		if !scenario.Rehearsal {
			ended = append(ended, compare.Ended{ID: scenario.ID, Baseline: scenario.Baseline, Side: s.comparedSide(scenario)})
		}
	}
	return compare.Join(ended)
}

// side says how the scenario ended, as a comparison sees it. It is zero until the scenario has its verdict.
func (s *Scenario) side() compare.Side {
	if s.unfinished() {
		return compare.Side{}
	}
	var attempts []compare.Try
	for _, attempt := range s.attempts() {
		attempts = append(attempts, tryOf(attempt))
	}
	var diagnosis compare.Try
	if s.Status.Diagnosis != nil {
		diagnosis = tryOf(*s.Status.Diagnosis)
	}
	return compare.SideOf(s.Baseline, attempts, diagnosis)
}

// attempts gives a scenario that got its verdict without a lab one attempt, which holds that verdict.
func (s *Scenario) attempts() []v1alpha1.Attempt {
	if len(s.Status.Attempts) == 0 && !s.unfinished() {
		return []v1alpha1.Attempt{{Phase: s.Status.Phase, Cause: runstatus.CauseOf(&s.Status.RunStatus)}}
	}
	if s.Status.Repeats != nil && !s.unfinished() {
		return s.repeatedAttempts()
	}
	return s.Status.Attempts
}

func tryOf(attempt v1alpha1.Attempt) compare.Try {
	return compare.Try{Phase: attempt.Phase, Failure: verdict.Failure(attempt.Cause), Point: attempt.FailurePoint}
}
