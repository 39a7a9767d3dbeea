package rpc

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/verdict"
)

// Decode reads the payload of a method. One of another shape, or without one of the fields, is a *verdict.Failure,
// because a field that is missing would read as empty. A field is a dotted path in which * stands for each item of a list.
func Decode(method string, payload json.RawMessage, into any, fields ...string) error {
	var tree any
	if len(fields) > 0 && json.Unmarshal(payload, &tree) == nil {
		for _, field := range fields {
			if !has(tree, strings.Split(field, ".")) {
				return Unsupported("the Gateway's answer to %s has no %s", method, field)
			}
		}
	}
	if err := json.Unmarshal(payload, into); err != nil {
		return Unsupported("the Gateway's answer to %s has a shape that clawqa does not know: %v", method, err)
	}
	return nil
}

func has(value any, path []string) bool {
	if len(path) == 0 {
		return value != nil
	}
	if items, isList := value.([]any); isList && path[0] == "*" {
		return !slices.ContainsFunc(items, func(item any) bool { return !has(item, path[1:]) })
	}
	object, _ := value.(map[string]any)
	return has(object[path[0]], path[1:])
}

// The codes of the refusals that a caller tells from others.
const (
	InvalidRequest = "INVALID_REQUEST"
	Unavailable    = "UNAVAILABLE"
)

const unknownCallWording = `unknown method|invalid \S+ params`

var (
	unknownCall      = regexp.MustCompile(unknownCallWording)
	namesUnknownCall = regexp.MustCompile(`(?i)` + unknownCallWording + `|` + InvalidRequest)
)

// IsUnknownCall reports whether the Gateway does not know the method or its parameters.
func (e *Error) IsUnknownCall() bool { return unknownCall.MatchString(e.Message) }

// MentionsUnknownCall reports whether a text, such as a scenario's, has the words or the code of that refusal.
func MentionsUnknownCall(text string) bool { return namesUnknownCall.MatchString(text) }

// NotKnown returns a *verdict.Failure if err says that the Gateway does not know a method or its parameters, and
// otherwise err. It is for calls that clawqa makes itself, which no retry can mend.
func NotKnown(method string, err error) error {
	if refusal, refused := errors.AsType[*Error](err); refused && refusal.IsUnknownCall() {
		return Unsupported("this Gateway does not know clawqa's call of %s: %s", method, refusal.Message)
	}
	return err
}

// Unsupported says that the Gateway lacks a method, table, file or field that clawqa relies on.
func Unsupported(format string, args ...any) error {
	return verdict.Failuref(verdict.ReasonGatewayUnsupported, format, args...)
}
