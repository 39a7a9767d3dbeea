package run

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

func saw(value string) verdict.Result {
	return verdict.Result{Phase: verdict.Passed, Observations: []verdict.Observation{{
		Observation: v1alpha1.Observation{Area: v1alpha1.AreaAccess, Subject: "a DM from …23", Value: value, Stake: v1alpha1.StakeBreaks},
		Private:     "a DM from +15550123", Evidence: "<b>PRIVATE</b> " + value,
	}}}
}

// compared returns a run of one scenario, after those tries on the baseline and one on the candidate, and its reports.
func compared(t *testing.T, accept []string, candidate verdict.Result, baseline ...verdict.Result) (State, Summary, map[string][]byte) {
	t.Helper()
	s, evidence := stateOf(""), artifact.Files{}
	s.Total, s.Spec.CompareWith = 1, &v1alpha1.CompareWith{Accept: accept}
	for i, tries := range [][]verdict.Result{baseline, {candidate}} {
		scenario := tried(v1alpha1.ScenarioPlan{ID: "a", Baseline: i == 0}, "")
		for _, result := range tries {
			scenario.Status = Begin(scenario, v1alpha1.Attempt{Lab: "lab"}, now)
			scenario.Status, _ = Record(scenario, labapi.Outcome{Result: result}, now)
			evidence[scenario.AttemptDir(scenario.Status.Tries())+"/"+artifact.ResultFile], _ = json.Marshal(result)
		}
		s.Scenarios = append(s.Scenarios, scenario)
	}
	sum := Summarize(s)
	content, err := Report(s, sum, func(*Scenario) artifact.Files { return evidence })
	if err != nil {
		t.Fatal(err)
	}
	files, err := report.Files(content)
	if err != nil {
		t.Fatal(err)
	}
	return s, sum, files
}

func TestAFindingFailsTheRunUntilItIsAccepted(t *testing.T) {
	_, sum, files := compared(t, nil, saw("ignored"), saw("answered"))
	if sum.Phase != verdict.Failed || sum.Reason != compare.ReasonBreaks || !strings.Contains(sum.Message, "answered → ignored") ||
		!strings.Contains(string(files[report.JUnitFile]), "<failure") {
		t.Fatalf("got %+v, and:\n%s", sum, files[report.JUnitFile])
	}
	id := sum.Findings.List[0].ID
	if answer := strings.Join(report.AnswerIn(files[report.SummaryFile]), "\n"); !strings.Contains(answer, "Not safe") || !strings.Contains(answer, "--accept "+id) {
		t.Errorf("the answer is:\n%s", answer)
	}
	_, sum, files = compared(t, []string{id}, saw("ignored"), saw("answered"))
	if sum.Phase != verdict.Passed || !strings.Contains(string(files[report.JUnitFile]), `failures="0" errors="0"`) {
		t.Errorf("with it accepted: %+v", sum)
	}
}

func TestOnlyTheTerminalAndThePageHaveTheUsersText(t *testing.T) {
	s, sum, files := compared(t, nil, saw("ignored"), saw("answered"))
	public, _ := json.Marshal([]any{s.Scenarios[0].Status, s.Scenarios[1].Status, sum.Message, sum.Findings, string(files[report.AnswerFile])})
	if strings.Contains(string(public), "15550123") || strings.Contains(string(public), "PRIVATE") {
		t.Errorf("got %s", public)
	}
	page, terminal := string(files[report.HTMLFile]), strings.Join(report.AnswerIn(files[report.SummaryFile]), "\n")
	if !strings.Contains(terminal, "+15550123") || !strings.Contains(page, "&lt;b&gt;PRIVATE&lt;/b&gt; ignored") {
		t.Errorf("the terminal has:\n%s\nand the page:\n%s", terminal, page)
	}
}

func TestABaselineThatPassesItsDiagnosisIsComparedByThat(t *testing.T) {
	if _, sum, _ := compared(t, nil, saw("ignored"), failedAt(1), saw("answered")); sum.Phase != verdict.Failed {
		t.Errorf("got %+v", sum)
	}
}

func TestObservationsThatAStatusCannotHoldAreNoPass(t *testing.T) {
	huge := saw(strings.Repeat("x", maxObservationBytes))
	if _, sum, _ := compared(t, nil, huge, saw("answered")); sum.Phase != verdict.Error {
		t.Errorf("got %s", sum.Phase)
	}
}
