// Package yamldoc reads one YAML 1.2 or JSON document from an untrusted file, in bounded time and memory.
package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/loaderlimits"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits on one document.
const (
	// MaxBytes limits the text as UTF-8 with LF line ends, so that it fits a Kubernetes object.
	MaxBytes = 256 << 10
	// MaxFileBytes is the most that MaxBytes of text can take on disk: UTF-16 with CRLF and a BOM.
	MaxFileBytes = 4*MaxBytes + 2
	// MaxDepth limits the nesting of maps and lists.
	MaxDepth = 100
	// MaxValues and MaxExpandedBytes limit the document with its aliases expanded.
	MaxValues        = 20_000
	MaxExpandedBytes = 1 << 20
)

// Document is a parsed file.
type Document struct {
	// Text is the file as UTF-8 with LF line ends and no BOM.
	Text string
	// Root is nil if the file holds only comments and blank documents.
	Root *Node
	// Rest holds the documents after the first, which only ParseStream allows.
	Rest []*Node
	// Size is measured with the aliases expanded.
	Size Size
}

// Size counts values, and the bytes of keys and scalars.
type Size struct{ Values, Bytes int }

// Error is a fault in a file. Line is 0 if it is not in one place.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

var (
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)

	versionDirective = regexp.MustCompile(`(?m)^%YAML 1\.2`)

	depthLimit = yaml.WithPlugin(loaderlimits.New(loaderlimits.DepthFunc(func(depth int, _ *yaml.DepthContext) error {
		if depth > MaxDepth {
			return errTooDeep
		}
		return nil
	})))
)

// Parse reads UTF-8, or UTF-16 with a BOM. Blank documents are ignored, and a second one with content is refused.
// Every error is an *Error.
func Parse(data []byte) (*Document, error) {
	doc, err := ParseStream(data)
	if err == nil && len(doc.Rest) > 0 {
		return nil, &Error{Line: doc.Rest[0].Line, Message: "a second YAML document starts here; put each in a file of its own"}
	}
	return doc, err
}

// ParseStream is Parse for a file that may hold several documents, as a Kubernetes manifest does.
func ParseStream(data []byte) (*Document, error) { return parseStream(data, 1) }

// ManifestScale is how many times the limits a manifest may be, since one ConfigMap in it may hold 1 MiB.
const ManifestScale = 16

// ParseManifest is ParseStream with limits that fit several Kubernetes objects.
func ParseManifest(data []byte) (*Document, error) { return parseStream(data, ManifestScale) }

func parseStream(data []byte, scale int) (*Document, error) {
	text, err := decode(data, scale)
	if err != nil {
		return nil, err
	}
	// The library holds a whole [...] or {...} as tokens before it yields a value, so these are counted first.
	if strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{") > scale*MaxValues {
		return nil, &Error{Message: fmt.Sprintf("the text has more than the limit of %d commas and opening brackets", scale*MaxValues)}
	}
	// It also refuses to be told that the version is 1.2.
	loader, err := yaml.NewLoader(strings.NewReader(versionDirective.ReplaceAllString(joinSurrogates(text), "%YAML 1.1")), depthLimit)
	if err != nil {
		return nil, &Error{Message: err.Error()}
	}
	doc := &Document{Text: text}
	expander := expander{size: &doc.Size, scale: scale}
	for {
		var parsed yaml.Node
		if err := loader.Load(&parsed); errors.Is(err, io.EOF) {
			return doc, nil
		} else if err != nil {
			return nil, syntaxError(text, err)
		}
		for _, content := range parsed.Content {
			root, err := expander.expand(content, 1)
			switch {
			case err != nil:
				return nil, err
			case root.IsNull():
			case doc.Root != nil:
				doc.Rest = append(doc.Rest, root)
			default:
				doc.Root = root
			}
		}
	}
}

func decode(data []byte, scale int) (string, error) {
	errTooLarge := &Error{Message: fmt.Sprintf("the text is larger than the limit of %d KiB", scale*MaxBytes>>10)}
	if len(data) > scale*MaxFileBytes {
		return "", errTooLarge
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return "", &Error{Message: "cannot decode the text: " + err.Error()}
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(bytes.TrimLeft(decoded, "\ufeff")))
	if len(text) > scale*MaxBytes {
		return "", errTooLarge
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if !utf8.ValidString(line) || strings.Contains(line, "\x00") {
			return "", &Error{Line: number, Message: "this is neither UTF-8 nor UTF-16 with a BOM; save the file as UTF-8"}
		}
	}
	return text, nil
}

// fixes are for the library's messages that do not say what to do.
var fixes = map[string]string{
	"mapping values are not allowed":   `check the indentation, and quote text that contains ": "`,
	"did not find expected key":        "check the indentation and the quotes",
	"cannot start any token":           "indent with spaces, not tabs, and quote text that starts with ` or @",
	"invalid Unicode character escape": `write the character itself, or \U and eight digits, in place of a surrogate pair`,
	"unknown escape character":         "double the backslash, or use single quotes",
}

func syntaxError(text string, err error) *Error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{Message: "invalid YAML: " + err.Error()}
	}
	message := "invalid YAML: " + load.Message
	if load.ContextMsg != "" && load.ContextMark.Line != load.Mark.Line {
		message += fmt.Sprintf(" (%s that starts on line %d)", load.ContextMsg, load.ContextMark.Line)
	}
	for symptom, fix := range fixes {
		if strings.Contains(load.Message, symptom) {
			message += "; " + fix
		}
	}
	if before, _, found := strings.Cut(text, "\u00a0"); found {
		message += fmt.Sprintf("; line %d has a no-break space, which YAML does not take for a space", strings.Count(before, "\n")+1)
	}
	return &Error{Line: load.Mark.Line, Message: message}
}
