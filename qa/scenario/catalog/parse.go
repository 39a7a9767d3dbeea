package catalog

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

var (
	coverageID = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*(\.[a-z0-9][a-z0-9-]*)+$`)
	channelID  = regexp.MustCompile(`^[a-z0-9]+([.-][a-z0-9]+)*$`)
	repoPath   = regexp.MustCompile(`^[A-Za-z0-9._][A-Za-z0-9._/-]*$`)

	riskLevels = []string{"low", "medium", "high"}
)

// Parse reads one scenario file, which source names in messages. Its error is of type Problems.
func Parse(source string, data []byte) (*Scenario, error) {
	doc, problems := parseDocument(source, data)
	if problems != nil {
		return nil, problems
	}
	scenario, problems := readScenario(source, doc)
	if problems != nil {
		return nil, problems
	}
	return scenario, nil
}

func parseDocument(source string, data []byte) (*yamldoc.Document, Problems) {
	doc, err := yamldoc.Parse(data)
	if err == nil {
		return doc, nil
	}
	problem := Problem{Source: source, Message: err.Error()}
	if fault, ok := errors.AsType[*yamldoc.Error](err); ok {
		problem.Line, problem.Message = fault.Line, fault.Message
	}
	return nil, Problems{problem}
}

func readScenario(source string, doc *yamldoc.Document) (*Scenario, Problems) {
	switch {
	case doc.Root == nil:
		return nil, Problems{{Source: source, Message: "the file is empty, and must hold title, scenario and flow, or a chat"}}
	case doc.Root.Kind != yamldoc.Map:
		return nil, Problems{{Source: source, Line: doc.Root.Line, Message: "a scenario file must be a map with title, scenario and flow, or with a chat"}}
	case doc.Root.Get("apiVersion") != nil && doc.Root.Get("scenario") == nil:
		return nil, Problems{{Source: source, Line: doc.Root.Line, Message: "this is a Kubernetes manifest, not a scenario file"}}
	}
	root := entry{reader: &reader{source: source}, node: doc.Root, line: doc.Root.Line}
	s := &Scenario{Source: source, Text: doc.Text}
	if doc.Root.Get("chat") != nil {
		s.Flow, root.node = readChat(root)
	} else {
		root.object("title", "scenario", "flow")
	}
	s.Title = root.need("title").text()
	block := root.need("scenario")
	readMetadata(s, block)
	s.Execution = readExecution(block.get("execution"))
	if s.Execution.Kind == KindFlow && s.Flow == nil {
		s.Flow = readFlow(root.need("flow"))
	}
	if root.problems != nil {
		slices.SortStableFunc(root.problems, func(a, b Problem) int { return a.Line - b.Line })
		return nil, root.problems
	}
	s.Block = blockJSON(s, block.node)
	s.UnknownKeys = root.unknown
	return s, nil
}

func readMetadata(s *Scenario, block entry) {
	if !block.object("id", "surface", "surfaces", "objective", "successCriteria", "category", "capabilities",
		"risk", "riskLevel", "lane", "coverage", "docsRefs", "codeRefs", "regressionRefs", "runtimeParityTier",
		"runtimePairLane", "runtimeParityUsage", "plugins", "gatewayConfigPatch", "gatewayRuntime", "execution", "mock", "assertions") {
		return
	}
	id := block.need("id")
	s.ID, s.IDLine = id.text(), id.line
	s.Surface = block.need("surface").text()
	s.Surfaces = block.get("surfaces").texts()
	s.Objective = cmp.Or(block.get("objective").text(), s.Title)
	if s.SuccessCriteria = block.get("successCriteria").nonEmpty().texts(); s.SuccessCriteria == nil {
		s.SuccessCriteria = []string{s.Title}
	}
	s.Category = block.get("category").text()
	s.Capabilities = block.get("capabilities").texts()
	s.Risk = block.get("risk").oneOf(riskLevels...)
	s.RiskLevel = block.get("riskLevel").text()
	s.Lane = block.get("lane").scalars()
	s.Coverage = readCoverage(block.get("coverage"))
	s.DocsRefs = block.get("docsRefs").texts()
	s.CodeRefs = block.get("codeRefs").texts()
	s.RegressionRefs = block.get("regressionRefs").texts()
	s.RuntimeParityTier = block.get("runtimeParityTier").oneOf("standard", "optional", "live-only", "soak")
	s.RuntimePairLane = block.get("runtimePairLane").oneOf("core", "extended", "soak")
	block.get("runtimeParityUsage").object("expectation", "reason")

	checkAssertions(block.get("assertions"))

	s.Plugins = block.get("plugins").texts()
	if patch := block.get("gatewayConfigPatch"); patch.isMap() {
		s.GatewayConfigPatch = patch.node.PlainMap()
	}
	if runtime := block.get("gatewayRuntime"); runtime.object("forwardHostHome", "preserveDebugArtifacts", "env", "allowUnhealthyStartup") {
		s.GatewayRuntime = GatewayRuntime{
			ForwardHostHome:        runtime.get("forwardHostHome").flag(),
			PreserveDebugArtifacts: runtime.get("preserveDebugArtifacts").flag(),
			AllowUnhealthyStartup:  runtime.get("allowUnhealthyStartup").flag(),
			Env:                    runtime.get("env").scalars(),
		}
	}
	if mock := block.get("mock"); mock.present() {
		s.Mock, s.MockLine = mock.node.JSON(), mock.line
	}
}

// checkAssertions reads what a file declares that it proves. Nothing here rests on that.
func checkAssertions(assertions entry) {
	seen := map[string]bool{}
	for _, assertion := range assertions.list() {
		if !assertion.object("id", "meaning", "coverage") {
			continue
		}
		id := assertion.need("id")
		if seen[id.text()] {
			id.failf("repeats %q", id.text())
		}
		seen[id.text()] = true
	}
}

func readCoverage(coverage entry) Coverage {
	if !coverage.object("primary", "secondary") {
		return Coverage{}
	}
	seen := map[string]bool{}
	read := func(key string) (ids []string) {
		for _, item := range coverage.get(key).list() {
			id := item.matching(coverageID, "a lowercase dotted id such as channels.dm")
			if !item.present() {
				item.failf("must not be blank")
			} else if seen[id] {
				item.failf("repeats %q", id)
			}
			seen[id] = true
			ids = append(ids, id)
		}
		return ids
	}
	result := Coverage{Primary: read("primary"), Secondary: read("secondary")}
	if len(seen) == 0 {
		coverage.failf("needs an id under primary or secondary")
	}
	return result
}

var releaseNumber = regexp.MustCompile(`^20\d\d\.\d+\.\d+$`)

func readExecution(block entry) Execution {
	e := Execution{Kind: KindFlow, Config: map[string]any{}, ConfigJSON: json.RawMessage("{}")}
	if !block.object("kind", "summary", "config", "channel", "channels", "providerMode", "runtime", "timeoutMs",
		"retryCount", "passRate", "confined", "suiteIsolation", "isolationReason", "transportPolicy", "path", "args", "allowBlockedEvidence",
		"testNamePattern", "parallelSafe", "since", "liveConfiguredRuntime", "dockerLane") {
		return e
	}
	kinds := []string{string(KindFlow), string(KindVitest), string(KindPlaywright), string(KindScript)}
	e.Kind = cmp.Or(Kind(block.get("kind").oneOf(kinds...)), KindFlow)
	e.Summary = block.get("summary").text()
	if config := block.get("config"); config.isMap() {
		checkConfig(config)
		e.Config, e.ConfigJSON = config.node.PlainMap(), config.node.JSON()
	}
	e.Channels = readChannels(block)
	e.ProviderMode = block.get("providerMode").text()
	e.Runtime = block.get("runtime").oneOf("openclaw", "codex")
	if live := block.get("liveConfiguredRuntime"); live.object("id", "model") {
		e.LiveRuntime = LiveRuntime{ID: live.need("id").text(), Model: live.need("model").text()}
	}
	e.Timeout = time.Duration(block.get("timeoutMs").integer(1, math.MaxInt32)) * time.Millisecond
	if retries := block.get("retryCount"); retries.present() {
		e.RetryCount = new(retries.integer(0, 1))
	}
	e.PassRate = block.get("passRate").integer(1, 100)
	e.Confined = block.get("confined").flag()
	e.Isolated = block.get("suiteIsolation").oneOf("isolated") != ""
	e.IsolationReason = block.get("isolationReason").text()
	if since := block.get("since"); since.object("release", "feature") {
		e.Since = Since{Release: since.get("release").text(), Feature: since.get("feature").text()}
		if !releaseNumber.MatchString(e.Since.Release) || e.Since.Feature == "" {
			since.failf("needs a release, such as 2026.8.1, and the feature that came with it")
		}
	}
	if policy := block.get("transportPolicy"); policy.object("requireGroupMention", "senderAllowlist", "topLevelReplies", "directMessageOnly", "previews") {
		e.TransportPolicy = &TransportPolicy{
			RequireGroupMention: policy.get("requireGroupMention").flag(),
			SenderAllowlist:     policy.get("senderAllowlist").nonEmpty().texts(),
			TopLevelReplies:     policy.get("topLevelReplies").flag(),
			Previews:            policy.get("previews").flag(),
		}
		// No adapter needs a room for a flow that writes to none.
		policy.get("directMessageOnly").flag()
	}
	if slices.Contains(kinds[1:], string(e.Kind)) {
		readTestFile(&e, block)
	}
	return e
}

// checkConfig requires keys such as expectedReplyAny to be lists of text, since YAML silently reads "a: b" as a map.
func checkConfig(config entry) {
	for _, field := range config.fields() {
		if !strings.HasSuffix(field.name, "Any") {
			continue
		}
		for _, item := range field.list() {
			if _, ok := item.node.Value.(string); !ok {
				item.failf("must be text, since the key ends in Any; put it in quotes")
			}
		}
	}
}

func readChannels(block entry) (channels []string) {
	const rule = "a lowercase id such as qa-channel"
	for _, item := range block.get("channels").list() {
		if channel := item.matching(channelID, rule); channel != "" {
			channels = append(channels, channel)
		}
	}
	if required := block.get("channel").matching(channelID, rule); required != "" {
		return []string{required}
	}
	return channels
}

func readTestFile(e *Execution, block entry) {
	path := block.need("path")
	e.Path = path.matching(repoPath, "a relative path of letters, digits and ._/- that does not start with a dash")
	if slices.Contains(strings.Split(e.Path, "/"), "..") {
		path.failf("must not contain ..")
	}
	for _, arg := range block.get("args").list() {
		if arg.node.Kind != yamldoc.Scalar {
			arg.failf("must be text; put it in quotes")
		}
		e.Args = append(e.Args, arg.node.Text)
	}
	e.AllowBlockedEvidence = block.get("allowBlockedEvidence").flag()
	e.TestNamePattern = block.get("testNamePattern").text()
	e.ParallelSafe = block.get("parallelSafe").flag()
}

// blockJSON fills in what flows may count on, whatever the file leaves out.
func blockJSON(s *Scenario, block *yamldoc.Node) json.RawMessage {
	execution := cmp.Or(block.Get("execution"), &yamldoc.Node{})
	execution = withField(execution, "kind", textNode(string(s.Execution.Kind)))
	block = withField(block, "execution", execution)
	block = withField(block, "id", textNode(s.ID))
	block = withField(block, "objective", textNode(s.Objective))
	if block.Get("successCriteria").IsNull() {
		block = withField(block, "successCriteria", &yamldoc.Node{Kind: yamldoc.List, Items: []*yamldoc.Node{textNode(s.Title)}})
	}
	return withField(withField(block, "title", textNode(s.Title)), "sourcePath", textNode(s.Source)).JSON()
}

func withField(node *yamldoc.Node, key string, value *yamldoc.Node) *yamldoc.Node {
	fields := slices.Clone(node.Fields)
	if i := slices.IndexFunc(fields, func(f yamldoc.Field) bool { return f.Key == key }); i >= 0 {
		fields[i].Value = value
	} else {
		fields = append(fields, yamldoc.Field{Key: key, Value: value})
	}
	return &yamldoc.Node{Kind: yamldoc.Map, Fields: fields}
}
