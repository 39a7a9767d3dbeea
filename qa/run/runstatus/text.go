package runstatus

import (
	"fmt"
	"slices"

	"github.com/clawqa/clawqa/internal/text"
)

// The bounds that keep a status small however much a run has to say.
const (
	// MessageBytes bounds a message or a transcript.
	MessageBytes = 2048
	// LineBytes bounds a name, a note or an event.
	LineBytes = 900
	// MaxLines bounds a list of failures, errors or notes.
	MaxLines = 10
)

// Cut makes text safe to print and shortens it to limit bytes. It takes out the middle, because
// a message leads with what was expected and a log or a transcript ends with what happened.
func Cut(s string, limit int) string { return text.Ends(text.Safe(s), limit) }

// AddLines adds the lines that a bounded list does not have yet, so that repeating a step adds nothing.
func AddLines(list []string, lines ...string) []string {
	for _, line := range lines {
		if line = Cut(line, LineBytes); len(list) < MaxLines && !slices.Contains(list, line) {
			list = append(list, line)
		}
	}
	return list
}

// maxUntested is longer than other lists, since a real config has many parts.
const maxUntested = 40

// AddUntested is AddLines for what a run leaves untested. A list that was cut says so.
func AddUntested(list []string, lines ...string) []string {
	for _, line := range lines {
		if line = Cut(line, LineBytes); len(list) <= maxUntested && !slices.Contains(list, line) {
			if len(list) == maxUntested {
				line = "and more"
			}
			list = append(list, line)
		}
	}
	return list
}

// AtStep puts the name of a step, if there is one, before a message.
func AtStep(step, message string) string {
	if step == "" {
		return message
	}
	return fmt.Sprintf("step %q: %s", step, message)
}
