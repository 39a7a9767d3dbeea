package suite

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// job is one scenario of a run.
type job struct {
	prepare.Entry
	attempts []verdict.Result
	// ended has the attempts and then the diagnosis, as the plan sees them.
	ended []plan.Ended
	// diagnosing is true once a diagnosis is to follow, and diagnosis is its result.
	diagnosing  bool
	diagnosis   verdict.Result
	previousLab string
	// done is true once no attempt is to follow.
	done bool
}

// run is touched by one goroutine only. The others send it their news as functions to call.
type run struct {
	*Session
	started time.Time
	lane    prepare.Lane
	// next is the entry for which a lab should be left as the spare, if any.
	next *prepare.Entry

	jobs, waiting  []*job
	slots          []*slot
	spans          []v1alpha1.LabSpan
	labsOpened     int
	teardownErrors []string
	untested       []string
	files          artifact.Files
	news           chan func()
	stop           context.CancelCauseFunc
}

func newRun(session *Session, entries []prepare.Entry, lane prepare.Lane, next *prepare.Entry) *run {
	r := &run{Session: session, started: time.Now(), lane: lane, next: next, files: artifact.Files{}, news: make(chan func())}
	for _, entry := range entries {
		r.jobs = append(r.jobs, &job{Entry: entry})
	}
	return r
}

// complete returns once every job has its verdict and every lab is gone.
func (r *run) complete(ctx context.Context) {
	ctx, r.stop = context.WithCancelCause(ctx)
	defer r.stop(nil)
	if r.showStatus("starting") {
		defer r.Status("")
	}
	for _, j := range r.jobs {
		if j.SkipReason == "" {
			r.waiting = append(r.waiting, j)
		} else {
			r.record(j, verdict.Result{Phase: verdict.Skipped, Reason: verdict.ReasonNotApplicable, Message: j.SkipReason})
		}
	}
	for {
		if ctx.Err() != nil {
			r.endWaiting(stopped(verdict.Result{}, context.Cause(ctx)), func(*job) bool { return true })
		}
		r.apply(ctx, r.decide())
		if len(r.slots) == 0 && len(r.waiting) == 0 {
			return
		}
		if len(r.slots) > 0 {
			(<-r.news)()
		}
	}
}

func (r *run) decide() plan.Decision {
	var waiting []plan.Waiting
	for _, j := range r.waiting {
		waiting = append(waiting, plan.Waiting{Setup: j.Setup, Isolated: j.Isolated, PreviousLab: j.previousLab})
	}
	var labs []plan.Lab
	for _, s := range r.slots {
		labs = append(labs, s.Lab)
	}
	return plan.Decide(waiting, labs, r.lane.Concurrency(int(r.Spec.Concurrency)))
}

func (r *run) apply(ctx context.Context, decision plan.Decision) {
	for _, name := range decision.Retire {
		r.retire(r.slot(name))
	}
	for _, assignment := range decision.Assign {
		j := r.waiting[assignment.Waiting]
		r.waiting[assignment.Waiting] = nil
		s := r.slot(assignment.Lab)
		if s == nil {
			s = r.addSlot(ctx, j.Entry)
		}
		r.start(ctx, s, j, assignment.Last)
	}
	r.waiting = slices.DeleteFunc(r.waiting, func(j *job) bool { return j == nil })
}

func (r *run) slot(name string) *slot {
	if i := slices.IndexFunc(r.slots, func(s *slot) bool { return s.Name == name }); i >= 0 {
		return r.slots[i]
	}
	return nil
}

func (r *run) addSlot(ctx context.Context, entry prepare.Entry) *slot {
	r.labsOpened++
	name := fmt.Sprintf("lab %d", r.labsOpened)
	s := r.spare
	if s.serves(entry) {
		r.spare = nil
	} else {
		r.printf("%s: Booting", name)
		s = r.newSlot(ctx, entry)
	}
	s.Name, s.Isolated, s.span, s.usedInRun = name, entry.Isolated, len(r.spans), false
	now := metav1.NowMicro()
	r.spans = append(r.spans, v1alpha1.LabSpan{Name: name, Opened: now, Booting: &now})
	r.slots = append(r.slots, s)
	return s
}

func (r *run) retire(s *slot) {
	remove := func() { r.slots = slices.DeleteFunc(r.slots, func(other *slot) bool { return other == s }) }
	if r.next != nil && r.spare == nil && (!s.Spent || s.resetDue) && s.serves(*r.next) {
		r.spare = s
		remove()
		return
	}
	s.Ending, r.spans[s.span].Ending = true, new(metav1.NowMicro())
	go func() {
		err := s.close()
		r.news <- func() {
			remove()
			for name, data := range s.receipts {
				r.files[path.Join("labs", strings.ReplaceAll(s.Name, " ", "-"), path.Join("/", name))] = data
			}
			if r.spans[s.span].Ended = new(metav1.NowMicro()); err != nil {
				r.teardownErrors = append(r.teardownErrors, fmt.Sprintf("the teardown of %s failed: %v", s.Name, err))
			}
		}
	}()
}

func (r *run) start(ctx context.Context, s *slot, j *job, last bool) {
	afterOthers := s.usedInRun
	s.Busy, s.used, s.usedInRun, j.previousLab = true, true, true, s.Name
	go func() {
		var outcome labapi.Outcome
		l, err := s.opened()
		if err == nil {
			outcome, err = l.Run(ctx, labapi.Attempt{Source: j.Scenario.Source, Definition: j.Scenario.Text, Named: j.Named, Last: last}, func(step string) {
				r.news <- func() {
					if !r.showStatus(j.Label() + ": " + step) {
						r.printf("%-9s %s: %s", "", j.Label(), step)
					}
				}
			})
		}
		if err != nil {
			outcome.Result = verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonRunnerFault, Message: err.Error()}
		}
		if failure, ok := errors.AsType[*verdict.Failure](err); ok {
			outcome.Result.Reason = failure.Reason
		}
		if ctx.Err() != nil && (err != nil || outcome.Result.Phase == verdict.Cancelled) {
			outcome.Result = stopped(outcome.Result, context.Cause(ctx))
		}
		r.news <- func() {
			s.Busy, s.Spent, outcome.Result.Lab = false, !outcome.Reusable, s.Name
			s.resetDue = last && !j.Isolated && outcome.Result.Clean()
			if l != nil && !j.Baseline {
				r.noteUntested(l.Untested())
			}
			j.ended = append(j.ended, plan.Ended{Phase: outcome.Result.Phase, Reason: outcome.Result.Reason, AfterOthers: afterOthers})
			r.finish(ctx, j, outcome.Result)
		}
	}()
}

func (r *run) finish(ctx context.Context, j *job, result verdict.Result) {
	if j.diagnosing {
		j.diagnosis = result
		r.printf("%-9s %s, alone in a new lab: %s", "Diagnosis", j.Label(), result.Phase)
	} else {
		r.record(j, result)
	}
	if plan.OrderDependent(j.ended) {
		r.printf("%-9s %s is %s", "", j.Label(), verdict.OrderDependence)
	}
	if j.diagnosing {
		r.failFast(j)
		return
	}
	live := r.lane.TouchesLiveService() || r.Credentials != nil
	if ctx.Err() == nil && plan.Retry(j.ended, j.Retries, live) {
		r.waiting, j.done = append(r.waiting, j), false
		return
	}
	if j.diagnosing = plan.Diagnose(j.ended, live) || j.Baseline && plan.Confirm(j.ended); j.diagnosing {
		r.waiting = append(r.waiting, j)
	}
	// A config that a flow itself broke says nothing about the set-up.
	if result.Step == "" && plan.BreaksSetup(result.Reason) {
		shared := verdict.Result{Phase: result.Phase, Reason: result.Reason, Message: result.Message}
		r.endWaiting(shared, func(other *job) bool { return other.Setup == j.Setup })
	}
	r.failFast(j)
}

// endWaiting gives the result to the waiting jobs that match. One that has run keeps its verdict.
func (r *run) endWaiting(result verdict.Result, matches func(*job) bool) {
	r.waiting = slices.DeleteFunc(r.waiting, func(j *job) bool {
		if matches(j) && len(j.attempts) == 0 {
			r.record(j, result)
		}
		return matches(j)
	})
}

func (r *run) record(j *job, result verdict.Result) {
	line := fmt.Sprintf("%-9s %s", result.Phase, j.Label())
	if result.StartedAt.IsZero() {
		result.StartedAt = time.Now()
		result.FinishedAt = result.StartedAt
	} else {
		line += fmt.Sprintf(" (%.1fs)", result.FinishedAt.Sub(result.StartedAt).Seconds())
	}
	j.attempts, j.done = append(j.attempts, result), true
	if result.Step != "" {
		line += fmt.Sprintf(" at step %q", result.Step)
	}
	r.printf("%s", line)
	r.showStatus("waiting for a lab")
	details := result.Notes
	if result.Phase != verdict.Passed {
		details = append([]string{result.Message, result.Transcript}, details...)
	}
	for text := range strings.Lines(text.Safe(strings.Join(details, "\n"))) {
		if text = strings.TrimRight(text, " \n"); text != "" {
			_, _ = fmt.Fprintf(r.Progress, "%18s%s\n", "", text)
		}
	}
}

func (r *run) showStatus(doing string) (shown bool) {
	done := 0
	for _, j := range r.jobs {
		if j.done {
			done++
		}
	}
	return r.Status != nil && r.Status(fmt.Sprintf("%d of %d done; %s", done, len(r.jobs), doing))
}

func (r *run) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(r.Progress, "%5.0fs  %s\n", time.Since(r.started).Seconds(), text.Line(fmt.Sprintf(format, args...)))
}
