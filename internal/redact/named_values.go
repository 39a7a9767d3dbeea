package redact

import (
	"regexp"
	"strings"
)

var (
	// version is what a package's manifest has under any name.
	version       = regexp.MustCompile(`^(?:[~^<>=v]*\d+\.[\dx*]|\.{0,2}/[\w.-]+[/.]|~/|[a-z][\w+:]*://|workspace:|npm:)`)
	password      = regexp.MustCompile(`^[!-\[\]-}]{6,128}$`)
	plainPassword = regexp.MustCompile(`^[A-Za-z][A-Za-z -]{5,127}$`)
	numberedName  = regexp.MustCompile(`^\D*\d\D*$`)
	identifier    = regexp.MustCompile(`^[A-Za-z_.-]+$`)
)

// isSecret judges the value. The looser its tie to the name, the less like a word it must look.
func (a *assignment) isSecret() bool {
	name, value := a.of(a.name), a.of(a.value)
	if !a.level.holds(name, value) || len(value) < minSecretBytes && (a.level != certain || a.tie != tight || isNumber(value)) {
		return false
	}
	random := LooksRandom(value)
	switch {
	case version.MatchString(value[:min(len(value), maxNameBytes)]) && (!random && (a.syntax == Code || !namesPassword(name)) || strings.Contains(value, "://")):
		return false // The secret inside a URL is found by its place.
	case a.syntax == Code:
		return a.isSecretInCode(value, random)
	case a.afterScheme:
		return !strings.Contains(value, "[") && (a.level == certain || (len(value) >= 20 || len(value) >= 8 && strings.ContainsAny(value, "0123456789-_.")) && !namesVariable(value))
	case a.tie == loose:
		return a.isSecretInSentence(value, random)
	case namesVariable(value) && (!hasLower(value) || strings.Contains(value, ".")):
		return false // It says where the secret is kept.
	case !a.quoted && a.isInStatement(value):
		return false
	case a.tie == tight || a.level == doubtful:
		return true
	}
	// After a colon or a flag a sentence may go on, as in "the secret: nobody knows".
	endsLine, isWord := a.next() == '\n' || a.next() == '\r', identifier.MatchString(value) && !random
	switch {
	case strings.HasPrefix(name, "--") || namesPassword(name):
		return true
	case a.level == certain:
		return a.quoted || !isWord || a.next() != ' '
	}
	return name != "PASS" && (random || mixed(value) && !strings.Contains(value, " ") || isUUID(value) || isNumber(value) ||
		hasLower(value) && (a.quoted && a.next() != '`' || !a.quoted && endsLine && (a.startsLine() || name == "pass" && len(value) >= 8)))
}

// next is the byte after the value. The end of the text ends a line.
func (a *assignment) next() byte {
	if a.value.End == len(a.text) {
		return '\n'
	}
	return a.text[a.value.End]
}

// isInStatement reports whether a bare value is a variable of a program that a document or a reply quotes.
func (a *assignment) isInStatement(value string) bool {
	spaced := a.text[a.name.End] == ' ' && a.tie == tight
	return namesVariable(value) && (spaced || strings.IndexByte(",);}", a.next()) >= 0) || spaced && a.next() == ';' && identifier.MatchString(value)
}

// isSecretInSentence takes no link, path or name of a model, which follow a secret's name in tables and manuals.
func (a *assignment) isSecretInSentence(value string, random bool) bool {
	switch {
	case strings.ContainsAny(value, " ([") || strings.ContainsAny(value, "/.") && !isBase64(value) && (!random || !hasUpper(value) || strings.Count(value, "-") > 1):
		return false
	case a.level != certain:
		return random && (a.level == likely || !isHex(value)) || a.level == likely && strings.EqualFold(a.of(a.name), "pin") && isNumber(value)
	}
	return random || isUUID(value) || len(value) > 6 && mixed(value) || isNumber(value) && len(value) <= 8 && !strings.Contains(strings.ToLower(a.of(a.name)), "key")
}

func (a *assignment) startsLine() bool {
	before := strings.TrimRight(a.text[max(0, a.name.Start-maxNameBytes):a.name.Start], " \t-*")
	return before == "" || strings.HasSuffix(before, "\n")
}

// isSecretInCode takes only a literal, and none that is a label, a table or the name of a header, a field or a variable.
func (a *assignment) isSecretInCode(value string, random bool) bool {
	name := strings.ToLower(a.of(a.name))
	// One digit is as likely part of a name, such as variable-2.
	isPassword := password.MatchString(value) && mixed(value) && (a.level == certain || !numberedName.MatchString(value))
	switch {
	case strings.Contains(value, "${") || namesVariable(value) || strings.EqualFold(strings.ReplaceAll(value, "_", ""), name):
		return false
	case !a.quoted:
		return (random || isPassword) && !strings.ContainsAny(value, "$()[]{},;") && a.insideTextOrComment()
	case random && hasDigit(value) && !numberedName.MatchString(value) || isUUID(value) || isPassword:
		return true
	}
	return a.level == certain && a.tie != loose && a.next() != '`' && !strings.HasSuffix(name, "authorization") &&
		plainPassword.MatchString(value) && (!strings.Contains(value, " ") || strings.Contains(name, "phrase"))
}

// namesVariable reports whether a value is itself the name of a secret, as in `token = apiToken`.
func namesVariable(value string) bool {
	if len(value) > maxNameBytes || !identifier.MatchString(value) {
		return false
	}
	words := append([]string{"", ""}, wordsOf(value)...)
	return secrecyOfWord(words[len(words)-2], words[len(words)-1], false) != ordinary
}

// insideTextOrComment reads the name's line of code. It is false for a minified line, which is too long to be sure of.
func (a *assignment) insideTextOrComment() bool {
	from := max(0, a.name.Start-maxLookBytes)
	line := a.text[from:a.name.Start]
	if start := strings.LastIndexByte(line, '\n'); start >= 0 || from == 0 {
		line = strings.TrimLeft(line[start+1:], " \t")
	} else {
		return false
	}
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case strings.HasPrefix(line[i:], "//") || strings.HasPrefix(line[i:], "/*") || strings.HasPrefix(line[i:], "# ") || i == 0 && c == '*':
			return true
		}
	}
	return quote != 0
}
