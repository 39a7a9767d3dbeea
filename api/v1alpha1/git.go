package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GitRepository names the files of a git repository at one ref.
type GitRepository struct {
	// url is https://host/path, http://host/path, ssh://user@host/path or user@host:path. It holds no credentials.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^(https?://[^@/?#\s]+(/[^?#\s]*)?|ssh://([^:@/\s]+@)?[^@/\s]+/\S+|[\w.-]+@[\w.-]+:\S+)$')`,message="must be https://host/path, http://host/path, ssh://user@host/path or user@host:path; credentials go in the Secret that secretRef names"
	URL string `json:"url"`

	// ref is a branch, a tag, a full ref name or a full commit id. Unset means the default branch. A run resolves it to
	// a commit once, at its start.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Ref string `json:"ref,omitempty"`

	// secretRef names a Secret in this namespace. For HTTP its keys are username and password, or bearerToken, and
	// optionally ca.crt, tls.crt and tls.key. For SSH they are identity, known_hosts and optionally password. Unset
	// means anonymous access.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
}

// GitSource takes scenario files from a git repository. Their flows see its checkout as repoRoot.
type GitSource struct {
	GitRepository `json:",inline"`

	// path is the directory of the scenario files, or one file; unset means the whole repository.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`

	// interval is the time between two polls for a new commit of the ref. Each poll runs a short-lived pod, and a new
	// commit starts a run. Unset means 5m, and 0s turns polling off. Changing it starts no new run.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`
	// +kubebuilder:validation:XValidation:rule="duration(self) == duration('0s') || duration(self) >= duration('10s')",message="must be 0s, or at least 10s"
	// +optional
	Interval *metav1.Duration `json:"interval,omitempty"`
}

// GetInterval returns the interval or its default.
func (s *GitSource) GetInterval() time.Duration {
	if s.Interval == nil {
		return 5 * time.Minute
	}
	return s.Interval.Duration
}

// Checkout records the commit that a ref was resolved to.
type Checkout struct {
	// url of the repository.
	URL string `json:"url"`

	// ref is the ref that the spec gave. Unset means the default branch.
	// +optional
	Ref string `json:"ref,omitempty"`

	// commit is the full commit id.
	Commit string `json:"commit"`
}

// Tests describes where vitest, playwright and script scenarios run.
type Tests struct {
	// image is the container image that runs them. It needs sh and node, and for playwright a browser. It runs as UID
	// 1000 with a read-only root. Unset means the Gateway's image.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`

	// install is a shell command that runs in the checkout before each scenario, such as `npm ci`.
	// Unset means that the image or the repository has the dependencies.
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Install string `json:"install,omitempty"`

	// env holds extra environment variables. They are stored in the clear, so keep secrets out. Unset means none.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// resources are the container's requests and limits. Unset means requests of 500m of CPU and 512Mi of memory, and
	// no limits.
	// +optional
	Resources Resources `json:"resources,omitzero"`
}
