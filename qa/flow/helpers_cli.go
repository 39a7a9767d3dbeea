package flow

import (
	"bytes"
	"cmp"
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

	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("Processes and modules",
		helper{name: "runQaCli", signature: "(env, args, options)", fn: (*session).runCLI,
			doc: "Runs `openclaw` beside the Gateway, within `timeoutMs` (60000). Returns its trimmed output, or with `json` the JSON in it. " +
				"The Gateway is stopped for `doctor --fix`, which needs that."},
		helper{name: "callPluginToolsMcp", signature: "(call)", fn: (*session).callPluginTool,
			doc: "The MCP result of a tool of the Gateway's plugin-tools server. A tool that is not listed fails."},
	)
}

// exec gives a plain error only for a program that outlasts limit.
func (s *session) exec(ctx context.Context, limit time.Duration, what string, command Command) (exit Exit, err error) {
	err = within(ctx, limit, what+" to exit", func(ctx context.Context) (err error) {
		exit, err = s.Gateway.Exec(ctx, command)
		return cmp.Or(withReason(ctx, verdict.ReasonRunnerFault, err), ctx.Err())
	})
	return exit, err
}

type cliOptions struct {
	TimeoutMs millis            `json:"timeoutMs"`
	JSON      bool              `json:"json"`
	Env       map[string]string `json:"env"`
}

func (s *session) runCLI(ctx context.Context, _ unused, args []any, options cliOptions) (any, error) {
	if len(args) == 0 || slices.Contains(args, nil) {
		return nil, mistake("runQaCli needs a list of arguments, none of them undefined; it got %s", compactJSON(args))
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if word, ok := arg.(string); ok {
			words[i] = word
		} else {
			words[i] = compactJSON(arg)
		}
	}
	s.exchange.called(words[0])
	run := s.openclaw
	if words[0] == "doctor" && (slices.Contains(words, "--fix") || slices.Contains(words, "--repair")) {
		run = s.repair
	}
	output, err := run(ctx, options, words...)
	if err != nil || !options.JSON {
		return output, err
	}
	return s.findJSON(output)
}

// repair runs doctor as the owner of a Gateway must: it refuses to change the state of one that is running.
func (s *session) repair(ctx context.Context, options cliOptions, args ...string) (output string, err error) {
	// Without this, doctor may install or restart a system service.
	env := map[string]string{"OPENCLAW_SERVICE_REPAIR_POLICY": "external"}
	maps.Copy(env, options.Env)
	options.Env = env
	if env["OPENCLAW_STATE_DIR"] != "" && env["OPENCLAW_STATE_DIR"] != s.Gateway.Info().StateDir {
		return s.openclaw(ctx, options, args...)
	}
	err = s.restartWith(ctx, func(ctx context.Context) (err error) {
		output, err = s.openclaw(ctx, options, args...)
		return err
	})
	return output, err
}

func (s *session) openclaw(ctx context.Context, options cliOptions, args ...string) (string, error) {
	info := s.Gateway.Info()
	exit, err := s.exec(ctx, options.TimeoutMs.or(60_000), "openclaw "+strings.Join(args, " "), Command{
		Argv: append([]string{info.Node, filepath.Join(info.InstallDir, "openclaw.mjs")}, args...), Env: options.Env,
	})
	if err != nil {
		return "", err
	}
	if exit.Code == 0 {
		return strings.TrimSpace(string(exit.Stdout)), nil
	}
	err = fmt.Errorf("qa cli failed (%d): %s", exit.Code, strings.TrimSpace(s.ending(string(exit.Stderr))+"\n"+s.ending(string(exit.Stdout))))
	switch {
	case exit.Code == -int(syscall.SIGKILL):
		return "", runnerFault("openclaw %s was killed, perhaps for lack of memory: %v", args[0], err)
	case notUnderstood.Match(exit.Stderr) || notUnderstood.Match(exit.Stdout):
		// A flow that expects the command to fail must not pass on a misspelling.
		return "", unsupported("this Gateway's CLI does not understand %q: %v", strings.Join(args, " "), err)
	}
	return "", err
}

var (
	notUnderstood = regexp.MustCompile(`OpenClaw ([\w -]+ has no command|does not know the command|does not recognize option|could not parse this command)|` +
		`Missing required (argument|option) "|Too many arguments for this command|error: unknown (command|option) '|Unknown command: openclaw `)
	ansiEscape = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	jsonStart  = regexp.MustCompile(`(?m)^[\[{]`)
)

// findJSON returns the longest JSON value that fills whole lines, since log lines may surround it.
func (s *session) findJSON(output string) (json.RawMessage, error) {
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
		return nil, unsupported("qa cli printed no JSON, for which most commands need --json: %q", s.excerpt(output))
	}
	return best, nil
}

//go:embed node/*.mjs
var nodePrograms embed.FS

// The exit codes by which our programs say that a fault is not their own.
const (
	exitUnsupported = 20
	exitMisbehaved  = 21
)

// runNode runs one of our programs with the Gateway's Node. Each reads JSON from stdin and writes JSON as its last line.
func (s *session) runNode(ctx context.Context, limit time.Duration, name string, input, output any) error {
	source, err := nodePrograms.ReadFile("node/" + name + ".mjs")
	if err != nil {
		return err
	}
	stdin, err := json.Marshal(input)
	if err != nil {
		return err
	}
	exit, err := s.exec(ctx, limit, name, Command{
		Argv: []string{s.Gateway.Info().Node, "--no-warnings", "--input-type=module", "--eval", string(source)}, Stdin: stdin,
	})
	if err != nil {
		return err
	}
	switch said := strings.TrimSpace(s.ending(string(exit.Stderr))); {
	case exit.Code == exitUnsupported:
		return unsupported("%s", said)
	case exit.Code == exitMisbehaved:
		return errors.New(said)
	case exit.Code != 0:
		return runnerFault("%s failed (%d): %s", name, exit.Code, said)
	}
	stdout := bytes.TrimSpace(exit.Stdout)
	if err := json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], output); err != nil {
		return runnerFault("read the output of %s: %v", name, err)
	}
	return nil
}

type pluginToolCall struct {
	Env      unused          `json:"env"`
	ToolName string          `json:"toolName"`
	Args     json.RawMessage `json:"args"`
}

func (s *session) callPluginTool(ctx context.Context, call pluginToolCall) (result json.RawMessage, err error) {
	if call.ToolName == "" {
		return nil, mistake("callPluginToolsMcp needs toolName")
	}
	server := filepath.Join(s.Gateway.Info().InstallDir, "dist", "mcp", "plugin-tools-serve.js")
	err = s.runNode(ctx, 3*time.Minute, "call-mcp-tool",
		params{"server": server, "sessionKey": "agent:" + s.agentID() + ":main", "name": call.ToolName, "args": call.Args}, &result)
	return result, err
}
