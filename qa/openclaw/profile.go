package openclaw

// Profile is what a release of OpenClaw says, stores and serves, where that cannot be asked of the running Gateway.
// Code takes it from Info, so another release needs another Profile and no other code.
type Profile struct {
	// MinProtocol and MaxProtocol bound the version of the RPC protocol.
	MinProtocol, MaxProtocol int
	// Live tells that the process answers. Boot are the probes that a boot passes in turn, ending with Ready.
	Live, Ready Probe
	Boot        []Probe

	// Renames are the keys that this release has under a new name, and EarlierKeys those that it still has under the old.
	Renames, EarlierKeys []Rename
	// MissingKeys are keys of the lab's own config that this release does not have. A * stands for every key or item.
	MissingKeys []string
	// RequiredKeys have the values of keys that this release demands wherever the lab sets the map that holds them.
	RequiredKeys map[string]any
	// AgentsInList is true if the config has agents.list, and not agents.entries.
	AgentsInList bool

	// TakesKeysByCommand is true if only the CLI can save a model's key.
	TakesKeysByCommand bool
	// LogsReloads is true if only the log tells whether the Gateway runs the config that was last written.
	LogsReloads bool
	// ShrinksAnyList is true if a patch may shrink a list without naming it in replacePaths, which is then unknown.
	ShrinksAnyList bool

	// AllSessions is the filter with which sessions.list leaves none out. ActiveSessions, unless nil, narrows that
	// to those with a turn that runs or is queued.
	AllSessions, ActiveSessions map[string]any
	// OperatorsAction has the parameters with which message.action may act in any conversation.
	OperatorsAction map[string]any

	Log     LogPatterns
	Replies ReplyPatterns
	Storage Storage
}

// Probe is an HTTP route. It is judged by a field of its body, because the Control UI answers any path with 200.
type Probe struct {
	Path, Field string
	Want        any
}

// newest returns the profile of DefaultVersion.
func newest() *Profile {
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
		AllSessions: object{"includeGlobal": true, "includeUnknown": true, "archived": "all"}, ActiveSessions: object{"activeOnly": true},
		OperatorsAction: object{"conversationReadOrigin": "direct-operator"},
		Log:             logPatterns(), Replies: replyPatterns(), Storage: sqliteStorage(),
	}
}
