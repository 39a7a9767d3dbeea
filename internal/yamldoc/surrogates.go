package yamldoc

import (
	"encoding/json"
	"fmt"
	"regexp"
)

// An escaped backslash matches too, so that what follows it is not taken for an escape.
var surrogatePair = regexp.MustCompile(`\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w`)

// joinSurrogates respells JSON's escape of an emoji, which Python writes by default and YAML does not have.
// In any other text a backslash may be no escape.
func joinSurrogates(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return surrogatePair.ReplaceAllStringFunc(text, func(escape string) string {
		var character string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return fmt.Sprintf(`\U%08X`, []rune(character)[0])
	})
}
