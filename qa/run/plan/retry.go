package plan

import (
	"slices"

	"github.com/clawqa/clawqa/qa/verdict"
)

// Ended is how one attempt ended.
type Ended struct {
	Phase  verdict.Phase
	Reason string
	// AfterOthers is true if other scenarios ran before it in its lab.
	AfterOthers bool
}

// suspect says whether what ran before may be to blame. Only a first attempt can be: every other opens its lab.
func (e Ended) suspect() bool { return e.Phase == verdict.Failed && e.AfterOthers }

// Diagnose says whether a scenario that gets no retry is tried in a new lab all the same, to label its failure.
func Diagnose(attempts []Ended, live bool) bool {
	return !live && len(attempts) == 1 && attempts[0].suspect()
}

// OrderDependent says whether a scenario's tries, of which a diagnosis is one, failed after others and then passed alone.
func OrderDependent(tries []Ended) bool {
	return len(tries) > 1 && tries[0].suspect() && tries[1].Phase == verdict.Passed
}

// runnerLost are the reasons with which an attempt may end before its runner could account for its writes.
var runnerLost = []string{
	verdict.ReasonEvicted, verdict.ReasonOOMKilled, verdict.ReasonPodLost, verdict.ReasonLabLost,
	verdict.ReasonContainerExited, verdict.ReasonRunnerUnreachable, verdict.ReasonLeaseLost,
}

// Retry says whether a scenario runs again after the given attempts. On a lane that is not live, the first
// attempt lost to an eviction is replaced without using up a retry.
func Retry(attempts []Ended, retries int, live bool) bool {
	last := attempts[len(attempts)-1]
	if last.Phase != verdict.Failed && last.Phase != verdict.Error {
		return false
	}
	if BreaksSetup(last.Reason) || slices.Contains([]string{verdict.ReasonScenarioInvalid, verdict.ReasonNoCheck, verdict.ReasonTimedOut}, last.Reason) {
		return false
	}
	// Another attempt would send again what may have been applied.
	if last.Reason == verdict.ReasonWriteOutcomeUnknown || live && slices.Contains(runnerLost, last.Reason) {
		return false
	}
	if !live && slices.ContainsFunc(attempts, func(e Ended) bool { return e.Reason == verdict.ReasonEvicted }) {
		retries++
	}
	return len(attempts) <= retries
}

// BreaksSetup says whether every lab with the same set-up would fail for the same reason,
// so that the scenarios waiting for one can share the error and start no pod.
func BreaksSetup(reason string) bool {
	switch reason {
	case verdict.ReasonConfigRejected, verdict.ReasonInstallDirInvalid, verdict.ReasonPluginMissing, verdict.ReasonImageUnavailable,
		verdict.ReasonAdmissionRefused, verdict.ReasonPatchRefused, verdict.ReasonCredentialUnavailable, verdict.ReasonCredentialInvalid:
		return true
	}
	return false
}
