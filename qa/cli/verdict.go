package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/progress"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/verdict"
)

// outputOptions says how a command prints a run's progress and result, and where it saves the artifacts.
type outputOptions struct {
	format        format
	outputDir     string
	allowFailures bool
	// display gets the progress. With JSON that is standard error, so that standard output is one document.
	display *progress.Display
	out     io.Writer
}

func (t *outputOptions) bind(cmd *cobra.Command) {
	cmd.Flags().VarP(&t.format, "output", "o", "with json, print the verdict as JSON, and the progress on standard error")
	cmd.Flags().StringVar(&t.outputDir, "output-dir", "", "where to save the artifacts (default .artifacts/qa-e2e/suite-<time>)")
	cmd.Flags().BoolVar(&t.allowFailures, "allow-failures", false, "exit 0 on the verdict Failed too; Error and Cancelled still exit 2")
	useVerdictExitCodes(cmd)
}

// begin checks the output directory, and removes an earlier run's reports from it.
func (t *outputOptions) begin(cmd *cobra.Command) error {
	t.out, t.display = cmd.OutOrStdout(), progress.New(cmd.OutOrStdout())
	if t.format == formatJSON {
		t.display = progress.New(cmd.ErrOrStderr())
	}
	t.outputDir = cmp.Or(t.outputDir, filepath.Join(".artifacts", "qa-e2e", "suite-"+timeToken()))
	// Remove them before the check, since that may free enough of a full disk.
	removeErr := removeReports(t.outputDir)
	return cmp.Or(artifact.CheckDir(t.outputDir), removeErr)
}

// conclusion is how a run ended, on a cluster or locally.
type conclusion struct {
	Phase     verdict.Phase `json:"phase"`
	Reason    string        `json:"reason"`
	Message   string        `json:"message"`
	Suite     string        `json:"suite,omitempty"`
	Run       int64         `json:"run,omitempty"`
	OutputDir string        `json:"outputDir,omitempty"`
	// Summary is qa-suite-summary.json, which a run that was refused does not have.
	Summary json.RawMessage `json:"summary,omitempty"`
	// unsaved is the error of saving the run's files, which rules out a pass.
	unsaved error
}

// conclude prints the verdict of a run, and returns nil only if the command is to exit with 0.
func (t *outputOptions) conclude(c conclusion, files artifact.Files) error {
	if c.unsaved != nil {
		c.Message += "; the artifacts were not all saved: " + c.unsaved.Error()
		if c.Phase == verdict.Passed {
			// The reports that were saved say Passed, and a CI system would believe them.
			_ = removeReports(t.outputDir)
			c.Phase, c.Reason, files = verdict.Error, verdict.ReasonReportsNotSaved, nil
		}
	}
	if c.Summary = files[report.SummaryFile]; len(files) > 0 {
		c.OutputDir = t.outputDir
	}
	if t.format == formatJSON {
		if err := printJSON(t.out, c); err != nil {
			return err
		}
	}
	for _, line := range report.AnswerIn(c.Summary) {
		fmt.Fprintln(t.display, line)
	}
	switch {
	case c.Phase == verdict.Passed:
		fmt.Fprintf(t.display, "Passed: %s\n", text.Line(c.Message))
	case c.Phase == verdict.Failed && t.allowFailures && c.unsaved == nil:
		fmt.Fprintf(t.display, "Failed, which --allow-failures lets through: %s\n", text.Line(c.Message))
	case c.Phase == verdict.Failed:
		return fmt.Errorf("%w (%s): %s", errFailed, c.Reason, text.Safe(c.Message))
	default:
		return fmt.Errorf("%s (%s): %s", c.Phase, c.Reason, text.Safe(c.Message))
	}
	return nil
}
