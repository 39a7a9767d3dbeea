package flow

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/clawqa/clawqa/qa/flow/probe"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/sabotage"
	"github.com/clawqa/clawqa/qa/transport"
)

// Host is the lab as a flow sees it. Its parts are called from several goroutines, and must return when ctx ends.
type Host struct {
	Gateway   Gateway
	Transport transport.Adapter
	// HTTP serves fetch and fetchJson. It must be let in to the /debug routes under Lane.MockURL.
	HTTP *http.Client
	Lane LaneInfo
	Dirs Dirs
	// Mock is nil unless the model is a mock that records the requests that it had no rule for.
	Mock Mock
	// Bot is nil unless the Gateway has a config of the user's.
	Bot Bot
	// Saboteur is nil unless the run is to show whether the scenario can fail.
	Saboteur *Saboteur
	// Vars are the flow's first variables.
	Vars map[string]any
	// Keep, unless nil, gets the variables that are data once the last step has passed. The flow then only sets the scene
	// for another, and needs no check.
	Keep func(vars map[string]any)
	// Redact masks secrets in every text of the result, before any is cut.
	Redact func(string) string
}

// Bot is the Gateway of a user's own bot.
type Bot = probe.Gateway

// Mock is what a flow needs of provider.Control.
type Mock interface {
	LoadRules(ctx context.Context, rules []byte) error
	Misses(ctx context.Context, said []string) (provider.Misses, error)
	Sabotage(ctx context.Context, kind sabotage.Kind) (sabotage.Model, error)
}

// LaneInfo is what a scenario runs against.
type LaneInfo struct {
	// Driver and Channel are those of the transport's factory.
	Driver         string
	Channel        string
	ProviderMode   string
	PrimaryModel   string
	AlternateModel string
	// LiveModel is true when a real model answers, so that turns get more time.
	LiveModel bool
	// MockURL is the root of the model server's journal, without /v1. It is empty for a provider that keeps none.
	MockURL string
	// Internet is true when the Gateway may reach public addresses.
	Internet bool
	// Lacks says, by capability, why the transport does not have it.
	Lacks catalog.Gaps
}

// Dirs are the absolute paths of the only directories that a flow's fs reaches. Repo and Output may be empty.
type Dirs struct {
	// State holds the Gateway's TempRoot. The agent can write inside it but must be unable to replace it.
	State  string
	Repo   string
	Output string
}

// Gateway is the Gateway under test.
type Gateway interface {
	Caller
	Commander
	Restarter
	Observer
}

// Caller makes RPC calls.
type Caller interface {
	// Call returns the payload of the first answer, or with expectFinal that of the answer after "accepted".
	// It waits for a restarting Gateway until ctx ends, and never repeats a request that it has sent.
	// A refusal is a *rpc.Error; any other error means that no answer came.
	Call(ctx context.Context, method string, params json.RawMessage, expectFinal bool) (json.RawMessage, error)
}

// Commander runs programs beside the Gateway, also while it is stopped.
type Commander interface {
	// Exec runs a program to its end, and kills it when ctx ends. A non-zero exit is no error.
	Exec(ctx context.Context, command openclaw.Command) (openclaw.Exit, error)
}

// Restarter stops the Gateway's process and starts a new one.
type Restarter interface {
	// Restart stops the Gateway, calls whileStopped unless it is nil, and returns once the Gateway is ready again.
	// It starts the Gateway even if whileStopped fails, and then returns that error.
	Restart(ctx context.Context, whileStopped func(context.Context) error) error
	// Stop stops it until the next Restart.
	Stop(ctx context.Context) error
}

// Observer reads the Gateway without changing it. Its methods return promptly.
type Observer interface {
	Info() openclaw.Info
	// Logs returns the Gateway's output so far, across restarts. Flows keep offsets into it, so it only grows.
	Logs() string
	// ActiveWork says what the Gateway is busy with, queued turns included, or "" if it is idle.
	ActiveWork(ctx context.Context) (string, error)
	// Usage measures the Gateway's processes.
	Usage(ctx context.Context) (openclaw.Usage, error)
}
