package userconfig

import (
	"regexp"
	"strings"

	"github.com/clawqa/clawqa/internal/redact"
)

// minSearchedBytes keeps a short value, such as the "true" of a switch, from being taken for a secret everywhere.
const minSearchedBytes = 8

// word is a secret that could as well be a name in code, as a password of "postgres" is.
var word = regexp.MustCompile(`^[A-Za-z_]+$`)

// known holds secrets by their first bytes, so that one pass over a text finds any number of them.
type known map[string][]string

func newKnown(secrets []string) known {
	k, seen := known{}, map[string]bool{}
	for _, secret := range secrets {
		isName := word.MatchString(secret) && redact.NamesSecret(secret)
		if len(secret) >= minSearchedBytes && !seen[secret] && !isName && !strings.Contains(secret, Placeholder) && !strings.Contains(Placeholder, secret) {
			k[secret[:minSearchedBytes]], seen[secret] = append(k[secret[:minSearchedBytes]], secret), true
		}
	}
	return k
}

// find returns where the secrets stand. One that is a mere word counts only in prose, and only on its own.
func (k known) find(text string, prose bool) (spans []redact.Span) {
	for at := 0; len(k) > 0 && at+minSearchedBytes <= len(text); at++ {
		for _, secret := range k[text[at:at+minSearchedBytes]] {
			if !strings.HasPrefix(text[at:], secret) {
				continue
			}
			span := redact.Span{Start: at, End: at + len(secret)}
			if !word.MatchString(secret) || redact.LooksRandom(secret) || prose && standsAlone(text, span) {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

func standsAlone(text string, span redact.Span) bool {
	after := strings.TrimPrefix(text[span.End:], ".")
	return (span.Start == 0 || strings.ContainsRune(" \t\n\"'`*=:(", rune(text[span.Start-1]))) &&
		(after == "" || strings.ContainsRune(" \t\r\n\"'`*,;)", rune(after[0])))
}
