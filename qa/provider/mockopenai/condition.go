package mockopenai

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

const toolExcerptLength = 220

// matchState is the state of matching one rule against one turn.
type matchState struct {
	*turn
	// results are the tool results that count for the rule, oldest first.
	results  []item
	captures map[string]string
}

func (s *matchState) newest() item {
	if len(s.results) == 0 {
		return item{}
	}
	return s.results[len(s.results)-1]
}

// textSubjects are the keys of a condition that take patterns.
var textSubjects = map[string]func(*matchState) string{
	"prompt":       (*matchState).prompt,
	"task":         (*matchState).task,
	"followUp":     (*matchState).followUp,
	"history":      (*matchState).history,
	"context":      (*matchState).context,
	"instructions": func(s *matchState) string { return s.instructions },
	"input":        func(s *matchState) string { return s.input() },
	"toolOutput":   func(s *matchState) string { return s.newest().text },
	"model":        func(s *matchState) string { return s.model },
	"tools":        func(s *matchState) string { return strings.Join(s.tools, "\n") },
}

// flagSubjects are the keys of a condition that take true or false.
var flagSubjects = map[string]func(*matchState) bool{
	"afterTool":  func(s *matchState) bool { return len(s.results) > 0 },
	"toolFailed": func(s *matchState) bool { return s.newest().failed },
	"image":      (*matchState).hasImage,
}

// standardValues are the placeholders that every rule has. An empty one has no value.
var standardValues = map[string]func(*matchState) string{
	"model":          textSubjects["model"],
	"prompt":         textSubjects["prompt"],
	"toolOutput":     textSubjects["toolOutput"],
	"directive":      func(s *matchState) string { return askedReply(s.task()) },
	"marker":         func(s *matchState) string { return lastDirective(markerDirective, s.task()) },
	"inputDirective": func(s *matchState) string { return lastDirective(replyDirective, withoutSilenceRules(s.input())) },
	"inputMarker":    func(s *matchState) string { return lastDirective(markerDirective, s.input()) },
	"path":           func(s *matchState) string { return namedPath(s.task()) },
	"toolExcerpt": func(s *matchState) string {
		line := []rune(strings.Join(strings.Fields(s.newest().text), " "))
		return string(line[:min(len(line), toolExcerptLength)])
	},
}

// value returns a placeholder's value. A rule's own group hides a standard value of the same name.
func (s *matchState) value(name string) (string, bool) {
	if captured, own := s.captures[name]; own {
		return captured, captured != ""
	}
	if standard, ok := standardValues[name]; ok {
		text := standard(s)
		return text, text != ""
	}
	return "", false
}

// capture reports whether the pattern matches, and keeps its named groups.
func (s *matchState) capture(pattern *regexp.Regexp, text string) bool {
	groups := pattern.FindStringSubmatch(text)
	for i, group := range groups {
		if name := pattern.SubexpNames()[i]; name != "" && group != "" {
			s.captures[name] = group
		}
	}
	return groups != nil
}

// condition is a list of tests that must all pass. The empty one holds.
type condition []test

type test struct {
	// text is the test as its author wrote it.
	text string
	// onUsersWords is true if only what the user said and the script's own progress decide it.
	onUsersWords bool
	holds        func(*matchState) bool
}

func (t test) String() string { return t.text }

func (c condition) onUsersWords() condition {
	return slices.DeleteFunc(slices.Clone(c), func(t test) bool { return !t.onUsersWords })
}

// holds keeps what the condition captured only if it is true.
func (c condition) holds(s *matchState) bool {
	before := maps.Clone(s.captures)
	if slices.ContainsFunc(c, func(t test) bool { return !t.holds(s) }) {
		s.captures = before
		return false
	}
	return true
}
