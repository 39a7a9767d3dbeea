package userconfig

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/titanous/json5"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxBytes bounds a config together with all that it includes.
	MaxBytes = 2 << 20
	// maxBrackets bounds the parser's recursion, which has no limit of its own.
	maxBrackets = 20_000
	maxDepth    = 64
	// maxIncludeDepth is the Gateway's own limit.
	maxIncludeDepth = 10
	includeKey      = "$include"
)

// ReadFile returns a file by its slash-separated path below the config's directory.
type ReadFile func(name string) ([]byte, error)

// Parse reads a JSON5 config and the files that it includes. Its errors quote no value, since any may be a secret.
func Parse(name string, read ReadFile) (map[string]any, error) {
	config, _, err := ParseLayout(name, read)
	return config, err
}

// ParseLayout is Parse, and also says which parts of the config came from other files.
func ParseLayout(name string, read ReadFile) (map[string]any, Includes, error) {
	p := &parser{read: read, room: MaxBytes}
	value, err := p.file(name, 0)
	if err != nil {
		return nil, nil, err
	}
	config, ok := value.(object)
	if !ok {
		return nil, nil, fmt.Errorf("%s must hold an object", name)
	}
	return config, p.includes, nil
}

type parser struct {
	read ReadFile
	room int
	// open are the files that are being read, outermost first.
	open     []string
	includes Includes
}

func (p *parser) file(name string, depth int) (any, error) {
	switch {
	case slices.Contains(p.open, name):
		return nil, fmt.Errorf("%s includes itself", name)
	case len(p.open) > maxIncludeDepth:
		return nil, fmt.Errorf("includes nest more than %d deep", maxIncludeDepth)
	}
	data, err := p.read(name)
	if err != nil {
		return nil, err
	}
	if p.room -= len(data); p.room < 0 {
		return nil, fmt.Errorf("the config is past the limit of %d MiB", MaxBytes>>20)
	}
	value, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(p.open) == 0 {
		p.includes = includesIn(value)
	}
	p.open = append(p.open, name)
	defer func() { p.open = p.open[:len(p.open)-1] }()
	return p.resolve(value, depth)
}

func (p *parser) resolve(value any, depth int) (_ any, err error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("the config nests more than %d deep", maxDepth)
	}
	switch value := value.(type) {
	case float64:
		if math.IsInf(value, 0) || math.IsNaN(value) {
			return nil, errors.New("the config holds Infinity or NaN, which a lab cannot pass on")
		}
	case []any:
		for i := range value {
			if value[i], err = p.resolve(value[i], depth+1); err != nil {
				return nil, err
			}
		}
	case object:
		targets, includes := value[includeKey]
		delete(value, includeKey)
		for _, key := range keysOf(value) {
			if value[key], err = p.resolve(value[key], depth+1); err != nil {
				return nil, err
			}
		}
		if includes {
			return p.include(targets, value, depth)
		}
	}
	return value, nil
}

func (p *parser) include(targets any, siblings object, depth int) (merged any, err error) {
	list, several := targets.([]any)
	if !several {
		list = []any{targets}
	}
	from := p.open[len(p.open)-1]
	for _, target := range list {
		name, ok := target.(string)
		if !ok {
			return nil, fmt.Errorf("%s: $include takes a path or a list of paths", from)
		}
		if path.IsAbs(name) {
			return nil, fmt.Errorf("%s: $include %q is unresolved: write it relative to the config", from, name)
		}
		value, err := p.file(path.Join(path.Dir(from), name), depth)
		if err != nil {
			return nil, fmt.Errorf("%s: $include %q is unresolved: %w", from, name, err)
		}
		merged = mergeIncluded(merged, value)
	}
	if len(siblings) > 0 || merged == nil {
		merged = mergeIncluded(merged, siblings)
	}
	return merged, nil
}

// mergeIncluded follows the Gateway's rule for includes, under which lists add up.
func mergeIncluded(base, later any) any {
	switch later := later.(type) {
	case []any:
		if list, ok := base.([]any); ok {
			return append(list, later...)
		}
	case object:
		if members, ok := base.(object); ok {
			for key, value := range later {
				members[key] = mergeIncluded(members[key], value)
			}
			return members
		}
	}
	return later
}

func decode(data []byte) (value any, err error) {
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return nil, err
	}
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) > maxBrackets {
		return nil, fmt.Errorf("it has more than %d objects and lists", maxBrackets)
	}
	// The line end closes a last comment.
	data = append(escape.ReplaceAllFunc(data, spellEscape), '\n')
	err = json5.Unmarshal(data, &value)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		before := data[:max(0, min(int(syntax.Offset), len(data))-1)]
		return nil, fmt.Errorf("line %d is not valid JSON5", bytes.Count(before, []byte("\n"))+1)
	} else if err != nil {
		return nil, errors.New("it holds a number that is out of range")
	}
	return value, nil
}

var escape = regexp.MustCompile(`\\(x[0-9A-Fa-f]{2}|.)`)

// spellEscape rewrites the escapes that JSON5 has and the library lacks.
func spellEscape(match []byte) []byte {
	switch rest := string(match[1:]); {
	case strings.ContainsAny(rest[:1], "bfnrtu\\/\"'\r"):
		return match
	case rest == "v":
		return []byte(`\u000b`)
	case rest == "0":
		return []byte(`\u0000`)
	case len(rest) == 3 && rest[0] == 'x':
		return []byte(`\u00` + rest[1:])
	}
	return match[1:]
}
