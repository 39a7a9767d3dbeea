package catalog

import (
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/internal/yamldoc"
)

// ActionNames returns the keys that start an action. If an action has several, the first of these wins.
func ActionNames() []string {
	return []string{
		"call", "set", "assert", "throw", "if", "forEach", "try",
		ActionResetTransport, ActionSendInbound, ActionSendNativeCommand,
		ActionWaitForOutbound, ActionWaitForOutboundSequence, ActionWaitForNoOutbound,
	}
}

func readFlow(e entry) *Flow {
	if !e.isMap() {
		return nil
	}
	flow := &Flow{Line: e.line}
	forms := slices.DeleteFunc([]string{"steps", "shared", "module", beforeKey}, func(key string) bool { return !e.get(key).present() })
	switch {
	case len(forms) > 1:
		e.failf("has both %s and %s, and can have only one", forms[0], forms[1])
	case slices.Contains(forms, "shared"):
		e.object("shared")
		flow.Shared = e.get("shared").oneOf(SharedAccessControl, SharedRestartResume)
	case slices.Contains(forms, "module"):
		e.object("module", "call", "args")
		flow.Module = readModule(e)
	case slices.Contains(forms, beforeKey) || len(forms) == 0 && e.get(afterKey).present():
		flow.Pair, flow.Steps = readPair(e)
	default:
		for _, key := range []string{afterKey, rollbackKey} {
			if e.get(key).present() {
				e.get(key).failf("goes with %s, and not with steps", beforeKey)
			}
		}
		e.object("steps", afterKey, rollbackKey)
		flow.Steps = readSteps(e.need("steps"))
	}
	return flow
}

func readSteps(e entry) (steps []StepDefinition) {
	for _, step := range e.nonEmpty().list() {
		steps = append(steps, readStep(step))
	}
	return steps
}

func readModule(e entry) *ModuleFlow {
	module := &ModuleFlow{Module: e.get("module").text(), Call: e.need("call").text()}
	for _, arg := range e.get("args").list() {
		if export := arg.get("moduleExport"); export.present() && len(arg.node.Fields) == 1 {
			module.Args = append(module.Args, Value{Kind: ValueModuleExport, Line: export.line, Source: export.text()})
		} else {
			module.Args = append(module.Args, arg.value())
		}
	}
	return module
}

func readStep(e entry) StepDefinition {
	if e.node.Kind != yamldoc.Map {
		e.failf("must be a map with name and actions")
		return StepDefinition{}
	}
	step := StepDefinition{Line: e.line, Name: e.get("name").text()}
	e.step = step.Name
	defer func() { e.step = "" }()
	e.object("name", "actions", "detailsExpr", "resultExpr")
	e.need("name")
	step.Actions = readActions(e.need("actions").nonEmpty())
	step.Details = e.get("detailsExpr").optionalExpr()
	step.Result = e.get("resultExpr").optionalExpr()
	return step
}

func readActions(e entry) (actions []Action) {
	for _, item := range e.list() {
		if action := readAction(item); action != nil {
			actions = append(actions, action)
		}
	}
	return actions
}

func readAction(e entry) Action {
	at := At{Line: e.line}
	names := ActionNames()
	i := slices.IndexFunc(names, func(name string) bool { return e.node.Get(name) != nil })
	if i < 0 {
		refuseAction(e)
		return nil
	}
	name := names[i]
	switch name {
	case "call":
		e.object(name, "args", "saveAs")
		call := &Call{At: at, Path: e.need(name).text(), SaveAs: e.get("saveAs").text()}
		for _, arg := range e.get("args").list() {
			call.Args = append(call.Args, arg.value())
		}
		return call
	case "set":
		e.object(name, "value")
		return &Set{At: at, Name: e.need(name).text(), Value: e.get("value").optionalValue()}
	case "assert":
		e.object(name)
		return readAssert(at, e.need(name))
	case "throw":
		e.object(name)
		return readThrow(at, e.need(name))
	case "if", "forEach", "try":
		e.object(name)
		return readControl(at, e.need(name))
	case ActionResetTransport:
		e.object(name)
		if e.node.Get(name).Value != true {
			e.get(name).failf("must be true")
		}
	case ActionWaitForNoOutbound:
		e.object(name)
	default:
		e.object(name, "saveAs")
	}
	return &Transport{At: at, Name: name, Payload: e.get(name).value(), SaveAs: e.get("saveAs").text()}
}

func refuseAction(e entry) {
	names, keys := ActionNames(), e.keys()
	if len(keys) == 0 {
		e.failf("an action must be a map such as {call: resetTransport}")
		return
	}
	for _, key := range keys {
		if hint := spelling.Hint(key, names); hint != "" && key != "saveAs" {
			e.line = e.get(key).line
			e.failf("unknown action %q%s", key, hint)
			return
		}
	}
	e.failf("unknown action %q; the actions are %s", keys[0], strings.Join(names, ", "))
}

func readAssert(at At, body entry) *Assert {
	if !body.present() || body.node.Kind != yamldoc.Map {
		return &Assert{At: at, Expr: body.expr()}
	}
	body.object("expr", "message")
	return &Assert{At: at, Expr: body.need("expr").expr(), Message: body.get("message").optionalValue()}
}

func readThrow(at At, body entry) *Throw {
	if !body.present() || body.node.Kind != yamldoc.Map {
		return &Throw{At: at, Message: &Value{Line: body.line, Scalar: body.text()}}
	}
	body.object("expr", "message")
	return &Throw{At: at, Expr: body.get("expr").optionalExpr(), Message: body.get("message").optionalValue()}
}

// readControl lets an action list be empty: OpenClaw refuses that only in a step's own actions, and runs the rest.
func readControl(at At, body entry) Action {
	switch body.name {
	case "if":
		body.object("expr", "then", "else")
		return &If{At: at, Expr: body.need("expr").expr(), Then: readActions(body.need("then")), Else: readActions(body.get("else"))}
	case "forEach":
		body.object("items", "item", "index", "actions")
		return &ForEach{
			At: at, Items: body.need("items").value(), Item: body.need("item").text(),
			Index: body.get("index").text(), Actions: readActions(body.need("actions")),
		}
	default:
		body.object("actions", "catchAs", "catch", "finally")
		return &Try{
			At: at, Actions: readActions(body.need("actions")), CatchAs: body.get("catchAs").text(),
			HasCatch: body.get("catch").present(), Catch: readActions(body.get("catch")), Finally: readActions(body.get("finally")),
		}
	}
}

// expr takes true, false and numbers as the expressions that they spell.
func (e entry) expr() Expr {
	if e.present() {
		switch e.node.Value.(type) {
		case bool, float64:
			return Expr{Line: e.line, Source: string(e.node.JSON())}
		}
	}
	return Expr{Line: e.line, Source: e.text()}
}

func (e entry) optionalExpr() *Expr {
	if !e.present() {
		return nil
	}
	return new(e.expr())
}

func (e entry) optionalValue() *Value {
	if e.node == nil {
		return nil
	}
	return new(e.value())
}

func (e entry) value() Value {
	v := Value{Line: e.line}
	if e.node == nil {
		return v
	}
	switch e.node.Kind {
	case yamldoc.Scalar:
		v.Scalar = e.node.Value
	case yamldoc.List:
		v.Kind = ValueList
		for _, item := range e.list() {
			v.Items = append(v.Items, item.value())
		}
	case yamldoc.Map:
		fields := e.fields()
		if len(fields) == 1 {
			if special, ok := fields[0].specialValue(); ok {
				return special
			}
		}
		v.Kind = ValueMap
		for _, field := range fields {
			v.Fields = append(v.Fields, Field{Line: field.line, Key: field.name, Value: field.value()})
		}
	}
	return v
}

// specialValue reads a map's only field as ref, expr or lambda, if it has the name and the type of one.
func (e entry) specialValue() (Value, bool) {
	source, isText := e.node.Value.(string)
	switch {
	case e.name == "ref" && isText:
		return Value{Kind: ValueRef, Line: e.line, Source: strings.TrimSpace(source)}, true
	case e.name == "expr" && isText:
		return Value{Kind: ValueExpr, Line: e.line, Source: strings.TrimSpace(source)}, true
	case e.name == "lambda" && e.node.Kind == yamldoc.Map:
		e.object("expr", "params", "async")
		body := e.need("expr").expr()
		return Value{
			Kind: ValueLambda, Line: body.Line, Source: body.Source,
			Params: e.get("params").texts(), Async: e.get("async").flag(),
		}, true
	}
	return Value{}, false
}
