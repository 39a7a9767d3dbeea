package credential

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	strictjson "sigs.k8s.io/json"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

// MaxFileBytes limits what FromFile reads.
const MaxFileBytes = 64 << 20

var (
	// envFileStart matches a file whose first line, comments aside, is an assignment.
	envFileStart = regexp.MustCompile(`\A(?:\s|#.*\n)*(?:export\s+)?\w+[ \t]*=`)
	// envComment follows an unquoted value. godotenv would keep it in a blank value, and up to its last #.
	envComment = regexp.MustCompile(`(?m)^([\w \t]+=[^"'\n]*?)[ \t]#.*`)
)

// FromFile reads a person's file: a JSON or YAML map or KEY=value lines, in UTF-8 or in UTF-16 with a BOM. Its keys
// are either the payload's fields, with no others, or the OPENCLAW_QA_* names, among any others.
func FromFile(kindName string, file io.Reader) (Credential, error) {
	kind, err := Lookup(kindName)
	if err != nil {
		return Credential{}, err
	}
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return Credential{}, err
	}
	if len(data) > MaxFileBytes {
		return Credential{}, fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	payload, err := parseFile(data)
	if err != nil {
		return Credential{}, err
	}
	uses := func(names naming) bool {
		return slices.ContainsFunc(kind.Fields, func(f Field) bool { return payload[names.key(f)] != nil })
	}
	switch {
	case len(payload) == 0:
		return Credential{}, errors.New("the file is empty")
	case uses(byEnv) && uses(byName):
		return Credential{}, errors.New("the file mixes field names and OPENCLAW_QA_* names; use one or the other")
	case uses(byEnv):
		return kind.validate(payload, byEnv)
	}
	kind.closed = true // A misspelt optional field would be lost without a word.
	return kind.validate(payload, byName)
}

// parseFile drops the parsers' messages, which quote the file.
func parseFile(data []byte) (map[string]any, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return nil, errors.New("the file is neither UTF-8 nor UTF-16 with a BOM")
	}
	payload := map[string]any{}
	switch {
	case json.Valid(data):
		if repeated, err := strictjson.UnmarshalStrict(data, &payload); err != nil || repeated != nil {
			return nil, errors.New("the file must be one JSON object that sets each key once")
		}
	case envFileStart.Match(data):
		values, err := godotenv.UnmarshalBytes(envComment.ReplaceAll(data, []byte("$1")))
		if err != nil {
			return nil, errors.New("the file has a line that is not KEY=value, or a quote that is not closed")
		}
		for key, value := range values {
			payload[key] = value
		}
	default:
		return parseYAML(data)
	}
	return payload, nil
}

func parseYAML(data []byte) (map[string]any, error) {
	if len(data) > yamldoc.MaxBytes {
		return nil, fmt.Errorf("a file over %d KiB must be valid JSON or KEY=value lines", yamldoc.MaxBytes>>10)
	}
	doc, err := yamldoc.ParseStream(data)
	var fault *yamldoc.Error
	switch {
	case errors.As(err, &fault) && fault.Line > 0:
		return nil, fmt.Errorf("line %d: invalid JSON or YAML, or a key that is set twice", fault.Line)
	case err != nil:
		return nil, errors.New("the file is not valid JSON or YAML")
	case doc.Root == nil:
		return nil, nil
	case len(doc.Rest) > 0:
		return nil, fmt.Errorf("line %d: a second document starts here; add one credential at a time", doc.Rest[0].Line)
	case doc.Root.Kind != yamldoc.Map:
		return nil, errors.New("the file must be a JSON or YAML map, or KEY=value lines")
	}
	payload := map[string]any{}
	for _, field := range doc.Root.Fields {
		payload[field.Key] = field.Value.Plain()
		// As numbers, an unquoted id would lose its last digits and a phone number its plus sign.
		if field.Value.Kind == yamldoc.Scalar && !field.Value.IsNull() {
			payload[field.Key] = field.Value.Text
		}
	}
	return payload, nil
}
