package v1alpha1

// StartingState says whether an upgrade check starts the candidate on the baseline's state.
// +kubebuilder:validation:Enum=Carried;Fresh
type StartingState string

// The values of StartingState.
const (
	StateCarried StartingState = "Carried"
	StateFresh   StartingState = "Fresh"
)

// Repair says whether a rollout runs OpenClaw's Doctor.
// +kubebuilder:validation:Enum=Never;Doctor
type Repair string

// The values of Repair.
const (
	RepairNever  Repair = "Never"
	RepairDoctor Repair = "Doctor"
)

// StateSource names an archive that `openclaw backup create` has made.
type StateSource struct {
	// bucket is s3://NAME/KEY, the archive itself. Its query may set region, endpoint and use_path_style. A new archive
	// under the same key starts no new run.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^s3://[^\s@/?#]+/[^\s?#]+(\?[^\s@#]*)?$`
	// +required
	Bucket string `json:"bucket,omitempty"`

	// secretRef names a Secret in this namespace with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY. A local run takes
	// them from its environment, and may leave this unset.
	// +optional
	SecretRef *LocalReference `json:"secretRef,omitempty"`
}

// ChangesRelease says whether the baseline is another OpenClaw than the candidate, as far as the spec shows.
func (s *QASuiteSpec) ChangesRelease() bool {
	baseline := s.Side(true).Gateway
	return baseline.Image != s.Gateway.Image || baseline.InstallDir != s.Gateway.InstallDir
}

// Rehearses says whether the suite's runs rehearse the upgrade.
func (s *QASuiteSpec) Rehearses() bool {
	with := s.CompareWith
	return with != nil && with.State != StateFresh && (with.State == StateCarried || with.StateFrom != nil || s.ChangesRelease())
}

// LabRehearsal is what a lab needs to rehearse an upgrade, besides its gateway, which is the candidate.
type LabRehearsal struct {
	// baseline is the Gateway that runs first.
	// +optional
	Baseline Gateway `json:"baseline,omitzero"`

	// stateFrom is the state that it starts on. Unset means none.
	// +optional
	StateFrom *StateSource `json:"stateFrom,omitempty"`
}

// UpgradeOutcome says how the candidate fared on the baseline's state.
// +kubebuilder:validation:Enum=Works;NeedsRepair;Broken
type UpgradeOutcome string

// The outcomes, the best first.
const (
	UpgradeWorks       UpgradeOutcome = "Works"
	UpgradeNeedsRepair UpgradeOutcome = "NeedsRepair"
	UpgradeBroken      UpgradeOutcome = "Broken"
)

// Rollback says how the baseline fared on what the candidate left.
// +kubebuilder:validation:Enum=Safe;Unsafe
type Rollback string

// The values of Rollback.
const (
	RollbackSafe   Rollback = "Safe"
	RollbackUnsafe Rollback = "Unsafe"
)

// Rehearsal is what came of starting the candidate on the baseline's state. Its lists are cut if they are long.
type Rehearsal struct {
	// outcome is Works, NeedsRepair (it works only after `openclaw doctor --fix`) or Broken. It is unset until that is
	// known.
	// +optional
	Outcome UpgradeOutcome `json:"outcome,omitempty"`

	// rollback is Safe if the baseline works again on what the candidate left, and otherwise Unsafe. That fails no
	// suite. It is unset until it is known.
	// +optional
	Rollback Rollback `json:"rollback,omitempty"`

	// migrationMs is the time from the candidate's start on the old state until it was ready, in milliseconds. It
	// includes Doctor's time if the upgrade takes Doctor. Unset means that the candidate never became ready.
	// +optional
	MigrationMs int64 `json:"migrationMs,omitempty"`

	// rewritten lists the config keys that the candidate changed, the databases that it made or gave another schema,
	// and the files that it removed. It is empty if there were none.
	// +kubebuilder:validation:MaxItems=41
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	Rewritten []string `json:"rewritten,omitempty"`

	// lost lists what did not work after the upgrade. It is empty if all did.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	Lost []string `json:"lost,omitempty"`

	// lostOnRollback lists what did not work after the rollback. It is empty if all did.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	LostOnRollback []string `json:"lostOnRollback,omitempty"`

	// untested lists what could not be rehearsed, and why. It is empty if all could.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=1024
	// +listType=atomic
	// +optional
	Untested []string `json:"untested,omitempty"`

	// ownState counts what the baseline found in the copy of your state. Unset means that your state was not tested.
	// +optional
	OwnState *StateCounts `json:"ownState,omitempty"`
}

// StateCounts says how much of each kind a bot's state holds.
type StateCounts struct {
	// sessions is the number of conversations. Unset means 0.
	// +optional
	Sessions int32 `json:"sessions,omitempty"`

	// jobs is the number of cron jobs that the Gateway has not made for itself. Unset means 0.
	// +optional
	Jobs int32 `json:"jobs,omitempty"`

	// memories is the number of memory files in the default agent's workspace. Unset means 0.
	// +optional
	Memories int32 `json:"memories,omitempty"`

	// pairings is the number of paired senders. Unset means 0.
	// +optional
	Pairings int32 `json:"pairings,omitempty"`
}
