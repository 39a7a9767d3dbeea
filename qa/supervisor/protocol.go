// Package supervisor owns every process of a lab's Gateway container. Serve is the parent of them all,
// and Client is the runner's end of its one control connection.
package supervisor

import "time"

// Hello is what a supervisor tells its runner first.
type Hello struct {
	InstallDir string `json:"installDir"`
	// Version is OpenClaw's. It is empty when InstallProblem is not.
	Version string `json:"version,omitempty"`
	// InstallProblem says why InstallDir holds no OpenClaw.
	InstallProblem string `json:"installProblem,omitempty"`
	// HasEntrypoint is true if InstallDir holds an openclaw.Entrypoint.
	HasEntrypoint bool `json:"hasEntrypoint,omitempty"`
	// Plugins are the ids of the install's bundled plugins.
	Plugins []string `json:"plugins,omitempty"`
	// PluginVersions has the version of those that state one.
	PluginVersions map[string]string `json:"pluginVersions,omitempty"`
	// Manifest is the PluginManifest of an InstallDir that holds a plugin instead.
	Manifest []byte `json:"manifest,omitempty"`
	// NodeOptions is NODE_OPTIONS in the supervisor's environment.
	NodeOptions string `json:"nodeOptions,omitempty"`
	// Init is true if the supervisor is PID 1, whose end is that of every process in its container.
	Init bool `json:"init,omitempty"`
	// KeySocket is where the processes that the supervisor starts fetch the key.
	KeySocket string `json:"keySocket"`
	// Secrets are the values in the supervisor's environment that the runner must mask.
	Secrets []string `json:"secrets,omitempty"`
}

// Spec is a program to start in a process group of its own.
type Spec struct {
	// Argv is the program, which is looked up in the supervisor's PATH, and its arguments.
	Argv []string `json:"argv"`
	// Env is laid over the supervisor's environment.
	Env   map[string]string `json:"env,omitempty"`
	Dir   string            `json:"dir,omitempty"`
	Stdin []byte            `json:"stdin,omitempty"`
	// MergeOutput sends stderr down the stdout pipe, which keeps their order.
	MergeOutput bool `json:"mergeOutput,omitempty"`
	// Timeout ends the program. Zero means never.
	Timeout time.Duration `json:"timeout,omitempty"`
}

// Exit is how a program ended. Code is minus the signal's number if one ended it.
type Exit struct {
	Code     int  `json:"code"`
	TimedOut bool `json:"timedOut,omitempty"`
}

// Descendant is a live process below the supervisor.
type Descendant struct {
	PID     int    `json:"pid"`
	Parent  int    `json:"parent"`
	Group   int    `json:"group"`
	Command string `json:"command"`
	// CPU and RSSBytes are measured on Linux only.
	CPU      time.Duration `json:"cpu,omitempty"`
	RSSBytes int64         `json:"rssBytes,omitempty"`
	// Queued is how long its main thread has waited for a CPU, if the kernel counts that.
	Queued time.Duration `json:"queued,omitempty"`
}

type operation string

const (
	opSetKey   operation = "set-key"
	opStart    operation = "start"
	opStop     operation = "stop"
	opSweep    operation = "sweep"
	opList     operation = "list"
	opBeat     operation = "heartbeat"
	opShutdown operation = "shutdown"
)

// request and message travel as JSON lines. A start is answered by a message with the PID, then by its
// output, then by one with its exit; every other request by one message.
type request struct {
	ID     int64         `json:"id"`
	Op     operation     `json:"op"`
	Key    string        `json:"key,omitempty"`
	Spec   Spec          `json:"spec,omitzero"`
	Target int64         `json:"target,omitempty"`
	Grace  time.Duration `json:"grace,omitempty"`
	// FenceAfter is how long the supervisor may go on without another heartbeat.
	FenceAfter time.Duration `json:"fenceAfter,omitempty"`
}

type message struct {
	ID     int64  `json:"id"`
	Error  string `json:"error,omitempty"`
	PID    int    `json:"pid,omitempty"`
	Stdout []byte `json:"stdout,omitempty"`
	Stderr []byte `json:"stderr,omitempty"`
	// Stopped, in a supervisor's last message, confirms that no process is left.
	Stopped     bool         `json:"stopped,omitempty"`
	Exit        *Exit        `json:"exit,omitempty"`
	Descendants []Descendant `json:"descendants,omitempty"`
}

// KeySocketEnv is the Gateway's environment variable that names Hello.KeySocket. A plugin connects to that
// and reads its key as one line. It may do so more than once.
const KeySocketEnv = "CLAWQA_KEY_SOCKET"
