package redact

import (
	"regexp"
	"strings"
)

// Placeholder stands where a secret was stripped from a user's files, since the Gateway's schema often needs a value there.
const Placeholder = "stripped-by-clawqa"

// minRandomBytes is the shortest text that its looks alone can tell from a word.
const minRandomBytes = 16

var (
	uuid = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	// standIn is a variable, a template or what documentation writes in a secret's place.
	standIn = regexp.MustCompile(`^(\$[{(]|\$([A-Z_][A-Z0-9_]*|[a-z_]+|\d)($|[/.:"])|[#%]?\{\{|[#%]?\{[\w.]*\}|%[\w(]\w*[%)]|%[a-z]$|<[\w .|/-]+(>|$)|<https?:|` +
		`(?i:\[?_*(openclaw_)?redacted|\w*_here$|your[_-]|([a-z_-]*[_-])?x{3,}$)|[*•]+$|[A-Za-z_-]{0,12}(\.\.\.|…)$|op://|env:[A-Z_]+$|` + Placeholder + `)`)
	// ordinaryWords follow a secret's name in prose, logs and type declarations.
	ordinaryWords = setOf(`true false null nil none undefined yes no on off ok set unset empty missing present required optional invalid
		valid expired enabled disabled unknown unresolved configured hidden masked default auto env file error failed not n/a the a an it is
		your see use ask stored string str number int bool boolean any object function bytes include omit same-origin bearer basic`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// standsIn reports whether a value only says where a secret is, or that there is none.
func standsIn(value string) bool {
	return value == "" || len(value) < minRandomBytes && ordinaryWords[strings.ToLower(value)] || standIn.MatchString(value[:min(len(value), 80)])
}

func isDigit(c byte) bool       { return '0' <= c && c <= '9' }
func isLower(c byte) bool       { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool       { return 'A' <= c && c <= 'Z' }
func isAlnum(c byte) bool       { return isDigit(c) || isLower(c) || isUpper(c) }
func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }
func hasLower(text string) bool { return text != strings.ToUpper(text) }
func hasUpper(text string) bool { return text != strings.ToLower(text) }
func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }
func isHex(text string) bool    { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }
func isUUID(text string) bool   { return len(text) == 36 && uuid.MatchString(text) }

// isBase64 reports whether a value is as long as a key and has every kind of character, as few paths do.
func isBase64(value string) bool {
	return len(value) >= 32 && strings.Trim(value, base64Alphabet) == "" && hasUpper(value) && hasLower(value) && hasDigit(value)
}

// mixed is what most passwords are, and no word or marker in capitals is.
func mixed(value string) bool {
	return len(value) >= 6 && hasLower(value) && (hasDigit(value) || strings.ContainsAny(value[:len(value)-1], "!@#%^&*"))
}

// LooksRandom reports whether a value is one long word that a machine made. So are many ids, and so it takes a name
// or a place as well to make a secret. A UUID does not count.
func LooksRandom(value string) bool {
	if len(value) < minRandomBytes || uuid.MatchString(value) {
		return false
	}
	changes, partStart, longPart := 0, 0, false
	for i := range len(value) + 1 {
		if i < len(value) && isAlnum(value[i]) {
			if i > partStart && (isDigit(value[i-1]) != isDigit(value[i]) || isLower(value[i-1]) && isUpper(value[i])) {
				changes++
			}
			continue
		}
		if i < len(value) && !strings.ContainsRune("-_+/=.~", rune(value[i])) {
			return false
		}
		part := value[partStart:i]
		longPart, partStart = longPart || len(part) >= minRandomBytes && hasDigit(part) && !isNumber(part), i+1
	}
	return longPart || changes*4 > len(value)
}
