package catalog

// Setup is what a scenario asks of its lab before the Gateway starts. Scenarios whose set-ups have equal JSON,
// or differ only by a live patch, may share a lab, unless one of them is isolated. Package needs works it out.
type Setup struct {
	// Plugins is sorted and has no repeats.
	Plugins []string `json:"plugins,omitempty"`
	// ConfigPatch keeps its nulls, which remove keys.
	ConfigPatch    map[string]any `json:"configPatch,omitempty"`
	GatewayRuntime GatewayRuntime `json:"gatewayRuntime,omitzero"`
	// AgentRuntime is `execution.runtime`.
	AgentRuntime    string           `json:"agentRuntime,omitempty"`
	TransportPolicy *TransportPolicy `json:"transportPolicy,omitempty"`
	ControlUI       bool             `json:"controlUi,omitempty"`
	Browser         bool             `json:"browser,omitempty"`
	Checkout        *Checkout        `json:"checkout,omitempty"`
	// Since is the first release that has what the scenario needs. On an earlier one the rest of the set-up is left out.
	Since string `json:"since,omitempty"`
	// OpenClawsOwn is true for one of OpenClaw's own files, which assume the settings of its runner.
	OpenClawsOwn bool `json:"openClawsOwn,omitempty"`
	// LaterCatalog is true for one that was written after June 2026.
	LaterCatalog bool        `json:"laterCatalog,omitempty"`
	LiveRuntime  LiveRuntime `json:"liveRuntime,omitzero"`
	// Confined is `execution.confined`.
	Confined bool `json:"confined,omitempty"`
	// Baseline is true for a lab of the Gateway that an upgrade check compares with.
	Baseline bool `json:"baseline,omitempty"`
	// Rehearsal is true for a lab with both Gateways of an upgrade check, and OwnState if they start on the user's state.
	Rehearsal bool `json:"rehearsal,omitempty"`
	OwnState  bool `json:"ownState,omitempty"`
	// SuiteChannel is the channel of a rehearsal's suite, if that is not the rehearsal's own.
	SuiteChannel string `json:"suiteChannel,omitempty"`
	// OnPlugin, unless empty, is the channel of the user's that the lab runs on its own plugin, with its rules as they are written.
	OnPlugin string `json:"onPlugin,omitempty"`
	// Tests is true for a lab that starts no Gateway and runs a test file of the checkout.
	Tests bool `json:"tests,omitempty"`
}

// HoldsUsersOwn says whether the lab gets the user's state, or replays their tool calls.
func (s Setup) HoldsUsersOwn() bool { return s.OwnState || s.Confined }
