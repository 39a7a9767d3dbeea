package testrun

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// project is a checkout whose tools are one shell script, under the real supervisor.
type project struct {
	execution catalog.Execution
	tool      string
	files     map[string]string
	lab       Environment
}

func (p project) run(t *testing.T) verdict.Result {
	t.Helper()
	// A test's own directory has too long a name for the supervisor's socket.
	state, err := os.MkdirTemp("", "clawqa-")
	must(t, err)
	state, err = filepath.EvalSymlinks(state)
	must(t, err)
	tree := fstest.MapFS{}
	for _, name := range []string{"vitest", "playwright", "node"} {
		tree["node_modules/.bin/"+name] = &fstest.MapFile{Data: []byte("#!/bin/sh\necho ran " + name + ` "$@"` + "\n" + p.tool), Mode: 0o755}
	}
	for _, name := range strings.Fields("src/a.js test/price test/price.test.js test/discount.test.js test/empty.test.js test/broken.test.js " +
		"test/hook.test.js test/skipped.test.js browser/good.spec.js browser/bad.spec.js -x.js") {
		tree[name] = &fstest.MapFile{}
	}
	for name, text := range p.files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(t, os.CopyFS(filepath.Join(state, RepoDir), tree))
	owner, err := supervisor.Spawn(state, state, []string{"PATH=/usr/bin:/bin", "NPM_TOKEN=from-the-container"})
	must(t, err)
	defer func() { must(t, owner.Close()) }()
	lab := p.lab
	lab.StateDir, lab.Redactor = state, redact.New()
	lab.Supervisor, err = supervisor.NewClient(t.Context(), owner.Conn)
	must(t, err)

	result := Run(t.Context(), &catalog.Scenario{ID: "the-id", Execution: p.execution}, lab, func(string) {})
	must(t, result.Complete())
	result.Files[LogFile] = []byte(strings.ReplaceAll(string(result.Files[LogFile]), state, "STATE"))
	return result
}

func expect(t *testing.T, got verdict.Result, want string) {
	t.Helper()
	if text := fmt.Sprintf("%s %s [%s] %s", got.Phase, got.Reason, got.Step, got.Message); !strings.HasPrefix(text, want) {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

// replay writes a report that vitest 5.1 or Playwright 1.65 wrote.
func replay(t *testing.T, report string, code int) string {
	file, err := filepath.Abs("testdata/" + report + ".json")
	must(t, err)
	return fmt.Sprintf(`sed "s,REPO,$PWD,g" '%s' > ../report.json; exit %d`, file, code)
}

// edited is a replay that exits with 1, after a sed script has changed the report.
func edited(t *testing.T, report, script string) string {
	return fmt.Sprintf("(%s); sed -i '%s' ../report.json; exit 1", replay(t, report, 1), script)
}

func TestAPatternThatMatchesNoTestIsNoSkip(t *testing.T) {
	execution := catalog.Execution{Kind: catalog.KindVitest, Path: "test/skipped.test.js", TestNamePattern: "typo"}
	expect(t, project{execution: execution, tool: replay(t, "vitest", 0)}.run(t), "Error NoTests")
}

func TestTheReportDecidesAndTheExitCodeMustAgree(t *testing.T) {
	const vitest, playwright = catalog.KindVitest, catalog.KindPlaywright
	for _, test := range []struct {
		kind             catalog.Kind
		path, tool, want string
	}{
		{vitest, "test/price.test.js", replay(t, "vitest", 0), "Passed"},
		{vitest, "test/price.test.js", replay(t, "vitest", 1), "Failed TestFailed [test/price.test.js] no test failed, but the run exited with code 1"},
		{vitest, "test/discount.test.js", replay(t, "vitest", 0), "Failed TestFailed [takes a tenth off ten items] 1 of 2 failed: AssertionError: expected 1000 to be 900"},
		{vitest, "test/broken.test.js", replay(t, "vitest", 1), "Error TestNotRun [] test/broken.test.js: Cannot find module"},
		{vitest, "test/hook.test.js", replay(t, "vitest", 1), "Failed TestFailed [test/hook.test.js]"},
		{vitest, "test/", replay(t, "vitest", 1), "Failed TestFailed"},
		{vitest, "test/skipped.test.js", replay(t, "vitest", 0), "Skipped TestsSkipped"},
		{vitest, "test/empty.test.js", replay(t, "vitest", 1), "Error NoTests"},
		{vitest, "test/price", replay(t, "vitest", 0), "Error NoTests"}, // As a pattern, it matches a test that passes.
		{vitest, "test/gone.test.js", replay(t, "vitest", 0), "Error NoTests [] the checkout has no test/gone.test.js"},
		{vitest, "src", "exit 0", "Error ReportUnusable [] vitest exited with code 0 and wrote no report"},
		{vitest, "src", "echo '{\"testResults\": [' > ../report.json", "Error ReportUnusable"},
		{vitest, "src", "mkfifo ../report.json", "Error ReportUnusable"},
		{vitest, "src", "exit 127", "Error InstallFailed [] vitest is in neither the checkout nor the image"},
		{playwright, "browser/good.spec.js", replay(t, "playwright", 0), "Passed"},
		{playwright, "browser", replay(t, "playwright", 1), "Failed TestFailed [compares] 1 of 4 failed: Error: expect(received).toBe(expected)"},
		{vitest, "test/price.test.js", replay(t, "vitest", 137), "Error TestNotRun"},
		{vitest, "test/skipped.test.js", replay(t, "vitest", 1), "Error TestNotRun"},
		{vitest, "test/price.test.js", edited(t, "vitest", `s/"passed"/"ok"/g`), "Error ReportUnusable"},
		{playwright, "browser", edited(t, "playwright", `s/"unexpected"/"odd"/g`), "Error ReportUnusable"},
		{playwright, "browser", edited(t, "playwright", `s/"message": *"/&Error: browserType.launch: /g`), "Error TestNotRun"},
		{playwright, "src", edited(t, "playwright-none", `s/No tests found/Cannot find module/g`), "Error TestNotRun"},
		{playwright, "src", replay(t, "playwright-none", 1), "Error NoTests"},
	} {
		t.Run(string(test.kind)+" "+test.path, func(t *testing.T) {
			expect(t, project{execution: catalog.Execution{Kind: test.kind, Path: test.path}, tool: test.tool}.run(t), test.want)
		})
	}
}

func evidence(statuses ...string) string {
	var entries []any
	for i, status := range statuses {
		status, replaced := strings.CutPrefix(status, "replaced ")
		entries = append(entries, map[string]any{
			"test": map[string]string{"id": fmt.Sprint("check-", i)}, "effective": !replaced,
			"coverage": []any{map[string]string{"id": "price", "role": "primary"}},
			"result":   map[string]any{"status": status, "failure": map[string]string{"reason": "why"}},
		})
	}
	data, _ := json.Marshal(map[string]any{"entries": entries})
	return fmt.Sprintf("echo '%s' > ../output/qa-evidence.json;", data)
}

func TestAScriptIsJudgedByItsEvidence(t *testing.T) {
	const moved = "mkdir ../output/1; mv ../output/qa-evidence.json ../output/1/e.json;"
	pointer := func(name string) string {
		return `echo "{\"qaEvidence\": \"` + name + `\"}" > ../output/latest-run.json;`
	}
	for name, test := range map[string]struct {
		tool, want   string
		allowBlocked bool
	}{
		"pass":             {tool: evidence("skipped", "pass"), want: "Passed"},
		"fail":             {tool: evidence("pass", "fail", "blocked"), want: "Failed TestFailed [check-1] 1 of 3 failed: why"},
		"blocked":          {tool: evidence("pass", "blocked"), want: "Error TestBlocked [check-1] blocked: why"},
		"allowed block":    {tool: evidence("pass", "blocked"), allowBlocked: true, want: "Passed"},
		"only blocked":     {tool: evidence("blocked"), allowBlocked: true, want: "Skipped"},
		"only skipped":     {tool: evidence("skipped"), want: "Skipped"},
		"retried":          {tool: evidence("replaced fail", "pass"), want: "Passed"},
		"unknown status":   {tool: evidence("pass", "ok"), want: "Error ReportUnusable"},
		"no entries":       {tool: evidence(), want: "Error NoTests"},
		"exit code alone":  {tool: "exit 0", want: "Error NoTests"},
		"exit code":        {tool: evidence("pass") + "exit 3", want: "Failed TestFailed"},
		"signal":           {tool: "kill -9 $$", want: "Error TestNotRun [] the script was ended by signal 9"},
		"assertion":        {tool: "echo 'AssertionError: 1 == 2'; exit 1", want: "Failed TestFailed"},
		"own mistake":      {tool: "echo 'ReferenceError: x is not defined'; exit 1", want: "Error TestNotRun"},
		"missing module":   {tool: "echo 'Error [ERR_MODULE_NOT_FOUND]: Cannot find package x'; exit 1", want: "Error TestNotRun"},
		"blocked, exit 1":  {tool: evidence("blocked") + "exit 1", want: "Error TestBlocked"},
		"cut evidence":     {tool: "echo { > ../output/qa-evidence.json; exit 1", want: "Error ReportUnusable"},
		"relative pointer": {tool: evidence("fail") + moved + evidence("pass") + pointer("1/e.json"), want: "Failed"},
		"absolute pointer": {tool: evidence("pass") + moved + pointer("$(dirname $PWD)/output/1/e.json"), want: "Passed"},
		"dangling pointer": {tool: evidence("pass") + pointer("2/e.json"), want: "Error ReportUnusable"},
		"pointer outside":  {tool: evidence("pass") + "cp ../output/* e.json;" + pointer("$PWD/e.json"), want: "Error ReportUnusable"},
	} {
		t.Run(name, func(t *testing.T) {
			execution := catalog.Execution{Kind: catalog.KindScript, Path: "src/a.js", AllowBlockedEvidence: test.allowBlocked}
			expect(t, project{execution: execution, tool: test.tool}.run(t), test.want)
		})
	}

	result := project{execution: catalog.Execution{Kind: catalog.KindScript, Path: "src/a.js"}, tool: evidence("fail") + moved + pointer("1/e.json")}.run(t)
	if diff := cmp.Diff([]verdict.Finding{{ID: "check-0", Primary: []string{"price"}, Status: "fail", Reason: "why"}}, result.Findings); diff != "" {
		t.Errorf("findings (-want +got):\n%s", diff)
	}
	if result.Files["output/1/e.json"] == nil {
		t.Error("the output directory is not among the files")
	}
}

func TestCommands(t *testing.T) {
	const reporters = " --reporter=verbose --reporter=json --outputFile.json=STATE/report.json"
	openclaw := map[string]string{vitestWrapper: "", browserInstaller: "", browserConfig: "", "package.json": `{"devDependencies": {"tsx": "4"}}`}
	for _, test := range []struct {
		execution catalog.Execution
		files     map[string]string
		want      []string
	}{
		{catalog.Execution{Kind: catalog.KindVitest, Path: "-x.js"}, nil, []string{"vitest run ./-x.js" + reporters}},
		{catalog.Execution{Kind: catalog.KindVitest, Path: "src"}, openclaw, []string{"node scripts/run-vitest.mjs src" + reporters}},
		{
			catalog.Execution{Kind: catalog.KindPlaywright, Path: "src", TestNamePattern: "a; b"}, nil,
			[]string{"playwright test src --reporter=list,json --forbid-only --output=STATE/output/playwright --grep=a; b"},
		},
		{catalog.Execution{Kind: catalog.KindPlaywright, Path: "src", TestNamePattern: "chat"}, openclaw, []string{
			"node scripts/ensure-playwright-chromium.mjs",
			"node scripts/run-vitest.mjs run --config test/vitest/vitest.ui-e2e.config.ts --configLoader runner src" + reporters + " --testNamePattern=chat",
		}},
		{catalog.Execution{Kind: catalog.KindScript, Path: "src/a.js"}, openclaw, []string{"node --import tsx src/a.js"}},
		{
			catalog.Execution{Kind: catalog.KindScript, Path: "src/a.js", Args: []string{"${outputDir}/${scenarioId}", "$(id)", "*"}}, nil,
			[]string{"node src/a.js STATE/output/the-id $(id) *"},
		},
	} {
		var got []string
		for line := range strings.Lines(string(project{execution: test.execution, files: test.files}.run(t).Files[LogFile])) {
			if command, ran := strings.CutPrefix(line, "ran "); ran {
				got = append(got, strings.TrimSpace(command))
			}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("commands (-want +got):\n%s", diff)
		}
	}
}

func TestTheInstallComesFirstAndItsLogIsRedacted(t *testing.T) {
	p := project{execution: catalog.Execution{Kind: catalog.KindScript, Path: "built.js"}, tool: evidence("pass")}
	p.lab = Environment{Install: `echo "<$NODE_ENV $CI>" $API_KEY $NPM_TOKEN; touch built.js`, Env: map[string]string{"API_KEY": "from-the-suite", "CI": "1"}}
	result := p.run(t)
	expect(t, result, "Passed")
	if log := string(result.Files[LogFile]); !strings.Contains(log, "<test 1>") || strings.Contains(log, "from-the") {
		t.Errorf("the log is:\n%s", log)
	}

	p.lab.Install = "touch built.js; echo no registry; false; true"
	expect(t, p.run(t), "Error InstallFailed [] the step \"install\" exited with code 1; its output ends:\nno registry")
}

func TestARunThatOutlastsItsLimitFails(t *testing.T) {
	execution := catalog.Execution{Kind: catalog.KindScript, Path: "src/a.js", Timeout: 200 * time.Millisecond}
	expect(t, project{execution: execution, tool: evidence("pass") + "sleep 600"}.run(t), "Failed TestTimedOut")
}
