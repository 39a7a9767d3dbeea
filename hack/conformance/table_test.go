// Package conformance runs OpenClaw's own scenario files, and compares the results with docs/conformance.md.
package conformance

import (
	"encoding/csv"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	upstream = "../../../shared/upstream"
	page     = "../../docs/conformance.md"
)

// expectation is how a file ends, and words that its message holds.
type expectation struct {
	phase verdict.Phase
	words []string
}

// sample is the upstream files with what the page says of them.
type sample struct {
	source   catalog.Source
	page     string
	portable map[string]bool
	// expected has every file. Those without a row on the page must pass.
	expected map[string]expectation
}

var (
	tableRow = regexp.MustCompile("(?m)^\\| (`.+?`) \\| (Failed|Error|Skipped) \\| (`.+?`) \\| \\S.*\\|$")
	codeSpan = regexp.MustCompile("`([^`]+)`")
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

func readSample(t *testing.T) sample {
	t.Helper()
	list, err := os.ReadFile(upstream + "/scenarios.tsv")
	if err != nil {
		t.Skip("OpenClaw's sample files are absent:", err)
	}
	s := sample{
		source:   must[catalog.Source](t)(catalog.ReadPaths(upstream + "/scenarios")),
		page:     string(must[[]byte](t)(os.ReadFile(page))),
		portable: map[string]bool{}, expected: map[string]expectation{},
	}
	reader := csv.NewReader(strings.NewReader(string(list)))
	reader.Comma = '\t'
	rows := must[[][]string](t)(reader.ReadAll())
	id, portable := slices.Index(rows[0], "id"), slices.Index(rows[0], "portable")
	for _, row := range rows[1:] {
		s.portable[row[id]], s.expected[row[id]] = row[portable] == "yes", expectation{phase: verdict.Passed}
	}
	for _, row := range tableRow.FindAllStringSubmatch(s.page, -1) {
		for _, id := range spans(row[1]) {
			if s.expected[id].phase != verdict.Passed {
				t.Fatalf("%s: %s is not in the sample, or has two rows", page, id)
			}
			s.expected[id] = expectation{verdict.Phase(row[2]), spans(row[3])}
		}
	}
	return s
}

func TestThePageCountsItsRows(t *testing.T) {
	s := readSample(t)
	for label, includes := range map[string]func(id string) bool{
		"Marked portable": func(id string) bool { return s.portable[id] },
		"The others":      func(id string) bool { return !s.portable[id] },
	} {
		total, counts := 0, map[verdict.Phase]int{}
		for id, want := range s.expected {
			if includes(id) {
				total++
				counts[want.phase]++
			}
		}
		row := fmt.Sprintf("| %s | %d | %d | %d | %d | %d |", label, total,
			counts[verdict.Passed], counts[verdict.Failed], counts[verdict.Error], counts[verdict.Skipped])
		if !strings.Contains(s.page, row) {
			t.Errorf("%s lacks the row\n%s", page, row)
		}
	}
}
