package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// Setup is what a scenario asks of its lab before the Gateway starts. Scenarios whose set-ups have equal JSON,
// or differ only by a live patch, may share a lab, unless one of them is isolated.
type Setup struct {
	// Plugins is sorted and has no repeats.
	Plugins []string `json:"plugins,omitempty"`
	// ConfigPatch keeps its nulls, which remove keys.
	ConfigPatch    map[string]any `json:"configPatch,omitempty"`
	GatewayRuntime GatewayRuntime `json:"gatewayRuntime,omitzero"`
	// AgentRuntime is `execution.runtime`.
	AgentRuntime    string           `json:"agentRuntime,omitempty"`
	TransportPolicy *TransportPolicy `json:"transportPolicy,omitempty"`
	ControlUI       bool             `json:"controlUi,omitempty"`
	Browser         bool             `json:"browser,omitempty"`
	Checkout        *Checkout        `json:"checkout,omitempty"`
	// Baseline is true for a lab of the Gateway that an upgrade check compares with.
	Baseline bool `json:"baseline,omitempty"`
	// Tests is true for a lab that starts no Gateway and runs a test file of the checkout.
	Tests bool `json:"tests,omitempty"`
}

// Setup returns what the scenario asks of its lab.
func (s *Scenario) Setup() Setup {
	if s.Execution.Kind != KindFlow {
		return Setup{Checkout: s.Checkout, Tests: true}
	}
	return Setup{
		Checkout:        s.Checkout,
		Plugins:         slices.Compact(slices.Sorted(slices.Values(s.Plugins))),
		ConfigPatch:     s.GatewayConfigPatch,
		GatewayRuntime:  s.GatewayRuntime,
		AgentRuntime:    s.Execution.Runtime,
		TransportPolicy: s.Execution.TransportPolicy,
		ControlUI:       s.Surface == "control-ui",
		Browser:         s.mentions(browserUse) != "",
	}
}

// Isolated reports whether the scenario needs a Gateway that no other scenario uses.
func (s *Scenario) Isolated() bool { return s.IsolationReason() != "" }

var (
	browserUse = regexp.MustCompile(`\b(web(OpenPage|Wait|Type|Snapshot|Evaluate)|` +
		`browser(Request|OpenTab|Snapshot|Act)|waitForBrowserReady|browser\.request)\b`)

	// lastingHelpers restart the Gateway, or write config or state that the reset between scenarios leaves alone.
	lastingHelpers = regexp.MustCompile(`\b(patchConfig|applyConfig|restartGatewayWithConfigPatch|` +
		`ensureImageGenerationConfigured|forceMemoryIndex|writeWorkspaceSkill|setActiveMemorySessionDisabled|` +
		`seedQaSessionTranscript|restartAfterStateMutation|runQaCli|qaImport|` +
		`gateway\??\.(restart|stop|configPath|tempRoot|runtimeEnv|pid))\b`)

	// lastingMethods are the Gateway's RPC methods that do the same. The quotes tell them from a flow's config.patch.
	lastingMethods = regexp.MustCompile(`['"\x60](config\.(patch|apply|set)|update\.run|gateway\.restart[\w.]*|` +
		`agents\.(create|update|delete)|skills\.(install|update)|plugins\.(install|uninstall|setEnabled)|` +
		`channels\.(start|stop|logout)|exec\.approvals\.set)['"\x60]`)

	// ledgerMethods read records that survive the reset, where an earlier scenario's could satisfy a check.
	ledgerMethods = regexp.MustCompile(`['"\x60](tasks\.list|audit\.[\w.]+|usage\.cost|sessions\.usage[\w.]*|logs\.tail|` +
		`conversations\.list|approval\.history)['"\x60]`)
)

// IsolationReason says why the scenario needs its own Gateway, or is empty when it can share one.
// The flow is judged by the names that it mentions: isolating too much costs a boot, too little a verdict.
func (s *Scenario) IsolationReason() string {
	e := s.Execution
	switch {
	case e.Kind != KindFlow:
		return "it is a " + string(e.Kind) + " scenario"
	case e.Isolated && e.IsolationReason != "":
		return e.IsolationReason
	case e.Isolated:
		return "it sets suiteIsolation"
	case e.Runtime != "":
		return "it forces an agent runtime"
	case s.GatewayRuntime.ForwardHostHome || s.GatewayRuntime.PreserveDebugArtifacts || len(s.GatewayRuntime.Env) > 0:
		return "it sets gatewayRuntime"
	case len(s.Plugins) > 0:
		return "it enables plugins"
	case s.Surface == "memory":
		return "it tests memory"
	case e.Config["ensureImageGeneration"] == true:
		return "it configures image generation"
	case s.Flow.Module != nil:
		return "it is a module flow"
	case s.Flow.Shared == SharedRestartResume:
		return "it restarts the Gateway"
	}
	for _, pattern := range []*regexp.Regexp{lastingHelpers, lastingMethods, ledgerMethods} {
		if name := s.mentions(pattern); name != "" {
			return "it uses " + name
		}
	}
	return ""
}

// mentions returns the first match of pattern in the flow's code, or in a literal of one word,
// as an RPC method's name is. A prompt that talks about a helper does not count.
func (s *Scenario) mentions(pattern *regexp.Regexp) (found string) {
	if s.Flow == nil {
		return ""
	}
	inCode := func(code string) {
		if found == "" {
			found = strings.Trim(pattern.FindString(code), "'\"`")
		}
	}
	inValue := func(v Value) {
		if text, ok := v.Scalar.(string); ok && !strings.Contains(text, " ") {
			inCode(`"` + text + `"`)
		}
		inCode(v.Source)
	}
	for _, step := range s.Flow.Steps {
		WalkActions(step.Actions, func(action Action) {
			if call, ok := action.(*Call); ok {
				inCode(call.Path)
			}
			for _, operand := range Operands(action) {
				operand.Walk(inValue)
			}
		})
		if step.Details != nil {
			inCode(step.Details.Source)
		}
	}
	return found
}
