package v1alpha1

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// RunSettings govern a run, of a suite or of a scenario on its own.
// +kubebuilder:validation:XValidation:rule="!has(self.repeat) || self.repeat == 1 || !has(self.retries) || self.retries == 0",message="repeat takes the place of retries, so set only one"
// +kubebuilder:validation:XValidation:rule="!has(self.passRate) || has(self.repeat)",message="passRate needs repeat"
type RunSettings struct {
	// retries is how many more times a scenario that fails or errors may run, each time in a new lab. Unset or 0 means
	// never. It also caps a scenario file's retryCount. A pass that took a retry counts as flaky.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=5
	// +optional
	Retries int32 `json:"retries,omitempty"`

	// repeat runs each scenario this many times, and judges it by its pass rate. It takes the place of retries. Unset
	// means once.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	Repeat int32 `json:"repeat,omitempty"`

	// passRate is the percentage of a repeated scenario's runs that must pass, unless its file has a passRate. Unset
	// means 100.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	PassRate int32 `json:"passRate,omitempty"`

	// timeout limits the whole run, such as 30m or 1h30m. A run that reaches it ends in Error. Unset means 1h.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be positive"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// rerun is any text. Changing it starts a new run, as a new value of the clawqa.dev/rerun annotation does. Unset is
	// a value like any other.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Rerun string `json:"rerun,omitempty"`
}

// GetTimeout returns the timeout or its default.
func (s RunSettings) GetTimeout() time.Duration {
	if s.Timeout == nil {
		return time.Hour
	}
	return s.Timeout.Duration
}

// Phase is where a run or an attempt stands.
// +kubebuilder:validation:Enum=Pending;Running;Passed;Failed;Error;Cancelled;Skipped
type Phase string

// The phases. All but the first two are final.
const (
	PhasePending   Phase = "Pending"
	PhaseRunning   Phase = "Running"
	PhasePassed    Phase = "Passed"
	PhaseFailed    Phase = "Failed"
	PhaseError     Phase = "Error"
	PhaseCancelled Phase = "Cancelled"
	PhaseSkipped   Phase = "Skipped"
)

// Final says whether the phase is a verdict.
func (p Phase) Final() bool { return p != "" && p != PhasePending && p != PhaseRunning }

// Cause explains a phase or a failure.
type Cause struct {
	// reason is one CamelCase word for programs to match. It is unset if there is nothing to explain.
	// +optional
	Reason string `json:"reason,omitempty"`

	// message is the explanation for people. It is unset if there is nothing to explain.
	// +optional
	Message string `json:"message,omitempty"`
}

// RunStatus is the status that suites and scenarios have in common.
type RunStatus struct {
	// observedGeneration is the generation of the spec that this status describes; -1 before the operator has seen it.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration"`

	// phase is Pending or Running, and then the verdict: Passed, Failed (the Gateway misbehaved),
	// Error (clawqa could not find out), Cancelled or, for a scenario, Skipped.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// conditions are Ready, Reconciling and Stalled as kstatus reads them, and Finished,
	// which is True once the run is over whatever its verdict.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// run identifies the current run. It is unset before the first, and on a scenario that belongs to a suite.
	// +optional
	Run *Run `json:"run,omitempty"`

	// startTime is when the run started. It is unset until then.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// completionTime is when the verdict was reached. It is unset until then.
	// +optional
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`

	// gateway identifies the Gateway that was tested. It is unset until one has started.
	// +optional
	Gateway TestedGateway `json:"gateway,omitzero"`

	// baselineGateway identifies the Gateway of compareWith. It is unset without a comparison, and until that Gateway
	// has started.
	// +optional
	BaselineGateway TestedGateway `json:"baselineGateway,omitzero"`

	// rehearsal is what came of starting the candidate on the baseline's state. It is unset in a run that does not
	// rehearse an upgrade, and empty until there is a result.
	// +optional
	Rehearsal *Rehearsal `json:"rehearsal,omitempty"`

	// untested lists the parts of gateway.configFrom that the run does not exercise, and the references in it that
	// could not be resolved. A long list is cut, and an empty one means none.
	// +listType=atomic
	// +optional
	Untested []string `json:"untested,omitempty"`

	// coverage says how much of gateway.configFrom the run exercises. It is unset unless the whole pack my-bot runs.
	// +optional
	Coverage *Coverage `json:"coverage,omitempty"`

	// checkouts are the commits that the run's git refs were resolved to. It is empty if the run uses no git
	// repository.
	// +listType=atomic
	// +optional
	Checkouts []Checkout `json:"checkouts,omitempty"`

	// labs are the labs that exist now. It is empty if there are none.
	// +listType=atomic
	// +optional
	Labs []LabSummary `json:"labs,omitempty"`

	// spans holds the start and end times of the run's first 64 labs. It is empty until a lab is created.
	// +listType=atomic
	// +optional
	Spans []LabSpan `json:"spans,omitempty"`

	// teardownErrors are the first errors from tearing down this run's labs. Any of them rules out a pass. It is empty
	// if there were none.
	// +listType=atomic
	// +optional
	TeardownErrors []string `json:"teardownErrors,omitempty"`

	// artifacts says where the reports and logs are. It is unset until some are stored.
	// +optional
	Artifacts Artifacts `json:"artifacts,omitzero"`
}

// HasActiveLab says whether the verdict must still wait for a lab.
func (s *RunStatus) HasActiveLab() bool {
	return slices.ContainsFunc(s.Labs, func(lab LabSummary) bool { return !lab.Phase.AtRest() })
}

// Run is one execution of a suite or of a scenario on its own.
type Run struct {
	// number counts this object's runs from 1.
	Number int64 `json:"number"`

	// id is a hash of the fields that affect the verdict and of the content that they refer to.
	ID string `json:"id"`

	// rerunAnnotation is the latest value seen in the clawqa.dev/rerun annotation. It is unset if there was none.
	// +optional
	RerunAnnotation string `json:"rerunAnnotation,omitempty"`

	// images are the images that the run started with.
	Images Images `json:"images"`

	// deadline is when the run times out. It is unset while the run is suspended.
	// +optional
	Deadline *metav1.Time `json:"deadline,omitempty"`

	// stop says why the run is ending early. It is unset unless it is.
	// +optional
	Stop *Cause `json:"stop,omitempty"`
}

// Images are the images of a lab.
type Images struct {
	// gateway is the image under test.
	Gateway string `json:"gateway"`

	// harness is clawqa's own image, for the runner and the provider.
	Harness string `json:"harness"`

	// browser is the Chromium image, which only labs with a browser use. Unset means that the manager has none.
	// +optional
	Browser string `json:"browser,omitempty"`

	// servers is the image with Node and the npm packages of the mock servers, which only labs with such a server use.
	// Unset means that the manager has none.
	// +optional
	Servers string `json:"servers,omitempty"`

	// plugins is the image with the channel plugins of one OpenClaw version, which only labs with such a plugin use.
	// Unset means that the manager has none.
	// +optional
	Plugins string `json:"plugins,omitempty"`
}

// TestedGateway identifies the Gateway that really ran.
type TestedGateway struct {
	// digest is the digest of the image, as the kubelet reported it. It is unset until then, and in a local run.
	// +optional
	Digest string `json:"digest,omitempty"`

	// version is the version of OpenClaw, as the Gateway reported it. It is unset until then.
	// +optional
	Version string `json:"version,omitempty"`

	// plugins gives the version of each of the transport's channel plugins, by id. It is unset if none was reported.
	// +optional
	Plugins map[string]string `json:"plugins,omitempty"`

	// confined is true if the Gateway's labs were shown to have no network access to the outside. False means that they
	// were not, so everything in your files that could reach outside was turned off; untested says what and why. It is
	// unset for a Gateway that has none of your files.
	// +optional
	Confined *bool `json:"confined,omitempty"`
}

// LabSummary is the copy of a lab's state that its suite or scenario keeps.
type LabSummary struct {
	// name of the QALab.
	Name string `json:"name"`

	// uid of the QALab.
	UID types.UID `json:"uid"`

	// run is the number of the run that the lab belongs to.
	Run int64 `json:"run"`

	// phase is the lab's phase. The lab keeps its last finalizer until TornDown is stored here. Unset means Pending.
	// +optional
	Phase LabPhase `json:"phase,omitempty"`

	Cause `json:",inline"`

	// keptUntil is the latest time at which a Kept or Quarantined lab is removed. It is unset for other labs.
	// +optional
	KeptUntil *metav1.Time `json:"keptUntil,omitempty"`
}

// Artifacts says where a run's reports and logs are.
type Artifacts struct {
	// configMaps is the label selector of the ConfigMaps that hold the artifacts, or stand for the Secrets that do.
	// `clawqa artifacts` unpacks them. It is unset until some are stored.
	// +optional
	ConfigMaps string `json:"configMaps,omitempty"`

	// bucket is the run's directory in spec.artifacts.bucket. It is unset without a bucket.
	// +optional
	Bucket string `json:"bucket,omitempty"`

	// error says why some artifacts could not be stored, and is unset if all were. It does not change the verdict.
	// +optional
	Error string `json:"error,omitempty"`
}
