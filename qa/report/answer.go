package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const (
	// maxAnswerLines bounds each list of an answer, which must fit on a screen.
	maxAnswerLines = 10
	maxAnswerBytes = 400
)

// Answer is what a comparison tells someone who must decide on a change. Its texts are safe single lines.
type Answer struct {
	Headline string    `json:"headline"`
	Sections []Section `json:"sections"`
}

// Section is one list of an answer.
type Section struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

// answerOf returns nil for a run with no baseline. Unless private is set, it has none of the user's own text, and only short ids.
func answerOf(run Run, private bool) *Answer {
	if run.Baseline == nil {
		return nil
	}
	a := &Answer{Headline: headline(run)}
	add := func(title string, lines ...string) {
		if more := len(lines) - maxAnswerLines; more > 1 {
			lines = append(lines[:maxAnswerLines], fmt.Sprintf("and %d more, in %s", more, HTMLFile))
		}
		for i, line := range lines {
			lines[i] = text.Line(line)
		}
		if len(lines) > 0 {
			a.Sections = append(a.Sections, Section{title, lines})
		}
	}
	var breaking, accepted, changes []shownFinding
	var ids []string
	for _, f := range run.findings() {
		if !private {
			f.Private = f.Subject
		}
		switch {
		case f.Fails():
			breaking, ids = append(breaking, f), append(ids, f.ID)
		case f.Breaks:
			accepted = append(accepted, f)
		default:
			changes = append(changes, f)
		}
	}
	add("Breaks", slices.Concat(upgradeLines(run.rehearsal(), private), scenarioLines(run, compare.Pair.Fails, private), findingLines(breaking))...)
	add("Undecided", scenarioLines(run, func(p compare.Pair) bool { return p.Blocks() && !p.Fails() }, private)...)
	add("To do", toDo(run, ids)...)
	add("Accepted", findingLines(accepted)...)
	add("Changes", findingLines(changes)...)
	add("Untested", untestedLines(run)...)
	return a
}

func headline(run Run) string {
	change := "this change on OpenClaw " + label(run.OpenClawVersion)
	switch before := run.Baseline.OpenClawVersion; {
	case before == "" || run.OpenClawVersion == "":
		// A lab that never started has told no version.
		change = "this change"
	case before != run.OpenClawVersion:
		change = "the upgrade from OpenClaw " + label(before) + " to " + label(run.OpenClawVersion)
	}
	switch run.Phase {
	case verdict.Passed:
		if c := run.Coverage; c != nil && len(c.ChangedUnexercised) > 0 {
			return "Safe as far as checked: no check found that " + change + " breaks your bot, but none covers some of the changed settings"
		}
		return "Safe: no check found that " + change + " breaks your bot"
	case verdict.Failed:
		return "Not safe: " + change + " breaks your bot"
	}
	return "Not known: the check gave no verdict"
}

// findingLines joins the findings that differ alike, and takes the areas in turn, so that the first lines show each.
func findingLines(findings []shownFinding) (lines []string) {
	type kind struct {
		area               v1alpha1.Area
		set, before, after string
	}
	var kinds []kind
	subjects, turns, perArea := map[kind][]string{}, map[kind]int{}, map[v1alpha1.Area]int{}
	for _, f := range findings {
		k := kind{f.Area, "", f.Baseline, f.Candidate}
		item, set, inSet := strings.Cut(f.Private, compare.Among)
		if inSet {
			k.set = compare.Among + set
		}
		if subjects[k] == nil {
			kinds, turns[k] = append(kinds, k), perArea[f.Area]
			perArea[f.Area]++
		}
		subjects[k] = append(subjects[k], item)
	}
	slices.SortStableFunc(kinds, func(a, b kind) int { return turns[a] - turns[b] })
	for _, k := range kinds {
		named, limit, separator := subjects[k], 3, "; "
		if k.set != "" {
			limit, separator = 8, ", "
		}
		if more := len(named) - limit; more > 1 {
			named = append(named[:limit:limit], fmt.Sprintf("and %d more", more))
		}
		lines = append(lines, fmt.Sprintf("%s: %s%s: %s → %s", k.area, strings.Join(named, separator), k.set, k.before, k.after))
	}
	return lines
}

func upgradeLines(r *v1alpha1.Rehearsal, private bool) []string {
	if r == nil || r.Outcome != v1alpha1.UpgradeBroken && r.Outcome != v1alpha1.UpgradeNeedsRepair {
		return nil
	}
	line := "The upgrade: the new version does not work on the old one's state"
	if r.Outcome == v1alpha1.UpgradeNeedsRepair {
		line += " until that is repaired"
	}
	if private && len(r.Lost) > 0 {
		line += ": " + text.Head(r.Lost[0], maxAnswerBytes)
	}
	return []string{line}
}

// scenarioLines tells of the pairs that match. A Gateway that will not start gives all the same cause, which is told once.
func scenarioLines(run Run, matches func(compare.Pair) bool, private bool) (lines []string) {
	for _, pair := range run.Pairs() {
		if !matches(pair) || pair.Candidate.FindingID != "" && pair.Baseline.Phase == verdict.Passed {
			continue
		}
		side, where := pair.Candidate.Try, "candidate"
		if !pair.Fails() && pair.Baseline.Phase != verdict.Passed {
			side, where = pair.Baseline.Try, "baseline"
		}
		line := fmt.Sprintf("%s: %s on the %s", pair.ID, side, where)
		if side.IsGatewayFault() {
			line = fmt.Sprintf("The %s does not run (%s)", where, side.Reason)
		}
		if keys := openclaw.RefusedKeys(side.Message); side.Reason == verdict.ReasonConfigRejected && keys != nil {
			line += ": " + strings.Join(keys, "; ")
		} else if private && side.Message != "" {
			line += ": " + text.Head(text.Line(side.Message), maxAnswerBytes)
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

func toDo(run Run, breaking []string) (lines []string) {
	if r := run.rehearsal(); r != nil && r.Outcome == v1alpha1.UpgradeNeedsRepair {
		lines = append(lines, "Stop the Gateway, and run `"+openclaw.DoctorCommand+"` with the new version")
	}
	if r := run.rehearsal(); r != nil && r.Rollback == v1alpha1.RollbackUnsafe {
		lines = append(lines, "Make a backup first: the old version does not work on the state that the new one leaves")
	}
	if len(breaking) > 0 {
		lines = append(lines, "If all those findings are meant: --accept "+strings.Join(breaking, ",")+" (in a suite, compareWith.accept)")
	}
	if unused := run.Baseline.Findings.UnusedAccepts; len(unused) > 0 {
		lines = append(lines, "Take these out of accept, since no finding has them: "+strings.Join(unused, ", "))
	}
	return lines
}

// missingPart matches the lines about a whole part of the bot that a lab lacks.
var missingPart = regexp.MustCompile(`not confined|plugin|mcp\.servers`)

func untestedLines(run Run) (lines []string) {
	if c := run.Coverage; c != nil {
		if len(c.ChangedUnexercised) > 0 {
			lines = append(lines, "These settings differ, and no check exercises them: "+strings.Join(c.ChangedUnexercised, ", "))
		}
		lines = append(lines, coverageLine(c))
	}
	lines = append(lines, run.Baseline.Findings.Untested...)
	missing := slices.DeleteFunc(slices.Clone(run.Untested), func(line string) bool { return !missingPart.MatchString(line) })
	if lines = append(lines, missing...); len(missing) < len(run.Untested) {
		lines = append(lines, "What else the lab has replaced, such as secrets, is in "+HTMLFile)
	}
	return lines
}

func coverageLine(c *v1alpha1.Coverage) string {
	return fmt.Sprintf("A check exercises %d of the config's %d settings (%d%%)", c.Exercised, c.Settings, 100*c.Exercised/cmp.Or(c.Settings, 1))
}

// AnswerIn returns the lines for a terminal of the answer in a SummaryFile, or none.
func AnswerIn(summaryFile []byte) (lines []string) {
	var s summary
	if _ = json.Unmarshal(summaryFile, &s); s.Answer == nil { // A run with no report has none.
		return nil
	}
	lines = []string{"", text.Line(s.Answer.Headline)}
	for _, section := range s.Answer.Sections {
		lines = append(lines, "  "+text.Line(section.Title))
		for _, line := range section.Lines {
			lines = append(lines, "    "+text.Line(line))
		}
	}
	return append(lines, "")
}

// markdown returns the answer as the comment of a pull request.
func (a *Answer) markdown() []byte {
	var p page
	fmt.Fprintf(&p, "### %s\n", inline(a.Headline))
	for _, section := range a.Sections {
		fmt.Fprintf(&p, "\n**%s**\n\n", section.Title)
		for _, line := range section.Lines {
			fmt.Fprintf(&p, "- %s\n", inline(line))
		}
	}
	return p.Bytes()
}
