package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clawqa/clawqa/internal/redact"
)

// maxTextBytes bounds each message, detail and transcript, so that a thousand failures still make a usable report.
const maxTextBytes = 8 << 10

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// TerminalSafe returns text that a terminal or a CI log can only display. Colour codes are dropped, other control
// and direction characters are spelt out, and workflow commands are defused. Line ends and tabs stay.
func TerminalSafe(text string) string {
	text = colourCode.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return redact.DefuseCI(out.String())
}

// TerminalLine is TerminalSafe for a table cell or a one-line message: each run of white space becomes one space.
func TerminalLine(text string) string { return TerminalSafe(strings.Join(strings.Fields(text), " ")) }

// head returns the safe start of a text.
func head(text string) string {
	text = strings.TrimSpace(text)
	if len(text) <= maxTextBytes {
		return TerminalSafe(text)
	}
	end := maxTextBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return TerminalSafe(text[:end]) + fmt.Sprintf("\n[%d more bytes cut]", len(text)-end)
}

// tail returns the safe end of a text.
func tail(text string) string {
	text = strings.TrimSpace(text)
	if len(text) <= maxTextBytes {
		return TerminalSafe(text)
	}
	start := len(text) - maxTextBytes
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return fmt.Sprintf("[%d earlier bytes cut]\n", start) + TerminalSafe(text[start:])
}

// label returns a name as one safe line of bounded length.
func label(text string) string { return TerminalLine(head(text)) }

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
