package flow

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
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
func (s *session) exec(ctx context.Context, limit time.Duration, what string, command openclaw.Command) (exit openclaw.Exit, err error) {
	err = within(ctx, limit, what+" to exit", func(ctx context.Context) (err error) {
		exit, err = s.Gateway.Exec(ctx, command)
		return cmp.Or(verdict.WithReason(ctx, verdict.ReasonRunnerFault, err), ctx.Err())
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
	s.exchange.called(client.EffectOf(words[0], nil))
	var output string
	run := func(ctx context.Context) (err error) {
		output, err = s.programs().CLI(ctx, options.TimeoutMs.or(60_000), options.Env, words...)
		return err
	}
	var err error
	if s.programs().NeedsStop(options.Env, words...) {
		err = s.restartWith(ctx, run)
	} else {
		err = run(ctx)
	}
	if err != nil || !options.JSON {
		return output, err
	}
	return s.programs().FindJSON(output)
}

type pluginToolCall struct {
	Env      unused          `json:"env"`
	ToolName string          `json:"toolName"`
	Args     json.RawMessage `json:"args"`
}

func (s *session) callPluginTool(ctx context.Context, call pluginToolCall) (json.RawMessage, error) {
	if call.ToolName == "" {
		return nil, mistake("callPluginToolsMcp needs toolName")
	}
	return s.programs().CallPluginTool(ctx, call.ToolName, call.Args)
}
