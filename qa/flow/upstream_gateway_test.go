//go:build gateway && full

package flow_test

import (
	"os"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

func upstreamFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(upstreamtest.Path(t, name+".yaml"))
	must(t, err)
	return string(text)
}

// runAlone runs a file in a lab that has the file's own setup.
func runAlone(t *testing.T, text string) verdict.Result {
	t.Helper()
	parsed, err := catalog.Parse("upstream.yaml", []byte(text))
	must(t, err)
	return labtest.Open(t, local.Options{Setup: needs.Setup(parsed)}).Run(t, text).Result
}

func TestThePatchFixtureReachesTheWorkspaceGuard(t *testing.T) {
	text := upstreamFile(t, "later/scenarios/runtime/tools/apply-patch")
	t.Run("on", func(t *testing.T) { expect(t, runAlone(t, text), verdict.Passed) })
	t.Run("off", func(t *testing.T) {
		off := strings.ReplaceAll(text, "workspaceOnly: true", "workspaceOnly: false")
		expect(t, runAlone(t, off), verdict.Failed, "runtime patch outside the workspace")
	})
}

func TestTheMockHasScriptsForOpenClawsToolAndRecallFiles(t *testing.T) {
	var files []string
	for _, name := range []string{
		"more/runtime/tools/session-status", "more/runtime/tools/edit", "scenarios/runtime/tools/exec", "scenarios/runtime/tools/fs-write",
		"later/scenarios/runtime/tools/fs-read", "later/scenarios/runtime/tools/sessions-spawn", "more/personal/memory-preference-recall",
	} {
		files = append(files, upstreamFile(t, name))
	}
	fixtureOf := func(tool string) string { return strings.ReplaceAll(files[0], "session_status", tool) }
	labs := labtest.NewSeries(t, local.Options{})
	labs.MustPass(t, fixtureOf("ls"))
	expect(t, labs.Run(t, fixtureOf("sessions_list")).Result, verdict.Error)
	// The last two retire their lab.
	for _, text := range files {
		labs.MustPass(t, text)
	}
}

func TestASkillsMarkerComesFromTheSkill(t *testing.T) {
	text := upstreamFile(t, "scenarios/plugins/skill-visibility-invocation")
	t.Run("listed", func(t *testing.T) { expect(t, runAlone(t, text), verdict.Passed) })
	t.Run("hidden from the model", func(t *testing.T) {
		hidden := strings.Replace(text, "        description:", "        disable-model-invocation: true\n        description:", 1)
		expect(t, runAlone(t, hidden), verdict.Failed)
	})
}
