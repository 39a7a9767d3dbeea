package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
)

// history has a row for each step of the main line, and for the leap from each release on which many users stay.
func history() table {
	t := table{
		page: "docs/history.md", head: "| From | To | Upgrade | What is lost | Rollback | What that loses |\n|---|---|---|---|---|---|\n",
		file: report.SummaryFile, row: historyRow, mayFail: true,
		flags: func(key string) []string {
			from, to, _ := strings.Cut(key, "..")
			return []string{"--concurrency", "2", "--scenario", "dm-chat-baseline", "--baseline-openclaw", from, "--openclaw", to}
		},
	}
	line := openclaw.MainLine()
	for i := range line[1:] {
		t.keys = append(t.keys, line[i]+".."+line[i+1])
	}
	for _, from := range []string{"2026.5.28", "2026.6.11", "2026.6.35", "2026.7.1-2", "2026.7.35", "2026.8.2"} {
		t.keys = append(t.keys, from+".."+openclaw.DefaultVersion)
	}
	return t
}

func historyRow(key string, summary []byte) (string, error) {
	var run struct{ Rehearsal v1alpha1.Rehearsal }
	if err := json.Unmarshal(summary, &run); err != nil {
		return "", err
	}
	found := run.Rehearsal
	if found.Outcome == "" {
		return "", errors.New("the rehearsal has no outcome")
	}
	return fmt.Sprintf("%s %s | %s | %s | %s |\n", cellsOf(key), found.Outcome, names(found.Lost), cmp.Or(found.Rollback, "not known"), names(found.LostOnRollback)), nil
}

// names returns what each line is about.
func names(lines []string) string {
	var all []string
	for _, line := range lines {
		name, _, _ := strings.Cut(line, ": ")
		all = append(all, name)
	}
	return strings.Join(all, ", ")
}
