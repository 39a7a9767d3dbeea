package mockopenai

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/provider"
)

// Problem is one fault in a set of rules.
type Problem = provider.Problem

// node is a value of a rules document. Its accessors report a wrong shape and return a zero value, so
// that one pass finds every problem. An absent node reads as the zero value without a report.
type node struct {
	value   any
	present bool
	path    []string
	*reading
}

// reading is what the nodes of one document share.
type reading struct {
	problems []Problem
	budget   *pattern.File
	// overBudget ends the reading: later patterns are not compiled, so their placeholders would seem unknown.
	overBudget bool
}

func (n node) fail(format string, args ...any) {
	if !n.overBudget {
		n.problems = append(n.problems, Problem{Path: n.path, Message: fmt.Sprintf(format, args...)})
	}
}

func (n node) child(step string, value any, present bool) node {
	return node{value: value, present: present, path: append(slices.Clip(n.path), step), reading: n.reading}
}

func as[T any](n node, wanted string) T {
	value, ok := n.value.(T)
	if !ok && n.present {
		n.fail("must be %s", wanted)
	}
	return value
}

func (n node) text() string { return as[string](n, "text; put it in quotes") }

func (n node) flag() bool { return as[bool](n, "true or false") }

func (n node) fields() map[string]any { return as[map[string]any](n, "a map") }

func (n node) integer(least, most int) int {
	if !n.present {
		return 0
	}
	number, err := strconv.ParseFloat(string(encodeJSON(n.value)), 64)
	if err != nil || number != math.Trunc(number) || number < float64(least) || number > float64(most) {
		n.fail("must be a whole number from %d to %d", least, most)
		return 0
	}
	return int(number)
}

// only checks that the node is a map without other keys.
func (n node) only(known ...string) {
	for _, key := range slices.Sorted(maps.Keys(n.fields())) {
		if !slices.Contains(known, key) {
			n.get(key).fail("unknown key %q%s", key, hint(key, known))
		}
	}
}

func (n node) get(key string) node {
	fields, _ := n.value.(map[string]any)
	value, present := fields[key]
	return n.child(key, value, present)
}

// require is get for a key that a map must have.
func (n node) require(key string) node {
	found := n.get(key)
	if _, isMap := n.value.(map[string]any); isMap && !found.present {
		n.fail("needs the key %q", key)
	}
	return found
}

func (n node) list() []node {
	var members []node
	for i, member := range as[[]any](n, "a list") {
		members = append(members, n.child(strconv.Itoa(i), member, true))
	}
	return members
}

// oneOrMore reads a list that is not empty, or a single value as a list of one.
func (n node) oneOrMore() []node {
	members, isList := n.value.([]any)
	if !isList && n.present {
		return []node{n}
	}
	if isList && len(members) == 0 {
		n.fail("must not be empty")
	}
	return n.list()
}

func (n node) patterns() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, member := range n.oneOrMore() {
		if n.overBudget {
			break
		}
		if compiled, err := n.budget.Compile(member.text()); err != nil {
			member.fail("%v", err)
			n.overBudget = errors.Is(err, pattern.ErrTooLarge)
		} else {
			patterns = append(patterns, compiled)
		}
	}
	return patterns
}

func hint(word string, known []string) string {
	return cmp.Or(spelling.Hint(word, known), "; expected one of "+strings.Join(slices.Sorted(slices.Values(known)), ", "))
}
