//go:build e2e && full

package e2e

import (
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestTheBaselinePackPassesAtTheFirstAttempt(t *testing.T) {
	s := newSerialSpace(t)
	s.apply(suiteOf("rerun: once"))
	status := s.finished("suite")
	s.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed")
	if status.Passed != status.Total {
		t.Errorf("%d of %d passed at the first attempt", status.Passed, status.Total)
	}
	t.Logf("%d scenarios in %s", status.Total, status.CompletionTime.Sub(status.StartTime.Time))
	s.expectNothingLeft()
}
