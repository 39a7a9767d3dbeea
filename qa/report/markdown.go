package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// page is Markdown being written. Everything that a user or a bot wrote goes through item or inline.
type page struct{ bytes.Buffer }

func markdown(run Run, outcomes []outcome) []byte {
	var p page
	c := countsOf(outcomes)
	p.WriteString("# OpenClaw QA Scenario Suite\n\n")
	p.item(0, "Started", timestamp(run.StartedAt))
	p.item(0, "Finished", timestamp(run.FinishedAt))
	p.item(0, "Duration ms", strconv.FormatInt(elapsedMs(run.StartedAt, run.FinishedAt), 10))
	p.item(0, "Passed", strconv.Itoa(c.Passed))
	p.item(0, "Failed", strconv.Itoa(c.Failed))
	if c.Skipped > 0 {
		p.item(0, "Skipped", strconv.Itoa(c.Skipped))
	}
	if flaky := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return !o.flaky() }); len(flaky) > 0 {
		p.item(0, "Flaky", strconv.Itoa(len(flaky)))
	}
	p.rehearsal(RehearsalFacts(run.rehearsal()))
	p.comparison(run)
	p.untested(run.Untested)
	p.WriteString("\n## Scenarios\n")
	for _, o := range outcomes {
		p.scenario(o)
	}
	p.WriteString("\n## Notes\n\n")
	p.item(0, "Transport", label(strings.Join(slices.Compact([]string{run.Lane.Driver, run.channel()}), ", channel ")))
	p.item(0, "Provider", label(run.Lane.ProviderMode))
	p.item(0, "Primary model", label(run.Lane.PrimaryModel))
	p.item(0, "Alternate model", label(run.AlternateModel))
	p.item(0, "Concurrency", strconv.Itoa(max(run.Concurrency, 1)))
	p.item(0, "Gateway image", label(run.GatewayImage))
	p.item(0, "OpenClaw version", label(run.OpenClawVersion))
	return p.Bytes()
}

func (p *page) scenario(o outcome) {
	fmt.Fprintf(p, "\n### %s\n\n", inline(label(o.scenario.Title)))
	p.item(0, "Status", o.final.status)
	if o.flaky() {
		p.item(0, "Flaky", fmt.Sprintf("passed on attempt %d", len(o.earlier)+1))
	}
	for _, fact := range o.measures.facts() {
		p.item(0, fact.Name, fact.Text)
	}
	p.attempt(0, o.final)
	for _, a := range o.earlier {
		p.item(0, fmt.Sprintf("Attempt %d of %d", a.number, o.attempts()), a.status)
		p.attempt(1, a)
	}
	if o.scenario != runErrorsEntry {
		p.item(0, "Id", label(o.scenario.ID))
	}
	for _, file := range o.files {
		p.item(0, "Evidence", label(file))
	}
}

func (p *page) attempt(depth int, a attempt) {
	p.item(depth, "Details", a.details)
	p.item(depth, "Posture", label(a.result.Posture.Explain()))
	if a.result.RoundTripMs > 0 {
		p.item(depth, "Round trip ms", strconv.FormatInt(a.result.RoundTripMs, 10))
	}
	if len(a.steps) > 0 {
		fmt.Fprintf(p, "%s- Steps:\n", indent(depth))
	}
	for _, s := range a.steps {
		mark := " "
		if s.Status == verdict.StepPass {
			mark = "x"
		}
		fmt.Fprintf(p, "%s- [%s] %s\n", indent(depth+1), mark, inline(s.Name))
		p.item(depth+2, "Details", s.Details)
	}
	if a.status == verdict.StepPass {
		return
	}
	p.item(depth, "Transcript", tail(a.result.Transcript))
	for _, note := range a.result.Notes {
		p.item(depth, "Note", head(note))
	}
}

// item writes a bullet for a safe text, unless it is empty. The fence of a longer text is indented under the bullet,
// so that none of its lines can pass for a heading or a status, even to grep.
func (p *page) item(depth int, name, text string) {
	if text == "" {
		return
	}
	if !strings.Contains(text, "\n") {
		fmt.Fprintf(p, "%s- %s: %s\n", indent(depth), name, inline(text))
		return
	}
	margin, ticks := indent(depth+1), fence(text)
	fmt.Fprintf(p, "%s- %s:\n%s%stext\n", indent(depth), name, margin, ticks)
	for line := range strings.SplitSeq(text, "\n") {
		p.WriteString(strings.TrimRight(margin+line, " ") + "\n")
	}
	p.WriteString(margin + ticks + "\n")
}

func indent(depth int) string { return strings.Repeat("  ", depth) }

func (r Run) channel() string { return cmp.Or(r.Lane.Channel, r.Lane.Driver) }
