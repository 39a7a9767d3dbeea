//go:build gateway && full

package cli

import (
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// The oldest release keeps each kind of state in a file of its own, which the candidate's plugin can remove.
func TestARehearsalNamesEachKindOfStateThatIsRemoved(t *testing.T) {
	expectLocalRun(t, false, "-f testdata/forgetful/suite.yaml --plugin testdata/forgetful/plugin --openclaw "+openclaw.OldestVersion,
		"Failed (UpgradeBroken)", "it loses jobs, memory, pairing, room-session, dm-history;")
}
