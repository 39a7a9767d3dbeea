// Package report renders a finished run in OpenClaw's three artifact formats, as JUnit and as a page.
package report

import (
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// The names of the files that Files returns.
const (
	MarkdownFile = "qa-suite-report.md"
	SummaryFile  = "qa-suite-summary.json"
	EvidenceFile = "qa-evidence.json"
	JUnitFile    = "junit.xml"
	HTMLFile     = "report.html"
	// AnswerFile is only for a comparison.
	AnswerFile = "summary.md"
)

// Run is everything that the artifacts say. Its text must be redacted already.
type Run struct {
	// Phase and Reason are the run's verdict, and Counts gives its counts in words.
	Phase          verdict.Phase
	Reason, Counts string
	Labs           []v1alpha1.LabSpan
	StartedAt      time.Time
	FinishedAt     time.Time
	// Lane gives the provider mode, the primary model, the driver and the channel.
	Lane           catalog.Capabilities
	AlternateModel string
	// LocalModel is true when a live lane's model is a local server, and no real service.
	LocalModel  bool
	Concurrency int
	// GatewayImage is empty for a Gateway that ran from an npm package.
	GatewayImage    string
	OpenClawVersion string
	// NodeVersion is the Gateway's, if known.
	NodeVersion string
	// ScenarioIDs are the ids that the user named, if any.
	ScenarioIDs []string
	// Errors are faults of the run as a whole, such as a failed teardown. Any of them keeps it from passing.
	Errors []string
	// Scenarios are the candidate's, if there is a Baseline.
	Scenarios []Scenario
	Baseline  *Baseline
	// Untested has a line for each part of the user's config that the run did not exercise.
	Untested []string
	// Coverage is nil unless the run has the whole pack my-bot.
	Coverage *v1alpha1.Coverage
}

// Scenario is one selected scenario and what became of it.
type Scenario struct {
	Scenario *catalog.Scenario
	// Attempts are in order, and the last one is the verdict. A skipped scenario has one attempt of phase Skipped
	// whose message is the reason. With none, the scenario is reported as cancelled before it started.
	Attempts []verdict.Result
	// Numbers gives each attempt's number if some are left out, as the other passes of a repeated scenario are.
	Numbers []int
	Measures
	// Diagnosis is how one more try in a new lab ended, if the scenario had no retry and failed after others or on a baseline.
	Diagnosis verdict.Phase
	// OrderDependent is true if the first attempt failed after others, and the next try passed.
	OrderDependent bool
	// Side is how the scenario ended as a comparison sees it. Only a run with a Baseline needs it.
	Side compare.Side
	// Rehearsal is true if this is the rehearsal of an upgrade, which has no other side.
	Rehearsal bool
	// Files are the paths of this scenario's stored evidence, relative to the report.
	Files []string
}
