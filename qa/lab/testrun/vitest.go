package testrun

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// vitestReport is what vitest's json reporter writes.
type vitestReport struct {
	TestResults []struct {
		Name, Status, Message string
		AssertionResults      []struct {
			FullName, Status string
			Duration         float64
			FailureMessages  []string
		}
	}
}

// libraryFrame is a line of a stack trace that is not in the project's own code.
var libraryFrame = regexp.MustCompile(`\n +at .*(/node_modules/|<anonymous>|node:internal).*`)

func readVitest(data []byte) (cases []testCase, err error) {
	var report vitestReport
	if err := json.Unmarshal(data, &report); err != nil {
		return nil, err
	}
	for _, file := range report.TestResults {
		explained := false
		for _, test := range file.AssertionResults {
			step := verdict.Step{Name: test.FullName, Status: verdict.StepFail, DurationMs: int64(test.Duration)}
			switch test.Status {
			case "passed":
				step.Status = verdict.StepPass
			case "skipped", "pending", "todo", "disabled":
				step.Status = verdict.StepSkip
			case "failed":
				step.Details, explained = libraryFrame.ReplaceAllString(plain(strings.Join(test.FailureMessages, "\n")), ""), true
			default:
				return nil, fmt.Errorf("the test %q has the status %q", test.FullName, test.Status)
			}
			cases = append(cases, testCase{file: file.Name, Step: step})
		}
		// A file also fails when it cannot be loaded, when a hook throws, and when it has no test.
		if file.Status == "failed" && !explained && !strings.HasPrefix(file.Message, "No test suite found") {
			step := verdict.Step{Name: file.Name, Status: verdict.StepFail, Details: plain(file.Message)}
			cases = append(cases, testCase{file: file.Name, Step: step, notRun: len(file.AssertionResults) == 0})
		}
	}
	return cases, nil
}
