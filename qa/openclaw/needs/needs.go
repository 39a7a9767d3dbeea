// Package needs says what a scenario needs of its Gateway: how it is set up, and whether other scenarios may use it
// too. It judges a flow by the names that it mentions: isolating too much costs a boot, too little a verdict.
package needs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// uses is one reason to look at a flow: the helpers that it may name, and patterns for the RPC methods that it may call.
type uses struct{ helpers, methods []string }

var (
	browser = uses{
		helpers: []string{
			"webOpenPage", "webWait", "webType", "webSnapshot", "webEvaluate",
			"browserRequest", "browserOpenTab", "browserSnapshot", "browserAct", "waitForBrowserReady",
		},
		methods: []string{"browser.request"},
	}

	// lasting restart the Gateway, or write config or state that the reset between scenarios leaves alone.
	lasting = uses{
		helpers: []string{
			"patchConfig", "applyConfig", "restartGatewayWithConfigPatch", "ensureImageGenerationConfigured", "forceMemoryIndex",
			"writeWorkspaceSkill", "setActiveMemorySessionDisabled", "seedQaSessionTranscript", "seedQaSessionEntries", "restartAfterStateMutation", "runQaCli", "qaImport",
			"gateway.restart", "gateway.stop", "gateway.configPath", "gateway.tempRoot", "gateway.runtimeEnv", "gateway.pid",
		},
		methods: []string{
			"config.patch", "config.apply", "config.set", "update.run", "gateway.restart*", "agents.create", "agents.update", "agents.delete",
			"skills.install", "skills.update", "plugins.install", "plugins.uninstall", "plugins.setEnabled",
			"channels.start", "channels.stop", "channels.logout", "exec.approvals.set",
		},
	}

	// ledgers read records that survive the reset, where an earlier scenario's could satisfy a check.
	ledgers = uses{methods: []string{"tasks.list", "audit.*", "usage.cost", "sessions.usage*", "logs.tail", "conversations.list", "approval.history"}}
)

// firstIn returns the first helper or else the first method that the names hold, or "".
func (u uses) firstIn(names jsparse.Names) string {
	for _, helper := range u.helpers {
		// A helper can also be reached by a string, as a key.
		if slices.Contains(names.Words, helper) || slices.ContainsFunc(names.Paths, func(p jsparse.Path) bool { return p.Has(helper) }) {
			return helper
		}
	}
	for _, word := range names.Words {
		for _, method := range u.methods {
			if matches, _ := path.Match(method, word); matches {
				return word
			}
		}
	}
	return ""
}

// Setup returns what the scenario asks of its lab.
func Setup(s *catalog.Scenario) catalog.Setup {
	if s.Execution.Kind != catalog.KindFlow {
		return catalog.Setup{Checkout: s.Checkout, Tests: true}
	}
	return catalog.Setup{
		Checkout:        s.Checkout,
		Plugins:         slices.Compact(slices.Sorted(slices.Values(s.Plugins))),
		ConfigPatch:     s.GatewayConfigPatch,
		GatewayRuntime:  s.GatewayRuntime,
		AgentRuntime:    s.Execution.Runtime,
		TransportPolicy: transportPolicy(s),
		ControlUI:       s.Surface == "control-ui",
		Browser:         browser.firstIn(s.Names()) != "",
		Since:           s.Execution.Since.Release,
		OnPlugin:        s.Execution.OnPlugin(),
		OpenClawsOwn:    IsOpenClawsOwn(s),
		LaterCatalog:    IsOfLaterCatalog(s),
		Confined:        s.Execution.Confined,
		LiveRuntime:     s.Execution.LiveRuntime,
	}
}

// IsOfLaterCatalog knows one of OpenClaw's files that was written after June 2026 by what the format has gained since.
func IsOfLaterCatalog(s *catalog.Scenario) bool {
	if !IsOpenClawsOwn(s) || s.Flow == nil {
		return false
	}
	later := s.Execution.RetryCount != nil || s.RuntimePairLane != "" || s.Flow.Shared != "" || strings.Contains(s.Text, "/debug/request-cursor")
	for _, step := range s.Flow.Steps {
		catalog.WalkActions(step.Actions, func(action catalog.Action) {
			_, isTransport := action.(*catalog.Transport)
			later = later || isTransport
		})
	}
	return later
}

// transportPolicy turns on previews only for a flow that looks at them, since any other may count them as replies.
func transportPolicy(s *catalog.Scenario) *catalog.TransportPolicy {
	policy := *cmp.Or(s.Execution.TransportPolicy, &catalog.TransportPolicy{})
	policy.ThreadsByRoom = IsOfLaterCatalog(s)
	policy.Previews = policy.Previews || strings.Contains(s.Text, "waitForOutboundSequence") && !catalog.IsBuiltin(s.Source) ||
		policy.ThreadsByRoom && previewEvent.MatchString(s.Text)
	if !policy.Previews && !policy.ThreadsByRoom {
		return s.Execution.TransportPolicy
	}
	return &policy
}

var previewEvent = regexp.MustCompile(`message-(deleted|edited)`)

// IsOpenClawsOwn knows such a file by its references to OpenClaw's source and its lack of rules for the mock, which
// only clawqa's files have.
func IsOpenClawsOwn(s *catalog.Scenario) bool {
	return len(s.CodeRefs) > 0 && len(s.Mock) == 0 && !catalog.IsBuiltin(s.Source)
}

// Isolated reports whether the scenario needs a Gateway that no other scenario uses.
func Isolated(s *catalog.Scenario) bool { return isolationReason(s) != "" }

func isolationReason(s *catalog.Scenario) string {
	e := s.Execution
	switch {
	case e.Kind != catalog.KindFlow:
		return "it is a " + string(e.Kind) + " scenario"
	case e.Isolated && e.IsolationReason != "":
		return e.IsolationReason
	case e.Isolated:
		return "it sets suiteIsolation"
	case e.Runtime != "":
		return "it forces an agent runtime"
	case s.GatewayRuntime.ForwardHostHome || s.GatewayRuntime.PreserveDebugArtifacts || s.GatewayRuntime.AllowUnhealthyStartup || len(s.GatewayRuntime.Env) > 0:
		return "it sets gatewayRuntime"
	case len(s.Plugins) > 0:
		return "it enables plugins"
	case s.Surface == "memory":
		return "it tests memory"
	case e.Config["ensureImageGeneration"] == true:
		return "it configures image generation"
	case s.Flow.Module != nil:
		return "it is a module flow"
	case s.Flow.Shared == catalog.SharedRestartResume:
		return "it restarts the Gateway"
	}
	names := s.Names()
	for _, reason := range []uses{lasting, ledgers} {
		if name := reason.firstIn(names); name != "" {
			return "it uses " + name
		}
	}
	return ""
}
