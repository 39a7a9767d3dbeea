package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja_nodejs/buffer"
)

// Ignored stands for an argument that the format passes and a helper does not need.
type Ignored struct{}

// Builder is a result that JSON cannot express. It is called on the loop's goroutine.
type Builder func(*Loop) goja.Value

// Bytes is a Buffer as a result, and a Buffer or a string's UTF-8 as an argument.
type Bytes []byte

// Decoder is an argument that reads its value for itself. DecodeValue may throw.
type Decoder interface {
	DecodeValue(loop *Loop, value goja.Value)
}

// Encode converts a result: nil is undefined, and what is neither a value, a Builder nor Bytes goes through JSON.
func (l *Loop) Encode(result any) goja.Value {
	switch r := result.(type) {
	case nil:
		return goja.Undefined()
	case goja.Value:
		return r
	case Builder:
		return r(l)
	case Bytes:
		return buffer.WrapBytes(l.VM, r)
	case json.RawMessage:
		if r == nil {
			return goja.Null()
		}
		return l.Call(l.parse, nil, l.VM.ToValue(string(r)))
	case string, bool:
		return l.VM.ToValue(r)
	}
	text, err := json.Marshal(result)
	if err != nil {
		l.Throw(err)
	}
	value := l.Call(l.parse, nil, l.VM.ToValue(string(text)))
	l.hooks.Encoded(result, value)
	return value
}

// Stringify is JSON.stringify.
func (l *Loop) Stringify(value goja.Value, indent string) string {
	return l.Call(l.stringify, nil, value, goja.Null(), l.VM.ToValue(indent)).String()
}

// Decode fills what target points to from an argument. Null and undefined leave it alone, and a struct
// takes only the keys of its json tags.
func (l *Loop) Decode(value goja.Value, target any) error {
	if raw, ok := target.(*goja.Value); ok {
		if *raw = value; value == nil {
			*raw = goja.Undefined()
		}
		return nil
	}
	if IsNullish(value) {
		return nil
	}
	switch t := target.(type) {
	case *Ignored:
		return nil
	case Decoder:
		t.DecodeValue(l, value)
		return nil
	case *Bytes:
		*t = append(Bytes{}, buffer.Bytes(l.VM, value)...)
		return nil
	case *Func:
		if _, ok := goja.AssertFunction(value); !ok {
			return fmt.Errorf("expected a function, got %s", l.Describe(value))
		}
		*t = Func{loop: l, value: value, text: value.String(), Source: strings.Join(strings.Fields(value.String()), " ")}
		return nil
	}
	if goja.IsNaN(value) {
		return errors.New("it is NaN")
	}
	_, custom := target.(json.Unmarshaler)
	if into := reflect.ValueOf(target).Elem(); into.Kind() == reflect.Struct && !custom {
		return l.decodeStruct(value, into)
	}
	err := json.Unmarshal([]byte(l.Stringify(value, "")), target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("expected %s, got %s", kindName(mismatch.Type), mismatch.Value)
	}
	return err
}

func (l *Loop) decodeStruct(value goja.Value, into reflect.Value) error {
	object, ok := value.(*goja.Object)
	if !ok {
		return fmt.Errorf("expected a map, got %s", l.Describe(value))
	}
	given := object.Keys()
	for _, field := range reflect.VisibleFields(into.Type()) {
		if key := jsonKey(field); slices.Contains(given, key) || field.Type == reflect.TypeFor[goja.Value]() {
			if err := l.Decode(object.Get(key), into.FieldByIndex(field.Index).Addr().Interface()); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	return nil
}

// Keys returns the keys that Decode reads for a type, or nil if it takes any.
func Keys(t reflect.Type) []string {
	if t.Kind() != reflect.Struct {
		return nil
	}
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		if key := jsonKey(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// Field returns the type of what Decode reads under a key of a struct, or nil.
func Field(t reflect.Type, key string) reflect.Type {
	for _, field := range reflect.VisibleFields(t) {
		if key != "" && jsonKey(field) == key {
			return field.Type
		}
	}
	return nil
}

func jsonKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map, reflect.Struct:
		return "a map"
	case reflect.Float64:
		return "a number"
	default:
		return "a whole number"
	}
}

// Func is a flow's function, for work that Go started to call.
type Func struct {
	// Source is the function's text on one line. It is empty if the argument was absent.
	Source string
	text   string
	loop   *Loop
	value  goja.Value
}

// Call runs the function on the loop and decodes its awaited result into what result points to.
// It returns when ctx ends, whatever the function is doing.
func (f Func) Call(ctx context.Context, result any, args ...any) error {
	l := f.loop
	if l == nil {
		return &Mistake{"expected a function, got nothing"}
	}
	done := make(chan error, 1)
	start := func() goja.Value {
		values := make([]goja.Value, len(args))
		for i, arg := range args {
			values[i] = l.Encode(arg)
		}
		return l.Call(f.value, nil, values...)
	}
	decoded := reflect.New(reflect.TypeOf(result).Elem())
	call := job{ctx, func(context.Context) error {
		err := l.run(ctx, func() {
			l.whenSettled(start, func(value goja.Value, err error) {
				if err == nil {
					err = l.Decode(value, decoded.Interface())
				}
				done <- err
			})
		})
		if ctx.Err() != nil {
			return nil
		}
		return err
	}}
	select {
	case l.jobs <- call:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	select {
	case err := <-done:
		reflect.ValueOf(result).Elem().Set(decoded.Elem())
		return err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Holds calls the function and reports whether its result is truthy.
func (f Func) Holds(ctx context.Context, args ...any) (bool, error) {
	var result goja.Value
	if err := f.Call(ctx, &result, args...); err != nil {
		return false, err
	}
	return Truth(result)
}
