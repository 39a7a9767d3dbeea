package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Provider selects the model. A suite that sets a field which its mode does not use is refused.
type Provider struct {
	// mode names the provider. mock-openai is a scripted model, aimock answers from fixtures, and live-frontier asks a
	// real model. Unset means mock-openai.
	// +kubebuilder:default=mock-openai
	// +kubebuilder:validation:Enum=mock-openai;aimock;live-frontier
	// +optional
	Mode string `json:"mode,omitempty"`

	// model is the Gateway's default model, as vendor/name, such as anthropic/claude-sonnet-5. Unset means the
	// provider's default, where it has one.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Model string `json:"model,omitempty"`

	// alternateModel is the model that scenarios switch to. Unset means model if that is set, and otherwise the
	// provider's default.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	AlternateModel string `json:"alternateModel,omitempty"`

	// secretRef names a Secret in this namespace with an API key for each vendor, under <VENDOR>_API_KEY, such as
	// OPENAI_API_KEY. Unset means no key. Changing its content starts no new run.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`

	// baseURL is the root of the vendor's API, such as http://vllm.models.svc:8000/v1. Unset means the public API of
	// the vendors openai and anthropic; any other vendor needs it.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	BaseURL string `json:"baseURL,omitempty"`

	// api is the protocol that the models speak. Unset means the vendor's own for openai and anthropic, and otherwise
	// openai-completions.
	// +kubebuilder:validation:Enum=openai-responses;openai-completions;anthropic-messages
	// +optional
	API string `json:"api,omitempty"`

	// timeout is how long a real model may send nothing before the attempt ends in Error. Unset means 2m.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be positive"
	// +optional
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// fixtures names a ConfigMap in which each key is an AIMock fixture file, in JSON or YAML. Unset means no fixtures
	// of your own.
	// +optional
	Fixtures *LocalReference `json:"fixtures,omitempty"`

	// record makes aimock ask the real model whatever no fixture answers, and store the answers as an artifact. Unset
	// or false means that no real model is asked.
	// +optional
	Record bool `json:"record,omitempty"`

	// chaos makes aimock fail or delay requests at random. Unset means no faults.
	// +optional
	Chaos Chaos `json:"chaos,omitzero"`
}

// Chaos gives each fault's chance, in percent. A request gets the first fault that hits, in the order of the fields.
type Chaos struct {
	// errorPercent is the chance of HTTP status 500. Unset or 0 means never.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	ErrorPercent int32 `json:"errorPercent,omitempty"`

	// malformedPercent is the chance of a body that is not JSON. Unset or 0 means never.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	MalformedPercent int32 `json:"malformedPercent,omitempty"`

	// rateLimitPercent is the chance of HTTP status 429. Unset or 0 means never.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	RateLimitPercent int32 `json:"rateLimitPercent,omitempty"`

	// disconnectPercent is the chance that the connection is dropped with no answer. Unset or 0 means never.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100
	// +optional
	DisconnectPercent int32 `json:"disconnectPercent,omitempty"`

	// latency is a delay added to every answer, of at most 30s. Unset or 0s means none.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s') && duration(self) <= duration('30s')",message="must be between 0s and 30s"
	// +optional
	Latency *metav1.Duration `json:"latency,omitempty"`
}
