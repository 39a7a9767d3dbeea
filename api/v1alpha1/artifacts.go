package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ArtifactSettings say where artifacts go besides the suite's ConfigMaps.
type ArtifactSettings struct {
	// bucket is s3://NAME or s3://NAME/PREFIX. Its query may set region, endpoint and use_path_style. Every artifact is
	// uploaded there in full, and clawqa never deletes from it.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^s3://[^\s@/?#]+(/[^\s?#]*)?(\?[^\s@#]*)?$`
	Bucket string `json:"bucket"`

	// secretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. Unset means that the
	// upload has no keys.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
}

// Moment is one entry of a trace: a chat message, or a message to or from the model.
type Moment struct {
	// kind is user or bot for a chat message, prompt or result (of a tool) for input to the model, and call (of a tool)
	// or reply for its output.
	Kind string `json:"kind"`

	// atMs is the Unix time in milliseconds.
	AtMs int64 `json:"atMs"`

	// who is the name of the sender, the model or the tool. Unset means that it is not known.
	// +optional
	Who string `json:"who,omitempty"`

	// where is the conversation of a chat message. It is unset for the other kinds.
	// +optional
	Where string `json:"where,omitempty"`

	// text is the message's text, or a tool call's arguments. It is unset if there is none.
	// +optional
	Text string `json:"text,omitempty"`

	// note lists a message's other parts, such as attachments and reactions. It is unset if there are none.
	// +optional
	Note string `json:"note,omitempty"`
}

// The kinds of Moment.
const (
	MomentUser   = "user"
	MomentBot    = "bot"
	MomentPrompt = "prompt"
	MomentResult = "result"
	MomentCall   = "call"
	MomentReply  = "reply"
)

// LabSpan holds the times at which a lab changed phase, for the report's timeline.
type LabSpan struct {
	// name of the lab.
	Name string `json:"name"`

	// opened is when the lab was created. It may then wait for a node, an image or a credential.
	Opened metav1.MicroTime `json:"opened"`

	// booting is when the lab's Gateway began to start. It is unset until then.
	// +optional
	Booting *metav1.MicroTime `json:"booting,omitempty"`

	// ending is when the lab's teardown began. It is unset until then.
	// +optional
	Ending *metav1.MicroTime `json:"ending,omitempty"`

	// ended is when the lab's teardown finished. It is unset until then.
	// +optional
	Ended *metav1.MicroTime `json:"ended,omitempty"`
}
