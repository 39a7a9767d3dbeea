package v1alpha1

import "cmp"

// OwnSetup is the user's own config, workspace files and plugins. A change to their content starts a new run.
type OwnSetup struct {
	// configFrom is your openclaw.json. Its secrets are stripped, and the lab replaces its endpoints. Unset means
	// clawqa's own config, or on a baseline the candidate's.
	// +optional
	ConfigFrom *ConfigSource `json:"configFrom,omitempty"`

	// workspaceFrom puts files, such as AGENTS.md and skills, in the agents' workspaces. Unset means none, or on
	// a baseline the candidate's.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	WorkspaceFrom []WorkspaceSource `json:"workspaceFrom,omitzero"`

	// plugins are your own plugins. A Gateway that fails to load one runs no scenario. Unset means none, or on a
	// baseline the candidate's.
	// +kubebuilder:validation:MaxItems=32
	// +listType=atomic
	// +optional
	Plugins []PluginSource `json:"plugins,omitzero"`
}

// ConfigSource names an openclaw.json, in JSON5, in exactly one ConfigMap or Secret. The object's other keys are the
// files that the config may $include.
// +kubebuilder:validation:ExactlyOneOf=configMap;secret
type ConfigSource struct {
	// configMap names a ConfigMap in this namespace.
	// +optional
	ConfigMap *LocalReference `json:"configMap,omitempty"`

	// secret names a Secret in this namespace.
	// +optional
	Secret *LocalReference `json:"secret,omitempty"`

	// key is the key that holds the config. Unset means openclaw.json, or else the only key.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Key string `json:"key,omitempty"`

	// channel is the channel on which a scenario talks unless it names one. Unset means the transport's channel if the
	// config has it, or else the only one that lists the scenario's sender. Built-in scenarios then take the default
	// agent's first.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Channel string `json:"channel,omitempty"`
}

// WorkspaceSource is a set of files for the workspace, from exactly one ConfigMap or Secret.
// +kubebuilder:validation:ExactlyOneOf=configMap;secret
type WorkspaceSource struct {
	// configMap names a ConfigMap in this namespace whose keys are files. A double underscore in a key stands for
	// a slash, and a key that ends in .tgz or .tar.gz is unpacked.
	// +optional
	ConfigMap *LocalReference `json:"configMap,omitempty"`

	// secret names a Secret in this namespace, whose keys are read as a ConfigMap's are.
	// +optional
	Secret *LocalReference `json:"secret,omitempty"`

	// agent is the id of the agent whose workspace gets the files. Unset means the agent that the built-in scenarios
	// talk to.
	// +kubebuilder:validation:MaxLength=64
	// +optional
	Agent string `json:"agent,omitempty"`

	// path is the directory of the workspace that gets the files, such as skills/weather. Unset means its root.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Path string `json:"path,omitempty"`
}

// PluginSource is one plugin. Exactly one of configMap, secret and path must be set.
// +kubebuilder:validation:ExactlyOneOf=configMap;secret;path
// +kubebuilder:validation:XValidation:rule="has(self.path) == has(self.id)",message="id goes with path"
type PluginSource struct {
	// configMap names a ConfigMap in this namespace whose keys are the plugin's files, or the tarball from `npm pack`.
	// +optional
	ConfigMap *LocalReference `json:"configMap,omitempty"`

	// secret names a Secret in this namespace, whose keys are read as a ConfigMap's are.
	// +optional
	Secret *LocalReference `json:"secret,omitempty"`

	// path is the plugin's absolute directory in the Gateway's image.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Path string `json:"path,omitempty"`

	// id is the id of the plugin at path. It is required with path, and must be unset otherwise.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	ID string `json:"id,omitempty"`
}

// CompareWith is the baseline of an upgrade check.
// +kubebuilder:validation:XValidation:rule="!has(self.stateFrom) || !has(self.state) || self.state != 'Fresh'",message="stateFrom does not go with state: Fresh"
type CompareWith struct {
	// gateway says how the baseline differs from spec.gateway.
	Gateway BaselineGateway `json:"gateway"`

	// state is Carried to rehearse the upgrade: the candidate also starts on the state that the baseline has left. Fresh
	// leaves that out. Unset means Carried if the two images differ or stateFrom is set.
	// +optional
	State StartingState `json:"state,omitempty"`

	// stateFrom adds a rehearsal on a copy of your bot's real state. Unset means only state that the baseline makes.
	// +optional
	StateFrom *StateSource `json:"stateFrom,omitempty"`

	// repair is Doctor if your rollout runs `openclaw doctor --fix`, so that an upgrade which needs it passes. Unset
	// means Never.
	// +optional
	Repair Repair `json:"repair,omitempty"`

	// accept lists the ids of the findings that are meant, so that they do not fail the suite. Unset means none.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=64
	// +listType=set
	// +optional
	Accept []string `json:"accept,omitempty"`
}

// BaselineGateway replaces fields of spec.gateway, each as a whole. The baseline shares those that are unset.
// +kubebuilder:validation:MinProperties=1
type BaselineGateway struct {
	// image is the baseline's image. Unset means the candidate's.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`

	// pluginsImage holds the channel plugins for the baseline's version of OpenClaw. Unset means the candidate's.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	PluginsImage string `json:"pluginsImage,omitempty"`

	// installDir is the directory of the baseline's image that holds openclaw.mjs. Unset means the candidate's.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="self.startsWith('/')",message="must be an absolute path"
	// +optional
	InstallDir string `json:"installDir,omitempty"`

	OwnSetup `json:",inline"`

	// configPatch is the baseline's config patch. Unset means the candidate's, and "" means none.
	// +kubebuilder:validation:MaxLength=131072
	// +optional
	ConfigPatch *string `json:"configPatch,omitempty"`

	// env is the baseline's extra environment. Unset means the candidate's, and [] means none.
	// +kubebuilder:validation:MaxItems=64
	// +listType=map
	// +listMapKey=name
	// +optional
	Env []EnvVar `json:"env,omitzero"`
}

// Side returns the settings of the baseline's labs, or of the candidate's.
func (s *QASuiteSpec) Side(baseline bool) LabSettings {
	settings := *s.LabSettings.DeepCopy()
	if !baseline || s.CompareWith == nil {
		return settings
	}
	gateway, own := &settings.Gateway, s.CompareWith.Gateway.DeepCopy()
	gateway.Image = cmp.Or(own.Image, gateway.Image)
	gateway.PluginsImage = cmp.Or(own.PluginsImage, gateway.PluginsImage)
	gateway.InstallDir = cmp.Or(own.InstallDir, gateway.InstallDir)
	gateway.ConfigFrom = cmp.Or(own.ConfigFrom, gateway.ConfigFrom)
	gateway.ConfigPatch = *cmp.Or(own.ConfigPatch, &gateway.ConfigPatch)
	if own.WorkspaceFrom != nil {
		gateway.WorkspaceFrom = own.WorkspaceFrom
	}
	if own.Plugins != nil {
		gateway.Plugins = own.Plugins
	}
	if own.Env != nil {
		gateway.Env = own.Env
	}
	return settings
}

// Comparison says how the candidate fared against the baseline. Once the run is over, its counts add up to the total.
type Comparison struct {
	// regressed counts the scenarios that the candidate broke. Any of them fails the suite.
	Regressed int32 `json:"regressed"`

	// fixed counts the scenarios that failed on the baseline and passed on the candidate.
	Fixed int32 `json:"fixed"`

	// stillFailing counts the scenarios that fail on both, at the same step and for the same cause.
	StillFailing int32 `json:"stillFailing"`

	// flaky counts the scenarios that passed on both, but needed a retry only on the candidate. Unset means 0.
	// +optional
	Flaky int32 `json:"flaky,omitempty"`

	// unchanged counts the scenarios that passed on both, or were skipped on both.
	Unchanged int32 `json:"unchanged"`

	// undecided counts the scenarios for which one side gave no verdict or skipped, or that failed in different ways.
	// Any of them rules out a pass, unless the candidate passed what the baseline skipped.
	Undecided int32 `json:"undecided"`

	// changes lists the first twenty scenarios that are not unchanged, regressions first. It is empty if all are
	// unchanged.
	// +listType=atomic
	// +optional
	Changes []Change `json:"changes,omitempty"`

	// breaking counts the findings that fail the suite. Unset means 0.
	// +optional
	Breaking int32 `json:"breaking,omitempty"`

	// findings lists the first fifty differences in what the bot does, those that break first. It is empty if there are
	// none.
	// +kubebuilder:validation:MaxItems=50
	// +listType=atomic
	// +optional
	Findings []Finding `json:"findings,omitempty"`

	// unusedAccepts are the entries of compareWith.accept that match no finding. It is empty if there are none.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MaxLength=64
	// +listType=atomic
	// +optional
	UnusedAccepts []string `json:"unusedAccepts,omitempty"`
}

// Change holds one scenario's verdicts on the baseline and on the candidate.
type Change struct {
	// id of the scenario.
	ID string `json:"id"`

	// change is Regressed, Undecided, StillFailing, Flaky or Fixed.
	Change string `json:"change"`

	// why explains the change. It is unset if the two verdicts explain it.
	// +optional
	Why string `json:"why,omitempty"`

	// baseline is the verdict on the baseline.
	Baseline Phase `json:"baseline"`

	// candidate is the verdict on the candidate.
	Candidate Phase `json:"candidate"`
}
