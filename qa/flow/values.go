package flow

import (
	"context"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// evaluate resolves a value and awaits it.
func (s *session) evaluate(ctx context.Context, value catalog.Value) (goja.Value, error) {
	return s.loop.Await(ctx, func() goja.Value { return s.start(value) })
}

// test evaluates a condition.
func (s *session) test(ctx context.Context, condition catalog.Expr, use script.Use) (bool, error) {
	before := s.promises.count
	value, err := s.loop.Await(ctx, func() goja.Value { return s.loop.Eval(condition.Source, use, s.scope()) })
	if err == nil {
		err = s.unawaited(before, func(call *started) bool { return !call.awaited })
	}
	if err != nil {
		return false, err
	}
	return script.Truth(value)
}

// start begins to resolve a value, and returns it or a promise of it.
func (s *session) start(value catalog.Value) goja.Value {
	switch value.Kind {
	case catalog.ValueRef:
		_, found := s.lookUp(value.Source)
		return found
	case catalog.ValueExpr:
		return s.loop.Eval(value.Source, script.AsValue, s.scope())
	case catalog.ValueLambda:
		return s.loop.Lambda(value.Source, value.Params, value.Async, s.scope())
	case catalog.ValueList:
		return s.startAll(value.Items, func(items []goja.Value) goja.Value {
			list := s.loop.VM.NewArray()
			for i, item := range items {
				s.put(list, strconv.Itoa(i), item)
			}
			return list
		})
	case catalog.ValueMap:
		members := make([]catalog.Value, len(value.Fields))
		for i, field := range value.Fields {
			members[i] = field.Value
		}
		return s.startAll(members, func(settled []goja.Value) goja.Value {
			object := s.loop.VM.NewObject()
			for i, field := range value.Fields {
				s.put(object, field.Key, settled[i])
			}
			return object
		})
	default:
		return s.loop.VM.ToValue(value.Scalar)
	}
}

// startAll starts values in order, and returns a promise of what build makes of them once all have settled.
func (s *session) startAll(values []catalog.Value, build func([]goja.Value) goja.Value) goja.Value {
	started := make([]any, len(values))
	for i, value := range values {
		started[i] = s.start(value)
	}
	return s.loop.All(started, func(list *goja.Object) goja.Value {
		settled := make([]goja.Value, len(values))
		for i := range settled {
			settled[i] = list.Get(strconv.Itoa(i))
		}
		return build(settled)
	})
}

// scope returns the names that an expression sees, with the variables as they are now.
func (s *session) scope() *goja.Object {
	scope := s.loop.VM.CreateObject(s.helpers)
	for _, name := range s.vars.Keys() {
		s.put(scope, name, s.vars.Get(name))
	}
	return scope
}

// lookUp walks a dotted path through the scope's objects, but not through arrays, strings or functions.
func (s *session) lookUp(path string) (parent, found goja.Value) {
	found = s.scope()
	for key := range strings.SplitSeq(path, ".") {
		object, ok := found.(*goja.Object)
		if _, function := goja.AssertFunction(found); !ok || function || isArray(found) {
			return goja.Undefined(), goja.Undefined()
		}
		if parent, found = object, object.Get(key); found == nil {
			found = goja.Undefined()
		}
	}
	return parent, found
}

func isArray(value goja.Value) bool {
	object, ok := value.(*goja.Object)
	return ok && object.ClassName() == "Array"
}

// textOf returns value if it is a string that is not blank.
func textOf(value goja.Value) (string, bool) {
	if script.IsNullish(value) || !goja.IsString(value) || strings.TrimSpace(value.String()) == "" {
		return "", false
	}
	return value.String(), true
}
