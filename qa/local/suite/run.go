package suite

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// activeRun carries out the steps of one run. One goroutine touches it; the others send it their news as functions to call.
type activeRun struct {
	*Session
	state run.State
	// entries are what each of the state's scenarios was planned from.
	entries []prepare.Entry
	// next is the entry for which a lab should be left as the spare, if any.
	next *prepare.Entry
	// labs has the state's labs by name.
	labs map[string]*openLab
	// evidence has the files of each scenario's tries, and receipts those of the labs.
	evidence map[*run.Scenario]artifact.Files
	receipts artifact.Files
	// evidenceErr is the first error in making those files.
	evidenceErr error
	news        chan func()
}

// openLab is a slot in a run.
type openLab struct {
	*slot
	// span is its index in the run's spans.
	span int
	// trying is done when its try has been recorded.
	trying sync.WaitGroup
}

// complete returns once the run has its verdict.
func (r *activeRun) complete(ctx context.Context) run.Summary {
	if r.showStatus("starting") {
		defer r.Status("")
	}
	for interrupted := ctx.Done(); ; {
		if r.state.Cancelled = ctx.Err() != nil; r.state.Cancelled {
			interrupted = nil
		}
		step := run.Next(r.state, time.Now())
		if r.apply(ctx, step) {
			continue
		}
		if sum := run.Summarize(r.state); sum.Phase.Final() {
			return sum
		}
		var deadline <-chan time.Time
		if step.Wake > 0 {
			deadline = time.After(step.Wake)
		}
		select {
		case news := <-r.news:
			news()
		case <-deadline:
		case <-interrupted:
		}
	}
}

// apply takes a step, and says whether there was anything to do.
func (r *activeRun) apply(ctx context.Context, step run.Step) (acted bool) {
	stops := step.Run.Stop != r.state.Status.Run.Stop
	*r.state.Status.Run = step.Run
	for _, settled := range step.Settle {
		scenario := r.state.Scenarios[settled.Scenario]
		if scenario.Status = settled.Status; len(settled.Status.Attempts) == 0 {
			r.printResult(scenario, verdict.Result{Phase: settled.Status.Phase, Message: runstatus.CauseOf(&settled.Status.RunStatus).Message})
		}
	}
	for _, name := range step.Retire {
		r.retire(name)
	}
	for _, start := range step.Start {
		if start.Attempt.Lab == "" {
			start.Attempt.Lab = r.open(ctx, start.Scenario)
			start.Attempt.LabUID = types.UID(start.Attempt.Lab)
		}
		r.start(r.state.Scenarios[start.Scenario], start.Attempt)
	}
	return stops || len(step.Settle)+len(step.Retire)+len(step.Start) > 0
}

// open adds a lab for a scenario, and returns its name. A first attempt may have the spare.
func (r *activeRun) open(ctx context.Context, index int) (name string) {
	scenario, status := r.state.Scenarios[index], r.state.Status
	name, lab := fmt.Sprint("lab ", len(status.Spans)+1), &openLab{slot: r.spare, span: len(status.Spans)}
	if scenario.Status.Tries() == 0 && r.spare.serves(r.entries[index]) && !r.spare.spent {
		r.spare = nil
	} else {
		r.printf("%s: Booting", name)
		lab.slot = r.newSlot(ctx, r.entries[index])
	}
	now := metav1.NowMicro()
	status.Spans = append(status.Spans, v1alpha1.LabSpan{Name: name, Opened: now, Booting: &now})
	r.labs[name] = lab
	r.state.Labs = append(r.state.Labs, run.Lab{
		LabSummary: v1alpha1.LabSummary{Name: name, UID: types.UID(name), Run: status.Run.Number}, Setup: scenario.Setup, Isolated: scenario.Isolated,
	})
	return name
}

// retire tears a lab down, or keeps it as the spare.
func (r *activeRun) retire(name string) {
	lab, status := r.labs[name], r.state.Status
	named := func(lab run.Lab) bool { return lab.Name == name }
	remove := func() {
		r.state.Labs = slices.DeleteFunc(r.state.Labs, named)
		delete(r.labs, name)
	}
	if r.next != nil && r.spare == nil && lab.serves(*r.next) {
		r.spare = lab.slot
		remove()
		return
	}
	r.state.Labs[slices.IndexFunc(r.state.Labs, named)].Ending = true
	status.Spans[lab.span].Ending = new(metav1.NowMicro())
	lab.interrupt()
	go func() {
		lab.trying.Wait()
		receipts, err := lab.close()
		r.news <- func() {
			remove()
			status.Spans[lab.span].Ended = new(metav1.NowMicro())
			for file, data := range receipts {
				r.receipts[path.Join("labs", strings.ReplaceAll(name, " ", "-"), path.Join("/", file))] = data
			}
			if err != nil {
				status.TeardownErrors = runstatus.AddLines(status.TeardownErrors, name+": "+err.Error())
			}
		}
	}()
}

func (r *activeRun) start(scenario *run.Scenario, try v1alpha1.Attempt) {
	scenario.Status = run.Begin(scenario, try, time.Now())
	lab, request := r.labs[try.Lab], run.Request(scenario)
	// It is spent until the try says otherwise, so that a lab which is busy never becomes the spare.
	lab.used, lab.spent, lab.resetDue = true, true, false
	lab.trying.Go(func() {
		outcome := lab.try(request, func(step string) { r.news <- func() { r.printStep(scenario, step) } })
		r.news <- func() {
			lab.spent, lab.resetDue = !outcome.Reusable, request.Last && !scenario.Isolated && outcome.Result.Clean()
			if opened, _ := lab.opened(); opened != nil && !scenario.Baseline {
				r.noteUntested(opened.Untested())
			}
			r.record(scenario, try.Lab, outcome)
		}
	})
}

func (r *activeRun) record(scenario *run.Scenario, lab string, outcome labapi.Outcome) {
	if outcome.Result.Phase == verdict.Cancelled {
		outcome.Result = run.Interrupted(outcome.Result, lab, nil, r.state.Status.Run.Stop)
	}
	outcome.Result.Lab = lab
	wasDiagnosis := scenario.Status.Diagnosis != nil
	scenario.Status, _ = run.Record(scenario, outcome, time.Now())

	record, files, err := artifact.OfAttempt(scenario.AttemptDir(scenario.Status.Tries()), outcome.Result)
	maps.Copy(files, record)
	maps.Copy(files, r.evidence[scenario])
	r.evidence[scenario], r.evidenceErr = files, cmp.Or(r.evidenceErr, err)

	if wasDiagnosis {
		r.printf("%-9s %s, alone in a new lab: %s", "Diagnosis", scenario.Label(), outcome.Result.Phase)
	} else {
		r.printResult(scenario, outcome.Result)
	}
	if scenario.Status.OrderDependent {
		r.printf("%-9s %s is %s", "", scenario.Label(), verdict.OrderDependence)
	}
}
