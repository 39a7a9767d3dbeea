// Package lint finds mistakes in scenario files without running them. It parses expressions and evaluates none.
//
// An error is a mistake that would fail the scenario or silently drop one of its checks. Anything that OpenClaw's
// runner could accept and run correctly is at most a warning.
package lint

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Severity says whether a finding keeps a scenario from running.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one mistake.
type Finding struct {
	catalog.Problem
	Severity Severity
	// lacking is true if the file may be right, and name something that this program does not have.
	lacking bool
}

// String returns one line that is safe for a terminal, in the form that editors link to the file.
func (f Finding) String() string {
	return text.Line(fmt.Sprintf("%s: %s: %s", f.Position(), f.Severity, f.Detail()))
}

// Linter checks scenarios that are read together, and whose patterns therefore share a budget.
type Linter struct{ patterns pattern.Budget }

// Check is Run.Check for a scenario on its own.
func Check(s *catalog.Scenario) error { return new(Linter).Check(s) }

// Scenario is Run.Scenario for a scenario on its own.
func Scenario(s *catalog.Scenario) []Finding { return new(Linter).Scenario(s) }

// Check refuses a scenario that has errors. Its error is of type catalog.Problems, and names line, step and key.
// It lets a helper that is lacking pass, so that the others of a run are not refused with it: the flow ends when it gets there.
func (r *Linter) Check(s *catalog.Scenario) error {
	var problems catalog.Problems
	for _, finding := range r.Scenario(s) {
		if finding.Severity == Error && !finding.lacking {
			problems = append(problems, finding.Problem)
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}

// Scenario returns the scenario's errors and warnings in line order.
func (r *Linter) Scenario(s *catalog.Scenario) []Finding {
	c := &checker{scenario: s, patterns: r.patterns.File()}
	c.checkKeys()
	c.checkMock()
	c.checkComments()
	if s.Flow != nil {
		c.checkFlow()
	}
	slices.SortStableFunc(c.findings, func(a, b Finding) int { return a.Line - b.Line })
	return c.findings
}

// Source returns the findings of all the source's files, by file and line: those that do not parse, ids that repeat,
// and what Scenario finds in the rest. It also returns how many files are scenarios that parse.
func Source(source catalog.Source) (findings []Finding, parsed int) {
	scenarios, problems := source.Parse()
	for _, problem := range problems {
		findings = append(findings, Finding{Problem: problem, Severity: Error})
	}
	var run Linter
	for _, s := range scenarios {
		findings = append(findings, run.Scenario(s)...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(strings.Compare(a.Source, b.Source), a.Line-b.Line) })
	return findings, len(scenarios)
}

// Paths prints the findings of files and directories, then a count. It fails if there is an error, or with
// strict a warning.
func Paths(out io.Writer, paths []string, strict bool) error {
	source, err := catalog.ReadPaths(paths...)
	if err != nil {
		return err
	}
	findings, parsed := Source(source)
	var text strings.Builder
	count := map[Severity]int{}
	for _, finding := range findings {
		count[finding.Severity]++
		fmt.Fprintln(&text, finding)
	}
	total := plural(count[Error], "error") + ", " + plural(count[Warning], "warning")
	failed := count[Error] > 0 || strict && count[Warning] > 0
	if !failed {
		fmt.Fprintf(&text, "%s: %s\n", plural(parsed, "scenario"), total)
	}
	if _, err := io.WriteString(out, text.String()); err != nil || !failed {
		return err
	}
	return fmt.Errorf("lint found %s", total)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// maxFindings bounds the work on one file, since each finding costs a search for the nearest name.
const maxFindings = 200

type checker struct {
	scenario *catalog.Scenario
	scope    scope
	patterns *pattern.File
	findings []Finding
	// told holds the files and the earlier messages of a chat scenario.
	told []string
}

// place is where in a flow something stands.
type place struct {
	step string
	line int
	// optional is true for code that a correct run may never reach: a branch, a handler or a failure message.
	optional bool
	// inMessage is true in an assertion's message, which only a run that has already failed evaluates.
	inMessage bool
}

func (p place) at(line int) place {
	p.line = line
	return p
}

func (c *checker) full() bool { return len(c.findings) > maxFindings }

func (c *checker) reportf(severity Severity, at place, format string, args ...any) {
	if at.inMessage {
		severity = Warning
	}
	c.add(severity, catalog.Problem{Line: at.line, Step: at.step, Message: fmt.Sprintf(format, args...)})
}

// reportUnknown is reportf for a name that the runtime does not have. In one of OpenClaw's files that is no slip.
func (c *checker) reportUnknown(severity Severity, isSlip bool, at place, format string, args ...any) {
	before := len(c.findings)
	if c.reportf(severity, at, format, args...); len(c.findings) > before && !c.full() {
		c.findings[before].lacking = !isSlip || needs.IsOpenClawsOwn(c.scenario)
	}
}

func (c *checker) add(severity Severity, problem catalog.Problem) {
	if c.full() {
		return
	}
	problem.Source = c.scenario.Source
	finding := Finding{Problem: problem, Severity: severity}
	if len(c.findings) == maxFindings {
		// What is not checked must not run as if it had been.
		finding.Severity, finding.Message = Error, fmt.Sprintf("more than %d findings; the rest of the file is not checked", maxFindings)
	}
	if !slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Problem == finding.Problem && f.Severity == finding.Severity }) {
		c.findings = append(c.findings, finding)
	}
}

func errorIf(sure bool) Severity {
	if sure {
		return Error
	}
	return Warning
}

// isTypo reports whether word can hardly be anything but a misspelt candidate. A word that extends one by a further
// word, as channelDriver does channel, may be a name from a newer OpenClaw.
func isTypo(word string, candidates []string) bool {
	closest := spelling.Closest(word, candidates)
	extends := strings.HasPrefix(word, closest) && len(word) > len(closest)+2
	return closest != "" && !extends
}
