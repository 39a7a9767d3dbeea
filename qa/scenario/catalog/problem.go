package catalog

import (
	"fmt"
	"strings"
)

// Problem is a fault at one place in a file.
type Problem struct {
	Source string
	// Line is 0 for a fault of the whole file.
	Line int
	// Step names the step that holds the fault, if one does.
	Step string
	// Path is the dotted path of the key, such as flow.steps.0.name, if the fault has one.
	Path    string
	Message string
}

// Position returns file:line, or the file alone.
func (p Problem) Position() string {
	if p.Line == 0 {
		return p.Source
	}
	return fmt.Sprintf("%s:%d", p.Source, p.Line)
}

// Detail returns the message with its step, or else its path. Its length is bounded, whatever the file holds.
func (p Problem) Detail() string {
	switch {
	case p.Step != "":
		return fmt.Sprintf("step %.120q: %.600s", p.Step, p.Message)
	case p.Path != "":
		return fmt.Sprintf("%.200s: %.600s", p.Path, p.Message)
	}
	return fmt.Sprintf("%.600s", p.Message)
}

// Problems is the error for files that cannot be used.
type Problems []Problem

// Error lists the first few problems, so that it fits a resource's status.
func (ps Problems) Error() string {
	const shown = 5
	var lines []string
	for _, p := range ps[:min(len(ps), shown)] {
		lines = append(lines, p.Position()+": "+p.Detail())
	}
	if len(ps) > shown {
		lines = append(lines, fmt.Sprintf("and %d more", len(ps)-shown))
	}
	return strings.Join(lines, "\n")
}
