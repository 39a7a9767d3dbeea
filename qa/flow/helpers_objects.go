package flow

import (
	"cmp"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/openclaw"
)

func init() {
	register("Objects",
		helper{name: "config", doc: "The file's `execution.config`, unresolved.",
			value: func(s *session) any { return s.scenario.Execution.ConfigJSON }},
		helper{name: "scenario", doc: "The file's `scenario` block, with `title` and `sourcePath`.",
			value: func(s *session) any { return s.scenario.Block }},
		helper{name: "vars", doc: "The flow's variables. An expression changes one with `vars.x = …`, and a lambda sees a later `set` only through it.",
			value: func(s *session) any { return s.vars }},
		helper{name: "signal", doc: "An AbortSignal that is aborted before the `finally` blocks of a flow that timed out.", value: (*session).newSignal},
		helper{name: "env", value: (*session).newEnv,
			doc: "The lane: `providerMode`, `primaryModel`, `alternateModel`, `runtimeId`, `runtimeSelection`, " +
				"`repoRoot`, `outputDir`, `cfg` (the config at start), `transport`, `lab`, `gateway` and `mock`. That is null with a live model, or has `baseUrl` and " +
				"`holdNextContinuation(sessionId)`, which keeps back the answer to that session's next tool result and gives `{reached, release(), cancel()}`."},
		helper{name: "lab", doc: "`baseUrl`, under which `fetchJson` finds `/api/bootstrap` with `controlUiEmbeddedUrl`.",
			value: func(*session) any { return map[string]string{"baseUrl": labURL} }},
		helper{name: "process", doc: "`execPath` (the Gateway's Node), `platform` and `env` (as `env.gateway.runtimeEnv`).",
			value: func(s *session) any {
				info := s.Gateway.Info()
				return map[string]any{"execPath": info.Node, "platform": "linux", "env": info.Env}
			}},
		helper{name: "console.log", signature: "(...values)", doc: "Adds a note to the result.", fn: (*session).log,
			aliases: []string{"console.error", "console.warn"}},
	)
	register("Globals",
		helper{name: "structuredClone", signature: "(value)", doc: "A deep copy."},
		helper{name: "setTimeout", signature: "(fn, ms)", doc: "Calls `fn` later, if the flow is still running."},
		helper{name: "clearTimeout", signature: "(id)", doc: "Cancels a `setTimeout`."},
		helper{name: "queueMicrotask", signature: "(fn)", doc: "Calls `fn` before the next wait."},
		helper{name: "URL", doc: "The web's class."},
		helper{name: "URLSearchParams", doc: "The web's class."},
		helper{name: "AbortController", doc: "The web's class."},
		helper{name: "AbortSignal", doc: "The web's class, with `timeout(ms)`."},
		helper{name: "Buffer", doc: "Node's class, with `from`, `alloc`, `concat`, `isBuffer` and `byteLength`."},
	)
}

func (s *session) newSignal() any {
	controller, err := s.loop.VM.New(s.loop.VM.Get("AbortController"))
	if err != nil {
		s.loop.Throw(err)
	}
	s.abort = controller
	return controller.Get("signal")
}

func (s *session) newEnv() any {
	var mock any = goja.Null()
	if s.Lane.MockURL != "" {
		mock = s.object(params{"baseUrl": s.Lane.MockURL, "holdNextContinuation": s.blockingFunc("holdNextContinuation", (*session).holdContinuation)})
	}
	selection := "configured"
	if s.scenario.Execution.Runtime != "" {
		selection = "forced"
	}
	return s.object(map[string]any{
		"providerMode": s.Lane.ProviderMode, "primaryModel": s.Lane.PrimaryModel, "alternateModel": s.Lane.AlternateModel,
		"mock": mock, "repoRoot": s.Dirs.Repo, "outputDir": s.Dirs.Output, "cfg": s.withOldNames(s.Gateway.Info().Config),
		"runtimeId": cmp.Or(s.scenario.Execution.Runtime, openclaw.Package), "runtimeSelection": selection, "lab": map[string]string{"baseUrl": labURL},
	})
}

func (s *session) channel() string { return cmp.Or(s.Lane.Channel, s.Lane.Driver) }

func (s *session) log(values ...goja.Value) {
	line := "console:"
	for _, value := range values {
		line += " " + s.loop.Describe(value)
	}
	s.record.note(line)
}
