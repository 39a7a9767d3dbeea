package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// QALab owns the pods that scenarios run in: a Gateway with its runner, and a model provider.
// Only the operator makes labs. A lab ends by being deleted, and its finalizers are the teardown.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=qal,categories=clawqa
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=".status.reason"
// +kubebuilder:printcolumn:name="OpenClaw",type=string,JSONPath=".status.gateway.version"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=".status.message",priority=1
type QALab struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec describes the lab. It never changes.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="a lab's spec is immutable"
	Spec QALabSpec `json:"spec"`

	// status holds the state of the pods and the progress of the teardown.
	// +kubebuilder:default={"phase":"Pending"}
	// +optional
	Status QALabStatus `json:"status,omitzero"`
}

// QALabSpec describes a lab.
type QALabSpec struct {
	LabSettings `json:",inline"`

	// images are the images that the run started with.
	Images Images `json:"images"`

	// setup is what the lab's scenarios ask of the Gateway, such as plugins and a config patch, as JSON text. Unset
	// means the default set-up.
	// +kubebuilder:validation:MaxLength=524288
	// +optional
	Setup string `json:"setup,omitempty"`

	// rehearsal gives the lab a second Gateway, which takes turns with the first on one state. Unset means a lab with
	// one Gateway.
	// +optional
	Rehearsal *LabRehearsal `json:"rehearsal,omitempty"`

	// isolated is true if the lab serves only one attempt. Unset or false means that scenarios may share it.
	// +optional
	Isolated bool `json:"isolated,omitempty"`

	// fetchOnly is true if the lab has only a checkout pod, from which a suite reads the scenario files of a git
	// source. Unset or false means a lab that runs scenarios.
	// +optional
	FetchOnly bool `json:"fetchOnly,omitempty"`

	// resolveOnly is true if a fetchOnly lab only finds the commit of its ref. Unset or false means that it also
	// downloads the files.
	// +optional
	ResolveOnly bool `json:"resolveOnly,omitempty"`
}

// LabPhase is where a lab is in its life.
// +kubebuilder:validation:Enum=Pending;Booting;Ready;Failed;Terminating;Quarantined;Kept;TornDown
type LabPhase string

// The phases of a lab.
const (
	LabPending     LabPhase = "Pending"
	LabBooting     LabPhase = "Booting"
	LabReady       LabPhase = "Ready"
	LabFailed      LabPhase = "Failed"
	LabTerminating LabPhase = "Terminating"
	LabQuarantined LabPhase = "Quarantined"
	LabKept        LabPhase = "Kept"
	LabTornDown    LabPhase = "TornDown"
)

// AtRest reports whether the teardown is paused, in quarantine or for inspection. A run does not wait for such a lab.
func (p LabPhase) AtRest() bool { return p == LabQuarantined || p == LabKept }

// QALabStatus holds the state of a lab's pods and the progress of its teardown.
type QALabStatus struct {
	// phase is Pending while the pods start, Booting while the Gateway starts, and then Ready or Failed. A deleted lab
	// is Terminating, and TornDown once its pods have gone. In between it may be Quarantined, when its credential
	// cannot be released because nothing confirms that the Gateway stopped, or Kept, while its runtime stays for
	// inspection.
	// +optional
	Phase LabPhase `json:"phase,omitempty"`

	Cause `json:",inline"`

	// conditions hold the outcome of each step of the teardown: Drained, GatewayStopped, Captured, Exported,
	// FixturesRemoved, RuntimeKept, Released and RuntimeRemoved. It is empty until the teardown starts.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// channel is the chat channel that no other lab may use until this one is TornDown or Kept. It is unset if the
	// transport is isolated, so that labs cannot see each other's messages.
	// +optional
	Channel string `json:"channel,omitempty"`

	// credential is the state of the lab's request for a credential. It is unset if the lab needs none.
	// +optional
	Credential *LabCredential `json:"credential,omitempty"`

	// failure says why the lab can run no more scenarios. It is unset while the lab works.
	// +optional
	Failure *Cause `json:"failure,omitempty"`

	// pods maps each pod's role (gateway, provider, crabline or checkout) to its UID. A pod that is listed here is
	// never created again. It is empty until the first pod exists.
	// +optional
	Pods map[string]types.UID `json:"pods,omitempty"`

	// configured is set to true just before the runner is told to start the Gateway. Unset or false means that no
	// Gateway has started.
	// +optional
	Configured bool `json:"configured,omitempty"`

	// gateway identifies the Gateway that runs in this lab. It is unset until that is known.
	// +optional
	Gateway TestedGateway `json:"gateway,omitzero"`

	// untested lists the parts of gateway.configFrom that this Gateway and transport do not exercise. A long list is
	// cut, and an empty one means none.
	// +listType=atomic
	// +optional
	Untested []string `json:"untested,omitempty"`

	// checkout is the commit that the lab has fetched. It is unset if the lab has fetched none.
	// +optional
	Checkout Checkout `json:"checkout,omitzero"`

	// stopProof is the kubelet's report that the Gateway's container has stopped, or the reason that no report was
	// needed. It is unset until the teardown has one of them.
	// +optional
	StopProof string `json:"stopProof,omitempty"`

	// teardownErrors lists the errors from all stages of the teardown. It is empty if there were none.
	// +listType=atomic
	// +optional
	TeardownErrors []string `json:"teardownErrors,omitempty"`

	// keptUntil is the latest time at which a Kept or Quarantined lab is removed. A credential stays in quarantine
	// after that. It is unset for a lab that has been in neither phase.
	// +optional
	KeptUntil *metav1.Time `json:"keptUntil,omitempty"`

	// retried is the last value of the clawqa.dev/retry-teardown annotation that the operator acted on. It is unset if
	// there was none.
	// +optional
	Retried string `json:"retried,omitempty"`

	// export identifies the artifact with the lab's logs and receipts. It is unset until they are stored.
	// +optional
	Export *Export `json:"export,omitempty"`

	// artifactError says why the lab's logs could not be stored. It is unset if nothing went wrong.
	// +optional
	ArtifactError string `json:"artifactError,omitempty"`
}

// QALabList is a list of QALabs.
// +kubebuilder:object:root=true
type QALabList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []QALab `json:"items"`
}
