package v1alpha1

// Area is the part of a bot's behaviour that an observation is about.
// +kubebuilder:validation:Enum=Access;Guards;Abilities;Replies;ModelRequests;Config;Cost
type Area string

// The areas, in the order in which findings are listed.
const (
	AreaAccess        Area = "Access"
	AreaGuards        Area = "Guards"
	AreaAbilities     Area = "Abilities"
	AreaReplies       Area = "Replies"
	AreaModelRequests Area = "ModelRequests"
	AreaConfig        Area = "Config"
	AreaCost          Area = "Cost"
)

// Stake says what it means if the candidate differs from the baseline's observation.
// +kubebuilder:validation:Enum=Breaks;BreaksOnOneRelease;BreaksIfAdded
type Stake string

// The stakes. With none, a difference is a change.
const (
	// StakeBreaks is for another value, a lost item, or an amount past its limit.
	StakeBreaks Stake = "Breaks"
	// StakeBreaksOnOneRelease is the same, but only if both sides run one release of OpenClaw.
	StakeBreaksOnOneRelease Stake = "BreaksOnOneRelease"
	// StakeBreaksIfAdded is for a new item.
	StakeBreaksIfAdded Stake = "BreaksIfAdded"
)

// Observation is one thing that a check saw a bot do. It holds none of the user's own text, and only shortened ids.
type Observation struct {
	// area is the part of the bot's behaviour.
	// +required
	Area Area `json:"area,omitempty"`

	// subject says what was observed. It is the same on both sides of a comparison.
	// +kubebuilder:validation:MaxLength=262144
	// +kubebuilder:validation:MinLength=1
	// +required
	Subject string `json:"subject,omitempty"`

	// value is what was seen. It is unset for a set or an amount.
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Value string `json:"value,omitempty"`

	// items are the members of a set, such as an agent's tools. It is empty for an empty set, a value or an amount.
	// +kubebuilder:validation:MaxItems=131072
	// +kubebuilder:validation:items:MaxLength=262144
	// +listType=atomic
	// +optional
	Items []string `json:"items,omitempty"`

	// amount is a measurement. It is unset for a value or a set.
	// +optional
	Amount *Amount `json:"amount,omitempty"`

	// stake says what a difference on the candidate means. Unset means that it is a change, and breaks nothing.
	// +optional
	Stake Stake `json:"stake,omitempty"`

	// expected is what the config leads one to expect. It is unset if that is what was seen.
	// +kubebuilder:validation:MaxLength=262144
	// +optional
	Expected string `json:"expected,omitempty"`
}

// Amount is a measurement, and how far it may differ between two sides.
type Amount struct {
	// count is the measurement. Unset means 0.
	// +optional
	Count int64 `json:"count,omitempty"`

	// unit is what it counts, such as ms.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:MinLength=1
	// +required
	Unit string `json:"unit,omitempty"`

	// noise is the largest difference that is not reported. Unset means 0.
	// +optional
	Noise int64 `json:"noise,omitempty"`

	// limitPercent is the growth past which the observation's stake applies. Unset means 0.
	// +optional
	LimitPercent int64 `json:"limitPercent,omitempty"`
}

// Finding is a difference between the baseline and the candidate.
type Finding struct {
	// id is what compareWith.accept takes. It is bound to the subject and to both values.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:MinLength=1
	// +required
	ID string `json:"id,omitempty"`

	// area is the part of the bot's behaviour.
	// +required
	Area Area `json:"area,omitempty"`

	// breaks is true if the finding fails the suite unless it is accepted. Unset or false means that it is a change.
	// +optional
	Breaks bool `json:"breaks,omitempty"`

	// accepted is true if compareWith.accept lists the id. Unset or false means that it does not.
	// +optional
	Accepted bool `json:"accepted,omitempty"`

	// subject says what differs.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:MinLength=1
	// +required
	Subject string `json:"subject,omitempty"`

	// baseline is what the baseline does. Unset means nothing.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Baseline string `json:"baseline,omitempty"`

	// candidate is what the candidate does. Unset means nothing.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Candidate string `json:"candidate,omitempty"`
}

// Coverage says how much of gateway.configFrom the pack my-bot exercises.
type Coverage struct {
	// settings counts the config's settings, but for its secrets. Unset means 0.
	// +optional
	Settings int32 `json:"settings,omitempty"`

	// exercised counts those whose effect a check observes. Unset means 0.
	// +optional
	Exercised int32 `json:"exercised,omitempty"`

	// changedUnexercised are the paths of the first settings that differ from the baseline's and that no check
	// exercises. It is empty if there are none.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	ChangedUnexercised []string `json:"changedUnexercised,omitempty"`
}
