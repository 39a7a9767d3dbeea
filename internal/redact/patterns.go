package redact

import (
	"regexp"
	"slices"
	"strings"
)

// Syntax says how a text is to be read.
type Syntax int

const (
	// Prose is a reply, a log, a document, a command or a file of settings, where a value needs no quotes.
	Prose Syntax = iota
	// Code is a program or JSON, where a word with no quotes is a name and so no secret.
	Code
)

// Span is the bytes of one secret. All are found in the original text, so that masking one cannot hide another
// that overlaps it.
type Span struct{ Start, End int }

// Find returns what has the name, the place or the shape of a credential. It leaves personal ids, which in a config are policy.
func Find(text string, syntax Syntax) []Span { return findCredentials(readingsOf(text), syntax) }

func findCredentials(readings []string, syntax Syntax) (spans []Span) {
	for _, text := range readings {
		spans = slices.Concat(spans, findShapes(text), findPrivateKeys(text), findInURLs(text), findInColumns(text), findNamed(text, readings[0], syntax), findByPattern(text, commandPatterns))
	}
	return spans
}

// PersonalIDs masks only phone numbers and WhatsApp addresses.
func PersonalIDs(text string) string { return Replace(text, findPersonal(readingsOf(text)), Mask) }

func findPersonal(readings []string) (spans []Span) {
	for _, text := range readings {
		spans = append(spans, findByPattern(text, personalPatterns)...)
	}
	return spans
}

var escapedSpace = regexp.MustCompile(`\\+[nrt]`)

// readingsOf returns a text as it is, and as it was before JSON escaped its tabs and line ends, however often.
// Each escape keeps its length, so that a place in one reading is the same place in the other.
func readingsOf(text string) []string {
	return slices.Compact([]string{text, escapedSpace.ReplaceAllStringFunc(text, func(escape string) string {
		if strings.HasSuffix(escape, "t") {
			return strings.Repeat("\t", len(escape))
		}
		return strings.Repeat("\r", len(escape)-1) + "\n"
	})})
}

// pattern masks its groups that match. Lines that lack all of its clues skip the expression, which is slow.
type pattern struct {
	clues      []string
	expression *regexp.Regexp
	// harmless, unless nil, is asked about the whole match.
	harmless func(match string) bool
}

const (
	// nextArgument is what stands between two arguments, in a command or in a list.
	nextArgument = `(?:\\?["']?,?[ \t]+|\\?["'],|=)\\?["']?`
	argument     = `([^\s"'\\` + "`" + `]+)`
)

// notLogin is what else follows -u with a colon: a format of date, a user and a group, a URL or a path.
var notLogin = regexp.MustCompile(`\+%|:[/~]|:(\d{1,5}|root|node|nobody|nogroup|users|www-data|pass|password)$`)

var commandPatterns = []pattern{
	{clues: []string{"ookie:", "OOKIE:"}, expression: regexp.MustCompile(`(?i)\bcookie:[ \t]*([\w.-]+=(?:"[^"\s]+"|[^\s"'\\$;]+)(?:; ?[\w.-]+(?:=(?:"[^"\s]+"|[^\s"'\\;]+))?)*)`)},
	// An auth tag is JSON in a string, whose inner quotes would end a named value.
	{clues: []string{"Tag", "TAG", "_tag", "-tag"}, expression: regexp.MustCompile(`(?i)auth[_-]?tag\\*["']?[ \t]*[=:][ \t]*\\*["']?(\[[^\]]*\]?)`)},
	{[]string{"-u", "-U", "--auth"},
		regexp.MustCompile(`(?:^|[\s"'])(?:(?:-[sSfLkv]*[uU]|--(?:proxy-)?user|--auth)` + nextArgument + `|-u)[\w.@+%/-]*:` + argument), notLogin.MatchString},
	{clues: []string{"mysql", "mariadb"}, expression: regexp.MustCompile(`\b(?:mysql\w*|mariadb)(?: [^|;&]*?)? -p["']?` + argument)},
	{clues: []string{"sshpass", "mongo", " login "}, expression: regexp.MustCompile(`\b(?:sshpass|(?:mongo\w*|(?:docker|podman|az|oc) login)(?: [^|;&]*?)?) -p ["']?` + argument)},
	{clues: []string{"redis-cli"}, expression: regexp.MustCompile(`\bredis-cli(?: [^|;&]*?)? -a ["']?` + argument)},
}

var personalPatterns = []pattern{
	{clues: []string{"+"}, expression: regexp.MustCompile(`(?:^|[^\w+/])(\+[1-9]\d{6,14})\b`)},
	{clues: []string{"@s.", "@c.us", "@g.us", "@lid"}, expression: regexp.MustCompile(`\b(\d[\d:.-]{4,})@(?:s\.whatsapp\.net|[cg]\.us|lid)\b`)},
}

func findByPattern(text string, patterns []pattern) (spans []Span) {
	offset := 0
	for line := range strings.Lines(text) {
		for _, p := range patterns {
			if !slices.ContainsFunc(p.clues, func(clue string) bool { return strings.Contains(line, clue) }) {
				continue
			}
			for _, match := range p.expression.FindAllStringSubmatchIndex(line, -1) {
				if !standsIn(line[match[2]:match[3]]) && (p.harmless == nil || !p.harmless(line[match[0]:match[1]])) {
					spans = append(spans, Span{offset + match[2], offset + match[3]})
				}
			}
		}
		offset += len(line)
	}
	return spans
}
