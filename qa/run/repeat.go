package run

import (
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// countRepeat counts the attempt that has just ended, and asks for the next run if one is due. It reports whether
// that attempt now stands for the verdict.
func countRepeat(plan v1alpha1.ScenarioPlan, status *v1alpha1.QAScenarioStatus) (shown bool) {
	if status.Repeats == nil {
		status.Repeats = &v1alpha1.Repeats{Asked: plan.Repeat, Needed: max(1, (plan.Repeat*plan.PassRate+99)/100)}
	}
	repeats, last := status.Repeats, status.LastAttempt()
	before := repeats.Verdict()
	repeats.Ended++
	switch last.Phase {
	case v1alpha1.PhasePassed:
		repeats.Passed++
	case v1alpha1.PhaseFailed:
		repeats.Failed++
	}
	last.Retried = repeats.Ended < repeats.Asked && (last.Phase == v1alpha1.PhasePassed || mayRunAgain(plan, *last) && last.Reason != verdict.ReasonScriptError)
	after := repeats.Verdict()
	if shown = before == "" || after != before || after == last.Phase; shown {
		repeats.Shown = repeats.Ended
	}
	return shown
}

// repeatsVerdict is the verdict of a repeated scenario that gets no further run.
func repeatsVerdict(status *v1alpha1.QAScenarioStatus) (v1alpha1.Phase, v1alpha1.Cause) {
	repeats := status.Repeats
	shown, phase := status.Try(int(repeats.Shown)), repeats.Verdict()
	cause := v1alpha1.Cause{Reason: shown.Reason, Message: runstatus.AtStep(shown.Step, shown.Message)}
	switch {
	case repeats.Ended == 1 && !failing(shown.Phase) && shown.Phase != v1alpha1.PhasePassed:
		return shown.Phase, cause
	case phase == v1alpha1.PhasePassed:
		return phase, v1alpha1.Cause{Message: repeats.String()}
	case shown.Phase == v1alpha1.PhasePassed:
		return v1alpha1.PhaseError, v1alpha1.Cause{Reason: verdict.ReasonTooFewRuns, Message: repeats.String()}
	case phase != v1alpha1.PhaseFailed && shown.Phase != v1alpha1.PhaseError:
		cause.Reason = verdict.ReasonTooFewRuns
	}
	if cause.Message = repeats.String() + ": " + cause.Message; phase != v1alpha1.PhaseFailed {
		phase = v1alpha1.PhaseError
	}
	return phase, cause
}

// judgedRepeats returns the numbers of the runs that did not pass, and last that of the one which stands for the verdict.
func (s *Scenario) judgedRepeats() (numbers []int) {
	shown := int(s.Status.Repeats.Shown)
	for i, attempt := range s.Status.Attempts {
		if attempt.Phase != v1alpha1.PhasePassed && i+1 != shown {
			numbers = append(numbers, i+1)
		}
	}
	return append(numbers, shown)
}

// repeatedAttempts gives a comparison the run that stands for the verdict, after the other failures if it is one. So
// a side is compared by its rate, and not by its luckiest run.
func (s *Scenario) repeatedAttempts() (attempts []v1alpha1.Attempt) {
	for _, number := range s.judgedRepeats() {
		attempts = append(attempts, *s.Status.Try(number))
	}
	shown := attempts[len(attempts)-1]
	shown.Phase, shown.Cause, shown.Step = s.Status.Phase, runstatus.CauseOf(&s.Status.RunStatus), ""
	others := slices.DeleteFunc(attempts[:len(attempts)-1], func(a v1alpha1.Attempt) bool {
		return a.Phase != v1alpha1.PhaseFailed || shown.Phase != v1alpha1.PhaseFailed
	})
	return append(others, shown)
}
