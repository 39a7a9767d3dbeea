package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// Baseline is the Gateway that an upgrade check compares with, and what the same scenarios did there.
type Baseline struct {
	GatewayImage    string
	OpenClawVersion string
	Scenarios       []Scenario
	// Rehearsal is nil unless the candidate was started on the baseline's state.
	Rehearsal *v1alpha1.Rehearsal
	Findings  compare.Findings
}

// Add adds a scenario to the candidate's or to the baseline's.
func (r *Run) Add(scenario Scenario, baseline bool) {
	if !baseline {
		r.Scenarios = append(r.Scenarios, scenario)
		return
	}
	r.Baseline = cmp.Or(r.Baseline, &Baseline{})
	r.Baseline.Scenarios = append(r.Baseline.Scenarios, scenario)
}

// Pairs returns each scenario on both sides, or nil for a run with no baseline.
func (r Run) Pairs() compare.Pairs {
	if r.Baseline == nil {
		return nil
	}
	var sides []compare.Ended
	for i, s := range slices.Concat(r.Scenarios, r.Baseline.Scenarios) {
		if !s.Rehearsal {
			sides = append(sides, compare.Ended{ID: s.Scenario.ID, Baseline: i >= len(r.Scenarios), Side: s.Side})
		}
	}
	return compare.Join(sides)
}

// comparisonErrors keeps a reader that only counts the candidate's failures from taking a failed check for a pass.
func comparisonErrors(run Run, candidate counts) []string {
	if run.Baseline == nil || run.Phase == verdict.Passed || candidate.Failed > 0 {
		return nil
	}
	return []string{"against the baseline: " + run.Counts}
}

func (p *page) comparison(run Run) {
	if run.Baseline == nil {
		return
	}
	pairs := run.Pairs()
	p.WriteString("\n## Comparison\n\n")
	p.item(0, "Baseline", label(run.Baseline.OpenClawVersion+" "+run.Baseline.GatewayImage))
	p.item(0, "Candidate", label(run.OpenClawVersion+" "+run.GatewayImage))
	p.item(0, "Outcome", pairs.String())
	p.WriteString("\n| Change | Scenario | Baseline | Candidate | Why |\n|---|---|---|---|---|\n")
	cell := func(text string) string { return strings.ReplaceAll(inline(label(text)), "|", `\|`) }
	for _, pair := range pairs.With(compare.Changes...) {
		fmt.Fprintf(p, "| %s | %s | %s | %s | %s |\n", pair.Change().Words(), cell(pair.ID), cell(pair.Baseline.String()), cell(pair.Candidate.String()), pair.Why())
	}
	if findings := run.findings(); len(findings) > 0 {
		p.WriteString("\n| Finding | Id | Subject | Baseline | Candidate |\n|---|---|---|---|---|\n")
		for _, f := range findings {
			fmt.Fprintf(p, "| %s | %s | %s | %s | %s |\n", f.Kind(), cell(f.ID), cell(f.Subject), cell(f.Baseline), cell(f.Candidate))
		}
	}
	// The candidate's details follow under Scenarios.
	for _, s := range run.Baseline.Scenarios {
		if n := len(s.Attempts); n > 0 && (s.Attempts[n-1].Phase == verdict.Failed || s.Attempts[n-1].Phase == verdict.Error) {
			fmt.Fprintf(p, "\n#### On the baseline: %s\n\n", inline(label(s.Scenario.ID)))
			p.attempt(0, attemptOf(s.Attempts[n-1]))
			for _, file := range s.Files {
				p.item(0, "Evidence", label(file))
			}
		}
	}
}

func (p *page) untested(lines []string) {
	if len(lines) > 0 {
		p.WriteString("\n## Untested\n\n")
	}
	for _, line := range lines {
		p.item(0, "Untested", label(line))
	}
}

// ChangeLine tells in a line of progress what became of a scenario.
func ChangeLine(change v1alpha1.Change) string {
	line := fmt.Sprintf("%s %s: %s on the baseline, %s on the candidate", change.Change, change.ID, change.Baseline, change.Candidate)
	if change.Why != "" {
		line += "; " + change.Why
	}
	return line
}
