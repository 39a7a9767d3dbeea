package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clawqa/clawqa/internal/redact"
)

var (
	standIns = []string{"Alex", "Robin", "Sam", "Kim", "Jo", "Charlie", "Dana", "Lee"}
	word     = regexp.MustCompile(`[\pL\pN]+`)
	email    = regexp.MustCompile(`[\pL\pN._%+-]+@[\pL\pN-]+(\.[\pL\pN-]+)*\.\pL{2,}`)
	// number also matches dates and times, which come first so that they are kept whole.
	number     = regexp.MustCompile(`(\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:[+-]\d\d:\d\d)?)?|\b\d\d?[./]\d\d?[./]\d{4}\b)|\d(?:[ .()/-]{0,2}\d){5,}`)
	introduced = regexp.MustCompile(`(?:[Mm]y name is|[Nn]ame's|[Cc]all me) (\p{Lu}\pL+(?: \p{Lu}\pL+)?)`)
	// halfMasked is what the Gateway leaves of a secret in a transcript.
	halfMasked = regexp.MustCompile(`\b[\w-]{6}…[\w-]{4}\b`)
	// quantity is the name of an argument whose number tells nothing of a person.
	quantity = regexp.MustCompile(`(?i)(ms|seconds|bytes|chars|tokens|limit|offset|count|timeout)$`)
)

// disguise replaces what tells of people, each value always by the same other, so that the turns still fit together.
type disguise struct {
	secrets   *redact.Redactor
	workspace string
	// words has the stand-in for each word of a name, in lower case, and others that for each address or number.
	words, others map[string]string
	// unspaced are the names in scripts that put no space between words.
	unspaced []string
}

func (d *disguise) addName(name string) {
	for _, part := range word.FindAllString(strings.ToLower(name), -1) {
		if d.words[part] != "" || utf8.RuneCountInString(part) < 2 || !strings.ContainsFunc(part, unicode.IsLetter) {
			continue
		}
		n := len(d.words)
		if d.words[part] = standIns[n%len(standIns)]; n >= len(standIns) {
			d.words[part] += fmt.Sprint(n / len(standIns))
		}
		if strings.ContainsFunc(part, func(r rune) bool {
			return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
		}) {
			d.unspaced = append(d.unspaced, part)
		}
	}
}

func (d *disguise) other(original, format string) string {
	d.others[original] = cmp.Or(d.others[original], fmt.Sprintf(format, len(d.others)+1))
	return d.others[original]
}

func (d *disguise) text(text string) string {
	if d.workspace != "" {
		text = strings.NewReplacer(d.workspace+"/", "", d.workspace, ".").Replace(text)
	}
	// Secrets go first, since one with other digits would no longer be known.
	text = halfMasked.ReplaceAllString(strings.ReplaceAll(d.secrets.Secrets(text), redact.Mask, "SECRET"), "SECRET")
	text = email.ReplaceAllStringFunc(text, func(address string) string { return d.other(strings.ToLower(address), "person%d@example.com") })
	text = number.ReplaceAllStringFunc(text, func(found string) string {
		if number.FindStringSubmatch(found)[1] != "" {
			return found
		}
		return d.other(strings.Join(word.FindAllString(found, -1), ""), "15550100%03d")
	})
	for _, name := range d.unspaced {
		text = strings.ReplaceAll(text, name, d.words[name])
	}
	text = word.ReplaceAllStringFunc(text, func(found string) string {
		if found == strings.ToLower(found) {
			return cmp.Or(strings.ToLower(d.words[found]), found)
		}
		return cmp.Or(d.words[strings.ToLower(found)], found)
	})
	// A scenario would take these for a placeholder.
	for strings.Contains(text, "{{") {
		text = strings.ReplaceAll(text, "{{", "{ {")
	}
	return text
}

// value disguises an argument of a call, which has that name.
func (d *disguise) value(name string, value any) any {
	switch value := value.(type) {
	case string:
		if redact.IsSecret(name, value) {
			return "SECRET"
		}
		return d.text(value)
	case json.Number:
		if !quantity.MatchString(name) {
			value = json.Number(d.text(value.String()))
		}
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		fraction, _ := value.Float64()
		return fraction
	case []any:
		items := slices.Clone(value)
		for i := range items {
			items[i] = d.value(name, items[i])
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields[d.text(key)] = d.value(key, value[key])
		}
		return fields
	}
	return value
}
