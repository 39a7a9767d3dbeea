package labapi

// HasUsersFiles says whether there is a config, a workspace or a plugin of the user's.
func (i Inputs) HasUsersFiles() bool {
	return len(i[InputConfig])+len(i.Under(InputWorkspace))+len(i.Under(InputPlugins)) > 0
}

// HasUsersFiles says whether either of a lab's Gateways gets any, or the user's state.
func (c Config) HasUsersFiles(ownState bool) bool {
	return ownState || c.Inputs.HasUsersFiles() || c.Baseline != nil && c.Baseline.Inputs.HasUsersFiles()
}

// Confinement is what the manager or a local run knows about a lab's network. The zero value means that the lab reaches
// nothing outside.
type Confinement struct {
	// Open, unless empty, says why the lab can reach outside.
	Open string `json:"open,omitempty"`
	// OnHost is true if the lab's processes share the user's machine with no sandbox.
	OnHost bool `json:"onHost,omitempty"`
	// Probe, unless empty, is a host:port on which the lab's provider listens, and which only the egress policy of the
	// Gateway's pod keeps it from. The lab is confined only if that holds.
	Probe string `json:"probe,omitempty"`
}
