// Package programs runs OpenClaw's CLI, and clawqa's own Node programs, beside a Gateway.
package programs

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Runner runs programs where one Gateway runs.
type Runner struct {
	Info openclaw.Info
	// Exec runs a command to its end within limit. what names it in an error.
	Exec func(ctx context.Context, limit time.Duration, what string, command openclaw.Command) (openclaw.Exit, error)
	// Quote redacts and shortens a program's output for an error.
	Quote func(string) string
}

var (
	notUnderstood = regexp.MustCompile(`OpenClaw ([\w -]+ has no command|does not know the command|does not recognize option|could not parse this command)|` +
		`Missing required (argument|option) "|Too many arguments for this command|error: unknown (command|option) '|Unknown command: openclaw `)
	ansiEscape = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	jsonStart  = regexp.MustCompile(`(?m)^[\[{]`)
)

// CLI returns the trimmed output of a command of OpenClaw's that exits with 0.
func (r Runner) CLI(ctx context.Context, limit time.Duration, env map[string]string, args ...string) (string, error) {
	if isRepair(args) {
		asked := env
		env = openclaw.DoctorEnv()
		maps.Copy(env, asked)
	}
	exit, err := r.Exec(ctx, limit, "openclaw "+strings.Join(args, " "), openclaw.Command{Argv: r.Info.Argv(args...), Env: env})
	if err != nil {
		return "", err
	}
	if exit.Code == 0 {
		return strings.TrimSpace(string(exit.Stdout)), nil
	}
	err = fmt.Errorf("qa cli failed (%d): %s", exit.Code, strings.TrimSpace(r.Quote(string(exit.Stderr))+"\n"+r.Quote(string(exit.Stdout))))
	switch {
	case exit.Code == -int(syscall.SIGKILL):
		return "", verdict.Failuref(verdict.ReasonRunnerFault, "openclaw %s was killed, perhaps for lack of memory: %v", args[0], err)
	case notUnderstood.Match(exit.Stderr) || notUnderstood.Match(exit.Stdout):
		// A flow that expects the command to fail must not pass on a misspelling.
		return "", rpc.Unsupported("this Gateway's CLI does not understand %q: %v", strings.Join(args, " "), err)
	}
	return "", err
}

func isRepair(args []string) bool {
	return args[0] == "doctor" && (slices.Contains(args, "--fix") || slices.Contains(args, "--repair"))
}

// NeedsStop reports whether a command refuses to run while the Gateway does, as doctor will not change its state.
func (r Runner) NeedsStop(env map[string]string, args ...string) bool {
	return isRepair(args) && slices.Contains([]string{"", r.Info.StateDir}, env[openclaw.StateDirEnv])
}

// FindJSON returns the longest JSON value that fills whole lines of the CLI's output, since log lines may surround it.
func (r Runner) FindJSON(output string) (json.RawMessage, error) {
	output = ansiEscape.ReplaceAllString(output, "")
	var best json.RawMessage
	for _, start := range jsonStart.FindAllStringIndex(output, -1) {
		var value json.RawMessage
		if json.NewDecoder(strings.NewReader(output[start[0]:])).Decode(&value) != nil {
			continue
		}
		rest, _, _ := strings.Cut(output[start[0]+len(value):], "\n")
		if strings.TrimSpace(rest) == "" && len(value) > len(best) {
			best = value
		}
	}
	if best == nil {
		return nil, rpc.Unsupported("qa cli printed no JSON, for which most commands need --json: %q", r.Quote(output))
	}
	return best, nil
}

// ApprovePairing approves a sender's request to pair on a channel.
func (r Runner) ApprovePairing(ctx context.Context, channel, code string) error {
	_, err := r.CLI(ctx, 2*time.Minute, nil, "pairing", "approve", channel, code)
	return err
}

const memoryLimit = 3 * time.Minute

// IndexMemory indexes the default agent's memory anew.
func (r Runner) IndexMemory(ctx context.Context) error {
	_, err := r.CLI(ctx, memoryLimit, nil, "memory", "index", "--agent", r.Info.AgentID, "--force")
	return err
}

// SearchMemory returns the whole answer to a search of that memory, and the results in it.
func (r Runner) SearchMemory(ctx context.Context, query string) (answer json.RawMessage, results any, err error) {
	output, err := r.CLI(ctx, memoryLimit, nil, "memory", "search", "--agent", r.Info.AgentID, "--json", "--query", query)
	if err == nil {
		answer, err = r.FindJSON(output)
	}
	var found struct{ Results any }
	if err == nil {
		err = rpc.Decode("openclaw memory search", answer, &found, "results")
	}
	return answer, found.Results, err
}

// CallPluginTool returns the MCP result of a tool of the Gateway's plugin-tools server.
func (r Runner) CallPluginTool(ctx context.Context, tool string, args json.RawMessage) (result json.RawMessage, err error) {
	server := filepath.Join(r.Info.InstallDir, "dist", "mcp", "plugin-tools-serve.js")
	err = r.Node(ctx, 3*time.Minute, "call-mcp-tool",
		map[string]any{"server": server, "sessionKey": openclaw.MainSession(r.Info.AgentID), "name": tool, "args": args}, &result)
	return result, err
}

// ResolveRoute returns the agent and the session that the Gateway's routing gives for a query.
func (r Runner) ResolveRoute(ctx context.Context, query json.RawMessage) (route json.RawMessage, err error) {
	err = r.Node(ctx, time.Minute, "resolve-route", map[string]any{"sdk": r.Info.SDKDir(), "query": query}, &route)
	return route, err
}

//go:embed node/*.mjs
var nodePrograms embed.FS

// The exit codes by which our programs say that a fault is not their own.
const (
	exitUnsupported = 20
	exitMisbehaved  = 21
)

// Node runs one of our programs with the Gateway's Node. Each reads JSON from stdin and writes JSON as its last line.
func (r Runner) Node(ctx context.Context, limit time.Duration, name string, input, output any) error {
	source, err := nodePrograms.ReadFile("node/" + name + ".mjs")
	if err != nil {
		return err
	}
	stdin, err := json.Marshal(input)
	if err != nil {
		return err
	}
	exit, err := r.Exec(ctx, limit, name, openclaw.Command{
		Argv: []string{r.Info.Node, "--no-warnings", "--input-type=module", "--eval", string(source)}, Stdin: stdin,
	})
	if err != nil {
		return err
	}
	switch said := r.Quote(string(exit.Stderr)); {
	case exit.Code == exitUnsupported:
		return rpc.Unsupported("%s", said)
	case exit.Code == exitMisbehaved:
		return errors.New(said)
	case exit.Code != 0:
		return verdict.Failuref(verdict.ReasonRunnerFault, "%s failed (%d): %s", name, exit.Code, said)
	}
	stdout := bytes.TrimSpace(exit.Stdout)
	if err := json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], output); err != nil {
		return verdict.Failuref(verdict.ReasonRunnerFault, "read the output of %s: %v", name, err)
	}
	return nil
}
