package testrun

import (
	"bytes"
	"path"
	"strings"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// OpenClaw's repository runs its tests through these. Other projects have none of them.
const (
	vitestWrapper    = "scripts/run-vitest.mjs"
	browserInstaller = "scripts/ensure-playwright-chromium.mjs"
	browserConfig    = "test/vitest/vitest.ui-e2e.config.ts"
)

// tool is how one kind of scenario is run and judged.
type tool struct {
	// before readies the run, unless it is nil.
	before []string
	argv   []string
	judge  func(exitResult) (verdict.Result, error)
}

func (r *run) tool() tool {
	switch r.scenario.Execution.Kind {
	case catalog.KindScript:
		return r.script()
	case catalog.KindVitest:
		return r.vitest()
	}
	chosen := r.playwright()
	if r.has(browserConfig) {
		chosen = r.vitest("--config", browserConfig, "--configLoader", "runner")
	}
	if r.has(browserInstaller) {
		chosen.before = []string{"node", browserInstaller}
	}
	return chosen
}

func (r *run) vitest(options ...string) tool {
	argv := []string{"vitest", "run"}
	if r.has(vitestWrapper) {
		if argv = []string{"node", vitestWrapper}; len(options) > 0 {
			argv = append(argv, "run")
		}
	}
	argv = append(append(argv, options...), r.target(), "--reporter=verbose", "--reporter=json", "--outputFile.json="+r.path(reportFile))
	if pattern := r.scenario.Execution.TestNamePattern; pattern != "" {
		argv = append(argv, "--testNamePattern="+pattern)
	}
	return tool{argv: argv, judge: r.byReport("vitest", readVitest)}
}

func (r *run) playwright() tool {
	argv := []string{"playwright", "test", r.target(), "--reporter=list,json", "--forbid-only", "--output=" + r.path(outputDir, "playwright")}
	if pattern := r.scenario.Execution.TestNamePattern; pattern != "" {
		argv = append(argv, "--grep="+pattern)
	}
	return tool{argv: argv, judge: r.byReport("playwright", readPlaywright)}
}

func (r *run) script() tool {
	argv := []string{"node"}
	// Without tsx, Node strips a script's types itself.
	if manifest, _ := r.files.ReadFile(path.Join(RepoDir, "package.json")); bytes.Contains(manifest, []byte(`"tsx"`)) {
		argv = append(argv, "--import", "tsx")
	}
	argv = append(argv, r.target())
	fill := strings.NewReplacer("${outputDir}", r.path(outputDir), "${scenarioId}", r.scenario.ID)
	for _, arg := range r.scenario.Execution.Args {
		argv = append(argv, fill.Replace(arg))
	}
	return tool{argv: argv, judge: r.byEvidence}
}

// target is the scenario's path as an argument, which must not read as an option.
func (r *run) target() string {
	name := path.Clean(r.scenario.Execution.Path)
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}
