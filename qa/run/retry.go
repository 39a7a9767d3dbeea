package run

import (
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// neverRetried are the reasons that another attempt would only repeat, or after which it would send again what may have been applied.
var neverRetried = []string{verdict.ReasonScenarioInvalid, verdict.ReasonNoCheck, verdict.ReasonTimedOut, verdict.ReasonWriteOutcomeUnknown}

// runnerLost are the reasons with which an attempt may end before its runner could account for its writes.
var runnerLost = []string{
	verdict.ReasonEvicted, verdict.ReasonOOMKilled, verdict.ReasonPodLost, verdict.ReasonLabLost,
	verdict.ReasonContainerExited, verdict.ReasonRunnerUnreachable, verdict.ReasonLeaseLost,
}

// retry says whether a scenario runs again after the given attempts. On a lane that is not live, the first
// attempt lost to an eviction or a busy machine is replaced without using up a retry.
func retry(plan v1alpha1.ScenarioPlan, attempts []v1alpha1.Attempt) bool {
	last, retries := attempts[len(attempts)-1], int(plan.Retries)
	if !mayRunAgain(plan, last) {
		return false
	}
	if !plan.Live && slices.ContainsFunc(attempts, func(a v1alpha1.Attempt) bool {
		return a.Reason == verdict.ReasonEvicted || a.Reason == verdict.ReasonGatewayStarved
	}) {
		retries++
	}
	return len(attempts) <= retries
}

// mayRunAgain says whether an attempt went wrong in a way that allows another.
func mayRunAgain(plan v1alpha1.ScenarioPlan, last v1alpha1.Attempt) bool {
	mayHaveWritten := plan.Live && slices.Contains(runnerLost, last.Reason)
	return failing(last.Phase) && !breaksSetup(last.Reason) && !slices.Contains(neverRetried, last.Reason) && !mayHaveWritten
}

// diagnose says whether a scenario that gets no retry is tried in a new lab all the same. That shows whether the scenarios
// before it were to blame, or whether a baseline fails twice: a failure that was seen only once excuses no candidate.
func diagnose(plan v1alpha1.ScenarioPlan, attempts []v1alpha1.Attempt) bool {
	firstFailure := slices.IndexFunc(attempts, func(a v1alpha1.Attempt) bool { return a.Phase == v1alpha1.PhaseFailed })
	return plan.Baseline && firstFailure == len(attempts)-1 || !plan.Live && len(attempts) == 1 && failedAfterOthers(attempts[0])
}

// orderDependent says whether a scenario failed after others, and then passed alone in a retry or a diagnosis.
func orderDependent(status *v1alpha1.QAScenarioStatus) bool {
	return status.Tries() > 1 && failedAfterOthers(*status.Try(1)) && status.Try(2).Phase == v1alpha1.PhasePassed
}

// failedAfterOthers can only be true of a first attempt, since every other opens its lab.
func failedAfterOthers(attempt v1alpha1.Attempt) bool {
	return attempt.Phase == v1alpha1.PhaseFailed && attempt.AfterOthers
}
