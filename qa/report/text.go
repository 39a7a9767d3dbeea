package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/internal/text"
)

// maxTextBytes bounds each message, detail and transcript, so that a thousand failures still make a usable report.
const maxTextBytes = 8 << 10

// head returns the safe start of a text.
func head(s string) string { return text.Safe(text.Head(strings.TrimSpace(s), maxTextBytes)) }

// tail returns the safe end of a text.
func tail(s string) string { return text.Safe(text.Tail(strings.TrimSpace(s), maxTextBytes)) }

// label returns a name as one safe line of bounded length.
func label(s string) string { return text.Line(head(s)) }

// markup is what Markdown acts on in the middle of a line. An underscore inside a word, a lone & and a > are inert,
// and stay unescaped because the report is also read as plain text.
var markup = regexp.MustCompile("[\\\\`*\\[\\]<~$]|&#?\\w+;|\\b_+|_+\\b|#+$")

// inline escapes one safe line for use after other text on a line of Markdown.
func inline(line string) string {
	return markup.ReplaceAllStringFunc(line, func(match string) string {
		if match[0] == '&' {
			return `\` + match
		}
		return strings.Repeat(`\`+match[:1], len(match))
	})
}

// fence returns a code fence that nothing in the text can close.
func fence(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}

// Scenarios counts them in words.
func Scenarios(count int) string {
	if count == 1 {
		return "1 scenario"
	}
	return fmt.Sprint(count, " scenarios")
}
