package redact

import (
	"regexp"
	"strings"
)

var tableRule = regexp.MustCompile(`^[-:]+$`)

// findInColumns finds the cells of a Markdown table that stand under a secret's name, and look like no word.
func findInColumns(text string) (spans []Span) {
	var header []string
	offset := 0
	for line := range strings.Lines(text) {
		at := offset
		offset += len(line)
		if !strings.Contains(line, "|") {
			header = nil
			continue
		}
		cells := strings.Split(line, "|")
		if header == nil {
			header = cells
			continue
		}
		for i, cell := range cells[:min(len(cells), len(header))] {
			value := strings.Trim(cell, " \t\r\n`*")
			if start := at + strings.Index(cell, value); isSecretCell(header[i], value) {
				spans = append(spans, Span{start, start + len(value)})
			}
			at += len(cell) + 1
		}
	}
	return spans
}

func isSecretCell(heading, value string) bool {
	if len(heading) > maxNameBytes || tableRule.MatchString(value) {
		return false
	}
	name := strings.ReplaceAll(strings.Trim(heading, " \t\r\n`*"), " ", "_")
	cell := assignment{text: name + " " + value, name: Span{0, len(name)}, value: Span{len(name) + 1, len(name) + 1 + len(value)}, tie: loose, level: secrecyOf(name)}
	return cell.level >= likely && value != "" && cell.isSecret()
}
