// Package labapi is the protocol between the manager and a lab's runner: its messages, its HTTP form and its mutual TLS.
package labapi

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Runner is a lab as its manager sees it. Every call is idempotent, and only State waits: the others
// start work that outlives their context and show its progress in State.
type Runner interface {
	// Configure starts the Gateway. Only the first call counts.
	Configure(ctx context.Context, config Config) error
	// State returns once the revision exceeds after, or with the present state when ctx ends.
	State(ctx context.Context, after int64) (State, error)
	// Start runs an attempt, unless its id was seen before. An attempt that arrives while the Gateway boots
	// waits for it. One that arrives at a lab that has failed, is busy, is spent or drains ends at once
	// with an Error or Cancelled result that says why.
	Start(ctx context.Context, attempt Attempt) error
	// Outcome returns a finished attempt's outcome, or ErrNoOutcome.
	Outcome(ctx context.Context, attemptID string) (Outcome, error)
	// Forget frees a collected outcome and drops the attempt from State. Its id stays used.
	Forget(ctx context.Context, attemptID string) error
	// Teardown starts a stage, unless it has started before.
	Teardown(ctx context.Context, stage Stage) error
	// Captured returns the Gateway's redacted log so far, and the receipts that the capture stage took.
	Captured(ctx context.Context) (map[string][]byte, error)
}

// ErrNoOutcome means that the attempt is unknown, still running or forgotten.
var ErrNoOutcome = errors.New("the runner has no outcome for that attempt")

// Config is everything that a lab needs to start its Gateway.
type Config struct {
	// Provider repeats Model.Mode for a runner that started before an upgrade, which would take its absence for the mock.
	Provider string `json:"provider"`
	// Model holds the settings of the mode that Provider names.
	Model   v1alpha1.Provider `json:"model,omitzero"`
	Driver  string            `json:"driver"`
	Channel string            `json:"channel,omitempty"`
	// Endpoint points a live driver at another server.
	Endpoint string `json:"endpoint,omitempty"`
	// Adapter configures the external driver.
	Adapter *v1alpha1.Adapter `json:"adapter,omitempty"`
	// ConfigPatch is the user's patch for openclaw.json, as YAML or JSON text.
	ConfigPatch string              `json:"configPatch,omitempty"`
	Entrypoint  v1alpha1.Entrypoint `json:"entrypoint,omitempty"`
	Inputs      Inputs              `json:"inputs,omitempty"`
	// Setup is what the lab's scenarios ask of the Gateway: a catalog.Setup as JSON.
	Setup json.RawMessage `json:"setup,omitempty"`
	// Baseline is set for a rehearsal, in which the fields above describe the candidate.
	Baseline *Baseline `json:"baseline,omitempty"`
	// Peers gives the host:port of the lab's other pods.
	Peers map[Role]string `json:"peers,omitempty"`
	Tests Tests           `json:"tests,omitzero"`
	// Confinement matters only in a lab with a user's files.
	Confinement Confinement `json:"confinement,omitzero"`
}

// Baseline is how the Gateway that a rehearsal starts with differs from the candidate.
type Baseline struct {
	ConfigPatch string `json:"configPatch,omitempty"`
	Inputs      Inputs `json:"inputs,omitempty"`
}

// Tests says how a lab runs a vitest, playwright or script scenario.
type Tests struct {
	// Install is a shell command that readies the checkout, or empty.
	Install string            `json:"install,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// Attempt is one run of one scenario.
type Attempt struct {
	ID string `json:"id"`
	// Source names the scenario file in messages.
	Source     string `json:"source"`
	Definition string `json:"definition"`
	// Named is true if the user selected the scenario by its id. If the lab then lacks something that it needs, that is
	// an Error and not a skip.
	Named bool `json:"named,omitempty"`
	// Last skips the reset after this attempt, since no other scenario follows in this lab.
	Last bool `json:"last,omitempty"`
	// OutlastsFailure has the lab reset after a check that failed, as after a pass.
	OutlastsFailure bool `json:"outlastsFailure,omitempty"`
	// Sabotage, unless nil, makes the bot misbehave. The lab is then reset whatever the result.
	Sabotage *sabotage.Plan `json:"sabotage,omitempty"`
}

// Outcome is an attempt's result and what it means for the lab.
type Outcome struct {
	// AttemptID lets the manager refuse a result that belongs to another attempt.
	AttemptID string         `json:"attemptId"`
	Result    verdict.Result `json:"result"`
	// Reusable is true once the lab has been reset, so that nothing of this attempt can satisfy another's checks.
	Reusable bool `json:"reusable"`
	// Trial is set for an attempt with Sabotage.
	Trial sabotage.Trial `json:"trial,omitzero"`
}

// RunnerPhase is where a runner is in its life.
type RunnerPhase string

// The phases of a runner, in order. Failed can follow Booting or Ready.
const (
	Unconfigured RunnerPhase = "Unconfigured"
	Booting      RunnerPhase = "Booting"
	Ready        RunnerPhase = "Ready"
	Failed       RunnerPhase = "Failed"
)

// Stage is a step of the teardown that happens inside the pod.
type Stage string

// The stages, in the order that they run.
const (
	// Drain refuses new work and ends the running attempt as Cancelled.
	Drain Stage = "drain"
	// StopGateway ends every process group and then the supervisor, so that its container terminates.
	StopGateway Stage = "stop-gateway"
	// Capture takes the final receipts and redacted logs.
	Capture Stage = "capture"
	// Release settles pending writes and removes the adapter's fixtures.
	Release Stage = "release"
)

// State is a runner's progress. Revision starts at 1 and rises with every change.
type State struct {
	Revision int64       `json:"revision"`
	Phase    RunnerPhase `json:"phase"`
	// Untested has a line for each part of the user's config that this lab leaves out.
	Untested []string `json:"untested,omitempty"`
	// Confined says whether a lab with a user's files reaches nothing outside. It is nil in any other.
	Confined *bool `json:"confined,omitempty"`
	// Failure says why the phase is Failed.
	Failure         *verdict.Failure        `json:"failure,omitempty"`
	OpenClawVersion string                  `json:"openclawVersion,omitempty"`
	Attempts        map[string]AttemptState `json:"attempts,omitempty"`
	Stages          map[Stage]StageState    `json:"stages,omitempty"`
	// PluginVersions has the version of each of OpenClaw's plugins that the transport uses, by id.
	PluginVersions map[string]string `json:"pluginVersions,omitempty"`
}

// AttemptState is the progress of an attempt that has started and is not forgotten.
type AttemptState struct {
	Step string `json:"step,omitempty"`
	Done bool   `json:"done,omitempty"`
}

// StageState is the progress of a stage that has started.
type StageState struct {
	Done   bool     `json:"done,omitempty"`
	Errors []string `json:"errors,omitempty"`
	// Skipped is true if the adapter has no hook for the stage.
	Skipped bool `json:"skipped,omitempty"`
}
