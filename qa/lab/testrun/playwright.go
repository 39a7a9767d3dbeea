package testrun

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// playwrightReport is what Playwright Test's json reporter writes.
type playwrightReport struct {
	Config struct{ RootDir string }
	Suites []playwrightSuite
	Errors []struct{ Message string }
}

// playwrightSuite is a file, or a group of tests in one.
type playwrightSuite struct {
	Title, File string
	Suites      []playwrightSuite
	Specs       []struct {
		Title string
		Tests []playwrightTest
	}
}

// playwrightTest is a test in one project, with a result for each try.
type playwrightTest struct {
	ProjectName, Status string
	Results             []struct {
		Duration float64
		Error    struct{ Message string }
	}
}

func readPlaywright(data []byte) (cases []testCase, err error) {
	var report playwrightReport
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, err
	}
	for _, file := range report.Suites {
		for _, step := range file.steps(nil) {
			if step.Status == "" {
				return nil, fmt.Errorf("the test %q has no status that clawqa knows", step.Name)
			}
			cases = append(cases, testCase{file: filepath.Join(report.Config.RootDir, file.File), Step: step})
		}
	}
	noneRan := !slices.ContainsFunc(cases, func(c testCase) bool { return c.Status != verdict.StepSkip })
	for _, fault := range report.Errors {
		if message := plain(fault.Message); !strings.HasPrefix(message, "Error: No tests found") {
			cases = append(cases, testCase{Step: verdict.Step{Name: "outside any test", Status: verdict.StepFail, Details: message}, notRun: noneRan})
		}
	}
	return cases, nil
}

func (s playwrightSuite) steps(titles []string) (steps []verdict.Step) {
	for _, spec := range s.Specs {
		for _, test := range spec.Tests {
			steps = append(steps, test.step(strings.Join(slices.Concat(titles, []string{spec.Title}), " ")))
		}
	}
	for _, group := range s.Suites {
		steps = append(steps, group.steps(slices.Concat(titles, []string{group.Title}))...)
	}
	return steps
}

func (t playwrightTest) step(name string) verdict.Step {
	step := verdict.Step{Name: name}
	if t.ProjectName != "" {
		step.Name += " [" + t.ProjectName + "]"
	}
	for _, result := range t.Results {
		step.DurationMs, step.Details = int64(result.Duration), plain(result.Error.Message)
	}
	switch t.Status {
	case "expected":
		step.Status, step.Details = verdict.StepPass, ""
	case "flaky":
		step.Status, step.Details = verdict.StepPass, "passed on one of the project's own retries"
	case "unexpected":
		step.Status = verdict.StepFail
	case "skipped":
		step.Status = verdict.StepSkip
	}
	return step
}
