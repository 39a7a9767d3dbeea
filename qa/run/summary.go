package run

import (
	"cmp"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// Summary is how far a run has come or, if its Phase is final, its verdict.
type Summary struct {
	Phase v1alpha1.Phase
	v1alpha1.Cause
	// Tally counts the scenarios; in a comparison, the candidate's.
	Tally verdict.Tally
	// Failures are the first of those that failed or errored.
	Failures []v1alpha1.Failure
	// Pairs are the scenarios of a comparison that have ended on both sides, and at the end all of them.
	Pairs compare.Pairs
	// Findings are the differences in what those scenarios saw.
	Findings compare.Findings
	// Rehearsal joins the results of the run's rehearsals. It is nil if the run has none.
	Rehearsal *v1alpha1.Rehearsal
}

// Summarize adds a run up. It has a verdict once each scenario has one and no lab is left to wait for.
func Summarize(s State) Summary {
	sum := Summary{Rehearsal: s.rehearsal()}
	for _, scenario := range s.Scenarios {
		if scenario.Baseline {
			continue
		}
		if !scenario.Rehearsal {
			sum.Tally.Add(scenario.Status.Phase, len(scenario.attempts()))
		}
		if scenario.failing() && len(sum.Failures) < runstatus.MaxLines {
			sum.Failures = append(sum.Failures, scenario.failure())
		}
	}
	for range s.Total - sum.Tally.Total {
		sum.Tally.Add(verdict.Error, 0) // A scenario that was deleted.
	}
	if s.Spec.CompareWith != nil {
		sum.Pairs = s.pairs()
		sum.Findings = sum.Pairs.Findings(s.oneRelease(), s.Spec.CompareWith.Accept)
	}

	labLeft := slices.ContainsFunc(s.Labs, func(lab Lab) bool { return !lab.Phase.AtRest() })
	if labLeft || s.Unfinished() || s.unplanned() && s.Status.Run.Stop == nil {
		sum.Pairs = slices.DeleteFunc(sum.Pairs, func(p compare.Pair) bool { return p.Baseline.Phase == "" || p.Candidate.Phase == "" })
		sum.Findings.UnusedAccepts = nil // Their findings may be yet to come.
		sum.Phase, sum.Cause = v1alpha1.PhasePending, s.Progress(sum.Tally.String())
		if slices.ContainsFunc(s.Scenarios, func(one *Scenario) bool { return len(one.Status.Attempts) > 0 }) {
			sum.Phase = v1alpha1.PhaseRunning
		}
		return sum
	}
	if s.Spec.CompareWith != nil {
		deleted := max(0, sum.Tally.Total-len(sum.Pairs))
		sum.Pairs = append(sum.Pairs, make(compare.Pairs, deleted)...)
	}
	sum.Phase, sum.Cause = s.verdict(sum)
	sum.Message = s.withWarnings(sum.Message)
	return sum
}

// Counts gives the counts in words.
func (s Summary) Counts() string {
	if len(s.Pairs) > 0 {
		return s.Pairs.String() + compare.FlakyNote(s.Tally.Flaky) + s.Findings.Note() + rehearsalNote(s.Rehearsal)
	}
	return s.Tally.String()
}

// Progress describes a run that is under way. What holds it up takes over the reason.
func (s State) Progress(doing string) v1alpha1.Cause {
	switch stop, lab := s.Status.Run.Stop, s.heldUp(); {
	case stop != nil:
		return v1alpha1.Cause{Reason: verdict.ReasonStopping, Message: stop.Message}
	case s.Spec.Suspend:
		return v1alpha1.Cause{Reason: verdict.ReasonSuspended, Message: "spec.suspend is set, so no scenario starts"}
	case lab != nil:
		return v1alpha1.Cause{Reason: lab.Reason, Message: doing + s.waitingFor()}
	}
	return v1alpha1.Cause{Message: doing}
}

// verdict gives a message that leads with the counts and goes on to the first cause.
func (s State) verdict(sum Summary) (v1alpha1.Phase, v1alpha1.Cause) {
	stop, teardownErrors := s.Status.Run.Stop, s.Status.TeardownErrors
	tally := sum.Tally
	switch {
	case tally.Total == 0 && s.unplanned():
		return stopPhase(stop), *stop
	case tally.Total == 0:
		for _, rehearsal := range s.Scenarios {
			tally.Add(rehearsal.Status.Phase, 1)
		}
	}
	phase, reason := tally.Verdict(len(teardownErrors) == 0)
	if len(sum.Pairs) > 0 {
		phase, reason = sum.Pairs.Verdict(len(teardownErrors) == 0)
	}
	culprit, breaking := s.culprit(sum, phase), sum.Findings.Failing()
	if len(breaking) > 0 && phase != verdict.Failed {
		phase, reason, culprit = verdict.Failed, compare.ReasonBreaks, nil
	}
	if worse := s.rehearsalWorseThan(phase); worse != nil {
		phase, reason, culprit = worse.Status.Phase, runstatus.CauseOf(&worse.Status.RunStatus).Reason, worse
	}
	message := sum.Counts() + s.rehearsalCaveats() + s.botCaveats()
	if len(breaking) > 0 {
		message += "; " + breaking[0].String()
	}
	// A pass has all its results, so the deadline cut nothing short: it went by before they were collected.
	if stop != nil && (phase != verdict.Passed || stop.Reason != verdict.ReasonTimedOut) {
		message += "; " + stop.Message
		// A failure stands whatever stopped the run, and failFast only follows one or an error.
		if phase != verdict.Failed && (phase != verdict.Error || stop.Reason != verdict.ReasonFailFast) {
			return stopPhase(stop), v1alpha1.Cause{Reason: stop.Reason, Message: message}
		}
	}
	if culprit != nil {
		failure := culprit.failure()
		message += "; " + Describe(failure)
		if reason == verdict.ReasonScenariosErrored {
			reason = cmp.Or(failure.Reason, reason)
		}
	}
	if reason == verdict.ReasonNothingRan {
		message += "; no scenario ran, and a skip is no pass; " + Describe(s.Scenarios[0].failure())
	}
	if len(teardownErrors) > 0 {
		message += "; the teardown failed: " + teardownErrors[0]
	}
	return phase, v1alpha1.Cause{Reason: reason, Message: message}
}

// withWarnings ends a verdict's message with a warning of each Gateway that is newer than any that clawqa knows, and
// cuts the message so that they fit.
func (s State) withWarnings(message string) string {
	var warnings string
	for _, version := range slices.Compact([]string{s.Status.Gateway.Version, s.Status.BaselineGateway.Version}) {
		if warning := openclaw.Unknown(version); warning != "" {
			warnings += "; " + warning
		}
	}
	return runstatus.Cut(message, runstatus.MessageBytes-len(warnings)) + warnings
}

// culprit returns the scenario that best explains a verdict other than a pass, or nil.
func (s State) culprit(sum Summary, phase v1alpha1.Phase) *Scenario {
	matches := func(one *Scenario) bool { return phase != verdict.Passed && one.Status.Phase == phase }
	if len(sum.Pairs) > 0 {
		id, baseline, found := sum.Pairs.Culprit()
		matches = func(one *Scenario) bool { return found && !one.Rehearsal && one.ID == id && one.Baseline == baseline }
	}
	if i := slices.IndexFunc(s.Scenarios, matches); i >= 0 {
		return s.Scenarios[i]
	}
	return nil
}

func (s *Scenario) failure() v1alpha1.Failure {
	failure := v1alpha1.Failure{
		ID: runstatus.Cut(s.Label(), nameBytes), Scenario: s.Name, Phase: s.Status.Phase, Step: s.Status.Step,
		Cause: runstatus.CauseOf(&s.Status.RunStatus), Transcript: s.Status.Transcript, OrderDependent: s.Status.OrderDependent,
	}
	if last := s.Status.LastAttempt(); s.Status.Repeats != nil {
		failure.Step = "" // The message names it.
	} else if last != nil {
		failure.Cause = last.Cause
	}
	return failure
}

// Describe puts a failure in one sentence.
func Describe(failure v1alpha1.Failure) string {
	if failure.OrderDependent {
		failure.ID += " (order-dependent)"
	}
	return failure.ID + ": " + runstatus.AtStep(failure.Step, failure.Message)
}
