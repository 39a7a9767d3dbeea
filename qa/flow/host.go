package flow

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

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
	// Saboteur is nil unless the run is to show whether the scenario can fail.
	Saboteur *Saboteur
	// Vars are the flow's first variables.
	Vars map[string]any
	// Redact masks secrets in every text of the result, before any is cut.
	Redact func(string) string
}

// Mock is what a flow needs of provider.Control.
type Mock interface {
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
	// A refusal is a *CallError; any other error means that no answer came.
	Call(ctx context.Context, method string, params json.RawMessage, expectFinal bool) (json.RawMessage, error)
}

// CallError is the Gateway's refusal of a call.
type CallError struct {
	Code       string
	Message    string
	RetryAfter time.Duration
}

func (e *CallError) Error() string { return e.Message }

// ErrorCode gives the error that a flow catches its code.
func (e *CallError) ErrorCode() string { return e.Code }

// Commander runs programs beside the Gateway, also while it is stopped.
type Commander interface {
	// Exec runs a program to its end, and kills it when ctx ends. A non-zero exit is no error.
	Exec(ctx context.Context, command Command) (Exit, error)
}

// Command is a program to run where the Gateway runs.
type Command struct {
	// Argv is the program and its arguments. The program is looked up in the supervisor's PATH.
	Argv []string
	// Env is laid over the Gateway's own environment.
	Env map[string]string
	// Dir defaults to the Gateway's TempRoot.
	Dir   string
	Stdin []byte
}

// Exit is how a program ended. Code is negative if a signal ended it.
type Exit struct {
	Code           int
	Stdout, Stderr []byte
}

// Restarter stops the Gateway's process and starts a new one.
type Restarter interface {
	// Restart stops the Gateway, calls whileStopped unless it is nil, and returns once the Gateway is ready again.
	// It starts the Gateway even if whileStopped fails, and then returns that error.
	Restart(ctx context.Context, whileStopped func(context.Context) error) error
}

// Observer reads the Gateway without changing it. Its methods return promptly.
type Observer interface {
	Info() GatewayInfo
	// Logs returns the Gateway's output so far, across restarts. Flows keep offsets into it, so it only grows.
	Logs() string
	// ActiveWork says what the Gateway is busy with, queued turns included, or "" if it is idle.
	ActiveWork(ctx context.Context) (string, error)
	// Usage measures the Gateway's processes.
	Usage(ctx context.Context) (Usage, error)
}

// GatewayInfo says where the Gateway is. Paths are the same for the runner and the Gateway.
type GatewayInfo struct {
	TempRoot     string
	StateDir     string
	WorkspaceDir string
	ConfigPath   string
	// InstallDir holds openclaw.mjs, and Node is the program that runs it.
	InstallDir string
	Node       string
	BaseURL    string
	WSURL      string
	Token      string
	PID        int
	// AgentID names the default agent.
	AgentID string
	// Config is openclaw.json as the Gateway was first started with it.
	Config json.RawMessage
	// Env is what the lab sets in the Gateway's environment.
	Env map[string]string
}

// Usage is what the Gateway's processes consume.
type Usage struct {
	CPU      time.Duration
	RSSBytes int64
}
