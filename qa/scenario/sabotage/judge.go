package sabotage

import (
	"slices"

	"github.com/clawqa/clawqa/qa/verdict"
)

// MaxRounds is how many rounds of one scenario are sabotaged.
const MaxRounds = 12

// Plans returns the sabotages to try, given what a passing run did. Of a loop's rounds it takes only the first and the
// last.
func Plans(passed Trial) (plans []Plan, roundsLeftOut int) {
	taken := 0
	for i, round := range passed.Rounds {
		alike := func(other Round) bool { return other.Line == round.Line && slices.Equal(other.kinds(), round.kinds()) }
		if slices.ContainsFunc(passed.Rounds[:i], alike) && slices.ContainsFunc(passed.Rounds[i+1:], alike) {
			continue
		}
		if taken++; taken > MaxRounds {
			roundsLeftOut++
			continue
		}
		for _, kind := range round.kinds() {
			plans = append(plans, Plan{Kind: kind, Round: i, WaitsMs: passed.WaitsMs})
		}
	}
	return plans, roundsLeftOut
}

func (r Round) kinds() (kinds []Kind) {
	if r.ToolsWorked > 0 {
		kinds = append(kinds, FailingTools)
	}
	if r.Posts > 0 || r.Answers > 0 && !r.Quiet {
		kinds = append(kinds, WrongReply)
	}
	if r.Posts > 0 {
		kinds = append(kinds, Silence)
	}
	if r.Quiet {
		kinds = append(kinds, Chatter)
	}
	return kinds
}

// Effect is what a sabotage did to a scenario.
type Effect string

// The effects.
const (
	Caught   Effect = "caught"
	Missed   Effect = "missed"
	NotKnown Effect = "not known"
)

// scenarioErrorReasons are the Error reasons that come from the scenario itself, not from a broken lab. They count as catching a
// sabotage.
var scenarioErrorReasons = []string{verdict.ReasonScriptError, verdict.ReasonNoCheck, verdict.ReasonMockRuleMissing, verdict.ReasonCallRefused, verdict.ReasonTurnUnfinished}

// EffectOf says whether a run caught its sabotage. That is not known if the run ended before the sabotage changed
// anything.
func EffectOf(plan Plan, trial Trial, result verdict.Result) Effect {
	switch {
	case plan.Round >= len(trial.Rounds) || !trial.Rounds[plan.Round].touchedBy(plan.Kind):
		return NotKnown
	case result.Phase == verdict.Passed:
		return Missed
	case result.Phase == verdict.Failed, result.Phase == verdict.Error && slices.Contains(scenarioErrorReasons, result.Reason):
		return Caught
	}
	return NotKnown
}

func (r Round) touchedBy(kind Kind) bool {
	switch kind {
	case FailingTools:
		return r.ToolCalls > 0
	case WrongReply:
		return r.Posts+r.Answers > 0
	default:
		return r.Posts > 0
	}
}

// Tried is a sabotage and its effect.
type Tried struct {
	Plan
	Effect Effect
	// Message is that of the sabotaged run.
	Message string
}

// Proof says how well a scenario has been shown to be able to fail.
type Proof string

// The kinds of proof.
const (
	// Proven means that the scenario notices each round going wrong.
	Proven Proof = "Proven"
	// Weak means that it can fail, and passes with a round that has gone wrong.
	Weak Proof = "Weak"
	// Unproven means that it passed whatever happened.
	Unproven Proof = "Unproven"
	// Undecided means that a sabotaged run showed nothing.
	Undecided Proof = "Undecided"
)

// Judge sums up a scenario's sabotaged runs, and returns those that keep it from being Proven. A round that catches
// failing tools need not also catch a wrong reply.
func Judge(tried []Tried) (Proof, []Tried) {
	gaps := slices.DeleteFunc(slices.Clone(tried), func(t Tried) bool {
		return t.Effect == Caught || slices.ContainsFunc(tried, func(other Tried) bool {
			return other.Round == t.Round && other.Kind == FailingTools && other.Effect == Caught
		})
	})
	has := func(list []Tried, effect Effect) bool {
		return slices.ContainsFunc(list, func(t Tried) bool { return t.Effect == effect })
	}
	switch caught := has(tried, Caught); {
	case caught && len(gaps) == 0:
		return Proven, nil
	case caught && has(gaps, Missed):
		return Weak, gaps
	case has(gaps, NotKnown):
		return Undecided, gaps
	}
	return Unproven, gaps
}
