package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// QASuite runs scenarios against throw-away OpenClaw Gateways and adds up their verdicts.
// A change to what it tests, a new rerun token, a new commit of a git source or its schedule starts another run.
// An empty spec runs the built-in baseline pack.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=qas,categories=clawqa
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name must have at most 63 characters, since it becomes a label"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Total",type=integer,JSONPath=".status.total"
// +kubebuilder:printcolumn:name="Passed",type=integer,JSONPath=".status.passed"
// +kubebuilder:printcolumn:name="Failed",type=integer,JSONPath=".status.failed"
// +kubebuilder:printcolumn:name="Errored",type=integer,JSONPath=".status.errored"
// +kubebuilder:printcolumn:name="Skipped",type=integer,JSONPath=".status.skipped"
// +kubebuilder:printcolumn:name="Flaky",type=integer,JSONPath=".status.flaky"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="OpenClaw",type=string,JSONPath=".status.gateway.version",priority=1
// +kubebuilder:printcolumn:name="Next",type=string,JSONPath=".status.nextRunTime",priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.conditions[?(@.type=='Ready')].message",priority=1
type QASuite struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says what to test and how. Every field is optional.
	// +kubebuilder:default={}
	// +optional
	Spec QASuiteSpec `json:"spec,omitzero"`

	// status holds the progress of the current run, and then its verdict.
	// +kubebuilder:default={"observedGeneration":-1,"phase":"Pending"}
	// +optional
	Status QASuiteStatus `json:"status,omitzero"`
}

// QASuiteSpec says what to test and how.
type QASuiteSpec struct {
	// sources hold the scenario files. A later source overrides an earlier one's id.
	// Unset means the built-in scenarios.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=128
	// +listType=atomic
	// +optional
	Sources []Source `json:"sources,omitempty"`

	// select picks scenarios from the sources. Unset means the baseline pack from the built-in source,
	// and everything from the others.
	// +optional
	Select Selector `json:"select,omitzero"`

	LabSettings `json:",inline"`
	RunSettings `json:",inline"`
	Recurrence  `json:",inline"`

	// compareWith makes the suite an upgrade check. Each scenario runs on this baseline and on spec.gateway, the
	// candidate, and a regression fails the suite. Unset means no comparison.
	// +optional
	CompareWith *CompareWith `json:"compareWith,omitempty"`

	// artifacts names a bucket that receives reports and logs, in addition to the ConfigMaps. Unset means ConfigMaps
	// only. Changing it starts no new run.
	// +optional
	Artifacts *ArtifactSettings `json:"artifacts,omitempty"`

	// concurrency is the largest number of labs that exist at once. Unset means 4. Changing it starts no new run.
	// +kubebuilder:default=4
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=128
	// +optional
	Concurrency int32 `json:"concurrency,omitempty"`

	// isolation is Auto, where scenarios with the same Gateway set-up share a lab that is reset between them, or
	// PerScenario, where each gets a new lab. Unset means Auto.
	// +kubebuilder:default=Auto
	// +optional
	Isolation Isolation `json:"isolation,omitempty"`

	// failFast cancels the rest of the run once a scenario has failed or errored. Unset or false means that every
	// scenario runs.
	// +optional
	FailFast bool `json:"failFast,omitempty"`

	// suspend stops new scenarios from starting while it is true. Running ones finish. The timeout starts again from
	// zero when the suite resumes. Unset means false. Changing it starts no new run.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// Isolation says whether scenarios may share a lab.
// +kubebuilder:validation:Enum=Auto;PerScenario
type Isolation string

// The kinds of isolation.
const (
	IsolationAuto        Isolation = "Auto"
	IsolationPerScenario Isolation = "PerScenario"
)

// Source is one place that scenario files come from. Exactly one of its fields must be set.
// +kubebuilder:validation:ExactlyOneOf=builtin;configMap;inline;git
type Source struct {
	// builtin is the set of scenarios that comes with clawqa. Write it as `builtin: {}`.
	// +optional
	Builtin *BuiltinSource `json:"builtin,omitempty"`

	// configMap names a ConfigMap in this namespace whose keys are scenario files.
	// A double underscore in a key stands for a slash, so chat__dm.yaml has the theme chat.
	// +optional
	ConfigMap *LocalReference `json:"configMap,omitempty"`

	// inline is the text of one scenario file.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Inline string `json:"inline,omitempty"`

	// git takes scenario files from a repository. They see its checkout as repoRoot. So do the suite's inline and
	// ConfigMap scenarios, unless a later git source follows.
	// +optional
	Git *GitSource `json:"git,omitempty"`
}

// BuiltinSource has no settings.
type BuiltinSource struct{}

// Names is a list of names, none of them blank. It may be left out but not empty,
// so that a template that renders nothing does not select the default set.
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=1024
// +kubebuilder:validation:items:MaxLength=253
// +kubebuilder:validation:items:Pattern=`\S`
// +listType=atomic
type Names []string

// Selector picks scenarios: those that ids or packs name, narrowed by each of the other fields that is set.
type Selector struct {
	// ids are scenario ids or globs such as "thread-*". One that matches nothing is an error. If ids and packs are both
	// unset, the default selection applies: see select.
	// +optional
	IDs Names `json:"ids,omitempty"`

	// packs are named lists of scenarios, such as baseline. Unset adds none.
	// +optional
	Packs Names `json:"packs,omitempty"`

	// exclude removes scenarios by id or glob. Unset removes none.
	// +optional
	Exclude Names `json:"exclude,omitempty"`

	// themes keeps the scenarios in these directories of their source. Unset keeps all.
	// +optional
	Themes Names `json:"themes,omitempty"`

	// categories keeps the scenarios with one of these as scenario.category. Unset keeps all.
	// +optional
	Categories Names `json:"categories,omitempty"`

	// capabilities keeps the scenarios with one of these in scenario.capabilities. Unset keeps all.
	// +optional
	Capabilities Names `json:"capabilities,omitempty"`

	// lanes keeps the scenarios with one of these in scenario.lane. Unset keeps all.
	// +optional
	Lanes Names `json:"lanes,omitempty"`

	// risks keeps the scenarios with one of these as scenario.risk. Unset keeps all.
	// +optional
	Risks Names `json:"risks,omitempty"`
}

// QASuiteStatus is the progress and the verdict of a suite's current run. Its size is bounded.
type QASuiteStatus struct {
	RunStatus `json:",inline"`
	Timeline  `json:",inline"`

	// total is the number of scenarios selected. Once the run is over, the other counts add up to it.
	// +optional
	Total int32 `json:"total"`

	// passed counts the scenarios that passed at the first attempt.
	// +optional
	Passed int32 `json:"passed"`

	// flaky counts the scenarios that passed on a later attempt.
	// +optional
	Flaky int32 `json:"flaky"`

	// failed counts the scenarios in which the Gateway misbehaved.
	// +optional
	Failed int32 `json:"failed"`

	// errored counts the scenarios that ended in Error: clawqa could not find out whether the Gateway behaved.
	// +optional
	Errored int32 `json:"errored"`

	// skipped counts the scenarios that cannot run with this provider and transport.
	// +optional
	Skipped int32 `json:"skipped"`

	// cancelled counts the scenarios that the run stopped or never started.
	// +optional
	Cancelled int32 `json:"cancelled"`

	// comparison is the outcome of compareWith, and is unset without it. The other counts are the candidate's.
	// +optional
	Comparison *Comparison `json:"comparison,omitempty"`

	// failures describes the first ten scenarios that failed or errored. It is empty if none did.
	// +listType=atomic
	// +optional
	Failures []Failure `json:"failures,omitempty"`

	// overrides lists the scenario ids that a later source redefined. A long list is cut, and an empty one means none.
	// +listType=atomic
	// +optional
	Overrides []string `json:"overrides,omitempty"`
}

// Failure describes a scenario that failed or errored.
type Failure struct {
	// id of the scenario.
	ID string `json:"id"`

	// scenario is the name of the QAScenario, which has the details.
	Scenario string `json:"scenario"`

	// phase is Failed or Error.
	Phase Phase `json:"phase"`

	// step is the step that ended the scenario; empty if none had started.
	// +optional
	Step string `json:"step,omitempty"`

	Cause `json:",inline"`

	// orderDependent is true if the scenario failed after others in a shared lab, and then passed in a new one. Unset
	// or false means that this was not seen.
	// +optional
	OrderDependent bool `json:"orderDependent,omitempty"`

	// transcript is the last part of the conversation with the bot. It is unset if there was none.
	// +optional
	Transcript string `json:"transcript,omitempty"`
}

// QASuiteList is a list of QASuites.
// +kubebuilder:object:root=true
type QASuiteList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []QASuite `json:"items"`
}
