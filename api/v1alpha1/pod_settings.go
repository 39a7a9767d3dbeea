package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// PodSettings are the fields of a Pod that most clusters need set. Each means what it means on a Pod.
type PodSettings struct {
	// imagePullSecrets name Secrets in this namespace that hold registry credentials. Unset means none.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	ImagePullSecrets []LocalReference `json:"imagePullSecrets,omitempty"`

	// nodeSelector holds the labels that a node must have. Unset means any node.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`

	// tolerations let the pods run on tainted nodes. Unset means none.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Tolerations []Toleration `json:"tolerations,omitempty"`

	// priorityClassName is the pods' PriorityClass. Unset means the cluster's default.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// labels are added to the pods. The prefix clawqa.dev/ is reserved. Unset means none.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('clawqa.dev/'))",message="the prefix clawqa.dev/ is reserved"
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// annotations are added to the pods. Unset means none.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// proxy is the URL of an HTTP proxy, with no login, through which clawqa's own containers call models, buckets, git
	// servers and chat services. Unset means none.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^https?://[^@$\s]+$`
	// +optional
	Proxy string `json:"proxy,omitempty"`

	// noProxy lists what they call directly, as NO_PROXY does. Unset means nothing outside the lab.
	// +kubebuilder:validation:MaxLength=2048
	// +optional
	NoProxy string `json:"noProxy,omitempty"`

	// trustedCAs names a ConfigMap with certificates in PEM, which those containers trust beside the public ones. Unset
	// means none.
	// +optional
	TrustedCAs *LocalReference `json:"trustedCAs,omitempty"`
}

// LocalReference names an object in the same namespace.
type LocalReference struct {
	// name of the object.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// Toleration tolerates the taints that it matches.
type Toleration struct {
	// key of the taint; empty, with the operator Exists, matches every taint.
	// +optional
	Key string `json:"key,omitempty"`

	// operator is Equal, the default, or Exists.
	// +kubebuilder:validation:Enum=Equal;Exists
	// +optional
	Operator string `json:"operator,omitempty"`

	// value of the taint, for the operator Equal. Unset means the empty value.
	// +optional
	Value string `json:"value,omitempty"`

	// effect of the taint; empty matches every effect.
	// +kubebuilder:validation:Enum="";NoSchedule;PreferNoSchedule;NoExecute
	// +optional
	Effect string `json:"effect,omitempty"`

	// tolerationSeconds is how long a NoExecute taint is tolerated; unset means for ever.
	// +optional
	TolerationSeconds *int64 `json:"tolerationSeconds,omitempty"`
}

// EgressRule allows traffic that matches both its destinations and its ports, as in a NetworkPolicy.
type EgressRule struct {
	// to lists the destinations; empty means anywhere.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	To []EgressPeer `json:"to,omitempty"`

	// ports lists the destination ports; empty means all of them.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Ports []EgressPort `json:"ports,omitempty"`
}

// EgressPeer is a range of addresses or a set of pods.
// +kubebuilder:validation:XValidation:rule="has(self.ipBlock) != (has(self.podSelector) || has(self.namespaceSelector))",message="give either ipBlock or selectors"
type EgressPeer struct {
	// ipBlock is a range of addresses. It must be unset if a selector is set.
	// +optional
	IPBlock *IPBlock `json:"ipBlock,omitempty"`

	// namespaceSelector selects namespaces by label; unset means this namespace.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`

	// podSelector selects pods by label; unset means every pod of the selected namespaces.
	// +optional
	PodSelector *metav1.LabelSelector `json:"podSelector,omitempty"`
}

// IPBlock is a range of addresses, less some ranges inside it.
type IPBlock struct {
	// cidr is the range, such as 203.0.113.0/24.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="isCIDR(self)",message="must be a CIDR, such as 203.0.113.0/24"
	CIDR string `json:"cidr"`

	// except lists ranges inside cidr that stay closed. Unset means none.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Except []string `json:"except,omitempty"`
}

// The rule on port says "in" where "==" would be plainer, because Kubernetes before 1.34 puts the cost of that
// comparison over its budget, and refuses the CRD.

// EgressPort is a port or a range of ports.
type EgressPort struct {
	// protocol is TCP, the default, UDP or SCTP.
	// +kubebuilder:validation:Enum=TCP;UDP;SCTP
	// +optional
	Protocol string `json:"protocol,omitempty"`

	// port is a number, or the name of a pod's port; unset means every port.
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=15
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || (self >= 1 && self <= 65535)",message="must be a name or a number from 1 to 65535"
	// +optional
	Port *intstr.IntOrString `json:"port,omitempty"`

	// endPort is the last port of a range that starts at port. Unset means only port.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	EndPort *int32 `json:"endPort,omitempty"`
}
