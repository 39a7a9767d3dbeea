package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/verdict"
)

// unused is the env or state that the format passes to helpers, which have the lab at hand anyway.
type unused = script.Ignored

// required is a string that may not be left out: a path built on undefined would name the wrong file.
type required string

// shape is what a helper's Go function takes.
type shape struct {
	session, context, variadic bool
	params                     []reflect.Type
}

func shapeOf(function reflect.Type) shape {
	s := shape{params: slices.Collect(function.Ins()), variadic: function.IsVariadic()}
	takes := func(t reflect.Type) bool {
		if len(s.params) == 0 || s.params[0] != t {
			return false
		}
		s.params = s.params[1:]
		return true
	}
	s.session = takes(reflect.TypeFor[*session]())
	s.context = takes(reflect.TypeFor[context.Context]())
	return s
}

// bindHelpers returns an object with every helper at its dotted path.
func (s *session) bindHelpers() *goja.Object {
	vm := s.loop.VM
	root := vm.CreateObject(nil)
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		h := registry[name]
		if h.fn == nil && h.value == nil {
			continue
		}
		parent, keys := root, strings.Split(name, ".")
		for _, key := range keys[:len(keys)-1] {
			if parent.Get(key) == nil {
				s.put(parent, key, vm.NewObject())
			}
			parent = parent.Get(key).ToObject(vm)
		}
		if h.fn != nil {
			s.put(parent, keys[len(keys)-1], vm.ToValue(s.bind(h)))
		} else {
			s.put(parent, keys[len(keys)-1], s.loop.Encode(h.value(s)))
		}
	}
	transport := root.Get("transport").ToObject(vm)
	s.put(transport, "state", root.Get("state"))
	s.put(root.Get("env").ToObject(vm), "transport", transport)
	return root
}

// put defines a property, even one named __proto__.
func (s *session) put(object *goja.Object, key string, value goja.Value) {
	if err := object.DefineDataProperty(key, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE); err != nil {
		s.loop.Throw(err)
	}
}

// object builds a map whose members may be functions.
func (s *session) object(members map[string]any) *goja.Object {
	object := s.loop.VM.NewObject()
	for _, key := range slices.Sorted(maps.Keys(members)) {
		member := members[key]
		if _, builder := member.(script.Builder); !builder && reflect.ValueOf(member).Kind() == reflect.Func {
			member = s.loop.VM.ToValue(s.bind(helper{name: key, fn: member}))
		}
		s.put(object, key, s.loop.Encode(member))
	}
	return object
}

func (s *session) bind(h helper) func(goja.FunctionCall) goja.Value {
	function := reflect.ValueOf(h.fn)
	shape := shapeOf(function.Type())
	return func(call goja.FunctionCall) goja.Value {
		args, running := s.decodeArgs(h, shape, call), &started{helper: h, line: s.record.at()}
		if h.check {
			s.proof.checked()
		}
		work := func(ctx context.Context) (any, error) {
			defer running.done.Store(true)
			if shape.context && h.name != "sleep" {
				s.promises.onGateway.Add(1)
				defer s.promises.onGateway.Add(-1)
			}
			if h.awaitsBot() {
				var done func()
				ctx, done = s.watchWait(ctx, running.line)
				defer done()
			}
			var in []reflect.Value
			if shape.session {
				in = append(in, reflect.ValueOf(s))
			}
			if shape.context {
				in = append(in, reflect.ValueOf(ctx))
			}
			result, err := s.invoke(h.name, function, append(in, args...))
			if h.check && err == nil && !h.onlyEnds {
				s.stimuli.markChecked()
			}
			return result, err
		}
		switch {
		case h.blocking:
			return s.loop.Block(work)
		case shape.context || h.promised:
			promise := s.loop.Go(work)
			s.follow(running, promise)
			return promise
		}
		return s.loop.Now(work)
	}
}

// invoke calls a helper. A skip, a mistake or a fault of the lab ends the flow here, where no catch can hide it.
func (s *session) invoke(name string, function reflect.Value, in []reflect.Value) (result any, err error) {
	defer func() {
		if value := recover(); value != nil {
			if script.IsThrow(value) {
				panic(value)
			}
			err = &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: fmt.Sprintf("%s panicked: %v", name, value)}
		}
		err = asMistake(err)
		if _, skipped := errors.AsType[skip](err); skipped || verdict.IsFailure(err) {
			s.end(err)
		}
	}()
	for _, out := range function.Call(in) {
		if out.Type() == reflect.TypeFor[error]() {
			err, _ = out.Interface().(error)
		} else {
			result = out.Interface()
		}
	}
	return result, err
}

// build wraps a result that needs the loop, for a helper that runs on another goroutine.
func build(result func() goja.Value) script.Builder {
	return func(*script.Loop) goja.Value { return result() }
}
