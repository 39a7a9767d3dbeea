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
	for next := range strings.Lines(a.text[value.End:]) {
		if !strings.HasPrefix(next, indent) {
			break
		}
		value.End += len(next)
	}
	words := strings.TrimRight(a.of(value), " \r\n")
	// The block may end with the JSON text that holds it.
	if end := strings.IndexByte(words, '"'); end >= 0 {
		words = strings.TrimRight(words[:end], `\`)
	}
	if words == "" || opening[1] == "" && !loneWord.MatchString(words) {
		return false
	}
	a.value, a.quoted = Span{value.Start, value.Start + len(words)}, true
	return true
}
