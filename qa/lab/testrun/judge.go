package testrun

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// maxSteps keeps the result of a path with many thousands of tests small. The log has the rest.
	maxSteps = 500
	// codeNotFound is the shell's exit code for a program that it cannot find.
	codeNotFound = 127
	// codeKilled is the exit code of a wrapper whose child was killed, as for lack of memory.
	codeKilled = 137
)

// testCase is one test of a tool's report, or a file that could not be loaded.
type testCase struct {
	// file is absolute, and empty for a fault of the run as a whole.
	file string
	verdict.Step
	// notRun marks a failure that came before any check, such as a file that did not load.
	notRun bool
}

// byReport judges by the tests under the scenario's path. Both tools take a path as a pattern, so they may have run others.
func (r *run) byReport(name string, read func(report []byte) ([]testCase, error)) func(exitResult) (verdict.Result, error) {
	return func(end exitResult) (verdict.Result, error) {
		report, err := r.files.ReadFile(reportFile)
		var cases []testCase
		switch {
		case errors.Is(err, fs.ErrNotExist) && end.Code == codeNotFound:
			return verdict.Result{}, failure(verdict.ReasonInstallFailed, "%s is in neither the checkout nor the image; install it with spec.tests.install%s", name, end.output())
		case errors.Is(err, fs.ErrNotExist):
			return verdict.Result{}, failure(verdict.ReasonReportUnusable, "%s %s and wrote no report%s", name, end, end.output())
		case err == nil:
			cases, err = read(report)
		}
		if err != nil {
			return verdict.Result{}, failure(verdict.ReasonReportUnusable, "read the report of %s: %v", name, err)
		}
		target := r.path(RepoDir, r.scenario.Execution.Path)
		var steps, notRun []verdict.Step
		for _, c := range cases {
			if c.file != "" && c.file != target && !strings.HasPrefix(c.file, target+"/") {
				continue
			}
			c.Name = strings.ReplaceAll(c.Name, r.path(RepoDir)+"/", "")
			if c.notRun || c.Status == verdict.StepFail && noBrowser.MatchString(c.Details) {
				notRun = append(notRun, c.Step)
			} else {
				steps = append(steps, c.Step)
			}
		}
		if len(notRun) > 0 && !slices.ContainsFunc(steps, func(step verdict.Step) bool { return step.Status == verdict.StepFail }) {
			return verdict.Result{}, failure(verdict.ReasonTestNotRun, "%s: %s", notRun[0].Name, cmp.Or(notRun[0].Details, "it did not load"+end.output()))
		}
		result, err := conclude(r.scenario.Execution.Path, append(steps, notRun...), end)
		if pattern := r.scenario.Execution.TestNamePattern; pattern != "" && result.Phase == verdict.Skipped {
			return verdict.Result{}, failure(verdict.ReasonNoTests, "testNamePattern %q matches no test of %s that runs", pattern, r.scenario.Execution.Path)
		}
		return result, err
	}
}

// noBrowser matches Playwright's error when its browser is not installed or cannot start.
var noBrowser = regexp.MustCompile(`^(Error: )?browserType\.launch`)

func (e exitResult) killed() bool { return e.Code < 0 || e.Code == codeKilled }

// conclude returns Passed only if at least one test passed, none failed and the program exited with 0.
func conclude(path string, steps []verdict.Step, end exitResult) (verdict.Result, error) {
	counts := map[verdict.StepStatus]int{}
	for _, step := range steps {
		counts[step.Status]++
	}
	var result verdict.Result
	switch first := slices.IndexFunc(steps, func(step verdict.Step) bool { return step.Status == verdict.StepFail }); {
	case len(steps) == 0:
		return result, failure(verdict.ReasonNoTests, "%s holds no test%s", path, end.output())
	case first >= 0:
		result = verdict.Result{Phase: verdict.Failed, Reason: verdict.ReasonTestFailed, Step: steps[first].Name, Message: fmt.Sprintf(
			"%d of %d failed: %s", counts[verdict.StepFail], len(steps), cmp.Or(steps[first].Details, "the report gives no reason"+end.output()))}
	case end.killed() || end.Code != 0 && counts[verdict.StepPass] == 0:
		return result, failure(verdict.ReasonTestNotRun, "no test failed, but the run %s%s", end, end.output())
	case end.Code != 0:
		result = failed(verdict.ReasonTestFailed, path, fmt.Sprintf("no test failed, but the run %s%s", end, end.output()))
		steps = append(steps, result.Steps...)
	case counts[verdict.StepPass] == 0:
		result = verdict.Result{Phase: verdict.Skipped, Reason: verdict.ReasonTestsSkipped, Message: fmt.Sprintf("every test of %s was skipped", path)}
	default:
		result.Phase = verdict.Passed
	}
	// Failures go last, where a status that has no room for all the steps keeps them.
	order := []verdict.StepStatus{verdict.StepSkip, verdict.StepPass, verdict.StepFail}
	slices.SortStableFunc(steps, func(a, b verdict.Step) int { return slices.Index(order, a.Status) - slices.Index(order, b.Status) })
	if result.Steps = steps[max(0, len(steps)-maxSteps):]; len(steps) > maxSteps {
		result.Notes = []string{fmt.Sprintf("Only %d of the %d tests are listed.", maxSteps, len(steps))}
	}
	return result, nil
}

func failed(reason, step, message string) verdict.Result {
	return verdict.Result{
		Phase: verdict.Failed, Reason: reason, Step: step, Message: message,
		Steps: []verdict.Step{{Name: step, Status: verdict.StepFail, Details: message}},
	}
}

func failure(reason, format string, args ...any) error {
	return &verdict.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func noVerdict(err error) verdict.Result {
	result := verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonRunnerFault, Message: err.Error()}
	if known, ok := errors.AsType[*verdict.Failure](err); ok {
		result.Reason = known.Reason
	}
	return result
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// plain drops the colours that the tools use even without a terminal.
func plain(text string) string { return strings.TrimSpace(colours.ReplaceAllString(text, "")) }
