package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// maxDiffLines bounds what the page shows of one difference.
const maxDiffLines = 400

// shownFinding is a finding with what only the user may see.
type shownFinding struct {
	compare.Finding
	// Private is the subject with the real ids. Before and After are each side's evidence.
	Private       string
	Before, After string
}

// Kind is Breaks, Accepted or Change.
func (f shownFinding) Kind() string {
	switch {
	case f.Fails():
		return "Breaks"
	case f.Breaks:
		return "Accepted"
	}
	return "Change"
}

func (r Run) findings() (shown []shownFinding) {
	if r.Baseline == nil {
		return nil
	}
	for _, f := range r.Baseline.Findings.List {
		before, after := observation(r.Baseline.Scenarios, f), observation(r.Scenarios, f)
		one := shownFinding{Finding: f, Private: f.Subject, Before: before.Evidence, After: after.Evidence}
		if private := cmp.Or(before.Private, after.Private); private != "" {
			one.Private = strings.TrimSuffix(f.Subject, f.Observed) + private
		}
		shown = append(shown, one)
	}
	return shown
}

// observation returns the zero value if the evidence was not stored.
func observation(scenarios []Scenario, f compare.Finding) verdict.Observation {
	for _, s := range scenarios {
		if s.Scenario.ID != f.Scenario || len(s.Attempts) == 0 {
			continue
		}
		last := s.Attempts[len(s.Attempts)-1]
		if f.Observed == "" {
			return verdict.Observation{Evidence: last.Message}
		}
		if i := slices.IndexFunc(last.Observations, func(o verdict.Observation) bool { return o.Subject == f.Observed }); i >= 0 {
			return last.Observations[i]
		}
	}
	return verdict.Observation{}
}

// diffRow is a line of each side's evidence. Class is "same", "differs", or "gap" for the lines that are left out.
type diffRow struct{ Class, Before, After string }

// Diff sets the two sides' evidence next to each other.
func (f shownFinding) Diff() (rows []diffRow) {
	if f.Before == f.After {
		return nil
	}
	before, after := strings.Split(f.Before, "\n"), strings.Split(f.After, "\n")
	line := func(lines []string, index, end int) string {
		if index >= end {
			return ""
		}
		return lines[index]
	}
	for i, group := range difflib.NewMatcher(before, after).GetGroupedOpCodes(2) {
		if i > 0 {
			rows = append(rows, diffRow{"gap", "…", "…"})
		}
		for _, op := range group {
			class := "differs"
			if op.Tag == 'e' {
				class = "same"
			}
			for n := range max(op.I2-op.I1, op.J2-op.J1) {
				rows = append(rows, diffRow{class, line(before, op.I1+n, op.I2), line(after, op.J1+n, op.J2)})
			}
		}
	}
	if len(rows) > maxDiffLines {
		return append(rows[:maxDiffLines], diffRow{"gap", "…", "…"})
	}
	return rows
}
