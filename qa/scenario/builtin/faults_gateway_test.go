//go:build gateway

package builtin_test

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/internal/testing/labtest"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/mockopenai"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestScenariosCatchTheirFaults(t *testing.T) { runFaults(t, true) }

// leftBehind has the table in which a scenario leaves what no reset undoes.
var leftBehind = map[string]string{
	"memory-recall": "memory", "subagent-handoff": "subagent_runs",
	"channel-participant-identity-inspection": "execution_identity_contexts", "control-ui-chat": "device_pairing_paired",
}

// runFaults runs each faulty copy straight after a passing one in the same lab, so that
// it also proves that nothing left by a pass can satisfy a later check.
func runFaults(t *testing.T, quick bool) {
	for _, group := range bySetup(t, quick) {
		labs := labtest.NewSeries(t, group[0].labOptions(t))
		for _, f := range group {
			t.Run(f.scenario, func(t *testing.T) { f.run(t, labs) })
		}
		labs.Retire(t)
	}
}

func (f fault) labOptions(t *testing.T) local.Options {
	t.Helper()
	original := f.original(t)
	return local.Options{Provider: provider.Settings{Mode: cmp.Or(original.Execution.ProviderMode, mockopenai.Mode)}, Setup: needs.Setup(original)}
}

// bySetup groups the faults that can share a lab. Those that retire it come last in their group.
func bySetup(t *testing.T, quick bool) (groups [][]fault) {
	for _, retiring := range []bool{false, true} {
		for _, f := range faults {
			if f.quick != quick || retiring != (f.configPatch != "" || leftBehind[f.scenario] != "") {
				continue
			}
			i := slices.IndexFunc(groups, func(group []fault) bool { return reflect.DeepEqual(group[0].labOptions(t), f.labOptions(t)) })
			if i < 0 || needs.Isolated(f.original(t)) {
				groups = append(groups, []fault{f})
			} else {
				groups[i] = append(groups[i], f)
			}
		}
	}
	return groups
}

func (f fault) run(t *testing.T, labs *labtest.Series) {
	original := f.original(t)
	passed := labs.MustPass(t, original.Text)
	if table := leftBehind[f.scenario]; !passed.Reusable && (table == "" || !strings.Contains(strings.Join(passed.Result.Notes, " "), table)) {
		t.Fatalf("the lab could not be reset after the pass: %q", passed.Result.Notes)
	}
	t.Logf("passed in %s", passed.Result.FinishedAt.Sub(passed.Result.StartedAt))

	got := labs.Run(t, f.apply(t, original.Text)).Result
	t.Logf("%s at %q: %s", got.Phase, got.Step, got.Message)
	if got.Phase != verdict.Failed || got.Step != f.wantStep || !strings.Contains(got.Message, f.wantMessage) {
		t.Errorf("want Failed at %q with %q; the conversation was:\n%s", f.wantStep, f.wantMessage, got.Transcript)
	}
	if needs.Isolated(original) {
		labs.Retire(t)
	}
}
