// Package conformance runs OpenClaw's own scenario files, and compares the results with docs/dev/conformance.md.
package conformance

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/upstreamtest"
	"github.com/clawqa/clawqa/qa/verdict"
)

const page = "../../docs/dev/conformance.md"

// expectation is how a file ends, and words that its message holds.
type expectation struct {
	phase verdict.Phase
	words []string
}

var (
	passingRow = regexp.MustCompile("(?m)^\\| (`.+?`) \\| Passed \\|$")
	otherRow   = regexp.MustCompile("(?m)^\\| (`.+?`) \\| (Failed|Error|Skipped) \\| (`.+?`) \\| \\S.*\\|$")
	codeSpan   = regexp.MustCompile("`([^`]+)`")
)

func spans(cell string) (texts []string) {
	for _, match := range codeSpan.FindAllStringSubmatch(cell, -1) {
		texts = append(texts, match[1])
	}
	return texts
}

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// otherSamples heads the section about files that are not in the sample. Their ids may be those of its files.
const otherSamples = "## Other samples\n"

func splitPage(t *testing.T) (sample, others string) {
	t.Helper()
	before, rest, _ := strings.Cut(string(must[[]byte](t)(os.ReadFile(page))), otherSamples)
	others, after, _ := strings.Cut(rest, "\n## ")
	return before + after, others
}

// readPage returns what the page says of the sample, and how each of its files ends.
func readPage(t *testing.T) (text string, expected map[string]expectation) {
	t.Helper()
	text, _ = splitPage(t)
	return text, readRows(t, text)
}

// readRows returns how the tables of a text say that each file ends, by id.
func readRows(t *testing.T, text string) map[string]expectation {
	t.Helper()
	expected := map[string]expectation{}
	add := func(cell string, want expectation) {
		for _, id := range spans(cell) {
			if _, twice := expected[id]; twice {
				t.Fatalf("%s: %s has two rows", page, id)
			}
			expected[id] = want
		}
	}
	for _, row := range passingRow.FindAllStringSubmatch(text, -1) {
		add(row[1], expectation{phase: verdict.Passed})
	}
	for _, row := range otherRow.FindAllStringSubmatch(text, -1) {
		add(row[1], expectation{verdict.Phase(row[2]), spans(row[3])})
	}
	return expected
}

// readList returns the rows of a sample's list of files, by the names of its columns.
func readList(t *testing.T, name string) (rows []map[string]string) {
	t.Helper()
	reader := csv.NewReader(bytes.NewReader(must[[]byte](t)(os.ReadFile(upstreamtest.Path(t, name)))))
	reader.Comma, reader.LazyQuotes = '\t', true
	lines := must[[][]string](t)(reader.ReadAll())
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// readPortable says of each file of the sample whether it is marked portable. A checkout of OpenClaw has no such list.
func readPortable(t *testing.T) map[string]bool {
	t.Helper()
	portable := map[string]bool{}
	for _, row := range readList(t, "scenarios.tsv") {
		portable[row["id"]] = row["portable"] == "yes"
	}
	return portable
}

func TestThePageCountsItsRows(t *testing.T) {
	text, expected := readPage(t)
	portable := readPortable(t)
	if diff := cmp.Diff(slices.Sorted(maps.Keys(portable)), slices.Sorted(maps.Keys(expected))); diff != "" {
		t.Errorf("files (-sample +page):\n%s", diff)
	}
	for label, marked := range map[string]bool{"Marked portable": true, "The others": false} {
		total, counts := 0, map[verdict.Phase]int{}
		for id, want := range expected {
			if portable[id] == marked {
				total++
				counts[want.phase]++
			}
		}
		row := fmt.Sprintf("| %s | %d | %d | %d | %d | %d |", label, total,
			counts[verdict.Passed], counts[verdict.Failed], counts[verdict.Error], counts[verdict.Skipped])
		if !strings.Contains(text, row) {
			t.Errorf("%s lacks the row\n%s", page, row)
		}
	}
}
