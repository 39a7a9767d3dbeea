//go:build envtest

package controllers_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// byLetters ends each try as the next letter of the scenario's id says: the baseline's, then "v", then the candidate's.
// p passes, e is an error of ours, and a digit fails at that line.
func byLetters() func(call) labapi.Outcome {
	var mutex sync.Mutex
	tries := map[string]int{}
	return func(c call) labapi.Outcome {
		baseline, letters, _ := strings.Cut(c.id, "v")
		if c.onBaseline() {
			letters = baseline
		}
		key := compare.Label(c.id, c.onBaseline())
		mutex.Lock()
		defer mutex.Unlock()
		tries[key]++
		switch letter := letters[tries[key]-1]; letter {
		case 'p':
			return pass(c)
		case 'e':
			return c.outcome(verdict.Error, verdict.ReasonGatewayUnsupported, "no such method")
		default:
			outcome := fail(c)
			outcome.Result.Line = int(letter - '0')
			return outcome
		}
	}
}

func TestAComparisonOnAClusterFollowsTheSameRules(t *testing.T) {
	for _, test := range []struct {
		retries int32
		phase   v1alpha1.Phase
		reason  string
		changes []string
	}{
		{0, v1alpha1.PhaseFailed, compare.ReasonRegressed, []string{"Regressed 2pv2", "Regressed 22v1", "Undecided 11v2"}},
		{0, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, []string{"Undecided ev1"}},
		{1, v1alpha1.PhasePassed, verdict.ReasonPassed, []string{"StillFailing 22v22", "Flaky pv1p"}},
		{0, v1alpha1.PhaseError, compare.ReasonNothingCompared, []string{"StillFailing 22v2", "StillFailing 33v3"}},
	} {
		t.Run(test.reason, func(t *testing.T) {
			w := newWorld(t)
			w.script = byLetters()
			ids := []string{"pvp"}
			for _, change := range test.changes {
				ids = append(ids, strings.Fields(change)[1])
			}
			spec := comparing(ids...)
			spec.Retries, spec.Isolation = test.retries, v1alpha1.IsolationPerScenario
			w.startManager().apply(spec)
			status := w.finished(1).Status
			w.expect(status.RunStatus, test.phase, test.reason)
			files := w.artifacts(status.RunStatus)
			var changes []string
			for _, change := range status.Comparison.Changes {
				changes = append(changes, change.Change+" "+change.ID)
				w.expectFile(files, report.MarkdownFile, fmt.Sprintf("| %s | %s |", compare.Change(change.Change).Words(), change.ID))
			}
			if diff := cmp.Diff(test.changes, changes); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if junit := string(files[report.JUnitFile]); strings.Contains(junit, `failures="0" errors="0"`) != (test.phase == v1alpha1.PhasePassed) {
				t.Errorf("JUnit disagrees:\n%s", junit)
			}
		})
	}
}

func TestScenariosWithLikeIDsKeepTheirOwnEvidence(t *testing.T) {
	w := newWorld(t)
	w.script = func(c call) labapi.Outcome {
		return c.outcome(verdict.Error, verdict.ReasonScriptError, "of "+compare.Label(c.id, c.onBaseline())+".")
	}
	ids := []string{"私聊", "群聊", "a", "A", "a (baseline)"}
	w.startManager().apply(comparing(ids...))
	files := w.artifacts(w.finished(1).Status.RunStatus)
	for id, name := range artifact.Names(ids) {
		for _, baseline := range []bool{false, true} {
			message := fmt.Sprintf("%q", "of "+compare.Label(id, baseline)+".")
			w.expectFile(files, artifact.AttemptDir(name, baseline, 1)+"/"+artifact.ResultFile, message)
		}
	}
}
