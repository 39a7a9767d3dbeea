package v1alpha1

import (
	"cmp"
	"strconv"
)

// ScenarioPlan is what a run decided about one of its scenarios when it started.
type ScenarioPlan struct {
	// run is the number of the suite's run.
	// +kubebuilder:validation:Minimum=1
	// +required
	Run int64 `json:"run,omitempty"`

	// id is the scenario's id.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=262144
	// +required
	ID string `json:"id,omitempty"`

	// position is the scenario's place in the run, counted from 0. Unset means the first.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Position int32 `json:"position,omitempty"`

	// source names the file that the scenario came from.
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Source string `json:"source,omitempty"`

	// theme is the file's first directory in its source. It is unset for a file at the top.
	// +kubebuilder:validation:MaxLength=4096
	// +optional
	Theme string `json:"theme,omitempty"`

	// setup is a hash that is equal for scenarios that need the same Gateway.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Setup string `json:"setup,omitempty"`

	// isolated is true if the scenario gets a lab to itself.
	// +optional
	Isolated bool `json:"isolated,omitempty"`

	// named is true if the suite selects the scenario by its id, so that it may not skip itself.
	// +optional
	Named bool `json:"named,omitempty"`

	// baseline is true if the scenario runs on the Gateway of compareWith.
	// +optional
	Baseline bool `json:"baseline,omitempty"`

	// rehearsal is true if this is no single scenario but the rehearsal of an upgrade. The definition then holds the
	// files of its pairs.
	// +optional
	Rehearsal bool `json:"rehearsal,omitempty"`

	// live is true if an attempt can have effects outside its lab, so that only retries may repeat it.
	// +optional
	Live bool `json:"live,omitempty"`

	// private is true if the run reads files from a Secret. What the bot and the Gateway say is then stored only in Secrets.
	// +optional
	Private bool `json:"private,omitempty"`

	// retries is how often the scenario runs again if it does not pass. Unset means never.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Retries int32 `json:"retries,omitempty"`

	// repeat is how many times the scenario runs. Unset means once.
	// +kubebuilder:validation:Minimum=1
	// +optional
	Repeat int32 `json:"repeat,omitempty"`

	// passRate is the percentage of those runs that must pass. It is unset if repeat is.
	// +kubebuilder:validation:Minimum=1
	// +optional
	PassRate int32 `json:"passRate,omitempty"`

	// skipReason says why the scenario does not apply. It is unset for one that runs.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	SkipReason string `json:"skipReason,omitempty"`

	// evidenceName is the scenario's directory in the artifacts. Unset means its id.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	EvidenceName string `json:"evidenceName,omitempty"`
}

// GetPlan returns the plan of a scenario that a suite made, and nil for a scenario on its own.
func (s *QAScenario) GetPlan() *ScenarioPlan {
	if s.Spec.Plan != nil || s.Labels[LabelOwner] == "" {
		return s.Spec.Plan
	}
	// The first release stored the plan in labels and annotations.
	note := func(name string) string { return s.Annotations[Prefix+name] }
	run, _ := strconv.ParseInt(s.Labels[LabelRun], 10, 64)
	position, _ := strconv.ParseInt(note("position"), 10, 32)
	return &ScenarioPlan{
		Run: run, ID: cmp.Or(s.Annotations[AnnotationID], s.Name), Position: int32(position), Source: note("source"), Setup: note("setup"),
		Isolated: note("isolated") == "true", Named: note("named") == "true", Baseline: s.Labels[LabelBaseline] == "true",
		Retries: s.Spec.Retries, SkipReason: note("skip"), EvidenceName: note("evidence-name"),
		// It did not store this, and true is the safe answer.
		Live: true,
	}
}
