//go:build e2e && full

package e2e

import (
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (s *space) rehearse(from, to string) v1alpha1.RunStatus {
	const image = "{image: 'clawqa.local/openclaw:"
	s.apply(suiteOf("select: {ids: [dm-chat-baseline]}\ngateway: " + image + to + "'}\ncompareWith: {gateway: " + image + from + "'}}"))
	s.kubectl("wait", "--for=condition=Finished", "--timeout=30m", "qasuite/suite")
	return s.finished("suite").RunStatus
}

func TestAnUpgradeThatWorksIsRehearsedInAPod(t *testing.T) {
	s := newSpace(t)
	s.expect(s.rehearse("2026.9.5", "2026.9.6"), v1alpha1.PhasePassed, verdict.ReasonPassed, "1 unchanged; rehearsal: Works")
	s.expectFile(s.artifacts("suite"), report.MarkdownFile, "## Rehearsal")
	s.expectNothingLeft()
}

func TestAnUpgradeThatNeedsDoctorIsRehearsedInAPod(t *testing.T) {
	s := newSpace(t)
	s.expect(s.rehearse("2026.9.4", "2026.9.5"), v1alpha1.PhaseFailed, verdict.ReasonUpgradeNeedsRepair, "1 unchanged; rehearsal: NeedsRepair", openclaw.DoctorCommand)
	s.expectNothingLeft()
}
