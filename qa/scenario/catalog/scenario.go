// Package catalog reads scenario files, gathers them from sources and selects those that a run needs.
// It evaluates nothing, so the manager can use it on anyone's files.
package catalog

import (
	"encoding/json"
	"time"
)

// Scenario is one parsed scenario file. Treat it as read-only: catalogs share it.
type Scenario struct {
	ID    string
	Title string
	// Source names the file in messages and evidence.
	Source string
	// Text is the file as UTF-8 with LF line ends and no BOM. It parses to the same scenario, line numbers included.
	Text string
	// Theme is the first directory under the source's root. Load sets it; it is empty for a file at the root.
	Theme string
	// Checkout is the scenario's repoRoot; nil means the fixture tree. Load sets it.
	Checkout *Checkout
	// Builtin is true for a scenario that came with this program. Load sets it.
	Builtin bool
	// IDLine is the line of `scenario.id`.
	IDLine int

	Surface         string
	Surfaces        []string
	Objective       string
	SuccessCriteria []string
	Category        string
	Capabilities    []string
	// Risk is low, medium, high or empty. RiskLevel is free text.
	Risk      string
	RiskLevel string
	// Lane holds `scenario.lane`, with booleans as "true" and "false".
	Lane              map[string]string
	Coverage          Coverage
	DocsRefs          []string
	CodeRefs          []string
	RegressionRefs    []string
	RuntimeParityTier string
	RuntimePairLane   string

	Plugins            []string
	GatewayConfigPatch map[string]any
	GatewayRuntime     GatewayRuntime
	Execution          Execution
	// Flow is nil unless Execution.Kind is KindFlow.
	Flow *Flow
	// Mock is `scenario.mock` as JSON, or nil. The mock provider owns its schema.
	Mock     json.RawMessage
	MockLine int
	// Block is the flow's `scenario` object as JSON, keys in file order: the scenario block, `title` and `sourcePath`.
	Block json.RawMessage
	// UnknownKeys are the keys that the format does not define. OpenClaw drops them silently; lint judges them.
	UnknownKeys []UnknownKey
}

// Coverage lists the behaviours that a scenario proves.
type Coverage struct {
	Primary   []string
	Secondary []string
}

// Kind says what runs a scenario.
type Kind string

// The kinds of scenario. All but KindFlow run a file of a checkout, with no Gateway.
const (
	KindFlow       Kind = "flow"
	KindVitest     Kind = "vitest"
	KindPlaywright Kind = "playwright"
	KindScript     Kind = "script"
)

// Execution is `scenario.execution`.
type Execution struct {
	Kind    Kind
	Summary string
	// Config is the flow's `config`, never nil. Numbers are float64.
	Config map[string]any
	// ConfigJSON is Config as a JSON object with its keys in file order.
	ConfigJSON json.RawMessage
	// Channels holds `channel` and `channels`. Any one suffices; empty means any channel.
	Channels     []string
	ProviderMode string
	// Runtime is the forced agent runtime: openclaw, codex or empty.
	Runtime     string
	LiveRuntime LiveRuntime
	// Timeout is `timeoutMs`, or zero.
	Timeout time.Duration
	// RetryCount is nil when the file does not say.
	RetryCount *int
	// Confined is true for a scenario that may run only in a lab which reaches nothing outside.
	Confined bool `json:"confined,omitempty"`
	// PassRate is the percentage of its repeats that must pass, or zero for that of the suite.
	PassRate int `json:"passRate,omitempty"`
	// Isolated is `suiteIsolation: isolated`. needs.Isolated has the whole rule.
	Isolated        bool
	IsolationReason string
	Since           Since
	TransportPolicy *TransportPolicy

	Path                 string
	Args                 []string
	AllowBlockedEvidence bool
	TestNamePattern      string
	ParallelSafe         bool
}

// Channel returns the one channel that the scenario needs, or "".
func (e Execution) Channel() string {
	if len(e.Channels) == 1 {
		return e.Channels[0]
	}
	return ""
}

// OnPlugin returns the channel of the user's that the scenario asks to have on its own plugin, whatever the suite's transport.
func (e Execution) OnPlugin() string { return e.configText("onPlugin") }

// Retries returns how often a failed attempt may be repeated in a run that allows limit retries.
func (s *Scenario) Retries(limit int) int {
	if s.Execution.RetryCount == nil {
		return limit
	}
	return min(limit, *s.Execution.RetryCount)
}

// GatewayRuntime is `scenario.gatewayRuntime`.
type GatewayRuntime struct {
	ForwardHostHome        bool              `json:"forwardHostHome,omitempty"`
	PreserveDebugArtifacts bool              `json:"preserveDebugArtifacts,omitempty"`
	Env                    map[string]string `json:"env,omitempty"`
	// AllowUnhealthyStartup starts the flow once the Gateway answers, whether or not it is ready.
	AllowUnhealthyStartup bool `json:"allowUnhealthyStartup,omitempty"`
}

// LiveRuntime is the agent runtime that a scenario asks for if a live model of that name answers.
type LiveRuntime struct {
	ID    string `json:"id"`
	Model string `json:"model"`
}

// TransportPolicy is `scenario.execution.transportPolicy`.
type TransportPolicy struct {
	RequireGroupMention bool     `json:"requireGroupMention,omitempty"`
	SenderAllowlist     []string `json:"senderAllowlist,omitempty"`
	TopLevelReplies     bool     `json:"topLevelReplies,omitempty"`
	Previews            bool     `json:"previews,omitempty"`
	// ThreadsByRoom is for OpenClaw's later files, and no key of a file.
	ThreadsByRoom bool `json:"threadsByRoom,omitempty"`
}

// UnknownKey is a key that the format does not define at its place.
type UnknownKey struct {
	Line int
	// Path is the dotted path of the map that holds the key.
	Path string
	// Step names the step that holds the key, if one does.
	Step string
	Key  string
	// Unused are the keys that are defined at that place and that the file does not give there.
	Unused []string
}

// Since names a feature that a scenario needs, and the first release of OpenClaw that has it. It is zero if any will do.
type Since struct{ Release, Feature string }
