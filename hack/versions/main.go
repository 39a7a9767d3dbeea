// Command versions runs clawqa on releases of OpenClaw, and rewrites their rows of the table in a page.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	clawqa    = flag.String("clawqa", "bin/clawqa", "the program to run")
	outputDir = flag.String("output-dir", ".artifacts/versions", "where to save each run's reports")
	upgrades  = flag.Bool("history", false, "rehearse upgrades, named as FROM..TO, in place of the baseline pack")
)

// table says how each of its rows is measured.
type table struct {
	page, head string
	// keys name the rows, in order. A row's first cells are the parts of its key.
	keys  []string
	flags func(key string) []string
	// file is the report from which row makes a row.
	file string
	row  func(key string, report []byte) (string, error)
	// mayFail is true if the verdict Failed is a result like any other.
	mayFail bool
}

func main() {
	flag.Parse()
	t, keys := pack, flag.Args()
	if *upgrades {
		t = history()
	}
	if len(keys) == 0 {
		keys = t.keys
	}
	var failures error
	for _, key := range keys {
		if err := t.measure(context.Background(), key); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", key, err))
		}
	}
	if failures != nil {
		fmt.Fprintln(os.Stderr, failures)
		os.Exit(1)
	}
}

// measure returns the error of a run. One that has a report gets its row either way.
func (t table) measure(ctx context.Context, key string) error {
	if !slices.Contains(t.keys, key) {
		return errors.New("the table has no such row")
	}
	dir := filepath.Join(*outputDir, key)
	// An earlier run's report must not stand in for one that this run fails to write.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	args := append([]string{"run", "--local", "--output-dir", dir, fmt.Sprint("--allow-failures=", t.mayFail)}, t.flags(key)...)
	command := exec.CommandContext(ctx, *clawqa, args...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	runErr := command.Run()
	report, err := os.ReadFile(filepath.Join(dir, t.file))
	if err != nil {
		return errors.Join(runErr, err)
	}
	row, rowErr := t.row(key, report)
	text, err := os.ReadFile(t.page)
	if err = errors.Join(rowErr, err); err == nil {
		err = os.WriteFile(t.page, []byte(t.withRow(string(text), row)), 0o644)
	}
	return errors.Join(runErr, err)
}

func cellsOf(key string) string { return "| " + strings.ReplaceAll(key, "..", " | ") + " |" }

// withRow puts a row in its place in the page's table.
func (t table) withRow(text, row string) string {
	before, rest, _ := strings.Cut(text, t.head)
	lines := slices.Collect(strings.Lines(rest))
	end := slices.IndexFunc(append(slices.Clip(lines), ""), func(line string) bool { return !strings.HasPrefix(line, "|") })
	place := func(row string) int {
		return slices.IndexFunc(t.keys, func(key string) bool { return strings.HasPrefix(row, cellsOf(key)) })
	}
	rows := append(slices.DeleteFunc(slices.Clone(lines[:end]), func(line string) bool { return place(line) == place(row) }), row)
	slices.SortFunc(rows, func(a, b string) int { return place(a) - place(b) })
	return before + t.head + strings.Join(append(rows, lines[end:]...), "")
}
