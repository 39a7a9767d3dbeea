//go:build gateway

package builtin_test

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestScenariosCatchTheirFaults(t *testing.T) { runFaults(t, true) }

// leftBehind has the table in which a scenario leaves what no reset undoes.
var leftBehind = map[string]string{
	"memory-recall": "memory_index_chunks", "subagent-handoff": "subagent_runs",
	"channel-participant-identity-inspection": "execution_identity_contexts", "control-ui-chat": "device_pairing_paired",
}

// runFaults runs each faulty copy straight after a passing one in the same lab, so that
// it also proves that nothing left by a pass can satisfy a later check.
func runFaults(t *testing.T, quick bool) {
	for _, f := range faults {
		if f.quick != quick {
			continue
		}
		t.Run(f.scenario, func(t *testing.T) {
			original := f.original(t)
			options := local.Options{Provider: provider.Settings{Mode: original.Execution.ProviderMode}, Setup: needs.Setup(original)}
			lab := labtest.Open(t, options)
			passed := lab.MustPass(t, original.Text)
			if table := leftBehind[f.scenario]; table != "" && strings.Contains(strings.Join(passed.Result.Notes, " "), table) {
				if err := lab.Close(); err != nil {
					t.Fatal(err)
				}
				lab = labtest.Open(t, options)
			} else if !passed.Reusable {
				t.Fatalf("the lab could not be reset after the pass: %q", passed.Result.Notes)
			}
			t.Logf("passed in %s", passed.Result.FinishedAt.Sub(passed.Result.StartedAt))

			got := lab.Run(t, f.apply(t, original.Text)).Result
			t.Logf("%s at %q: %s", got.Phase, got.Step, got.Message)
			if got.Phase != verdict.Failed || got.Step != f.wantStep || !strings.Contains(got.Message, f.wantMessage) {
				t.Errorf("want Failed at %q with %q; the conversation was:\n%s", f.wantStep, f.wantMessage, got.Transcript)
			}
		})
	}
}
