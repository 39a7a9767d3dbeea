package redact

import (
	"regexp"
	"strings"
)

var (
	blockOpening = regexp.MustCompile(`^([|>][+-]?)?[ \t]*[\r\n]*\n( +)`)
	loneWord     = regexp.MustCompile(`^[^\s#{\[-]\S*[^\s:]$`)
)

// readBlock reports whether the value is on the lines below its name, as YAML has it: a block, or one indented word.
func (a *assignment) readBlock(at int) bool {
	opening := blockOpening.FindStringSubmatch(a.text[at:min(len(a.text), at+maxLookBytes)])
	if opening == nil {
		return false
	}
	before := a.text[max(0, a.name.Start-maxLookBytes):a.name.Start]
	line, indent := before[strings.LastIndexByte(before, '\n')+1:], opening[2]
	if strings.HasPrefix(line, indent) {
		return false
	}
	value := Span{at + len(opening[0]), at + len(opening[0]) - len(indent)}
	first := value.End
	for next := range strings.Lines(a.text[first:]) {
		if !strings.HasPrefix(next, indent) && strings.TrimSpace(next) != "" {
			break
		}
		value.End += len(next)
	}
	value.End = a.endInString(Span{first, value.End})
	words := strings.TrimRight(a.of(value), " \r\n")
	if words == "" || opening[1] == "" && !loneWord.MatchString(words) {
		return false
	}
	a.value, a.quoted = Span{value.Start, value.Start + len(words)}, true
	return true
}

// endInString returns where some lines end, which is sooner if the JSON string that holds them does.
// A quote inside that string has at least the backslashes of its line ends.
func (a *assignment) endInString(lines Span) int {
	if a.escaped[lines.Start-1] == '\n' {
		return lines.End
	}
	backslashesBefore := func(at int) int { return at - len(strings.TrimRight(a.escaped[:at], `\`)) }
	for at, depth := lines.Start, backslashesBefore(lines.Start-1); at < lines.End; at++ {
		if a.text[at] == '"' && backslashesBefore(at)%(2*depth) < depth {
			return at - backslashesBefore(at)%(2*depth)
		}
	}
	return lines.End
}
