package report

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

type summary struct {
	Scenarios []summaryScenario   `json:"scenarios"`
	Counts    counts              `json:"counts"`
	Run       summaryRun          `json:"run"`
	Rehearsal *v1alpha1.Rehearsal `json:"rehearsal,omitempty"`
	Findings  []v1alpha1.Finding  `json:"findings,omitempty"`
	Coverage  *v1alpha1.Coverage  `json:"coverage,omitempty"`
	Answer    *Answer             `json:"answer,omitempty"`
}

type summaryScenario struct {
	Name           string             `json:"name"`
	Status         verdict.StepStatus `json:"status"`
	Steps          []step             `json:"steps"`
	Details        string             `json:"details,omitempty"`
	OrderDependent bool               `json:"orderDependent,omitempty"`
	Measures
}

// summaryRun has every key that OpenClaw's readers expect; those for features that we lack are always null or false.
type summaryRun struct {
	Status                      string   `json:"status"`
	StartedAt                   string   `json:"startedAt"`
	FinishedAt                  string   `json:"finishedAt"`
	ProviderMode                string   `json:"providerMode"`
	PrimaryModel                string   `json:"primaryModel"`
	PrimaryProvider             *string  `json:"primaryProvider"`
	PrimaryModelName            *string  `json:"primaryModelName"`
	AlternateModel              string   `json:"alternateModel"`
	AlternateProvider           *string  `json:"alternateProvider"`
	AlternateModelName          *string  `json:"alternateModelName"`
	FastMode                    bool     `json:"fastMode"`
	Concurrency                 int      `json:"concurrency"`
	ChannelDriver               *string  `json:"channelDriver"`
	Channel                     *string  `json:"channel"`
	ChannelCapabilityMatrixPath *string  `json:"channelCapabilityMatrixPath"`
	ChannelDriverSmokePath      *string  `json:"channelDriverSmokePath"`
	ScenarioIDs                 []string `json:"scenarioIds"`
	RuntimePair                 []string `json:"runtimePair"`
}

func summaryOf(run Run, outcomes []outcome) summary {
	s := summary{Scenarios: []summaryScenario{}, Counts: countsOf(outcomes), Rehearsal: run.rehearsal(), Run: summaryRun{
		Status:         "completed",
		StartedAt:      timestamp(run.StartedAt),
		FinishedAt:     timestamp(run.FinishedAt),
		ProviderMode:   label(run.Lane.ProviderMode),
		PrimaryModel:   label(run.Lane.PrimaryModel),
		AlternateModel: label(run.AlternateModel),
		Concurrency:    max(run.Concurrency, 1),
		ChannelDriver:  nullable(run.Lane.Driver),
		Channel:        nullable(run.Lane.Channel),
	}}
	s.Run.PrimaryProvider, s.Run.PrimaryModelName = splitModel(run.Lane.PrimaryModel)
	s.Run.AlternateProvider, s.Run.AlternateModelName = splitModel(run.AlternateModel)
	s.Coverage, s.Answer = run.Coverage, answerOf(run, true)
	for _, found := range run.findings() {
		s.Findings = append(s.Findings, found.Finding.Finding)
	}
	for _, id := range run.ScenarioIDs {
		s.Run.ScenarioIDs = append(s.Run.ScenarioIDs, label(id))
	}
	for _, o := range outcomes {
		details := o.final.details
		if o.flaky() {
			details = cmp.Or(details, "flaky: passed after a retry")
		}
		s.Scenarios = append(s.Scenarios, summaryScenario{
			Name: label(o.scenario.Title), Status: o.final.status, Steps: o.final.steps, Details: details, OrderDependent: o.orderDependent,
			Measures: o.measures,
		})
	}
	return s
}

// Failures returns the title and the details of each scenario that fails in a SummaryFile.
func Failures(summaryFile []byte) (failures []string) {
	var s summary
	_ = json.Unmarshal(summaryFile, &s) // A run with no report has none to tell of.
	for _, scenario := range s.Scenarios {
		if scenario.Status == verdict.StepFail {
			failures = append(failures, scenario.Name+": "+scenario.Details)
		}
	}
	return failures
}

func splitModel(ref string) (provider, name *string) {
	before, after, found := strings.Cut(ref, "/")
	if !found {
		return nil, nil
	}
	return nullable(before), nullable(after)
}
