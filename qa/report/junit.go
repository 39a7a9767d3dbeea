package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

type junitSuite struct {
	XMLName   xml.Name    `xml:"testsuite"`
	Name      string      `xml:"name,attr"`
	Tests     int         `xml:"tests,attr"`
	Failures  int         `xml:"failures,attr"`
	Errors    int         `xml:"errors,attr"`
	Skipped   int         `xml:"skipped,attr"`
	Time      string      `xml:"time,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	// Flaky and Rerun hold the earlier attempts of a pass and of a failure, as Maven's Surefire writes them.
	Flaky []junitProblem `xml:"flakyFailure"`
	Rerun []junitProblem `xml:"rerunFailure"`
	Out   string         `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func seconds(ms int64) string { return fmt.Sprintf("%.3f", float64(ms)/1000) }

func junit(run Run, outcomes []outcome) ([]byte, error) {
	suite := junitSuite{Name: "clawqa", Time: seconds(elapsedMs(run.StartedAt, run.FinishedAt)), Timestamp: timestamp(run.StartedAt)}
	pairs := map[string]compare.Pair{}
	for _, pair := range run.Pairs() {
		pairs[pair.ID] = pair
	}
	add := func(o outcome) {
		if pair, compared := pairs[o.scenario.ID]; compared && o.scenario != runErrorsEntry {
			o = asCompared(o, pair)
		}
		c := junitCase{
			Name: label(o.scenario.ID), Class: strings.TrimSuffix("clawqa."+label(o.scenario.Theme), "."), File: label(o.scenario.Source),
			Time: seconds(elapsedMs(o.final.result.StartedAt, o.final.result.FinishedAt)), Out: label(o.scenario.Title),
		}
		earlier := &c.Rerun
		switch o.final.phase() {
		case verdict.Passed:
			earlier = &c.Flaky
		case verdict.Skipped:
			c.Skipped, suite.Skipped = &junitProblem{Message: label(o.final.details)}, suite.Skipped+1
		case verdict.Failed:
			c.Failure, suite.Failures = new(problemOf(o.final)), suite.Failures+1
		default:
			c.Error, suite.Errors = new(problemOf(o.final)), suite.Errors+1
		}
		for _, a := range o.earlier {
			*earlier = append(*earlier, problemOf(a))
		}
		suite.Tests, suite.Cases = suite.Tests+1, append(suite.Cases, c)
	}
	for _, o := range outcomes {
		add(o)
	}
	for _, found := range run.findings() {
		if found.Fails() && found.Observed != "" {
			result := verdict.Result{Phase: verdict.Failed, Reason: compare.ReasonBreaks, Message: found.String()}
			add(outcome{scenario: &catalog.Scenario{ID: found.ID, Theme: "findings", Title: found.Subject}, final: attemptOf(result)})
		}
	}
	// A reader of this format takes a run with no failure for a pass.
	if run.Phase != verdict.Passed && suite.Failures+suite.Errors == 0 {
		result := verdict.Result{Phase: verdict.Error, Reason: run.Reason, Message: run.Counts}
		if run.Reason == verdict.ReasonNothingRan {
			result.Message = "no scenario ran, and a skip is no pass"
		}
		add(outcome{scenario: runErrorsEntry, final: attemptOf(result)})
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, data), err
}

// asCompared makes a candidate's outcome red if its pair rules out a pass, and only then.
func asCompared(o outcome, pair compare.Pair) outcome {
	result := o.final.result
	result.Message = strings.TrimSpace(ChangeLine(pair.Status()) + "\n" + o.final.details)
	switch {
	case pair.Fails():
		result.Phase = verdict.Failed
	case pair.Blocks():
		result.Phase, result.Reason = verdict.Error, compare.ReasonUndecided
	case pair.Change() == compare.StillFailing, pair.Candidate.Accepted:
		result.Phase, o.earlier = verdict.Skipped, nil
	default:
		return o
	}
	o.final.result, o.final.details = result, result.Message
	return o
}

func problemOf(a attempt) junitProblem {
	parts := []string{a.details, tail(a.result.Transcript), head(strings.Join(a.result.Notes, "\n"))}
	if a.result.Step != "" {
		parts[0] = "At the step " + label(a.result.Step) + ": " + a.details
	}
	return junitProblem{Message: label(a.details), Type: label(cmp.Or(a.result.Reason, string(a.phase()))), Text: strings.TrimSpace(strings.Join(parts, "\n\n"))}
}

// phase is the result's, unless that claims a pass which its steps deny.
func (a attempt) phase() verdict.Phase {
	if a.result.Phase == verdict.Passed && a.status != verdict.StepPass {
		return verdict.Failed
	}
	return cmp.Or(a.result.Phase, verdict.Error)
}
