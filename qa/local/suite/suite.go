// Package suite is the local back end of qa/run: it carries out the steps of a run in labs on this machine.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/local/locallease"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// Session runs scenarios with one suite's settings, once or again and again.
type Session struct {
	Spec    *v1alpha1.QASuiteSpec
	Install local.Install
	// BaselineInstall is the OpenClaw of compareWith.
	BaselineInstall local.Install
	// State is that of compareWith.stateFrom.
	State local.State
	// Open opens a lab, as OpenProcesses does.
	Open func(context.Context, local.Options) (Lab, error)
	// Checkouts has fetched the entries' checkouts. It may be nil if they have none.
	Checkouts *local.Checkouts
	// Credentials is nil unless the labs need a credential.
	Credentials *locallease.Source
	// Progress gets a line for each thing that happens.
	Progress io.Writer
	// Status, unless nil, says how far the run has come. If that is shown, the steps get no lines of their own.
	Status func(text string) (shown bool)

	// spare is a lab that waits for the next run, while files are being watched.
	spare *slot
}

// Outcome is a finished run.
type Outcome struct {
	run.Summary
	// Files are the reports and the evidence.
	Files artifact.Files
	// Report is what the reports were made from.
	Report report.Run
}

// Run carries out a prepared run, and returns once its labs are gone. If ctx ends, the run is cancelled.
func (s *Session) Run(ctx context.Context, prepared prepare.Run) (Outcome, error) {
	return s.run(ctx, prepared, nil)
}

// run leaves a spare lab for the entry next, unless that is nil.
func (s *Session) run(ctx context.Context, prepared prepare.Run, next *prepare.Entry) (Outcome, error) {
	lane, err := prepare.LaneOf(s.Spec.LabSettings)
	if err != nil {
		return Outcome{}, err
	}
	status := &v1alpha1.RunStatus{Run: &v1alpha1.Run{Number: 1}, StartTime: new(metav1.Now()), Coverage: prepared.Coverage}
	status.Gateway.Version, status.BaselineGateway.Version = s.Install.Version, s.BaselineInstall.Version
	r := &activeRun{
		Session: s, entries: prepared.Entries, next: next, news: make(chan func()),
		labs: map[string]*openLab{}, evidence: map[*run.Scenario]artifact.Files{}, receipts: artifact.Files{},
		state: run.State{
			Spec: s.Spec, Status: status, Total: prepared.Selected, Concurrency: lane.Concurrency(int(s.Spec.Concurrency)),
			Scenarios: run.Plan(status.Run.Number, prepared.Entries, prepared.Live || s.Credentials != nil),
		},
	}
	run.NoteRehearsals(status, r.state.Scenarios)
	if !lane.Transport.Isolated {
		channel, err := r.holdChannel(ctx, lane.Channel)
		if err != nil {
			return Outcome{}, err
		}
		defer func() { _ = channel.Close() }()
	}
	switch {
	case s.Spec.CompareWith == nil:
		r.printf("%s on OpenClaw %s", report.Scenarios(prepared.Selected), s.Install.Version)
	case prepared.Selected == 0:
		r.printf("The upgrade from OpenClaw %s to %s", s.BaselineInstall.Version, s.Install.Version)
	default:
		r.printf("%s on OpenClaw %s, and on a baseline with %s", report.Scenarios(prepared.Selected), s.Install.Version, s.BaselineInstall.Version)
	}
	r.noteUntested(prepared.Untested)
	return r.publish(r.complete(ctx))
}

// holdChannel waits for a channel that serves one run at a time. The wait counts towards the run's timeout.
func (r *activeRun) holdChannel(ctx context.Context, channel string) (io.Closer, error) {
	limit := r.Spec.GetTimeout()
	r.state.Status.Run.Deadline = &metav1.Time{Time: time.Now().Add(limit)}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run reached its timeout of %s", limit))
	defer cancel()
	held, err := r.Install.HoldChannel(ctx, channel, func() {
		r.printf("Labs on channel %s run one at a time, and another run has it", channel)
	})
	if err != nil {
		return nil, fmt.Errorf("wait for channel %s: %w", channel, err)
	}
	return held, nil
}

func (r *activeRun) publish(sum run.Summary) (Outcome, error) {
	for _, pair := range sum.Pairs.Changed() {
		r.printf("%s", report.ChangeLine(pair.Status()))
	}
	for _, fact := range report.RehearsalFacts(sum.Rehearsal) {
		r.printf("%s", fact)
	}
	content, err := run.Report(r.state, sum, func(scenario *run.Scenario) artifact.Files { return r.evidence[scenario] })
	if err != nil {
		return Outcome{}, err
	}
	content.NodeVersion = r.Install.NodeVersion
	files, err := report.Files(content)
	if err := cmp.Or(r.evidenceErr, err); err != nil {
		return Outcome{}, err
	}
	maps.Copy(files, r.receipts)
	for _, evidence := range r.evidence {
		maps.Copy(files, evidence)
	}
	return Outcome{Summary: sum, Files: files, Report: content}, nil
}
