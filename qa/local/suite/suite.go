// Package suite runs a prepared suite in local labs, by the plan and the retry rules that the operator follows.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Session runs scenarios with one suite's settings, once or again and again.
type Session struct {
	Spec    *v1alpha1.QASuiteSpec
	Install local.Install
	// BaselineInstall is the OpenClaw of compareWith.
	BaselineInstall local.Install
	// Untested is that of the prepared run.
	Untested []string
	// Checkouts has fetched the entries' checkouts. It may be nil if they have none.
	Checkouts *local.Checkouts
	// Credentials is nil unless the labs need a credential.
	Credentials *locallease.Source
	// Progress gets a line for each thing that happens.
	Progress io.Writer
	// Status, unless nil, says how far the run has come. If that is shown, the steps get no lines of their own.
	Status func(text string) (shown bool)

	// open stands in for local.Open in unit tests.
	open func(context.Context, local.Options) (lab, error)
	// spare is a lab that waits for the next run, while files are being watched.
	spare *slot
}

// Outcome is a finished run.
type Outcome struct {
	Phase verdict.Phase
	// Reason and Message say why the run has that phase.
	Reason, Message string
	// Files are the reports and the evidence.
	Files artifact.Files
	// Report is what the reports were made from.
	Report report.Run
}

// Run runs the entries and returns once their labs are gone. If ctx ends, what is unfinished is Cancelled.
func (s *Session) Run(ctx context.Context, entries []prepare.Entry) (Outcome, error) {
	return s.run(ctx, entries, nil)
}

// run leaves a spare lab for the entry next, unless that is nil.
func (s *Session) run(ctx context.Context, entries []prepare.Entry, next *prepare.Entry) (Outcome, error) {
	lane, err := prepare.LaneOf(s.Spec.LabSettings)
	if err != nil {
		return Outcome{}, err
	}
	limit := s.Spec.GetTimeout()
	timeout := &verdict.Failure{Reason: verdict.ReasonTimedOut, Message: fmt.Sprintf("the run took longer than %s", limit)}
	limited, cancel := context.WithTimeoutCause(ctx, limit, timeout)
	defer cancel()
	r := newRun(s, entries, lane, next)
	if !lane.Transport.Isolated {
		channel, err := s.Install.HoldChannel(limited, lane.Channel, func() {
			r.printf("Labs on channel %s run one at a time, and another run has it", lane.Channel)
		})
		if err != nil {
			return Outcome{}, fmt.Errorf("wait for channel %s: %w", lane.Channel, err)
		}
		defer func() { _ = channel.Close() }()
	}
	if s.Spec.CompareWith == nil {
		r.printf("%s on OpenClaw %s", report.Scenarios(len(entries)), s.Install.Version)
	} else {
		r.printf("%s on OpenClaw %s, and on a baseline with %s", report.Scenarios(len(entries)/2), s.Install.Version, s.BaselineInstall.Version)
	}
	r.noteUntested(s.Untested)
	r.complete(limited)

	summary := lane.Report()
	summary.StartedAt, summary.FinishedAt, summary.Labs = r.started, time.Now(), r.spans
	summary.Concurrency, summary.ScenarioIDs = lane.Concurrency(int(s.Spec.Concurrency)), s.Spec.Select.IDs
	summary.OpenClawVersion, summary.NodeVersion = s.Install.Version, s.Install.NodeVersion
	summary.Errors, summary.Untested = r.teardownErrors, r.untested
	if s.Spec.CompareWith != nil {
		summary.Baseline = &report.Baseline{OpenClawVersion: s.BaselineInstall.Version}
	}
	return r.conclude(summary)
}

func (r *run) conclude(summary report.Run) (Outcome, error) {
	outcome := Outcome{Files: r.files}
	var ids []string
	for _, j := range r.jobs {
		ids = append(ids, j.Scenario.ID)
	}
	names := artifact.Names(ids)
	for _, j := range r.jobs {
		files, err := j.evidence(names[j.Scenario.ID])
		if err != nil {
			return Outcome{}, err
		}
		maps.Copy(outcome.Files, files)
		summary.Add(report.Scenario{
			Scenario: j.Scenario, Attempts: j.attempts, Diagnosis: j.diagnosis.Phase, OrderDependent: plan.OrderDependent(j.ended),
			Side: j.side(), Files: slices.Sorted(maps.Keys(files)),
		}, j.Baseline)
	}
	outcome.Phase, outcome.Reason, outcome.Message = summary.Verdict()
	r.printChanges(summary)
	for _, text := range summary.Errors {
		outcome.Message += "; " + text
	}
	outcome.Report = summary
	reports, err := report.Files(summary)
	maps.Copy(outcome.Files, reports)
	return outcome, err
}

// evidence returns the result and the files of each attempt and of the diagnosis.
func (j *job) evidence(name string) (artifact.Files, error) {
	files := artifact.Files{}
	for i, result := range append(slices.Clip(j.attempts), j.diagnosis) {
		if result.Phase == "" {
			continue
		}
		record, own, err := artifact.OfAttempt(artifact.AttemptDir(name, j.Baseline, i+1), result)
		if err != nil {
			return nil, err
		}
		maps.Copy(files, record)
		maps.Copy(files, own)
	}
	return files, nil
}

// stopped is the result of a scenario that the end of the run cut short or kept from starting.
func stopped(result verdict.Result, cause error) verdict.Result {
	result.Phase, result.Reason, result.Message = verdict.Cancelled, verdict.ReasonCancelled, "the run was interrupted"
	if failure, ok := errors.AsType[*verdict.Failure](cause); ok {
		result.Reason, result.Message = failure.Reason, failure.Message
	}
	if result.Reason == verdict.ReasonTimedOut {
		result.Phase = verdict.Error
	}
	return result
}
