package redact

import (
	"regexp"
	"strings"
)

// tie is how a value follows its name.
type tie int

const (
	untied tie = iota
	// loose is a space, "is" or a table's bar, which ordinary prose has after any word.
	loose
	colon
	// tight is an equals sign, a flag's space, an XML tag or the colon after a quoted name.
	tight
)

const (
	maxNameBytes = 80
	// maxLookBytes bounds each look around a name, which keeps the search linear.
	maxLookBytes = 256
)

var (
	authScheme = regexp.MustCompile(`^(?i:bearer|basic|token|bot|digest|apikey|api-key|key|negotiate)[ \t]+`)
	// expression is a call, an index or a member, as code in a document has them.
	expression = regexp.MustCompile(`^(?:(?:await|new|typeof) |[A-Za-z_][A-Za-z_.]*(?:\((?:[^\n]*\)|[\r\n"'{]|$)|\[["'\d]|\?\.)|(?:process|os|env|this|self|config|cfg|options|opts|args|params|settings|req|ctx)\.[A-Za-z_])`)
	// nextSetting ends a bare value in a query, a connection string or a list of settings.
	nextSetting = regexp.MustCompile(`^(?:[;&][\w .-]{1,40}=|,\w+[=:]|\\[nrt"']|</)`)
)

func inName(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

func skip(text string, at int, set string) int {
	for end := min(len(text), at+maxLookBytes); at < end && strings.IndexByte(set, text[at]) >= 0; {
		at++
	}
	return at
}

// findNamed finds the values that follow a secret's name.
func findNamed(text, escaped string, syntax Syntax) (spans []Span) {
	var previous Span
	for at := 0; at < len(text); {
		if !inName(text[at]) {
			at = afterGap(text, at)
			continue
		}
		name := Span{at, at}
		for name.End < len(text) && inName(text[name.End]) {
			name.End++
		}
		at = name.End
		if tied, from := tieAfter(text, name); tied != untied && name.End-name.Start <= maxNameBytes {
			a := assignment{text: text, escaped: escaped, syntax: syntax, name: name, tie: tied}
			if a.judgeName(previous) && a.readValue(from) {
				secret := a.isSecret()
				if secret {
					spans = append(spans, a.value)
				}
				if secret || a.value.End-a.value.Start > maxLookBytes {
					at = a.value.End
				}
			}
		}
		previous = name
	}
	return spans
}

// afterGap steps over a byte that is in no word. The letter of an escape or of a colour code does not start one.
func afterGap(text string, at int) int {
	rest := text[at+1:]
	switch {
	case text[at] == '\\' && rest != "" && strings.IndexByte("nrt", rest[0]) >= 0:
		return at + 2
	case text[at] == '%' && len(rest) >= 2 && isDigit(rest[0]) && isHex(rest[1:2]):
		return at + 3
	case text[at] == '[':
		if end := skip(text, at+1, "0123456789;"); end > at+1 && end < len(text) && text[end] == 'm' {
			return end + 1
		}
	}
	return at + 1
}

// tieAfter returns how a value follows a name, and where to look for it.
func tieAfter(text string, name Span) (tie, int) {
	closed := skip(text, name.End, "\\\"'`*]")
	at := skip(text, closed, " \t")
	rest, quoted := text[at:], strings.ContainsAny(text[name.End:closed], `"'`)
	switch {
	case rest == "" || strings.HasPrefix(rest, "==") || strings.HasPrefix(rest, "::"):
		return untied, 0
	case strings.HasPrefix(rest, "=>") || strings.HasPrefix(rest, ":="):
		return tight, at + 2
	case rest[0] == '=':
		return tight, at + 1
	case rest[0] == '>':
		if _, after, _ := strings.Cut(rest[:min(len(rest), maxLookBytes)], "<"); strings.HasPrefix(after, "/"+text[name.Start:name.End]+">") {
			return tight, at + 1
		}
		return untied, 0
	case rest[0] == ':' && quoted && at == closed:
		return tight, at + 1
	case rest[0] == ':' && at == closed && (text[closed-1] == '`' || len(rest) > 1 && isAlnum(rest[1]) && !headerOrPassword(text[name.Start:name.End])):
		return loose, at + 1 // A setting's description in a manual, or an id such as secret:read.
	case rest[0] == ':' && at == closed:
		return colon, at + 1
	case strings.HasPrefix(rest, "："):
		return colon, at + len("：")
	case strings.HasPrefix(text[name.Start:], "--") && quoted && rest[0] == ',':
		return tight, at + 1
	case (rest[0] == ',' || rest[0] == '\n' || rest[0] == '\r') && pairedValue(rest) > 0:
		return tight, at + pairedValue(rest)
	case at == closed:
		return untied, 0
	case strings.HasPrefix(text[name.Start:], "--") && closed == name.End:
		return colon, closed
	}
	for _, link := range []string{"is ", "is: ", "| ", ": ", "- ", "→ ", "— "} {
		if strings.HasPrefix(rest, link) {
			at += len(link)
			break
		}
	}
	// Most words are followed by a space, so this test comes before the dearer one of the name.
	next, _, _ := strings.Cut(strings.TrimLeft(text[at:min(len(text), at+48)], " "), " ")
	if len(next) < 20 && !strings.ContainsAny(next, "0123456789-_!@#") {
		return untied, 0
	}
	return loose, at
}

func headerOrPassword(name string) bool { return strings.Contains(name, "-") || namesPassword(name) }

// pairedValue returns where the value starts if the rest is that of a {name, value} pair, or else 0.
func pairedValue(rest string) int {
	at := skip(rest, 1, " \t\r\n\\\"")
	if !strings.HasPrefix(rest[at:], "value") {
		return 0
	}
	if at = skip(rest, at+len("value"), `\"`); !strings.HasPrefix(rest[at:], ":") {
		return 0
	}
	return at + 1
}

// assignment is a name and what follows it.
type assignment struct {
	// escaped is the text as it came, with any escapes of its line ends.
	text, escaped string
	syntax        Syntax
	name, value   Span
	tie           tie
	level         secrecy
	quoted        bool
	// afterScheme is true for what follows a word such as Bearer.
	afterScheme bool
}

func (a *assignment) of(span Span) string { return a.text[span.Start:span.End] }

func (a *assignment) follows(prefix string) bool {
	return strings.HasSuffix(a.text[:a.name.Start], prefix)
}

// judgeName reports whether the name may be a secret's. With the word before, it may be one as "API key" is.
func (a *assignment) judgeName(previous Span) bool {
	name := a.of(a.name)
	if a.follows("//") || a.follows("${") || a.follows("$") && a.syntax == Prose && a.tie != tight || a.follows(":") && a.tie == loose {
		return false // A URL's user, a variable with its default, or a part of an id.
	}
	if a.syntax == Code && !hasLower(name) {
		name = strings.ToLower(name) // Capitals make a constant here, and not a variable of the environment.
	}
	a.level = secrecyOf(name)
	if previous.End+1 == a.name.Start && (a.follows(" ") || a.follows(".")) && len(name) <= 6 && previous.End-previous.Start <= maxNameBytes {
		before, word := strings.ToLower(a.of(previous)), strings.ToLower(name)
		if certainPairs[before+"."+word] || word == "key" && secretKinds[before] {
			a.level = certain
		} else if word == "key" && idKinds[before] {
			a.level = ordinary
		}
	}
	if a.inQuery() && (a.level == doubtful && len(wordsOf(name)) == 1 || strings.HasSuffix(name, "-Signature")) {
		a.level = likely
	} else if a.inQuery() && (name == "code" || name == "appid") {
		a.level = doubtful
	}
	a.afterScheme = strings.EqualFold(name, "bearer")
	return a.level != ordinary
}

func (a *assignment) inQuery() bool {
	return (a.follows("?") || a.follows("&") || a.follows("#") || a.follows("&amp;") || a.follows(`\u0026`)) && a.text[a.name.End] == '='
}

// readValue reports whether there is one. A quote that is never closed runs to the end of its line.
func (a *assignment) readValue(from int) bool {
	text := a.text
	at := skip(text, from, " \t")
	if strings.HasPrefix(text[from:], "** ") {
		at = skip(text, from+2, " \t")
	}
	if at == len(text) || at > from && text[a.name.End] == '=' {
		return false // NAME= with nothing is empty, whatever the next word is.
	}
	if a.tie == colon && a.syntax == Prose && a.readBlock(at) {
		return true
	}
	opened, closer := skip(text, at, `\`), ""
	switch {
	case opened < len(text) && strings.IndexByte("\"'`", text[opened]) >= 0:
		closer, at = text[at:opened+1], opened+1
		if a.inQuery() || a.syntax == Code && opened+1-len(closer) == from && a.insideTextOrComment() && len(closer) == 1 && strings.ContainsAny(text[at:min(len(text), at+1)], " +,);") {
			return false // The quote ends a text that the code goes on to join with the value.
		}
	case text[at] == '[' && a.syntax == Prose && (a.tie == tight || a.tie == colon && a.level == certain):
		closer, at = "]", at+1
	case text[at] == '{' && a.follows(";"):
		closer, at = "}", at+1
	case strings.IndexByte("{[(-|>&", text[at]) >= 0 && (at > from || text[at] != '-' || a.tie == loose) || expression.MatchString(text[at:min(len(text), at+maxNameBytes)]):
		return false
	}
	if scheme := authScheme.FindString(text[at:min(len(text), at+minRandomBytes)]); scheme != "" && strings.Contains(strings.ToLower(a.of(a.name)), "auth") {
		at, a.afterScheme, a.level = at+len(scheme), true, certain
	}
	a.value, a.quoted = Span{at, at}, closer != ""
	if a.quoted {
		a.value.End = closingAt(text, at, closer)
	} else {
		a.value.End = a.bareEnd(at)
	}
	return a.value.End > at
}

func closingAt(text string, at int, closer string) int {
	for ; at < len(text) && text[at] != '\n' && text[at] != '\r' && !strings.HasPrefix(text[at:], closer); at++ {
		if text[at] == '\\' && closer == `"` && at+1 < len(text) && text[at+1] != '\n' {
			at++
		}
	}
	return at
}

func (a *assignment) bareEnd(start int) int {
	text, end, stops := a.text, start, " \t\r\n\"'`\x1b"
	if a.inQuery() {
		stops += "&#"
	} else if rest, _, ended := strings.Cut(text[start:min(len(text), start+maxNameBytes)], ";"); ended && a.follows(";") && !strings.Contains(rest, "=") {
		stops = stops[1:] // A value in a connection string may hold spaces.
	}
	for ; end < len(text) && strings.IndexByte(stops, text[end]) < 0; end++ {
		if strings.IndexByte(`;&,\<`, text[end]) >= 0 && nextSetting.MatchString(text[end:min(len(text), end+48)]) {
			break
		}
	}
	if strings.HasSuffix(text[start:end], "...") {
		return end
	}
	return start + len(strings.TrimRight(text[start:end], `,;.:})]\`))
}
