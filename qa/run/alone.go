package run

import (
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// ScenarioPart takes the status of a scenario on its own, whose phase is that of its run of one, and returns the status
// that the scenario would have in a suite.
func ScenarioPart(status *v1alpha1.QAScenarioStatus, now time.Time) *v1alpha1.QAScenarioStatus {
	part := status.DeepCopy()
	part.RunStatus = v1alpha1.RunStatus{}
	if len(part.Attempts) > 0 {
		restate(part, now)
	}
	return part
}

// SummarizeAlone is Summarize for a scenario on its own. Its verdict is told as the scenario's unless the run adds
// something to it, and it may be Skipped, which a suite never is.
func SummarizeAlone(s State) Summary {
	sum, status := Summarize(s), s.Scenarios[0].Status
	switch last := status.LastAttempt(); {
	case !sum.Phase.Final() && last == nil:
		sum.Cause = s.Progress("waiting for a lab")
	case !sum.Phase.Final():
		sum.Cause = s.Progress("in lab " + last.Lab)
	case status.Phase == sum.Phase || status.Phase == v1alpha1.PhaseSkipped:
		sum.Phase, sum.Cause = status.Phase, runstatus.CauseOf(&status.RunStatus)
		sum.Message = s.withWarnings(sum.Message)
	case last == nil:
		sum.Cause = runstatus.CauseOf(&status.RunStatus)
	}
	return sum
}
