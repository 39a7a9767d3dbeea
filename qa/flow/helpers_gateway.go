package flow

import (
	"context"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("The Gateway",
		helper{name: "env.gateway", value: (*session).newGateway,
			doc: "`workspaceDir`, `tempRoot`, `configPath`, `baseUrl`, `wsUrl`, `token`, `pid`, `cfg`, `runtimeEnv`, `cliCommand` (`{executablePath, argsPrefix, cwd}`) and the methods below."},
		helper{name: "env.gateway.call", signature: "(method, params, options)", fn: (*session).callGateway,
			doc: "An RPC call, within `timeoutMs` (20000). Returns the payload; with `expectFinal`, that of the answer after `accepted`."},
		helper{name: "env.gateway.restart", signature: "()", fn: (*session).restart, doc: "Stops and starts the Gateway, and waits for the channel."},
		helper{name: "env.gateway.restartAfterStateMutation", signature: "(fn)", fn: (*session).restartAfter,
			doc: "As `restart`, and awaits `fn({configPath, stateDir, tempRoot, runtimeEnv})` while the Gateway is stopped."},
		helper{name: "env.gateway.logs", signature: "(since?)", doc: "As `readGatewayLogs`.", fn: (*session).logsSince, aliases: []string{"env.gateway.readLogsSince"}},
		helper{name: "env.gateway.markLogs", signature: "()", doc: "As `markGatewayLogCursor`.", fn: (*session).logCursor},
		helper{name: "env.gateway.stop", signature: "()", fn: (*session).stopGateway, doc: "Stops the Gateway until `restart`, or until the flow's last step has ended."},
		helper{name: "env.gateway.getProcessCpuMs", signature: "()", blocking: true, fn: (*session).cpuMs, doc: "CPU time used."},
		helper{name: "env.gateway.getProcessRssBytes", signature: "()", blocking: true, fn: (*session).rssBytes, doc: "Resident memory."},
		helper{name: "waitForGatewayHealthy", signature: "(env, timeoutMs=45000)", fn: (*session).waitForHealthy, doc: "Waits until `/readyz` says ready."},
	)
	const ready = "Waits until the Gateway has the channel connected."
	register("Transport",
		helper{name: "waitForTransportReady", signature: "(env, timeoutMs=45000)", generic: true, fn: (*session).waitForChannel, doc: ready},
		helper{name: "waitForChannelReady", signature: "(env, timeoutMs=45000)", generic: true, fn: (*session).waitForChannel, doc: ready,
			aliases: []string{"waitForQaChannelReady"}},
	)
}

func (s *session) agentID() string { return s.Gateway.Info().AgentID }

func (s *session) newGateway() any {
	info := s.Gateway.Info()
	gateway := s.object(map[string]any{
		"workspaceDir": info.WorkspaceDir, "tempRoot": info.TempRoot, "configPath": info.ConfigPath,
		"baseUrl": info.BaseURL, "wsUrl": info.WSURL, "token": info.Token, "cfg": s.withOldNames(info.Config), "runtimeEnv": info.Env,
		"cliCommand": params{"executablePath": info.Node, "argsPrefix": info.Argv()[1:], "cwd": info.TempRoot},
	})
	pid := s.loop.VM.ToValue(func() int { return s.Gateway.Info().PID })
	if err := gateway.DefineAccessorProperty("pid", pid, nil, goja.FLAG_TRUE, goja.FLAG_TRUE); err != nil {
		s.loop.Throw(err)
	}
	return gateway
}

func (s *session) restart(ctx context.Context) error { return s.restartWith(ctx, nil) }

func (s *session) stopGateway(ctx context.Context, _ unused) error {
	s.gatewayStopped.Store(true)
	return s.Gateway.Stop(ctx)
}

func (s *session) restartAfter(ctx context.Context, mutate script.Func) error {
	if mutate.Source == "" {
		return mistake("restartAfterStateMutation needs a function")
	}
	info := s.Gateway.Info()
	return s.restartWith(ctx, func(ctx context.Context) error {
		return mutate.Call(ctx, &unused{}, params{
			"configPath": info.ConfigPath, "stateDir": info.StateDir, "tempRoot": info.TempRoot, "runtimeEnv": info.Env,
		})
	})
}

func (s *session) restartWith(ctx context.Context, whileStopped func(context.Context) error) error {
	s.gatewayStopped.Store(false)
	if err := s.Gateway.Restart(ctx, whileStopped); err != nil {
		return err
	}
	s.mu.Lock()
	clear(s.openRuns)
	s.mu.Unlock()
	return s.waitForChannel(ctx, unused{}, 120_000)
}

// cpuMs and rssBytes never give null, which JavaScript takes to be below any limit.
func (s *session) cpuMs(ctx context.Context) (int64, error) {
	usage, err := s.Gateway.Usage(ctx)
	return usage.CPU.Milliseconds(), verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
}

func (s *session) rssBytes(ctx context.Context) (int64, error) {
	usage, err := s.Gateway.Usage(ctx)
	return usage.RSSBytes, verdict.WithReason(ctx, verdict.ReasonRunnerFault, err)
}

func (s *session) waitForHealthy(ctx context.Context, _ unused, limit millis) error {
	return poll(ctx, limit.or(45_000), 250*time.Millisecond, "the Gateway to be ready", func(ctx context.Context) error {
		answer, err := s.send(ctx, 2*time.Second, request{url: s.Gateway.Info().BaseURL + s.profile().Ready.Path})
		if err != nil {
			return keepWaiting(err)
		}
		if err = client.CheckProbe(s.profile().Ready, answer.status, answer.body); err != nil && !verdict.IsFailure(err) {
			return notYet(s.excerpt(err.Error()))
		}
		return err
	})
}

func (s *session) waitForChannel(ctx context.Context, _ unused, limit millis) error {
	return within(ctx, limit.or(45_000), "channel "+s.channel()+" to be ready", func(ctx context.Context) error {
		err := s.Transport.WaitReady(ctx, s.client(10*time.Second))
		if err != nil && ctx.Err() != nil {
			return notYet(err.Error())
		}
		return err
	})
}
