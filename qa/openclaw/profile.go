package openclaw

// Profile is what a release of OpenClaw says, stores and serves, where that cannot be asked of the running Gateway.
// Code takes it from Info, so another release needs another Profile and no other code.
type Profile struct {
	// MinProtocol and MaxProtocol bound the version of the RPC protocol.
	MinProtocol, MaxProtocol int
	// Live tells that the process answers. Boot are the probes that a boot passes in turn, ending with Ready.
	Live, Ready Probe
	Boot        []Probe
	Renames     []Rename
	Log         LogPatterns
	Replies     ReplyPatterns
	Storage     Storage
}

// Probe is an HTTP route. It is judged by a field of its body, because the Control UI answers any path with 200.
type Probe struct {
	Path, Field string
	Want        any
}

// Newest returns the profile of DefaultVersion.
func Newest() *Profile {
	ready := Probe{"/readyz", "ready", true}
	return &Profile{
		MinProtocol: 4, MaxProtocol: 4,
		Live: Probe{"/healthz", "status", "live"}, Ready: ready, Boot: []Probe{{"/startupz", "status", "started"}, ready},
		Renames: []Rename{
			{"agents.defaults.imageGenerationModel", "agents.defaults.mediaModels.image"},
			{"agents.defaults.videoGenerationModel", "agents.defaults.mediaModels.video"},
			{"agents.defaults.musicGenerationModel", "agents.defaults.mediaModels.music"},
			{"agents.defaults.memorySearch", "memory.search"},
		},
		Log: logPatterns(), Replies: replyPatterns(), Storage: sqliteStorage(),
	}
}
