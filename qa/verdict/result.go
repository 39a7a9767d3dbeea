// Package verdict holds what one attempt at a scenario found, and the rules that add attempts up to a run's verdict.
package verdict

import (
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// Phase is how an attempt, a scenario or a run ended.
type Phase = v1alpha1.Phase

const (
	// Passed means that every check ran and held.
	Passed = v1alpha1.PhasePassed
	// Failed means that the Gateway misbehaved.
	Failed = v1alpha1.PhaseFailed
	// Error means that we could not find out.
	Error = v1alpha1.PhaseError
	// Skipped means that the scenario does not apply, or proves nothing, on this lane.
	Skipped = v1alpha1.PhaseSkipped
	// Cancelled means that the work was stopped before it had a verdict.
	Cancelled = v1alpha1.PhaseCancelled
)

// OrderDependence is the label of a failure that what ran before it may have caused.
const OrderDependence = "order-dependent: it failed after other scenarios, and passed alone in a new lab"

// AccountOpening starts the part of a failure's message that gives what the Gateway and the mock said about it.
const AccountOpening = "Why:\n"

// StepStatus is a step's outcome, spelt as OpenClaw's reports spell it.
type StepStatus = string

// The outcomes of a step.
const (
	StepPass StepStatus = "pass"
	StepFail StepStatus = "fail"
	StepSkip StepStatus = "skip"
)

// Step is one step that ran. The steps after a failed one are not listed.
type Step = v1alpha1.Step

// Result is the complete outcome of one attempt. Its text is redacted before it leaves the runner.
type Result struct {
	Phase Phase `json:"phase"`
	// Reason is one of the Reason constants; it is empty for a pass.
	Reason string `json:"reason,omitempty"`
	// Message says what was expected and what happened instead.
	Message string `json:"message,omitempty"`
	// Step names the step that ended the attempt, unless it passed.
	Step  string `json:"step,omitempty"`
	Steps []Step `json:"steps,omitempty"`
	// Line is the line of the scenario's file at which the flow stopped, or zero.
	Line int `json:"line,omitempty"`
	// Transcript is the end of the conversation, so that a failure shows what the bot said.
	Transcript string `json:"transcript,omitempty"`
	Trace      Trace  `json:"trace,omitempty"`
	// Lab names the lab that the attempt ran in.
	Lab string `json:"lab,omitempty"`
	// Notes are observations that help to explain a failure, such as a model request that no rule answered.
	Notes      []string  `json:"notes,omitempty"`
	StartedAt  time.Time `json:"startedAt"`
	FinishedAt time.Time `json:"finishedAt"`
	// LiveChannel is true if the attempt talked to a real chat service.
	LiveChannel bool `json:"liveChannel,omitempty"`
	// Posture is empty on a lane that states none.
	Posture Posture `json:"posture,omitempty"`
	// RoundTripMs is the time from the first stimulus to the answer that the flow waited for, or zero if none came.
	RoundTripMs int64 `json:"roundTripMs,omitempty"`
	// ReplyMs has the time from each of the flow's messages to the bot's next one.
	ReplyMs []int32        `json:"replyMs,omitempty"`
	Usage   v1alpha1.Usage `json:"usage,omitzero"`
	// Findings are the entries of a script's own evidence.
	Findings []Finding `json:"findings,omitempty"`
	// Observations are what the attempt saw the bot do.
	Observations []Observation `json:"observations,omitempty"`
	// Rehearsal is set by the rehearsal of an upgrade.
	Rehearsal *v1alpha1.Rehearsal `json:"rehearsal,omitempty"`
	// Files is evidence by relative slash-separated name, such as "gateway.log".
	Files map[string][]byte `json:"files,omitempty"`
}

// Observation is one thing that a check saw, with its evidence.
type Observation struct {
	v1alpha1.Observation
	// Private is the subject with the real ids, if it has any. Evidence is what the bot said or was sent. Neither is
	// for a status.
	Private  string `json:"private,omitempty"`
	Evidence string `json:"evidence,omitempty"`
}

// Finding is one entry of the evidence that a script wrote.
type Finding struct {
	Kind  string `json:"kind,omitempty"`
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Primary and Secondary are coverage ids.
	Primary   []string `json:"primary,omitempty"`
	Secondary []string `json:"secondary,omitempty"`
	// Status is pass, fail, blocked or skipped, and Reason explains any but the first.
	Status string `json:"status"`
	Reason string `json:"reason,omitempty"`
	WallMs int64  `json:"wallMs,omitempty"`
}

// Failure is why something has no verdict. It is an error, so that a reason can travel through calls.
type Failure struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (f *Failure) Error() string { return f.Message }

// Clean reports whether the attempt ended in a way after which its lab may be reset and used again.
func (r Result) Clean() bool { return r.Phase == Passed || r.Phase == Skipped }
