package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

var reportFiles = []struct{ label, name string }{
	{"report", report.MarkdownFile}, {"evidence", report.EvidenceFile}, {"summary", report.SummaryFile},
	{"JUnit", report.JUnitFile}, {"page", report.HTMLFile}, {"answer", report.AnswerFile},
}

// removeReports deletes an earlier run's reports, so that they cannot be mistaken for those of a run that writes none.
func removeReports(dir string) (first error) {
	for _, file := range reportFiles {
		if err := os.Remove(filepath.Join(dir, file.name)); !errors.Is(err, fs.ErrNotExist) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// saveArtifacts writes a run's files, and prints where the reports are in the lines that OpenClaw's runner prints.
func saveArtifacts(out io.Writer, dir string, files artifact.Files) error {
	if err := cmp.Or(removeReports(dir), artifact.Save(dir, files)); err != nil {
		return err
	}
	for _, file := range reportFiles {
		if _, saved := files[file.name]; saved {
			fmt.Fprintf(out, "QA suite %s: %s\n", file.label, filepath.Join(dir, file.name))
		}
	}
	return nil
}
