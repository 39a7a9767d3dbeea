package children

import (
	"cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// SideOf says how a member ended, as a comparison sees it. It is zero until the member has its verdict.
func SideOf(m *Member) compare.Side {
	status := &m.Status
	if !status.Phase.Final() {
		return compare.Side{}
	}
	tryOf := func(a v1alpha1.Attempt) compare.Try {
		return compare.Try{Phase: a.Phase, Failure: verdict.Failure(a.Cause), Point: a.FailurePoint}
	}
	var attempts []compare.Try
	for _, attempt := range status.Attempts {
		attempts = append(attempts, tryOf(attempt))
	}
	if last := status.LastAttempt(); last == nil || last.Phase != status.Phase {
		attempts = append(attempts, tryOf(v1alpha1.Attempt{Phase: status.Phase, Cause: runstatus.CauseOf(&status.RunStatus)}))
	}
	return compare.SideOf(m.Baseline, attempts, tryOf(*cmp.Or(status.Diagnosis, &v1alpha1.Attempt{})))
}
