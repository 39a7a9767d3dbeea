package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// QAScenario runs one scenario in a lab and holds its verdict.
// A QASuite makes one for each scenario that it selects; one that is applied on its own runs too.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=qasc,categories=clawqa
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].reason"
// +kubebuilder:printcolumn:name="Step",type=string,JSONPath=".status.step"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type QAScenario struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says which scenario to run, and in what lab.
	Spec QAScenarioSpec `json:"spec"`

	// status holds the attempts and the verdict.
	// +kubebuilder:default={"observedGeneration":-1,"phase":"Pending"}
	// +optional
	Status QAScenarioStatus `json:"status,omitzero"`
}

// QAScenarioSpec says which scenario to run, and in what lab.
// +kubebuilder:validation:ExactlyOneOf=id;definition
type QAScenarioSpec struct {
	// id names a built-in scenario. `clawqa list` shows them.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	ID string `json:"id,omitempty"`

	// definition is the text of a scenario file.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Definition string `json:"definition,omitempty"`

	// checkout is the scenario's repoRoot, which a vitest, playwright or script scenario needs.
	// Unset means a small fixture tree.
	// +optional
	Checkout *GitRepository `json:"checkout,omitempty"`

	LabSettings `json:",inline"`
	RunSettings `json:",inline"`
}

// QAScenarioStatus holds a scenario's attempts and its verdict.
type QAScenarioStatus struct {
	RunStatus `json:",inline"`

	// attempts lists every attempt of this run, oldest first.
	// +listType=atomic
	// +optional
	Attempts []Attempt `json:"attempts,omitempty"`

	// diagnosis is one more try, alone in a new lab, of a scenario that failed after others in a shared lab and has
	// no retry, or that failed only once on the baseline of an upgrade check. It never changes the scenario's verdict.
	// It is Pending until it has a lab.
	// +optional
	Diagnosis *Attempt `json:"diagnosis,omitempty"`

	// orderDependent is true if the scenario failed after others in a shared lab, and then passed in a new one.
	// +optional
	OrderDependent bool `json:"orderDependent,omitempty"`

	// step is the step that ended the latest attempt, unless it passed.
	// +optional
	Step string `json:"step,omitempty"`

	// steps are the steps that the latest attempt ran. Long lists and texts are cut here; the artifacts have them all.
	// +listType=atomic
	// +optional
	Steps []Step `json:"steps,omitempty"`

	// transcript is the end of the conversation with the bot, unless the latest attempt passed.
	// +optional
	Transcript string `json:"transcript,omitempty"`

	// trace is the end of what was said in the latest attempt, in the chat and to the model. The HTML report draws it.
	// +listType=atomic
	// +optional
	Trace []Moment `json:"trace,omitempty"`

	// notes help to explain a failure: a model request that no rule answered, for example.
	// +listType=atomic
	// +optional
	Notes []string `json:"notes,omitempty"`
}

// Attempt is one try at a scenario, in one lab.
type Attempt struct {
	// lab is the name of the QALab.
	Lab string `json:"lab"`

	// labUID is the UID of the QALab. The attempt runs in no other.
	LabUID types.UID `json:"labUID"`

	// phase is Running, which includes waiting for the lab to boot, and then the attempt's verdict.
	Phase Phase `json:"phase"`

	Cause `json:",inline"`

	// step is the step that ended the attempt, unless it passed.
	// +optional
	Step string `json:"step,omitempty"`

	// failurePoint says where and how the attempt went wrong, so that an upgrade check can tell two failures apart.
	// +optional
	FailurePoint FailurePoint `json:"failurePoint,omitzero"`

	// posture says what a pass proves, on a lane that states it. With user-path, a chat user's messages caused all that
	// was checked. With direct-gateway or native-approval the flow called the Gateway, and no agent chose the action.
	// +optional
	Posture string `json:"posture,omitempty"`

	// liveChannel is true if the attempt talked to a real chat service.
	// +optional
	LiveChannel bool `json:"liveChannel,omitempty"`

	// roundTripMs is the time from the first stimulus to its answer, in milliseconds. It is unset if none was awaited.
	// +optional
	RoundTripMs int64 `json:"roundTripMs,omitempty"`

	// startTime is when the flow started.
	// +optional
	StartTime *metav1.MicroTime `json:"startTime,omitempty"`

	// completionTime is when the attempt ended.
	// +optional
	CompletionTime *metav1.MicroTime `json:"completionTime,omitempty"`

	// afterOthers is true if other scenarios ran before this attempt in its lab.
	// +optional
	AfterOthers bool `json:"afterOthers,omitempty"`

	// retiresLab is true if no other scenario may follow this attempt in its lab.
	// +optional
	RetiresLab bool `json:"retiresLab,omitempty"`

	// retried is true if another attempt is to follow this one.
	// +optional
	Retried bool `json:"retried,omitempty"`

	// evidence names the artifact that holds the attempt's whole result and its logs, if it needed one.
	// +optional
	Evidence string `json:"evidence,omitempty"`
}

// FailurePoint is where and how an attempt went wrong.
type FailurePoint struct {
	// step counts the steps that began. It is unset if none did.
	// +optional
	Step int32 `json:"step,omitempty"`

	// sent counts the messages that the flow had sent. It is unset if there were none, or too many to count.
	// +optional
	Sent int32 `json:"sent,omitempty"`

	// line is the line of the scenario's file at which the flow stopped, if that is known.
	// +optional
	Line int32 `json:"line,omitempty"`

	// fingerprint is equal for two failures at one place, with the same message and the same replies from the bot.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Step is one step of a flow that ran.
type Step struct {
	// name of the step.
	Name string `json:"name"`

	// status is pass, fail or skip.
	Status string `json:"status"`

	// details are the step's own notes, or the reason that it failed.
	// +optional
	Details string `json:"details,omitempty"`

	// durationMs is how long the step took, in milliseconds.
	// +optional
	DurationMs int64 `json:"durationMs,omitempty"`
}

// LastAttempt returns the latest attempt, or nil before the first.
func (s *QAScenarioStatus) LastAttempt() *Attempt {
	if len(s.Attempts) == 0 {
		return nil
	}
	return &s.Attempts[len(s.Attempts)-1]
}

// Tries is the number of attempts, with the diagnosis once that has a lab.
func (s *QAScenarioStatus) Tries() int {
	if s.Diagnosis != nil && s.Diagnosis.Lab != "" {
		return len(s.Attempts) + 1
	}
	return len(s.Attempts)
}

// Try returns one of those, counted from 1, or nil.
func (s *QAScenarioStatus) Try(number int) *Attempt {
	switch {
	case number < 1 || number > s.Tries():
		return nil
	case number > len(s.Attempts):
		return s.Diagnosis
	}
	return &s.Attempts[number-1]
}

// RunningAttempt returns the attempt or the diagnosis that is in a lab and has not finished, or nil.
func (s *QAScenarioStatus) RunningAttempt() *Attempt {
	if last := s.Try(s.Tries()); last != nil && !last.Phase.Final() {
		return last
	}
	return nil
}

// Waiting says whether the scenario needs a lab: for its first attempt, a retry or a diagnosis.
func (s *QAScenarioStatus) Waiting() bool {
	last := s.LastAttempt()
	return !s.Phase.Final() && (last == nil || last.Retried || s.Diagnosis != nil && s.Diagnosis.Phase == PhasePending)
}

// QAScenarioList is a list of QAScenarios.
// +kubebuilder:object:root=true
type QAScenarioList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []QAScenario `json:"items"`
}
