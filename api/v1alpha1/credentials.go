package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Credentials says where each lab leases a chat account from.
// +kubebuilder:validation:XValidation:rule="(self.source == 'secret') == has(self.secretRef)",message="secretRef goes with source: secret, and with no other"
type Credentials struct {
	// source is pool for the labelled Secrets in the operator's namespace, convex for the operator's Convex broker, or
	// secret for the Secret that secretRef names.
	// +kubebuilder:validation:Enum=secret;pool;convex
	Source string `json:"source"`

	// kind is the chat service. Unset means the one that the transport needs.
	// +kubebuilder:validation:Enum=buzz;custom;discord;slack;telegram;whatsapp
	// +optional
	Kind string `json:"kind,omitempty"`

	// secretRef names a Secret in this namespace with the kind's OPENCLAW_QA_* keys. A change to their values starts a
	// new run. It is required with source: secret, and must be unset otherwise.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
}

// Keep says when a lab's runtime (its pod and the Gateway's files) stays for inspection after the teardown. The Gateway
// is still stopped, and the credential is still released.
type Keep struct {
	// when is TeardownFailed to keep a runtime whose teardown failed, Failed to also keep one in which a scenario did
	// not pass, or Always. Unset means Failed.
	// +kubebuilder:default=Failed
	// +optional
	When KeepWhen `json:"when,omitempty"`

	// for is how long a runtime stays, such as 30m. Unset means 1h. Only a suite's latest three runtimes are kept.
	// +kubebuilder:default="1h"
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s') && duration(self) <= duration('168h')",message="must be positive, and at most 168h"
	// +optional
	For *metav1.Duration `json:"for,omitempty"`
}

// KeepWhen says which runtimes are kept.
// +kubebuilder:validation:Enum=TeardownFailed;Failed;Always
type KeepWhen string

// The values of KeepWhen. Each keeps all that those before it keep.
const (
	KeepTeardownFailed KeepWhen = "TeardownFailed"
	KeepFailed         KeepWhen = "Failed"
	KeepAlways         KeepWhen = "Always"
)

// GetWhen returns When, or KeepTeardownFailed for a nil Keep, which is the default for a lab with a credential.
func (k *Keep) GetWhen() KeepWhen {
	if k == nil {
		return KeepTeardownFailed
	}
	return k.When
}

// GetFor returns For, or its default.
func (k *Keep) GetFor() time.Duration {
	if k == nil || k.For == nil {
		return time.Hour
	}
	return k.For.Duration
}

// LabCredential is the state of a lab's request for a credential.
type LabCredential struct {
	// claim is the UID of the Secret, in the operator's namespace, that records this lab's lease request.
	Claim types.UID `json:"claim"`

	// name identifies the leased credential: a pool entry's name, a Secret's name, or the fingerprint of the broker's
	// credential. It is unset while the lab waits for one.
	// +optional
	Name string `json:"name,omitempty"`

	// override says which administrator released the credential, and why, although the kubelet had not confirmed that
	// the Gateway stopped. It is unset if nobody did.
	// +optional
	Override string `json:"override,omitempty"`
}

// Export identifies the artifact with a lab's logs and its receipts, the record of what it wrote to the chat service.
// Once it is set, the artifact is never rewritten.
type Export struct {
	// bundle is the name of the artifact.
	Bundle string `json:"bundle"`

	// digest is a hash of the files as they were captured.
	Digest string `json:"digest"`
}

// The conditions of a lab, in the order that its teardown sets them. Each but RuntimeKept is True if its step
// went well or had nothing to do, and False if it failed. The step that a quarantine holds up is Unknown.
const (
	ConditionDrained         = "Drained"
	ConditionGatewayStopped  = "GatewayStopped"
	ConditionCaptured        = "Captured"
	ConditionExported        = "Exported"
	ConditionFixturesRemoved = "FixturesRemoved"
	ConditionRuntimeKept     = "RuntimeKept"
	ConditionReleased        = "Released"
	ConditionRuntimeRemoved  = "RuntimeRemoved"
)
