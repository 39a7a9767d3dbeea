// Package credential validates the credentials of chat services, whatever their source, and says which accounts
// they stand for. No error of this package holds a value of a payload.
package credential

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Credential is a valid payload. Printing, logging or encoding it shows only its kind.
// The zero value has no kind, fields or accounts.
type Credential struct {
	kind   Kind
	values map[string]Hidden
}

// InvalidError says why a payload was refused. Trying again cannot help.
type InvalidError struct {
	Kind string
	// Problems each name a field.
	Problems []string
}

func (e *InvalidError) Error() string {
	return fmt.Sprintf("invalid %s credential: %s", e.Kind, strings.Join(e.Problems, "; "))
}

// FromFields reads the data of a pool Secret, whose keys are the payload's fields.
func FromFields(kind string, data map[string][]byte) (Credential, error) {
	return validate(kind, asText(data), byName)
}

// FromEnv reads the OPENCLAW_QA_* keys of a kind from the data of a Secret, and ignores all other keys.
func FromEnv(kind string, data map[string][]byte) (Credential, error) {
	return validate(kind, asText(data), byEnv)
}

// FromJSON reads a JSON object, as a broker sends and as Credential.JSON returns.
func FromJSON(kind string, data []byte) (Credential, error) {
	var payload map[string]any
	if json.Unmarshal(data, &payload) != nil || payload == nil { // The parser's error can quote the payload.
		return Credential{}, &InvalidError{kind, []string{"the payload is not a JSON object"}}
	}
	return validate(kind, payload, byName)
}

func asText(data map[string][]byte) map[string]any {
	payload := make(map[string]any, len(data))
	for key, value := range data {
		payload[key] = string(value)
	}
	return payload
}

// naming says whether a payload's keys are the fields' names or their environment variables.
type naming bool

const (
	byName naming = false
	byEnv  naming = true
)

func (n naming) key(field Field) string {
	if n == byEnv {
		return field.Env
	}
	return field.Name
}

func validate(kindName string, payload map[string]any, names naming) (Credential, error) {
	kind, err := Lookup(kindName)
	if err != nil {
		return Credential{}, err
	}
	return kind.validate(payload, names)
}

func (k Kind) validate(payload map[string]any, names naming) (Credential, error) {
	var problems []string
	values, keyOfAccount := map[string]Hidden{}, map[string]string{}
	for _, field := range k.Fields {
		key := names.key(field)
		value, problem := field.check(payload[key])
		if problem != "" {
			problems = append(problems, key+" "+problem)
		}
		if value == "" {
			continue
		}
		values[field.Name] = Hide(value)
		if k.twoAccounts && field.account != nil {
			account := field.account(value)
			if other, taken := keyOfAccount[account]; taken {
				problems = append(problems, other+" and "+key+" must be different accounts")
			}
			keyOfAccount[account] = key
		}
	}
	known := k.fieldNames()
	isUnknown := func(key string) bool { return !slices.Contains(known, key) }
	if k.closed && names == byName && slices.ContainsFunc(slices.Collect(maps.Keys(payload)), isUnknown) {
		problems = append(problems, "it has a field other than "+strings.Join(known, ", "))
	}
	if problems != nil {
		return Credential{}, &InvalidError{k.Name, problems}
	}
	return Credential{k, values}, nil
}

// check returns the value to keep, or a problem, or neither for an optional field that is absent.
func (f Field) check(given any) (value, problem string) {
	text, isText := given.(string)
	// A Secret made with --from-file keeps the file's BOM and last line end.
	text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
	switch {
	case given == nil && f.Optional:
		return "", ""
	case given == nil:
		return "", "is missing"
	case !isText:
		return "", "must be a string"
	case text == "" && f.Optional && !f.shape.neverBlank:
		return "", ""
	case text == "":
		return "", "is blank"
	case !utf8.ValidString(text):
		return "", "must be UTF-8 text"
	case f.shape.fits != nil && !f.shape.fits(text):
		return "", "must be " + f.shape.wanted
	case f.shape.lowerCase:
		return strings.ToLower(text), ""
	}
	return text, ""
}

// Kind returns the name of the credential's kind.
func (c Credential) Kind() string { return c.kind.Name }

// Get reveals one field. It returns "" for one that is absent.
func (c Credential) Get(field string) string { return c.values[field].Reveal() }

// Fields reveals the payload as the data of a pool Secret, which FromFields reads.
func (c Credential) Fields() map[string][]byte {
	data := make(map[string][]byte, len(c.values))
	for name := range c.values {
		data[name] = []byte(c.Get(name))
	}
	return data
}

// Texts is Fields as strings, the form in which a lease request stores a payload and a runner gets it.
func (c Credential) Texts() map[string]string {
	texts := make(map[string]string, len(c.values))
	for name := range c.values {
		texts[name] = c.Get(name)
	}
	return texts
}

// JSON reveals the payload as an object with sorted keys, which FromJSON reads.
func (c Credential) JSON() []byte {
	data, _ := json.Marshal(c.Texts()) // Strings can always be encoded.
	return data
}

// Equal reports whether both have the same kind and values.
func (c Credential) Equal(other Credential) bool {
	return c.kind.Name == other.kind.Name && maps.EqualFunc(c.values, other.values, Hidden.Equal)
}

// Format prints the kind alone, for every verb.
func (c Credential) Format(out fmt.State, _ rune) {
	_, _ = io.WriteString(out, c.kind.Name+" credential")
}

// MarshalText gives the kind alone, so to store or send the payload takes a call to JSON or Fields.
func (c Credential) MarshalText() ([]byte, error) { return fmt.Append(nil, c), nil }

// maxLeasedBytes leaves room for the rest of a lease's record in a Secret of 1 MiB.
const maxLeasedBytes = 1000 << 10

// CheckSize refuses a credential that is too large for a cluster to lease.
func (c Credential) CheckSize() error {
	if len(c.JSON()) > maxLeasedBytes {
		return fmt.Errorf("its payload is larger than %d KiB, which is all that a lease can hold", maxLeasedBytes>>10)
	}
	return nil
}
