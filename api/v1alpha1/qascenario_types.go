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
// +kubebuilder:validation:XValidation:rule="!has(self.plan) && !has(oldSelf.plan) || self == oldSelf",message="a scenario of a suite cannot be edited; change the suite"
type QAScenarioSpec struct {
	// id names a built-in scenario. `clawqa list` shows them. Exactly one of id and definition must be set.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	ID string `json:"id,omitempty"`

	// definition is the text of a scenario file. Exactly one of id and definition must be set.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Definition string `json:"definition,omitempty"`

	// checkout is the repository that the scenario sees as repoRoot. A vitest, playwright or script scenario needs one.
	// Unset means a small built-in tree of files.
	// +optional
	Checkout *GitRepository `json:"checkout,omitempty"`

	// plan is set by the suite that made this scenario, and makes the spec immutable. The scenario then runs with its
	// suite's settings, and those below are not read. It is unset on a scenario on its own.
	// +optional
	Plan *ScenarioPlan `json:"plan,omitempty"`

	LabSettings `json:",inline"`
	RunSettings `json:",inline"`
}

// QAScenarioStatus holds a scenario's attempts and its verdict.
type QAScenarioStatus struct {
	RunStatus `json:",inline"`

	// attempts lists every attempt of this run, oldest first. It is empty until the scenario has a lab.
	// +listType=atomic
	// +optional
	Attempts []Attempt `json:"attempts,omitempty"`

	// repeats gives the pass rate of a scenario that is repeated. It is unset for any other, and until a run has ended.
	// +optional
	Repeats *Repeats `json:"repeats,omitempty"`

	// diagnosis is an extra attempt, alone in a new lab, that shows whether a failure repeats. It is made for a
	// scenario that failed after others in a shared lab and has no retry, or that failed only once on the baseline of
	// an upgrade check, and is unset otherwise. It never changes the scenario's verdict. It is Pending until it has a
	// lab.
	// +optional
	Diagnosis *Attempt `json:"diagnosis,omitempty"`

	// orderDependent is true if the scenario failed after others in a shared lab, and then passed in a new one. Unset
	// or false means that this was not seen.
	// +optional
	OrderDependent bool `json:"orderDependent,omitempty"`

	// step is the name of the step that ended the latest attempt. It is unset if the attempt passed or no step had
	// started.
	// +optional
	Step string `json:"step,omitempty"`

	// steps are the steps that the latest attempt ran. Long lists and texts are cut here; the artifacts have them all.
	// It is empty if no step ran.
	// +listType=atomic
	// +optional
	Steps []Step `json:"steps,omitempty"`

	// transcript is the last part of the conversation with the bot. It is unset if the latest attempt passed.
	// +optional
	Transcript string `json:"transcript,omitempty"`

	// trace holds the last messages of the latest attempt, in the chat and to and from the model. The HTML report draws
	// it. It is empty if there were none.
	// +listType=atomic
	// +optional
	Trace []Moment `json:"trace,omitempty"`

	// observations are what the latest attempt saw the bot do, which a comparison turns into findings. It is empty for a
	// scenario that observes nothing.
	// +kubebuilder:validation:MaxItems=16384
	// +listType=atomic
	// +optional
	Observations []Observation `json:"observations,omitempty"`

	// notes help to explain a failure: a model request that no rule answered, for example. It is empty if there are
	// none.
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

	// step is the name of the step that ended the attempt. It is unset if the attempt passed or no step had started.
	// +optional
	Step string `json:"step,omitempty"`

	// failurePoint says where and how the attempt went wrong, so that an upgrade check can tell two failures apart. It
	// is unset for a pass.
	// +optional
	FailurePoint FailurePoint `json:"failurePoint,omitzero"`

	// posture says how much of a user's path a pass covers. user-path means that a chat user's messages caused
	// everything that was checked. direct-gateway and native-approval mean that the flow called the Gateway itself, so
	// no agent chose the action. It is unset on a lane that does not report it.
	// +optional
	Posture string `json:"posture,omitempty"`

	// liveChannel is true if the attempt talked to a real chat service. Unset or false means a local stand-in.
	// +optional
	LiveChannel bool `json:"liveChannel,omitempty"`

	// roundTripMs is the time from the flow's first message to the bot's answer, in milliseconds. Unset or 0 means that
	// the flow waited for no answer.
	// +optional
	RoundTripMs int64 `json:"roundTripMs,omitempty"`

	// replyMs has, for up to 20 of the flow's messages, the time until the bot's next one. It is empty if none came.
	// +kubebuilder:validation:MaxItems=20
	// +listType=atomic
	// +optional
	ReplyMs []int32 `json:"replyMs,omitempty"`

	// usage is what the attempt asked of the model. It is unset if that was nothing.
	// +optional
	Usage Usage `json:"usage,omitzero"`

	// startTime is when the flow started. It is unset until then.
	// +optional
	StartTime *metav1.MicroTime `json:"startTime,omitempty"`

	// completionTime is when the attempt ended. It is unset until then.
	// +optional
	CompletionTime *metav1.MicroTime `json:"completionTime,omitempty"`

	// afterOthers is true if other scenarios ran before this attempt in its lab. Unset or false means that it was the
	// first.
	// +optional
	AfterOthers bool `json:"afterOthers,omitempty"`

	// retiresLab is true if the attempt left its lab unfit for another scenario, so that the lab is torn down. Unset or
	// false means that the lab may be reused.
	// +optional
	RetiresLab bool `json:"retiresLab,omitempty"`

	// retried is true if another attempt is to follow this one. Unset or false means that none is.
	// +optional
	Retried bool `json:"retried,omitempty"`

	// evidence is the name of the artifact that holds the attempt's whole result and its logs. It is unset if none was
	// stored.
	// +optional
	Evidence string `json:"evidence,omitempty"`
}

// FailurePoint is where and how an attempt went wrong.
type FailurePoint struct {
	// step is the number of steps that had begun. Unset or 0 means none.
	// +optional
	Step int32 `json:"step,omitempty"`

	// sent is the number of messages that the flow had sent. Unset or 0 means none, or too many to count.
	// +optional
	Sent int32 `json:"sent,omitempty"`

	// line is the line of the scenario's file at which the flow stopped. Unset or 0 means that it is not known.
	// +optional
	Line int32 `json:"line,omitempty"`

	// fingerprint is a hash of the failure's place, its message and the bot's replies. Two failures with the same
	// fingerprint are the same failure. Unset means that it is not known.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Step is one step of a flow that ran.
type Step struct {
	// name of the step.
	Name string `json:"name"`

	// status is pass, fail or skip.
	Status string `json:"status"`

	// details are the step's own notes, or the reason that it failed. It is unset if there are none.
	// +optional
	Details string `json:"details,omitempty"`

	// durationMs is how long the step took, in milliseconds. Unset means 0.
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

// Tries returns the number of attempts. A diagnosis counts once it has a lab.
func (s *QAScenarioStatus) Tries() int {
	if s.Diagnosis != nil && s.Diagnosis.Lab != "" {
		return len(s.Attempts) + 1
	}
	return len(s.Attempts)
}

// Try returns the attempt or diagnosis with this number, counted from 1 as in Tries, or nil if there is none.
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
