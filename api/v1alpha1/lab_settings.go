package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
)

// LabSettings describes the labs that scenarios run in.
type LabSettings struct {
	// gateway is the OpenClaw Gateway under test. Unset means the manager's default image, with clawqa's own config.
	// +kubebuilder:default={}
	// +optional
	Gateway Gateway `json:"gateway,omitzero"`

	// provider is the model that the Gateway talks to. Unset means mock-openai.
	// +kubebuilder:default={}
	// +optional
	Provider Provider `json:"provider,omitzero"`

	// transport is the chat channel between the scenarios and the Gateway. Unset means qa-channel.
	// +kubebuilder:default={}
	// +optional
	Transport Transport `json:"transport,omitzero"`

	// credentials makes each lab lease a chat account, whatever its transport. Unset means that labs lease none. Anyone
	// who can create a suite that leases a credential can read that credential.
	// +optional
	Credentials *Credentials `json:"credentials,omitempty"`

	// keep leaves a lab's runtime (its pod and the Gateway's files, with credentials removed) in place for inspection.
	// Unset means that only a lab with a credential is kept, for an hour, and only if its teardown failed. Changing it
	// starts no new run.
	// +optional
	Keep *Keep `json:"keep,omitempty"`

	// tests describes the container in which vitest, playwright and script scenarios run. Unset means the Gateway's
	// image, with no install command.
	// +optional
	Tests Tests `json:"tests,omitzero"`

	// pod holds scheduling settings and metadata for every pod of a lab. Unset means none.
	// +optional
	Pod PodSettings `json:"pod,omitzero"`

	// egress lists what a lab's pods may reach besides each other, as NetworkPolicy egress rules. Unset means that a
	// Gateway reaches nothing else, not even DNS, unless its transport needs it.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Egress []EgressRule `json:"egress,omitempty"`

	// patches are inline kustomize patches on a lab's pods, which go by the names "gateway", "provider", "crabline" and
	// "checkout". A patched pod must still meet the restricted Pod Security Standard, have no API token, and keep
	// clawqa's containers, commands, labels, finalizers, restartPolicy, process isolation and private volumes. Unset
	// means none.
	// +kubebuilder:validation:MaxItems=16
	// +listType=atomic
	// +optional
	Patches []Patch `json:"patches,omitempty"`
}

// Gateway describes the OpenClaw Gateway under test.
type Gateway struct {
	// image is the Gateway's image, which runs unmodified. Unset means the manager's --gateway-image.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`

	// pluginsImage is an image with the channel plugins that the Gateway's image lacks. It must be built for the same
	// version of OpenClaw. Unset means the manager's --plugins-image.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	PluginsImage string `json:"pluginsImage,omitempty"`

	// installDir is the directory of the image that holds openclaw.mjs. Unset means /app.
	// +kubebuilder:default="/app"
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="self.startsWith('/')",message="must be an absolute path"
	// +optional
	InstallDir string `json:"installDir,omitempty"`

	// entrypoint is Replaced if your deployment gives the Gateway's container a command of its own. Unset means Image: a
	// lab starts the Gateway through the image's docker-entrypoint.mjs, which runs Doctor first, if it has one.
	// +optional
	Entrypoint Entrypoint `json:"entrypoint,omitempty"`

	OwnSetup `json:",inline"`

	// configPatch is YAML or JSON text that is merged into the Gateway's openclaw.json before it starts. Maps merge,
	// and null removes a key. Unset means no patch.
	// +kubebuilder:validation:MaxLength=131072
	// +optional
	ConfigPatch string `json:"configPatch,omitempty"`

	// env holds extra environment variables for the Gateway. They are stored in the clear, so keep secrets out. Unset
	// means none.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitempty"`

	// resources are the requests and limits of the Gateway's container. Unset means requests of 500m of CPU and 1536Mi
	// of memory, and no limits.
	// +optional
	Resources Resources `json:"resources,omitzero"`
}

// Entrypoint says whether a Gateway starts through its image's own start-up steps.
// +kubebuilder:validation:Enum=Image;Replaced
type Entrypoint string

// The ways to start a Gateway.
const (
	EntrypointImage    Entrypoint = "Image"
	EntrypointReplaced Entrypoint = "Replaced"
)

// EnvVar is one environment variable.
type EnvVar struct {
	// name of the variable.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^[A-Za-z_][A-Za-z0-9_]*$`
	Name string `json:"name"`

	// value of the variable; empty if unset.
	// +kubebuilder:validation:MaxLength=8192
	// +optional
	Value string `json:"value,omitempty"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// requests are what the scheduler reserves, as on a container.
	// +optional
	Requests ResourceList `json:"requests,omitzero"`

	// limits are what the container may use at most. Unset means no limits.
	// +optional
	Limits ResourceList `json:"limits,omitzero"`
}

// ResourceList is an amount of each resource.
type ResourceList struct {
	// cpu is an amount of CPU in cores, such as 500m. Unset means that none is specified.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || isQuantity(self)",message="must be a quantity, such as 500m"
	// +optional
	CPU *resource.Quantity `json:"cpu,omitempty"`

	// memory is an amount of memory in bytes, such as 2Gi. Unset means that none is specified.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || isQuantity(self)",message="must be a quantity, such as 2Gi"
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// ephemeral-storage is an amount of local disk in bytes, such as 1Gi. Unset means that none is specified.
	// +kubebuilder:validation:XValidation:rule="type(self) == int || isQuantity(self)",message="must be a quantity, such as 1Gi"
	// +optional
	EphemeralStorage *resource.Quantity `json:"ephemeral-storage,omitempty"`
}

// Patch is one kustomize patch.
type Patch struct {
	// patch is a strategic merge patch or a JSON 6902 patch, as YAML or JSON text.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=32768
	Patch string `json:"patch"`

	// target selects the pods to patch. Unset means the pod that a strategic merge patch names.
	// +optional
	Target *PatchTarget `json:"target,omitempty"`
}

// PatchTarget selects pods of a lab.
type PatchTarget struct {
	// kind is Pod, which is also what unset means.
	// +kubebuilder:validation:Enum=Pod
	// +optional
	Kind string `json:"kind,omitempty"`

	// name is the pod to patch; unset means all of them.
	// +kubebuilder:validation:Enum=gateway;provider;crabline;checkout
	// +optional
	Name string `json:"name,omitempty"`
}
