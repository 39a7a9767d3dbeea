package script

import (
	_ "embed"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

//go:embed guards.js
var guardsSource string

var guardsProgram = sync.OnceValues(func() (*goja.Program, error) { return goja.Compile("guards.js", guardsSource, true) })

// Hooks tell the loop's owner what its code does. All but Runaway are called on the loop's goroutine.
type Hooks struct {
	// Runaway must end the context of Await.
	Runaway func(error)
	// Caught gets each Mistake that a catch or a rejection handler is about to see.
	Caught func(error)
	// Found gets each text in which the code has searched for a phrase and found it.
	Found func(text string)
	// Raced is called when promises compete, so that the losers may stay pending.
	Raced func()
	// SawNothing is called when a test holds for want of anything to look at: every on an empty list, or !== on a missing field.
	SawNothing func()
	// MayThrow is called for each expression that has a throw statement.
	MayThrow func()
	// Encoded may adjust the value that a result has become.
	Encoded func(result any, value goja.Value)
}

// Mistake is a fault of the script, as opposed to something that the script found.
type Mistake struct{ Message string }

func (m *Mistake) Error() string { return m.Message }

func (l *Loop) installGuards() error {
	caught := func(value goja.Value) {
		if thrown := l.Thrown(value); IsMistake(thrown) {
			l.hooks.Caught(thrown)
		}
	}
	own, err := l.install(guardsProgram, l.VM.ToValue(caught), l.VM.ToValue(l.hooks.Found), l.VM.ToValue(l.hooks.Raced),
		l.VM.ToValue(l.hooks.SawNothing), l.VM.ToValue(spelling.SlipOf))
	if err == nil {
		l.isMistake, l.watch, l.closedShape, l.rewritten = own.Get("isMistake"), own.Get("watch"), own.Get("closedShape"), own.Get("rewritten")
	}
	return err
}

// OnAwait calls awaited whenever code awaits the promise or chains to it.
func (l *Loop) OnAwait(promise goja.Value, awaited func()) {
	l.Call(l.watch, nil, promise, l.VM.ToValue(awaited))
}

// ClosedShape returns a prototype for the values of a struct type, on which reading a field that the type lacks throws.
func (l *Loop) ClosedShape(what string, t reflect.Type) *goja.Object {
	fields := Keys(t)
	hint := func(key string) string { return spelling.Hint(key, fields) }
	return l.Call(l.closedShape, nil, l.VM.ToValue(what), l.Encode(fields), l.VM.ToValue(hint)).ToObject(l.VM)
}

// IsEmptyList reports whether value is an array with no elements.
func IsEmptyList(value goja.Value) bool {
	list, ok := value.(*goja.Object)
	return ok && list.ClassName() == "Array" && list.Get("length").ToInteger() == 0
}

// Truth reads the value of a condition. One that JavaScript counts as true and an author would not is a Mistake.
func Truth(value goja.Value) (bool, error) {
	object, isObject := value.(*goja.Object)
	_, isFunction := goja.AssertFunction(value)
	switch {
	case isFunction:
		return false, &Mistake{"the condition gives a function, which always counts as true: call it"}
	case IsEmptyList(value):
		return false, &Mistake{"the condition gives an empty list, which counts as true: test its length"}
	case isObject && object.ClassName() == "RegExp":
		return false, &Mistake{"the condition gives a pattern, which always counts as true: call its test method"}
	}
	return value.ToBoolean(), nil
}

// Outcome is what the condition of a wait gave, read on the loop's goroutine.
type Outcome struct {
	Value goja.Value
	// Holds is false also for what a search gives when it finds nothing.
	Holds bool
	// Text is the value if it is a text, or else its member of that name.
	Text string
	Err  error
}

// DecodeValue implements Decoder.
func (o *Outcome) DecodeValue(loop *Loop, value goja.Value) {
	if o.Value = value; IsEmptyList(value) || value.StrictEquals(loop.VM.ToValue(-1)) {
		return
	}
	o.Holds, o.Err = Truth(value)
	if object, ok := value.(*goja.Object); ok && slices.Contains(object.Keys(), "text") {
		value = object.Get("text")
	}
	if goja.IsString(value) {
		o.Text = value.String()
	}
}

// CheckCondition returns a Mistake if a function's text cannot be meant as a condition.
func (f Func) CheckCondition() error {
	body := jsparse.Expression(f.text)
	if arrow, ok := body.(*ast.ArrowFunctionLiteral); ok {
		if concise, ok := arrow.Body.(*ast.ExpressionBody); ok {
			body = concise.Expression
		}
	}
	var err error
	eachTested(&body, true, func(part *ast.Expression, _ bool) {
		// A wait may give a text as its value.
		if _, isText := (*part).(*ast.StringLiteral); err == nil && !isText {
			err = misuse(*part)
		}
	})
	if err != nil {
		return &Mistake{fmt.Sprintf("%v in: %s", err, f.Source)}
	}
	return nil
}
