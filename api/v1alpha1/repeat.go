package v1alpha1

import "fmt"

// Repeats counts the runs of a scenario that is repeated. Each run is an attempt.
type Repeats struct {
	// asked is the number of runs that were asked for. Unset means 0.
	// +optional
	Asked int32 `json:"asked,omitempty"`

	// needed is how many of them must pass. Unset means 0.
	// +optional
	Needed int32 `json:"needed,omitempty"`

	// passed is how many have passed. Unset means 0.
	// +optional
	Passed int32 `json:"passed,omitempty"`

	// failed is how many have ended as Failed. Unset means 0.
	// +optional
	Failed int32 `json:"failed,omitempty"`

	// ended is how many have ended, in any way. Unset means 0.
	// +optional
	Ended int32 `json:"ended,omitempty"`

	// shown is the number, counted from 1, of the attempt that stands for the verdict, and whose steps the status has.
	// It is never unset.
	// +optional
	Shown int32 `json:"shown,omitempty"`
}

// Verdict is what the runs so far have settled, and empty while the rest can still change it. Only the Gateway's
// own failures make it Failed.
func (r Repeats) Verdict() Phase {
	spare := r.Asked - r.Needed
	switch {
	case r.Passed >= r.Needed:
		return PhasePassed
	case r.Failed > spare:
		return PhaseFailed
	case r.Ended-r.Passed > spare:
		return PhaseError
	}
	return ""
}

// String reads like "7 of 10 runs passed (70%), and 9 must".
func (r Repeats) String() string {
	line := fmt.Sprintf("%d of %d runs passed (%d%%), and %d must", r.Passed, r.Ended, 100*r.Passed/max(r.Ended, 1), r.Needed)
	if r.Ended < r.Asked {
		line += fmt.Sprintf("; %d more were asked for", r.Asked-r.Ended)
	}
	return line
}

// Usage is what an attempt asked of the model.
type Usage struct {
	// requests is the number of the model's answers. Unset means 0.
	// +optional
	Requests int32 `json:"requests,omitempty"`

	// inputTokens counts what the model was sent, cached or not. Unset means 0.
	// +optional
	InputTokens int64 `json:"inputTokens,omitempty"`

	// outputTokens counts what the model wrote. Unset means 0.
	// +optional
	OutputTokens int64 `json:"outputTokens,omitempty"`

	// estimated is true if the mock has counted a token for each four bytes. Unset or false means that the figures are
	// the model's own.
	// +optional
	Estimated bool `json:"estimated,omitempty"`
}

// Add counts another attempt's usage too.
func (u *Usage) Add(other Usage) {
	u.Requests, u.Estimated = u.Requests+other.Requests, u.Estimated || other.Estimated
	u.InputTokens, u.OutputTokens = u.InputTokens+other.InputTokens, u.OutputTokens+other.OutputTokens
}

// Flaky says whether a pass took a retry.
func (s *QAScenarioStatus) Flaky() bool {
	return s.Phase == PhasePassed && s.Repeats == nil && len(s.Attempts) > 1
}
