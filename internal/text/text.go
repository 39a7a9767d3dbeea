// Package text makes text from outside safe to print, and cuts it to size. No cut splits a character.
// Redact before cutting: a secret that is cut in two is no longer found.
package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/clawqa/clawqa/internal/redact"
)

var colourCode = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// Safe returns text that a terminal or a CI log can only display. Colour codes are dropped, other control
// and direction characters are spelt out, and workflow commands are defused. Line ends and tabs stay.
func Safe(s string) string {
	s = colourCode.ReplaceAllString(strings.ReplaceAll(s, "\r\n", "\n"), "")
	var out strings.Builder
	for _, r := range s {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return redact.DefuseCI(out.String())
}

// Line is Safe for a table cell or a one-line message: each run of white space becomes one space.
func Line(s string) string { return Safe(strings.Join(strings.Fields(s), " ")) }

// First returns at most the first limit bytes, with no mark.
func First(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// Last returns at most the last limit bytes, with no mark.
func Last(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[len(s)-limit:], "")
}

// Head is First, followed by a mark that says how much was cut.
func Head(s string, limit int) string {
	kept := First(s, limit)
	if kept == s {
		return s
	}
	return fmt.Sprintf("%s… [%d more bytes cut]", kept, len(s)-len(kept))
}

// Tail is Last, after a mark that says how much was cut.
func Tail(s string, limit int) string {
	kept := Last(s, limit)
	if kept == s {
		return s
	}
	return fmt.Sprintf("[%d earlier bytes cut] …%s", len(s)-len(kept), kept)
}

// Ends replaces the middle with a mark, so that the whole fits in limit bytes. It suits a message, which
// tends to start with what was expected and end with what was seen.
func Ends(s string, limit int) string {
	const mark = " [cut] "
	if len(s) <= limit {
		return s
	}
	half := max(0, limit-len(mark)) / 2
	return First(s, half) + mark + Last(s, half)
}
