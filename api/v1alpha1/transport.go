package v1alpha1

// Transport selects the chat channel.
// +kubebuilder:validation:XValidation:rule="has(self.adapter) == (has(self.driver) && self.driver == 'external')",message="adapter goes with driver: external, and with no other"
type Transport struct {
	// driver names the transport. qa-channel is a synthetic channel inside the lab. crabline and relay are local
	// servers in a pod of the lab, which OpenClaw's own channel plugin talks to. live is the real service, on a leased
	// account. external is an adapter of your own. Unset means qa-channel.
	// +kubebuilder:default=qa-channel
	// +kubebuilder:validation:Enum=qa-channel;crabline;relay;live;external
	// +optional
	Driver string `json:"driver,omitempty"`

	// channel is OpenClaw's id for the channel, such as telegram. It may be unset if the driver has only one channel.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`
	// +optional
	Channel string `json:"channel,omitempty"`

	// endpoint is the URL of a server that the live driver and the Gateway's plugin use in place of the real service.
	// That server receives the credential, and the evidence says `live: false`. Unset means the real service.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(https?|wss?)://[^\s@]+$`
	// +optional
	Endpoint string `json:"endpoint,omitempty"`

	// adapter describes the adapter that the external driver runs. It is required with that driver, and must be unset
	// otherwise.
	// +optional
	Adapter *Adapter `json:"adapter,omitempty"`
}

// Adapter is a channel's adapter from outside clawqa. A lab refuses an image whose manifest disagrees with these fields.
type Adapter struct {
	// image is an image with the adapter and its openclaw.plugin.json in /adapter. With --local, it is the path of a
	// directory with those files.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	Image string `json:"image"`

	// credentialKind is the kind of account that each lab leases and gives to the adapter. Unset means none, and then
	// the lab may not reach public addresses.
	// +kubebuilder:validation:Enum=buzz;custom;discord;slack;telegram;whatsapp
	// +optional
	CredentialKind string `json:"credentialKind,omitempty"`

	// isolated is true if labs on this channel cannot see each other's messages. Unset or false means that they can, so
	// they run one at a time.
	// +optional
	Isolated bool `json:"isolated,omitempty"`
}
