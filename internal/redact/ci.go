package redact

import (
	"regexp"
	"strings"
)

var (
	leadingColons = regexp.MustCompile(`(?m)(^|\r)([\t\v\f\x{85}\pZ]*)::`)
	hashCommand   = regexp.MustCompile(`##(\w*\[)`)
)

// DefuseCI breaks up the sequences that CI systems obey when they see them in a log, such as ::error and ##[group].
func DefuseCI(text string) string {
	if strings.Contains(text, "::") {
		text = leadingColons.ReplaceAllString(text, "$1$2: :")
	}
	if strings.Contains(text, "##") {
		text = hashCommand.ReplaceAllString(text, "# #$1")
	}
	return text
}
