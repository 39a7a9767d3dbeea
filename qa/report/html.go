package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

//go:embed html
var htmlFiles embed.FS

// flakyLabel stands in the place of the phase of a scenario that passed on a retry.
const flakyLabel = "Flaky"

// readingOrder puts what needs attention first.
var readingOrder = []string{string(verdict.Failed), string(verdict.Error), string(verdict.Cancelled), flakyLabel, string(verdict.Passed), string(verdict.Skipped)}

type htmlPage struct {
	Run
	Verdict, Summary string
	Pairs            compare.Pairs
	Answer           *Answer
	Findings         []shownFinding
	// Filters are the kinds and the areas that the findings have.
	Filters   []string
	Exercised string
	Facts     []Fact
	Cards     []card
	Rows      []timelineRow
	Spent     []segment
}

// card is one scenario, with its last attempt first.
type card struct {
	Anchor, Verdict, ID, Title, Source string
	Open                               bool
	Attempts                           []htmlAttempt
	Files                              []string
	Facts                              []fact
}

type htmlAttempt struct {
	verdict.Result
	Number      int
	Details     string
	Screenshots map[string]template.URL
}

func htmlReport(run Run, outcomes []outcome) ([]byte, error) {
	page := htmlPage{Run: run, Pairs: run.Pairs().With(compare.Changes...), Facts: RehearsalFacts(run.rehearsal())}
	for _, o := range outcomes {
		page.Cards = append(page.Cards, cardOf(o, ""))
	}
	page.Verdict, page.Summary, page.Answer, page.Findings = string(run.Phase), run.Counts, answerOf(run, true), run.findings()
	for _, filter := range []func(shownFinding) string{shownFinding.Kind, func(f shownFinding) string { return string(f.Area) }} {
		for _, found := range page.Findings {
			if !slices.Contains(page.Filters, filter(found)) {
				page.Filters = append(page.Filters, filter(found))
			}
		}
	}
	if run.Coverage != nil {
		page.Exercised = coverageLine(run.Coverage)
	}
	if run.Baseline != nil {
		baseline, err := outcomesOf(Run{Scenarios: run.Baseline.Scenarios})
		if err != nil {
			return nil, err
		}
		for _, o := range baseline {
			page.Cards = append(page.Cards, cardOf(o, " (on the baseline)"))
		}
	}
	slices.SortStableFunc(page.Cards, func(a, b card) int {
		return slices.Index(readingOrder, a.Verdict) - slices.Index(readingOrder, b.Verdict)
	})
	for i := range page.Cards {
		page.Cards[i].Anchor = fmt.Sprint("s", i+1)
	}
	page.Rows, page.Spent = timeline(run, page.Cards)

	layout, err := template.New("report.html").Funcs(template.FuncMap{
		"line": label, "text": head, "ending": tail, "ms": func(ms int64) string { return brief(time.Duration(ms) * time.Millisecond) },
		"took": func(start, end time.Time) string {
			return brief(time.Duration(elapsedMs(start, end)) * time.Millisecond)
		},
		"plain":  func(line string) string { return text.Safe(text.Head(line, maxTextBytes)) },
		"link":   func(name string) string { return (&url.URL{Path: "./" + name}).String() },
		"inChat": func(m v1alpha1.Moment) bool { return m.Kind == v1alpha1.MomentUser || m.Kind == v1alpha1.MomentBot },
	}).ParseFS(htmlFiles, "html/*")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = layout.Execute(&out, page)
	return out.Bytes(), err
}

func cardOf(o outcome, side string) card {
	c := card{Verdict: string(o.final.phase()), ID: o.scenario.ID + side, Title: o.scenario.Title, Source: o.scenario.Source, Files: o.files, Facts: o.measures.facts()}
	if o.flaky() {
		c.Verdict = flakyLabel
	}
	c.Open = o.final.status == verdict.StepFail && side == ""
	for _, a := range slices.Backward(append(slices.Clone(o.earlier), o.final)) {
		shown := htmlAttempt{Result: a.result, Number: a.number, Details: a.details, Screenshots: map[string]template.URL{}}
		shown.Phase = a.phase()
		for name, data := range a.result.Files {
			if IsScreenshot(data) {
				shown.Screenshots[name] = template.URL("data:" + http.DetectContentType(data) + ";base64," + base64.StdEncoding.EncodeToString(data)) //nolint:gosec // Both parts are ours.
			}
		}
		c.Attempts = append(c.Attempts, shown)
	}
	return c
}

// IsScreenshot says whether a file of evidence is a picture that the HTML report shows.
func IsScreenshot(data []byte) bool {
	kind := http.DetectContentType(data)
	return kind == "image/png" || kind == "image/jpeg"
}

func brief(d time.Duration) string {
	if d < time.Minute {
		return strings.Replace(fmt.Sprintf("%.1f s", d.Seconds()), ".0 ", " ", 1)
	}
	return fmt.Sprintf("%d min %d s", int(d.Minutes()), int(d.Seconds())%60)
}
