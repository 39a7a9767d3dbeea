package mockopenai

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
)

const (
	maxChunks  = 1000
	maxDelayMs = 600_000
)

// script is a scenario's value of mock.
type script struct {
	own []*rule
	// postsByTool has the model do as it is told in a chat in which only the message tool posts.
	postsByTool bool
}

func compileRules(data []byte) (script, []Problem) { return compileWithin(pattern.Alone(), data) }

func compileWithin(budget *pattern.File, data []byte) (rules script, problems []Problem) {
	if len(bytes.TrimSpace(data)) == 0 {
		return rules, nil
	}
	document, err := mergepatch.Parse(string(data))
	if err != nil {
		return rules, []Problem{{Message: err.Error()}}
	}
	root := node{value: document, present: true, reading: &reading{budget: budget}}
	root.only("rules", "postByTool")
	rules.postsByTool = root.get("postByTool").flag()
	for _, n := range root.get("rules").list() {
		compiler := ruleCompiler{groups: map[string]string{}, subjects: map[string]bool{}}
		rules.own = append(rules.own, compiler.rule(n))
	}
	return rules, root.problems
}

// ruleCompiler reads one rule in the order that it runs, so that a placeholder is known only after its pattern.
type ruleCompiler struct {
	groups   map[string]string
	subjects map[string]bool
}

func (c *ruleCompiler) rule(n node) *rule {
	n.only("name", "match", "calls", "reply")
	r := &rule{name: cmp.Or(n.get("name").text(), strings.Join(n.path, ".")), match: c.condition(n.require("match"))}
	r.groups = c.groups
	r.spansFollowUps, r.readsInstructions = c.subjects["task"], c.subjects["instructions"]
	for _, member := range n.get("calls").list() {
		r.calls = append(r.calls, c.call(member))
	}
	for _, member := range n.get("reply").oneOrMore() {
		r.replies = append(r.replies, c.reply(member))
	}
	if len(r.calls) == 0 {
		n.require("reply")
	}
	return r
}

// usersWords are the keys of a condition whose outcome does not depend on what the Gateway adds to a request.
var usersWords = []string{"prompt", "task", "afterTool", "has"}

func (c *ruleCompiler) condition(n node) condition {
	texts, flags := slices.Sorted(maps.Keys(textSubjects)), slices.Sorted(maps.Keys(flagSubjects))
	n.only(slices.Concat(texts, flags, []string{"any", "not", "has", "overKiB"})...)
	var tests condition
	add := func(key string, wanted any, holds func(*matchState) bool) {
		tests = append(tests, test{text: fmt.Sprintf("%s: %v", key, wanted), onUsersWords: slices.Contains(usersWords, key), holds: holds})
	}
	addGroup := func(key string, inner condition, holds func(*matchState) bool) {
		add(key, inner, holds)
		tests[len(tests)-1].onUsersWords = len(inner.onUsersWords()) == len(inner)
	}
	for _, key := range flags {
		if member := n.get(key); member.present {
			subject, wanted := flagSubjects[key], member.flag()
			add(key, wanted, func(s *matchState) bool { return subject(s) == wanted })
		}
	}
	if member := n.get("overKiB"); member.present {
		limit := member.integer(1, maxRequestBytes>>10)
		add("overKiB", limit, func(s *matchState) bool { return s.size > limit<<10 })
	}
	// Backward puts task and prompt before input and instructions, which are long and slow to search.
	for _, key := range slices.Backward(texts) {
		for _, pattern := range c.patterns(n.get(key)) {
			c.subjects[key] = true
			subject := textSubjects[key]
			add(key, strings.TrimPrefix(pattern.String(), "(?i)"), func(s *matchState) bool { return s.capture(pattern, subject(s)) })
		}
	}
	var options []condition
	for _, member := range n.get("any").oneOrMore() {
		options = append(options, c.condition(member))
	}
	if options != nil {
		addGroup("any", slices.Concat(options...), func(s *matchState) bool {
			return slices.ContainsFunc(options, func(option condition) bool { return option.holds(s) })
		})
	}
	for _, member := range n.get("has").oneOrMore() {
		name := member.text()
		c.checkName(member, name)
		add("has", name, func(s *matchState) bool { _, ok := s.value(name); return ok })
	}
	if member := n.get("not"); member.present {
		// What must not match gives no placeholder and does not say what the rule is about.
		inner := ruleCompiler{groups: maps.Clone(c.groups), subjects: map[string]bool{}}
		excluded := inner.condition(member)
		addGroup("not", excluded, func(s *matchState) bool { return !excluded.holds(s) })
	}
	return tests
}

func (c *ruleCompiler) call(n node) call {
	n.only("tool", "args", "capture", "text", "phase", "when")
	compiled := call{when: c.condition(n.get("when")), phase: phaseOf(n)}
	tool := n.require("tool")
	if compiled.tool = c.template(tool); tool.value == "" {
		tool.fail("must not be empty")
	}
	compiled.text, compiled.args = c.template(n.get("text")), n.get("args").fields()
	c.checkArgument(n.get("args"))
	compiled.capture = c.patterns(n.get("capture"))
	return compiled
}

func (c *ruleCompiler) reply(n node) reply {
	if _, isMap := n.value.(map[string]any); !isMap {
		return reply{answer: answer{text: c.template(n)}}
	}
	n.only("text", "phase", "when", "once", "reasoning", "chunks", "delayMs", "error", "status", "preview", "pauseMs", "code", "retryAfterMs")
	compiled := reply{when: c.condition(n.get("when")), once: n.get("once").flag(), answer: answer{
		text:       c.template(n.get("text")),
		phase:      phaseOf(n),
		reasoning:  c.template(n.get("reasoning")),
		failure:    c.template(n.get("error")),
		status:     n.get("status").integer(400, 599),
		chunks:     n.get("chunks").integer(1, maxChunks),
		preview:    c.template(n.get("preview")),
		code:       n.get("code").text(),
		delay:      milliseconds(n.get("delayMs")),
		pause:      milliseconds(n.get("pauseMs")),
		retryAfter: milliseconds(n.get("retryAfterMs")),
	}}
	switch {
	case compiled.status != 0 && compiled.failure == "":
		n.get("status").fail("needs a message in \"error\"")
	case compiled.reasoning == "" && compiled.failure == "":
		n.require("text")
	}
	return compiled
}

func phaseOf(n node) string {
	phase := n.get("phase").text()
	if known := []string{"commentary", "final_answer"}; phase != "" && !slices.Contains(known, phase) {
		n.get("phase").fail("unknown phase %q%s", phase, hint(phase, known))
	}
	return phase
}

func milliseconds(n node) time.Duration {
	return time.Duration(n.integer(0, maxDelayMs)) * time.Millisecond
}

func (c *ruleCompiler) patterns(n node) []*regexp.Regexp {
	patterns := n.patterns()
	for _, pattern := range patterns {
		for _, name := range pattern.SubexpNames() {
			if name != "" {
				c.groups[name] = ""
			}
		}
	}
	return patterns
}

func (c *ruleCompiler) template(n node) string {
	text := n.text()
	for _, groups := range placeholder.FindAllStringSubmatch(text, -1) {
		if groups[1] != "" {
			continue
		}
		c.checkName(n, groups[2])
		if modifier := modifierOf(groups); !slices.Contains([]string{"", optionalModifier, numberModifier}, modifier) {
			n.fail("unknown modifier %q in %s; expected %s or %s", modifier, groups[0], optionalModifier, numberModifier)
		}
	}
	return text
}

func (c *ruleCompiler) checkName(n node, name string) {
	known := slices.AppendSeq(slices.Collect(maps.Keys(c.groups)), maps.Keys(standardValues))
	slices.Sort(known)
	if !slices.Contains(known, name) {
		n.fail("no earlier pattern has a group named %q%s", name, hint(name, slices.Compact(known)))
	}
}

func (c *ruleCompiler) checkArgument(n node) {
	switch value := n.value.(type) {
	case string:
		c.template(n)
	case []any:
		for _, member := range n.list() {
			c.checkArgument(member)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			c.checkArgument(n.get(key))
		}
	}
}
