package suite

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// scriptedLab ends each try as the next letter of the scenario's title says: the baseline's, then "v", then the candidate's.
type scriptedLab struct {
	fakeLab
	side  int
	tries map[string]int
}

func (l scriptedLab) Run(_ context.Context, attempt labapi.Attempt, _ func(string)) (labapi.Outcome, error) {
	scenario, err := catalog.Parse(attempt.Source, []byte(attempt.Definition))
	if err != nil {
		return labapi.Outcome{}, err
	}
	key := fmt.Sprint(scenario.ID, l.side)
	l.tries[key]++
	result := map[byte]verdict.Result{
		'P': passed, 'S': {Phase: verdict.Skipped}, 'E': {Phase: verdict.Error, Reason: verdict.ReasonGatewayUnsupported},
		'1': {Phase: verdict.Failed, Steps: make([]verdict.Step, 1)}, '2': {Phase: verdict.Failed, Steps: make([]verdict.Step, 2)},
	}[strings.Split(scenario.Title, "v")[l.side][l.tries[key]-1]]
	return labapi.Outcome{Result: result}, nil
}

func TestAComparison(t *testing.T) {
	for _, test := range []struct {
		title         string
		retries       int32
		verdict, line string
	}{
		{"22v2", 0, "Passed Passed", "StillFailing s1"},
		{"22v22", 1, "Passed Passed", "StillFailing s1"},
		{"2Pv2", 0, "Failed Regressed", "the baseline passed on a later try"},
		{"22v1", 0, "Failed Regressed", "the candidate fails sooner"},
		{"11v2", 0, "Error Undecided", "the candidate fails later"},
		{"Ev1", 0, "Failed ScenariosFailed", "Undecided s1: Error on the baseline, Failed on the candidate"},
		{"PvS", 0, "Error Undecided", "Undecided s1: Passed on the baseline, Skipped on the candidate"},
		{"Pv1P", 1, "Passed Passed", "Flaky s1"},
	} {
		t.Run(test.title, func(t *testing.T) {
			var progress strings.Builder
			w, tries := newWorld(t), map[string]int{}
			w.Progress, w.Install.Version, w.BaselineInstall.Version = &progress, "new", "old"
			w.Spec.Retries, w.Spec.CompareWith = test.retries, &v1alpha1.CompareWith{Gateway: v1alpha1.BaselineGateway{Image: "old"}, State: v1alpha1.StateFresh}
			w.Open = func(_ context.Context, options local.Options) (Lab, error) {
				return scriptedLab{fakeLab{world: w}, map[string]int{"old": 0, "new": 1}[options.Install.Version], tries}, nil
			}
			w.save(t, 0, "PvP")
			w.save(t, 1, test.title)
			prepared, err := w.load()
			if err != nil {
				t.Fatal(err)
			}
			outcome, err := w.Run(t.Context(), prepared)
			if err != nil || fmt.Sprint(outcome.Phase, " ", outcome.Reason) != test.verdict || !strings.Contains(progress.String(), test.line) {
				t.Fatalf("got %s %s: %s, %v\n%s", outcome.Phase, outcome.Reason, outcome.Message, err, &progress)
			}
			if summary := string(outcome.Files[report.SummaryFile]); outcome.Phase != verdict.Passed && !strings.Contains(summary, `"failed": 1`) {
				t.Errorf("the summary reads as a pass:\n%s", summary)
			}
			for side, letters := range strings.Split(test.title, "v") {
				if name := path.Join(artifact.AttemptDir("s1", side == 0, len(letters)), artifact.ResultFile); outcome.Files[name] == nil {
					t.Errorf("there is no %s", name)
				}
			}
		})
	}
}
