// Command versions runs the baseline pack on releases of OpenClaw, and rewrites their rows of the table in a page.
package main

import (
	"context"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
)

const tableHead = "| Release | Passed | The others |\n|---|---|---|\n"

var (
	clawqa    = flag.String("clawqa", "bin/clawqa", "the program to run")
	page      = flag.String("page", "docs/versions.md", "the page with the table")
	outputDir = flag.String("output-dir", ".artifacts/versions", "where to save each release's reports")
)

func main() {
	flag.Parse()
	releases := flag.Args()
	if len(releases) == 0 {
		releases = openclaw.Releases
	}
	var failures error
	for _, release := range releases {
		if err := measure(context.Background(), release); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", release, err))
		}
	}
	if failures != nil {
		fmt.Fprintln(os.Stderr, failures)
		os.Exit(1)
	}
}

// measure returns an error unless the pack passed. A run that has a report gets its row either way.
func measure(ctx context.Context, release string) error {
	if !slices.Contains(openclaw.Releases, release) {
		return errors.New("it is not one of openclaw.Releases")
	}
	dir := filepath.Join(*outputDir, release)
	// An earlier run's report must not stand in for one that this run fails to write.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, *clawqa, "run", "--local", "--concurrency", "1", "--openclaw", release, "--output-dir", dir)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	runErr := command.Run()
	junit, err := os.ReadFile(filepath.Join(dir, report.JUnitFile))
	if err != nil {
		return errors.Join(runErr, err)
	}
	row, rowErr := rowOf(release, junit)
	text, err := os.ReadFile(*page)
	if err = errors.Join(rowErr, err); err == nil {
		err = os.WriteFile(*page, []byte(withRow(string(text), row)), 0o644)
	}
	return errors.Join(runErr, err)
}

func rowOf(release string, junit []byte) (string, error) {
	var run struct {
		Cases []struct {
			Name     string                       `xml:"name,attr"`
			Outcomes []struct{ XMLName xml.Name } `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(junit, &run); err != nil {
		return "", err
	}
	var others []string
	for _, scenario := range run.Cases {
		for _, outcome := range scenario.Outcomes {
			if word := map[string]string{"failure": "failed", "error": "errored", "skipped": "is skipped"}[outcome.XMLName.Local]; word != "" {
				others = append(others, fmt.Sprintf("`%s` %s", scenario.Name, word))
			}
		}
	}
	return fmt.Sprintf("| %s | %d of %d | %s |\n", release, len(run.Cases)-len(others), len(run.Cases), strings.Join(others, "; ")), nil
}

// withRow puts a release's row in its place in the page's table.
func withRow(text, row string) string {
	before, rest, _ := strings.Cut(text, tableHead)
	lines := slices.Collect(strings.Lines(rest))
	end := slices.IndexFunc(append(slices.Clip(lines), ""), func(line string) bool { return !strings.HasPrefix(line, "|") })
	place := func(row string) int {
		return slices.IndexFunc(openclaw.Releases, func(release string) bool { return strings.HasPrefix(row, "| "+release+" |") })
	}
	rows := append(slices.DeleteFunc(slices.Clone(lines[:end]), func(line string) bool { return place(line) == place(row) }), row)
	slices.SortFunc(rows, func(a, b string) int { return place(a) - place(b) })
	return before + tableHead + strings.Join(append(rows, lines[end:]...), "")
}
