package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Files renders the run as each of the formats, by file name.
func Files(run Run) (map[string][]byte, error) {
	outcomes, err := outcomesOf(run)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{MarkdownFile: markdown(run, outcomes)}
	if answer := answerOf(run, false); answer != nil {
		files[AnswerFile] = answer.markdown()
	}
	for name, document := range map[string]any{SummaryFile: summaryOf(run, outcomes), EvidenceFile: evidenceOf(run, outcomes)} {
		data, err := json.MarshalIndent(document, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("encode %s: %w", name, err)
		}
		files[name] = append(data, '\n')
	}
	if files[JUnitFile], err = junit(run, outcomes); err != nil {
		return nil, fmt.Errorf("encode %s: %w", JUnitFile, err)
	}
	if files[HTMLFile], err = htmlReport(run, outcomes); err != nil {
		return nil, fmt.Errorf("render %s: %w", HTMLFile, err)
	}
	return files, nil
}

// outcome is a scenario as all the files tell it.
type outcome struct {
	scenario       *catalog.Scenario
	final          attempt
	earlier        []attempt
	files          []string
	orderDependent bool
	measures       Measures
}

// attempt is a result in OpenClaw's terms, which know only pass, fail and skip. Its status, details and steps
// are safe to print.
type attempt struct {
	result  verdict.Result
	number  int
	status  verdict.StepStatus
	details string
	steps   []step
}

type step struct {
	Name    string             `json:"name"`
	Status  verdict.StepStatus `json:"status"`
	Details string             `json:"details,omitempty"`
}

type counts struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// runErrorsEntry carries the errors of the run as a whole. The formats have no place for them, and a reader that
// only counts failures would otherwise take a run whose teardown failed for a pass.
var runErrorsEntry = &catalog.Scenario{ID: "clawqa-run", Title: "Errors of the run"}

func outcomesOf(run Run) ([]outcome, error) {
	var outcomes []outcome
	for i, s := range run.Scenarios {
		if s.Scenario == nil {
			return nil, fmt.Errorf("scenario %d of the run has no definition", i)
		}
		results := s.Attempts
		if len(results) == 0 {
			results = []verdict.Result{{Phase: verdict.Cancelled, Message: "the run ended before this scenario started"}}
		}
		attempts := make([]attempt, len(results))
		for i, result := range results {
			attempts[i] = attemptOf(result)
			if attempts[i].number = i + 1; s.Numbers != nil {
				attempts[i].number = s.Numbers[i]
			}
		}
		attempts[0].diagnose(s)
		last := len(attempts) - 1
		o := outcome{scenario: s.Scenario, final: attempts[last], earlier: attempts[:last], files: s.Files, orderDependent: s.OrderDependent, measures: s.Measures}
		outcomes = append(outcomes, o)
	}
	run.Errors = slices.Concat(run.Errors, comparisonErrors(run, countsOf(outcomes)))
	if len(run.Errors) > 0 {
		result := verdict.Result{Phase: verdict.Error, Step: "run", Message: strings.Join(run.Errors, "\n")}
		outcomes = append(outcomes, outcome{scenario: runErrorsEntry, final: attemptOf(result)})
	}
	return outcomes, nil
}

func attemptOf(result verdict.Result) attempt {
	a := attempt{result: result, status: verdict.StepFail, details: head(result.Message), steps: []step{}}
	for _, s := range result.Steps {
		a.steps = append(a.steps, step{Name: label(s.Name), Status: s.Status, Details: head(s.Details)})
	}
	failedStep := slices.IndexFunc(a.steps, func(s step) bool { return s.Status == verdict.StepFail })
	switch {
	case result.Phase == verdict.Passed && failedStep < 0:
		a.status = verdict.StepPass
	case result.Phase == verdict.Skipped:
		a.status, a.details = verdict.StepSkip, cmp.Or(a.details, "skipped")
	case result.Phase == verdict.Failed || result.Phase == verdict.Passed:
		if failedStep >= 0 {
			a.details = cmp.Or(a.details, a.steps[failedStep].Details)
		}
		a.details = cmp.Or(a.details, "failed")
	default:
		// The status will say fail, so the details must say that the Gateway may not be to blame.
		prefix := label(string(cmp.Or(result.Phase, verdict.Error)))
		if result.Reason != "" && result.Reason != prefix {
			prefix += " (" + label(result.Reason) + ")"
		}
		a.details = prefix + ": " + cmp.Or(a.details, "no verdict")
	}
	if a.status == verdict.StepFail && failedStep < 0 {
		a.steps = append(a.steps, step{Name: cmp.Or(label(result.Step), "lab"), Status: verdict.StepFail, Details: a.details})
	}
	return a
}

// diagnose adds to a scenario's first attempt what the next try showed.
func (a *attempt) diagnose(s Scenario) {
	switch {
	case s.OrderDependent:
		a.details += " (" + verdict.OrderDependence + ")"
	case s.Diagnosis == verdict.Failed:
		a.result.Notes = append(slices.Clip(a.result.Notes), "It also failed alone in a new lab, so what ran before it is not the cause.")
	case s.Diagnosis != "":
		a.result.Notes = append(slices.Clip(a.result.Notes), "It ran after other scenarios, and its try alone in a new lab ended as "+label(string(s.Diagnosis))+".")
	}
}

func (o outcome) flaky() bool {
	return o.final.status == verdict.StepPass && len(o.earlier) > 0 && o.measures.Repeats == nil
}

// attempts is how many there were.
func (o outcome) attempts() int {
	if repeats := o.measures.Repeats; repeats != nil {
		return int(repeats.Ended)
	}
	return len(o.earlier) + 1
}

func countsOf(outcomes []outcome) counts {
	c := counts{Total: len(outcomes)}
	for _, o := range outcomes {
		switch o.final.status {
		case verdict.StepPass:
			c.Passed++
		case verdict.StepSkip:
			c.Skipped++
		default:
			c.Failed++
		}
	}
	return c
}

// timestamp is JavaScript's toISOString.
func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func elapsedMs(start, end time.Time) int64 {
	if start.IsZero() || end.Before(start) {
		return 0
	}
	return end.Sub(start).Milliseconds()
}

// nullable returns nil, which is JSON's null, for blank text.
func nullable(text string) *string {
	if text = label(text); text == "" {
		return nil
	}
	return &text
}
