//go:build gateway && full

package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// The oldest release keeps each kind of state in a file of its own, which the candidate's plugin can remove.
func TestARehearsalNamesEachKindOfStateThatIsRemoved(t *testing.T) {
	expectLocalRun(t, false, "-f testdata/forgetful/suite.yaml --plugin testdata/forgetful/plugin --openclaw "+openclaw.OldestVersion,
		"Failed (UpgradeBroken)", "it loses jobs, memory, pairing, room-session, dm-history;")
}

func TestBisectNamesTheReleaseThatLosesTheJobs(t *testing.T) {
	root := Root()
	var out bytes.Buffer
	root.SetOut(&out)
	root.SetArgs([]string{"bisect", "--good", "2026.5.28", "--bad", "2026.6.1", "--output-dir", t.TempDir()})
	err := root.ExecuteContext(t.Context())
	t.Logf("%s", &out)
	_, cause, _ := strings.Cut(out.String(), "The first bad release is 2026.6.1, after 2026.5.28: ")
	if err != nil || !strings.Contains(cause, "the recurring job is gone") {
		t.Errorf("the cause is %q, and the error %v", cause, err)
	}
}
