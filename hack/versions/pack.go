package main

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/report"
)

// pack has a row for the baseline pack on each release.
var pack = table{
	page: "docs/versions.md", head: "| Release | Passed | The others |\n|---|---|---|\n", keys: openclaw.Releases,
	flags: func(release string) []string { return []string{"--concurrency", "1", "--openclaw", release} },
	file:  report.JUnitFile, row: packRow,
}

func packRow(release string, junit []byte) (string, error) {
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
