package flow

import (
	"slices"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/verdict"
)

// record is a flow's progress. Run reads it even if the flow's goroutine is stuck.
type record struct {
	mu     sync.Mutex
	onStep func(name string)
	steps  []verdict.Step
	// open is when the last of steps began, and zero once it has finished.
	open time.Time
	// source and line are the place that is running.
	source       string
	line         int
	notes        []string
	files        map[string][]byte
	observations []verdict.Observation
}

func (r *record) begin(name string) {
	r.reopen(name)
	if r.onStep != nil {
		r.onStep(name)
	}
}

// reopen adds a step without announcing it.
func (r *record) reopen(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps, r.open = append(r.steps, verdict.Step{Name: name}), time.Now()
}

// at returns the line that is running.
func (r *record) at() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.line
}

// reach notes the line that is running, and returns the one before.
func (r *record) reach(line int) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	line, r.line = r.line, line
	return line
}

// finish closes the open step and returns its name, or "" if there is none.
func (r *record) finish(status verdict.StepStatus, details string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.open.IsZero() {
		return ""
	}
	step := &r.steps[len(r.steps)-1]
	step.Status, step.Details, step.DurationMs = status, details, time.Since(r.open).Milliseconds()
	r.open = time.Time{}
	return step.Name
}

func (r *record) note(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.notes) < maxNotes && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *record) keep(name string, data []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files == nil {
		r.files = map[string][]byte{}
	}
	r.files[name] = data
}

func (r *record) observe(seen verdict.Observation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.observations = append(r.observations, seen)
}

func (r *record) observed() []verdict.Observation {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.observations)
}
