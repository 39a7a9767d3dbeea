package mockopenai

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// placeholder has three groups: an escaping backslash, the name, and a modifier.
var placeholder = regexp.MustCompile(`(\\?)\{\{\s*([A-Za-z_]\w*)\s*(\?|\|\s*\w+)?\s*\}\}`)

const (
	optionalModifier = "?"
	numberModifier   = "|number"
)

func modifierOf(groups []string) string { return strings.Join(strings.Fields(groups[3]), "") }

// filler fills placeholders and remembers the first that it could not.
type filler struct {
	state *matchState
	err   error
}

// text fills in one pass, so that a value which looks like a placeholder stays text.
func (f *filler) text(template string) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		groups := placeholder.FindStringSubmatch(found)
		if groups[1] != "" {
			return found[1:]
		}
		value, ok := f.state.value(groups[2])
		if !ok && modifierOf(groups) != optionalModifier && f.err == nil {
			f.err = fmt.Errorf("{{%s}} has no value", groups[2])
		}
		return value
	})
}

// args fills every string of a call's arguments.
func (f *filler) args(template map[string]any) map[string]any {
	filled := make(map[string]any, len(template))
	for key, member := range template {
		value := f.argument(member)
		if value != "" || soleModifier(member) != optionalModifier {
			filled[key] = value
		}
	}
	return filled
}

func (f *filler) argument(template any) any {
	switch template := template.(type) {
	case map[string]any:
		return f.args(template)
	case []any:
		filled := make([]any, len(template))
		for i, member := range template {
			filled[i] = f.argument(member)
		}
		return filled
	case string:
		text := f.text(template)
		if soleModifier(template) != numberModifier || f.err != nil {
			return text
		}
		if _, err := strconv.ParseFloat(text, 64); err != nil || !json.Valid([]byte(text)) {
			f.err = fmt.Errorf("the value of %s is not a number", template)
		}
		return json.Number(text)
	default:
		return template
	}
}

// soleModifier returns the modifier of a value that is one placeholder and nothing else.
func soleModifier(value any) string {
	text, _ := value.(string)
	groups := placeholder.FindStringSubmatch(text)
	if groups == nil || groups[0] != text || groups[1] != "" {
		return ""
	}
	return modifierOf(groups)
}
