package upgrade

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/verdict"
)

// record makes a rehearsal's result. Every text of a lab's goes through shown or describe.
type record struct {
	onStep func(string)
	// private is true if the lab has a user's own state, so that nothing which the Gateway or the bot says may be shown.
	private bool

	result verdict.Result
	found  v1alpha1.Rehearsal
	passes bool
}

// described is an error whose text is fit to be shown.
type described string

func (d described) Error() string { return string(d) }

func (r *record) step(name string, do func() error) error {
	r.onStep(name)
	began, err := time.Now(), do()
	step := verdict.Step{Name: name, Status: verdict.StepPass, DurationMs: time.Since(began).Milliseconds()}
	if err != nil {
		step.Status, step.Details = verdict.StepFail, r.shown(err)
		// A caller may put its own words before it.
		if failure, known := errors.AsType[*verdict.Failure](err); known {
			err = &verdict.Failure{Reason: failure.Reason, Message: step.Details}
		}
	}
	r.result.Steps = append(r.result.Steps, step)
	return err
}

// counted matches the line with which a built-in pair for a user's state says what is lost, and the start of the
// words that a lab has for a Gateway that ends. Neither can hold anything of the user's.
var counted = regexp.MustCompile(`(?m)^\d+ of \d+ [a-z ]+$|the Gateway (exited with code \d+|rejected its config|has stopped answering)|^plugin \S+ did not load`)

// hidden stands for a text that could quote a user's own state.
const hidden = "the details are not shown, since they could quote your state"

func (r *record) shown(err error) string {
	if _, fit := errors.AsType[described](err); fit || !r.private {
		return err.Error()
	}
	if failure, known := errors.AsType[*verdict.Failure](err); known && failure.Reason == verdict.ReasonStateUnavailable {
		return err.Error()
	}
	return cmp.Or(counted.FindString(err.Error()), hidden)
}

// describe says where and how a finding went wrong.
func (r *record) describe(f finding) string {
	message := r.shown(errors.New(f.Message))
	if r.private && message == hidden {
		message = f.Reason + "; " + message
	}
	if f.Step == "" {
		return message
	}
	return fmt.Sprintf("step %q: %s", f.Step, message)
}

func (r *record) line(f finding) string {
	if f.pair == nil {
		return "the Gateway does not start: " + r.describe(f)
	}
	return f.pair.ID + ": " + r.describe(f)
}

func (r *record) lines(findings []finding) (lines []string) {
	for _, f := range findings {
		lines = append(lines, r.line(f))
	}
	return lines
}

// show makes a finding's chat that of the result.
func (r *record) show(f finding) {
	if !r.private {
		r.result.Transcript, r.result.Trace, r.result.Notes = f.Transcript, f.Trace, f.Notes
	}
}

// blame makes a stage's losses the result's cause. It names them all, and explains the first.
func (r *record) blame(s *stage, reason, lead string) {
	var ids []string
	for _, f := range s.lost {
		if f.pair != nil {
			ids = append(ids, f.pair.ID)
		}
	}
	r.found.Lost = r.lines(s.lost)
	cause := r.found.Lost[0]
	if len(ids) > 1 {
		cause = "it loses " + strings.Join(ids, ", ") + "; " + cause
	}
	r.result.Reason, r.result.Message = reason, lead+", "+cause
	r.show(s.lost[0])
}

// count notes how much a pair has found of a user's state.
func (r *record) count(p *pair) {
	if !r.private {
		return
	}
	number := func(name string) (n int32) {
		value, _ := p.vars[name].(json.RawMessage)
		_ = json.Unmarshal(value, &n) // Each of the built-in pairs sets it.
		return n
	}
	counts := cmp.Or(r.found.OwnState, &v1alpha1.StateCounts{})
	r.found.OwnState = counts
	*map[string]*int32{"sessions": &counts.Sessions, "jobs": &counts.Jobs, "memories": &counts.Memories, "pairings": &counts.Pairings}[p.ID] = number("count")
	if number("count") > 0 && number("tried") == 0 {
		r.found.Untested = append(r.found.Untested, "your "+p.ID+" were counted, but none that was tried works on the baseline")
	}
}

const lineBytes = 900

// finish returns the result of a rehearsal that ended with err.
func (r *record) finish(err error) verdict.Result {
	result := r.result
	for _, lines := range [][]string{r.found.Lost, r.found.LostOnRollback, r.found.Untested} {
		for i := range lines {
			lines[i] = text.Ends(lines[i], lineBytes)
		}
	}
	result.Rehearsal = &r.found
	switch {
	case err != nil:
		failure, known := errors.AsType[*verdict.Failure](err)
		if result.Phase, result.Reason, result.Message = verdict.Error, verdict.ReasonRunnerFault, r.shown(err); known {
			result.Reason, result.Message = failure.Reason, err.Error()
		}
		r.found.Outcome, r.found.Rollback = "", ""
	case !r.passes:
		result.Phase = verdict.Failed
	default:
		result = verdict.Result{Phase: verdict.Passed, Steps: result.Steps, Rehearsal: result.Rehearsal}
		// What did not fail the rehearsal must not read as a failure of it.
		for i, step := range result.Steps {
			if step.Status == verdict.StepFail {
				result.Steps[i].Status = verdict.StepSkip
			}
		}
	}
	return result
}
