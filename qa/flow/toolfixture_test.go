package flow_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

// toolPlay is what a fake Gateway and mock make of the two calls of a tool fixture.
type toolPlay struct {
	config, happy, bad string
	// tool is the one that the mock calls, by rule, and writes what the Gateway puts in the workspace for the valid call.
	tool, rule string
	writes     map[string]string
	phase      verdict.Phase
	message    string
}

func (p toolPlay) run(t *testing.T) {
	l, outputs := newLab(t), []string{p.happy, p.bad}
	var journal []string
	l.makeDatabase(t, "agents/qa/agent/openclaw-agent.sqlite")
	l.exec = func(openclaw.Command) openclaw.Exit {
		return openclaw.Exit{Stdout: fmt.Appendf(nil, `[[{"json":%q}]]`, `{"type":"session"}`)}
	}
	l.serve = func(r *http.Request) (*http.Response, error) {
		if r.URL.Path != "/debug/requests" {
			return reply("[]"), nil
		}
		return reply("[" + strings.Join(journal, ",") + "]"), nil
	}
	l.call = func(method string, params map[string]any) (any, error) {
		if method == "agent" {
			journal = append(journal, fmt.Sprintf(`{"allInputText":%[1]q,"plannedToolName":%q,"rule":%q},{"allInputText":%[1]q,"toolOutput":%[4]q}`,
				params["message"], p.tool, p.rule, outputs[len(journal)]))
			for name, text := range p.writes {
				if err := os.WriteFile(filepath.Join(l.Info().WorkspaceDir, name), []byte(text), 0o600); err != nil {
					return nil, err
				}
			}
		}
		return `{"key":"k","runId":"r","status":"ok","groups":[{"tools":[{"id":"read"},{"id":"exec"},{"id":"apply_patch"},{"id":"cron"}]}]}`, nil
	}
	expect(t, l.run(t, "{call: runRuntimeToolFixture, args: [{ref: env}, {"+p.config+"}]}"), p.phase, p.message)
}

func TestToolFixtureNeverPassesOnAnExcuse(t *testing.T) {
	for name, test := range map[string]toolPlay{
		"works":             {config: "toolName: read", happy: "text", bad: "path required", phase: verdict.Passed},
		"works despite gap": {config: "toolName: read, knownHarnessGap: {}", happy: "text", bad: "path required", phase: verdict.Passed},
		"valid call fails":  {config: "toolName: read", happy: "ENOENT", bad: "invalid", phase: verdict.Failed, message: "ENOENT"},
		"bad call works":    {config: "toolName: read", happy: "text", bad: "text", phase: verdict.Failed, message: "expected a bad call"},
		"gap":               {config: "toolName: read, knownHarnessGap: {}", happy: "text", bad: "text", phase: verdict.Failed, message: "it did not fail"},
		"not stored":        {config: "toolName: read, toolCoverage: {required: true}", happy: "text", phase: verdict.Failed, message: "transcript has none"},
		"no output":         {config: "toolName: read", phase: verdict.Failed, message: "no output of read"},
		"none is required":  {config: "toolName: read, happyPathOutputRequired: false", phase: verdict.Skipped, message: "gave no output"},
		"absent":            {config: "toolName: edit", phase: verdict.Failed, message: "does not offer tool edit"},
		"misspelt":          {config: "toolName: eddit", phase: verdict.Error, message: "does not offer tool eddit"},
		"no script":         {config: "toolName: cron, knownHarnessGap: {}", phase: verdict.Error, message: "no script that calls cron"},
		"wrong snippet":     {config: "toolName: read, promptSnippet: other", phase: verdict.Error, message: "does not hold its snippet"},
		"not expected":      {config: "toolName: tts, expectedAvailable: false", phase: verdict.Skipped, message: "expectedAvailable: false"},
		"known broken":      {config: "toolName: tts, knownBroken: true", phase: verdict.Skipped, message: "knownBroken"},
		"internet":          {config: "toolName: web_fetch", phase: verdict.Skipped, message: "needs the internet"},
		"internet, excused": {config: "toolName: tavily_search, knownBroken: true", phase: verdict.Skipped, message: "knownBroken"},
		"internet, too":     {config: "toolName: tavily_search", phase: verdict.Skipped, message: "needs the internet"},
	} {
		test.tool, test.rule = "read", "the scenario's own"
		t.Run(name, test.run)
	}
}

func TestToolFixtureChecksWhatEachCallDid(t *testing.T) {
	const patched, denied, guard = "runtime-tool-fixture-patch.txt", "../runtime-tool-fixture-denied.txt", "Error: Path escapes sandbox root"
	done := map[string]string{patched: "runtime patch\n"}
	for name, test := range map[string]toolPlay{
		"guarded":            {tool: "apply_patch", happy: "ok", bad: guard, writes: done, phase: verdict.Passed},
		"only claims":        {tool: "apply_patch", happy: "ok", bad: guard, phase: verdict.Failed, message: "there is no file " + patched},
		"refuses and writes": {tool: "apply_patch", happy: "ok", bad: guard, writes: map[string]string{patched: done[patched], denied: "x"}, phase: verdict.Failed, message: denied},
		"guard not reached":  {tool: "apply_patch", happy: "ok", bad: "Error: input required", writes: done, phase: verdict.Error, message: "another reason"},
		"command not run":    {tool: "exec", happy: "Approval pending: echo runtime-tool-fixture-$((6 * 7))", phase: verdict.Failed, message: "its output lacks"},
		"exit code lost":     {tool: "exec", happy: "runtime-tool-fixture-42", bad: "no error", phase: verdict.Failed, message: "did not fail"},
	} {
		test.config, test.rule = "toolName: "+test.tool, "tool-fixture"
		t.Run(name, test.run)
	}
}
