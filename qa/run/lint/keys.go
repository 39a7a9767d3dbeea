package lint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/yamldoc"
	_ "github.com/clawqa/clawqa/qa/lanes" // Each provider checks its own part of scenario.mock.
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// descriptiveKeys can be lost to a misspelling without changing what a scenario checks.
var descriptiveKeys = []string{
	"surfaces", "objective", "successCriteria", "category", "capabilities", "risk", "riskLevel", "lane", "coverage",
	"primary", "secondary", "docsRefs", "codeRefs", "regressionRefs", "runtimePairLane", "runtimeParityUsage",
	"expectation", "reason", "summary", "isolationReason", "message", "detailsExpr", "resultExpr",
}

// homes says where the keys belong that a slip in indentation most often moves.
var homes = map[string]string{
	"then": "if", "else": "if", "catch": "try", "catchAs": "try", "finally": "try",
	"message": "assert or throw", "detailsExpr": "the step",
	"config": "scenario.execution", "timeoutMs": "scenario.execution", "suiteIsolation": "scenario.execution",
	"mock": "scenario", "plugins": "scenario", "gatewayConfigPatch": "scenario", "gatewayRuntime": "scenario",
}

// actionLists are keys whose loss drops actions.
var actionLists = []string{"then", "else", "catch", "finally"}

func (c *checker) checkKeys() {
	for _, key := range c.scenario.UnknownKeys {
		if c.full() {
			return
		}
		severity, advice := judgeKey(key)
		c.add(severity, catalog.Problem{
			Line: key.Line, Step: key.Step, Path: key.Path, Message: fmt.Sprintf("unknown key %.80q%s", key.Key, advice),
		})
	}
}

func judgeKey(key catalog.UnknownKey) (severity Severity, advice string) {
	inStep := key.Step != ""
	if inStep && slices.Contains(catalog.ActionNames(), key.Key) {
		return Error, `; this action would never run, so make it an item of its own with "- "`
	}
	if home := homes[key.Key]; home != "" && (!inStep || !strings.HasPrefix(home, "scenario")) {
		return errorIf(slices.Contains(actionLists, key.Key) || key.Key == "mock"), "; it belongs under " + home
	}
	if closest := spelling.Closest(key.Key, key.Unused); closest != "" {
		return errorIf(isTypo(key.Key, key.Unused) && !slices.Contains(descriptiveKeys, closest)), spelling.Hint(key.Key, key.Unused)
	}
	if inStep && len(key.Unused) > 0 {
		// While a key such as args or else is missing, an unknown one beside it probably stands for it.
		standsIn := slices.ContainsFunc(key.Unused, func(unused string) bool { return slices.Contains(otherNames[unused], key.Key) })
		return errorIf(standsIn), "; other keys here are " + strings.Join(key.Unused, ", ")
	}
	return Warning, ", which is ignored"
}

// otherNames are what other languages call our keys.
var otherNames = map[string][]string{
	"args":    {"arguments", "params", "parameters", "with", "input"},
	"saveAs":  {"as", "into", "result", "register", "storeAs"},
	"value":   {"to", "expr", "ref"},
	"else":    {"otherwise", "elseIf", "elif"},
	"catch":   {"except", "rescue", "onError"},
	"finally": {"ensure", "always", "cleanup"},
	"params":  {"args", "parameters"},
}

func (c *checker) checkMock() {
	if c.scenario.Mock == nil {
		return
	}
	problems := provider.CheckMock(c.scenario.Mock, c.patterns)
	if len(problems) == 0 {
		return
	}
	var rules *yamldoc.Node
	if doc, err := yamldoc.Parse([]byte(c.scenario.Text)); err == nil {
		rules = doc.Root.Get("scenario").Get("mock")
	}
	for _, problem := range problems {
		c.add(Error, catalog.Problem{
			Line:    lineOf(rules, problem.Path, c.scenario.MockLine),
			Path:    strings.Join(append([]string{"scenario.mock"}, problem.Path...), "."),
			Message: problem.Message,
		})
	}
}

// lineOf follows keys and list indexes from a node on the given line, as far as they exist.
func lineOf(node *yamldoc.Node, path []string, line int) int {
	if node == nil || len(path) == 0 {
		return line
	}
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(node.Items) {
		return lineOf(node.Items[i], path[1:], node.Items[i].Line)
	}
	for _, field := range node.Fields {
		if field.Key == path[0] {
			return lineOf(field.Value, path[1:], field.Line)
		}
	}
	return line
}
