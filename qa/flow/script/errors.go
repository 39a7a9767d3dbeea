package script

import (
	"errors"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

const maxCauses = 8

// Thrown is a value that JavaScript threw. Passed back to JavaScript, it is that same value.
type Thrown struct {
	Value   goja.Value
	Message string
	// cause is the Go error that the value was made of, or a Mistake for an error of the engine's own.
	cause error
}

func (t *Thrown) Error() string { return t.Message }

func (t *Thrown) Unwrap() error { return t.cause }

// IsMistake reports whether err is a fault of the script.
func IsMistake(err error) bool {
	_, is := errors.AsType[*Mistake](err)
	return is
}

// carried hides a Go error from JavaScript, which would otherwise see its fields and methods.
type carried struct{ err error }

// Thrown makes a Go error of a thrown value.
func (l *Loop) Thrown(value goja.Value) *Thrown {
	thrown := &Thrown{Value: value, Message: l.Describe(value)}
	if !IsError(value) {
		return thrown
	}
	object := value.ToObject(l.VM)
	if kept := object.GetSymbol(l.causes); kept != nil {
		cause, _ := kept.Export().(carried)
		thrown.cause = cause.err
	} else if l.Call(l.isMistake, nil, value).ToBoolean() {
		thrown.Message = object.Get("name").String() + ": " + thrown.Message
		thrown.cause = &Mistake{thrown.Message}
	}
	return thrown
}

// Coded is an error whose JavaScript form has a code, as Node's system errors do.
type Coded interface {
	error
	ErrorCode() string
}

// ErrorValue returns what JavaScript catches for err.
func (l *Loop) ErrorValue(err error) goja.Value {
	if thrown, ok := err.(*Thrown); ok { //nolint:errorlint // a wrapper has more to say than the value
		return thrown.Value
	}
	object, failure := l.VM.New(l.newError, l.VM.ToValue(err.Error()))
	must(failure)
	must(object.DefineDataPropertySymbol(l.causes, l.VM.ToValue(carried{err}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	if coded, ok := errors.AsType[Coded](err); ok {
		must(object.Set("code", coded.ErrorCode()))
	}
	return object
}

// Throw throws err to the JavaScript that is running.
func (l *Loop) Throw(err error) { panic(l.ErrorValue(err)) }

// IsError reports whether value is an Error.
func IsError(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && object.ClassName() == "Error"
}

// Describe gives an error's message and those of its distinct causes, and any other object as JSON.
func (l *Loop) Describe(value goja.Value) string {
	var parts []string
	for range maxCauses {
		if text := l.describeOne(value); !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
		if !IsError(value) {
			break
		}
		if value = value.ToObject(l.VM).Get("cause"); IsNullish(value) {
			break
		}
	}
	return strings.Join(parts, " | ")
}

func (l *Loop) describeOne(value goja.Value) string {
	text := "an object that cannot be shown"
	// A cyclic object or a throwing getter must not hide the failure that is being described.
	_ = l.VM.Try(func() {
		object, isObject := value.(*goja.Object)
		switch {
		case !isObject:
			text = value.String()
		case !IsError(value):
			text = l.Stringify(value, "")
		case object.Get("message").ToBoolean():
			text = object.Get("message").String()
		default:
			text = object.String()
		}
	})
	return text
}

// IsNullish reports whether value is null, undefined or absent.
func IsNullish(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

// IsThrow reports whether a recovered panic is JavaScript unwinding, which must go on.
func IsThrow(recovered any) bool {
	switch recovered.(type) {
	case goja.Value, *goja.Exception, *goja.InterruptedError, *goja.StackOverflowError:
		return true
	}
	return false
}
