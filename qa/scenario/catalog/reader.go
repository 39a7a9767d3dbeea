package catalog

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

// maxProblems bounds what one file can add to an error.
const maxProblems = 50

// reader gathers what is wrong with one file, so that a single pass reports all of it.
type reader struct {
	source   string
	step     string
	problems Problems
	unknown  []UnknownKey
}

// entry is a place in the file. Its node is nil if the file has nothing there. A getter that meets the
// wrong type records a problem and returns a zero value; null counts as absent.
type entry struct {
	*reader
	node *yamldoc.Node
	path string
	// name is the last key of path.
	name string
	// line is the key's, or else that of the nearest parent.
	line int
}

func (e entry) present() bool { return !e.node.IsNull() }

func (e entry) failf(format string, args ...any) {
	if len(e.problems) >= maxProblems {
		return
	}
	message := fmt.Sprintf(format, args...)
	if e.step != "" && e.name != "" {
		message = e.name + " " + message
	}
	e.problems = append(e.problems, Problem{Source: e.source, Line: e.line, Step: e.step, Path: e.path, Message: message})
}

func (e entry) get(key string) entry {
	if e.node != nil {
		if i := slices.IndexFunc(e.node.Fields, func(f yamldoc.Field) bool { return f.Key == key }); i >= 0 {
			return e.field(e.node.Fields[i])
		}
	}
	return e.field(yamldoc.Field{Line: e.line, Key: key})
}

func (e entry) field(f yamldoc.Field) entry {
	path := strings.TrimPrefix(fmt.Sprintf("%s.%.80s", e.path, f.Key), ".")
	return entry{reader: e.reader, node: f.Value, path: path, name: f.Key, line: f.Line}
}

func (e entry) keys() []string {
	var keys []string
	if e.node != nil {
		for _, field := range e.node.Fields {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// need is like get, but records a problem if the key is missing. If the map has a likely misspelling of the key, the
// problem points there.
func (e entry) need(key string) entry {
	child := e.get(key)
	if child.present() || e.node == nil || e.node.Kind != yamldoc.Map {
		return child
	}
	others := slices.DeleteFunc(e.keys(), func(other string) bool {
		return !slices.ContainsFunc(e.unknown, func(u UnknownKey) bool { return u.Key == other })
	})
	if typo := spelling.Closest(key, others); typo != "" {
		at := e.get(typo)
		at.name = ""
		at.failf("unknown key %q; did you mean %q?", typo, key)
	} else {
		child.failf("is required")
	}
	return child
}

// isMap reports whether the entry is a map; anything else that is present is a problem.
func (e entry) isMap() bool {
	if e.present() && e.node.Kind != yamldoc.Map {
		e.failf("must be a map")
	}
	return e.present() && e.node.Kind == yamldoc.Map
}

// object is isMap for a map with a fixed set of keys, and records the others.
func (e entry) object(known ...string) bool {
	if !e.isMap() {
		return false
	}
	var unused []string
	for _, field := range e.node.Fields {
		// A file needs somewhere to define its anchors.
		holdsAnchors := strings.HasPrefix(field.Key, "x-") || e.path == "" && field.Value.Anchored
		if slices.Contains(known, field.Key) || holdsAnchors {
			continue
		}
		if unused == nil {
			unused = slices.DeleteFunc(slices.Clone(known), func(key string) bool { return e.node.Get(key) != nil })
		}
		e.unknown = append(e.unknown, UnknownKey{Line: field.Line, Path: e.path, Step: e.step, Key: field.Key, Unused: unused})
	}
	return true
}

func (e entry) fields() []entry {
	if !e.isMap() {
		return nil
	}
	fields := make([]entry, len(e.node.Fields))
	for i, field := range e.node.Fields {
		fields[i] = e.field(field)
	}
	return fields
}

func (e entry) list() []entry {
	if !e.present() {
		return nil
	}
	if e.node.Kind != yamldoc.List {
		e.failf("must be a list")
		return nil
	}
	items := make([]entry, len(e.node.Items))
	for i, item := range e.node.Items {
		items[i] = entry{reader: e.reader, node: item, path: fmt.Sprintf("%s.%d", e.path, i), line: item.Line}
	}
	return items
}

func (e entry) nonEmpty() entry {
	if e.present() && e.node.Kind == yamldoc.List && len(e.node.Items) == 0 {
		e.failf("must not be empty")
	}
	return e
}

// text returns a trimmed string that is not blank.
func (e entry) text() string {
	if !e.present() {
		return ""
	}
	text, ok := e.node.Value.(string)
	text = strings.TrimSpace(text)
	if !ok {
		e.failf("must be text; put it in quotes")
	} else if text == "" {
		e.failf("must not be blank")
	}
	return text
}

func (e entry) texts() []string {
	var texts []string
	for _, item := range e.list() {
		if !item.present() {
			item.failf("must not be blank")
		}
		texts = append(texts, item.text())
	}
	return texts
}

// scalars returns a map whose numbers and booleans are taken as text.
func (e entry) scalars() map[string]string {
	var values map[string]string
	for _, field := range e.fields() {
		if !field.present() || field.node.Kind != yamldoc.Scalar {
			field.failf("must be text, a number or a boolean")
			continue
		}
		if values == nil {
			values = map[string]string{}
		}
		values[field.name] = field.node.Text
		if flag, ok := field.node.Value.(bool); ok {
			values[field.name] = fmt.Sprint(flag)
		}
	}
	return values
}

func (e entry) oneOf(allowed ...string) string {
	text := e.text()
	if text != "" && !slices.Contains(allowed, text) {
		e.failf("is %q, and must be one of %s%s", text, strings.Join(allowed, ", "), spelling.Hint(text, allowed))
	}
	return text
}

func (e entry) matching(pattern *regexp.Regexp, rule string) string {
	text := e.text()
	if text != "" && !pattern.MatchString(text) {
		e.failf("is %q, and must be %s", text, rule)
	}
	return text
}

func (e entry) flag() bool {
	if !e.present() {
		return false
	}
	flag, ok := e.node.Value.(bool)
	if !ok {
		e.failf("must be true or false")
	}
	return flag
}

func (e entry) integer(least, most int) int {
	if !e.present() {
		return 0
	}
	number, ok := e.node.Value.(float64)
	if !ok || number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		e.failf("must be a whole number from %d to %d", least, most)
		return 0
	}
	return int(number)
}
