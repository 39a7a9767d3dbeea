package lint

import (
	"errors"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

func (c *checker) checkFlow() {
	c.scope = scopeOf(c.scenario.Flow)
	for _, step := range c.scenario.Flow.Steps {
		at := place{step: step.Name}
		c.checkActions(at, step.Actions)
		if step.Details != nil {
			c.checkValue(at, step.Details.Value())
		}
	}
}

func (c *checker) checkActions(at place, actions []catalog.Action) {
	maybe := at
	maybe.optional = true
	for _, action := range actions {
		at := at.at(action.SourceLine())
		operands := catalog.Operands(action)
		switch a := action.(type) {
		case *catalog.Call:
			c.checkCall(at, call{path: a.Path, options: literalOptions(a.Args)}, true)
		case *catalog.Transport:
			c.checkOptions(at, a.Name, call{path: "transport." + a.Name, options: literalOptions(operands)})
		case *catalog.Turn:
			c.checkTurn(at, a)
		case *catalog.Assert:
			if strings.Contains(a.Expr.Source, "||") && forbidsOnlyBoth(a.Expr.Source) {
				c.reportf(Warning, at, "this holds unless both texts are there; to forbid each, join the two with &&")
			}
			if operands = operands[:1]; a.Message != nil {
				c.checkValue(place{step: at.step, optional: true, inMessage: true}, *a.Message)
			}
		case *catalog.If:
			c.checkActions(maybe, a.Then)
			c.checkActions(maybe, a.Else)
		case *catalog.ForEach:
			c.checkActions(at, a.Actions)
		case *catalog.Try:
			c.checkActions(at, a.Actions)
			c.checkActions(maybe, a.Catch)
			c.checkActions(at, a.Finally)
		}
		for _, operand := range operands {
			c.checkValue(at, operand)
		}
	}
}

func literalOptions(args []catalog.Value) map[int][]option {
	options := map[int][]option{}
	for i, arg := range args {
		for _, field := range arg.Fields {
			options[i] = append(options[i], option{key: field.Key, line: field.Line})
		}
	}
	return options
}

func (c *checker) checkValue(at place, value catalog.Value) {
	value.Walk(func(v catalog.Value) {
		at := at.at(v.Line)
		switch {
		case c.full():
		case v.Kind == catalog.ValueRef:
			c.checkPath(at, v.Source)
		case v.Kind == catalog.ValueExpr:
			c.checkExpression(at, v.Source, true, nil)
		case v.Kind == catalog.ValueLambda:
			c.checkExpression(at, v.Source, v.Async, v.Params)
		case v.Kind == catalog.ValueMap:
			c.checkPlainMap(at, v.Fields)
			c.checkConversation(at, v.Fields)
		}
	})
}

// checkPlainMap looks for maps that were meant to be evaluated. As data they are truthy and equal to nothing.
func (c *checker) checkPlainMap(at place, fields []catalog.Field) {
	if len(fields) != 1 {
		return
	}
	switch key := fields[0].Key; {
	case key == "expr":
		c.reportf(Warning, at, "expr is not text, so this map is passed as data; put the expression in quotes")
	case slices.Contains([]string{"exp", "exrp", "epxr", "exprs", "expression"}, key):
		c.reportf(Warning, at, `this map is passed as data; did you mean "expr" for %q?`, key)
	case fields[0].Value.Kind != catalog.ValueScalar && key != "lambda" && isTypo(key, []string{"lambda"}):
		c.reportf(Error, at, `unknown key %q; did you mean "lambda"?`, key)
	}
}

var conversationKeys = []string{"id", "kind", "title"}

// checkConversation looks into the one option that is itself a map of options.
func (c *checker) checkConversation(at place, fields []catalog.Field) {
	for _, field := range fields {
		if field.Key != "conversation" {
			continue
		}
		for _, inner := range field.Value.Fields {
			if !slices.Contains(conversationKeys, inner.Key) && isTypo(inner.Key, conversationKeys) {
				c.reportf(Error, at.at(inner.Line), "conversation has no key %.80q%s", inner.Key, spelling.Hint(inner.Key, conversationKeys))
			}
		}
	}
}

func (c *checker) checkExpression(at place, source string, async bool, params []string) {
	e, err := parseExpression(source, async)
	if errors.Is(err, jsparse.ErrTooIntricate) {
		c.reportf(Warning, at, "%v", err)
		return
	}
	if err != nil {
		advice := ""
		if !async && strings.Contains(source, "await ") {
			advice = "; a lambda that awaits needs async: true"
		} else if at.optional {
			advice = "; the scenario fails only if a run gets here"
		}
		c.reportf(errorIf(!at.optional || errors.Is(err, jsparse.ErrTooLong)), at, "%v%s", err, advice)
		return
	}
	for _, param := range params {
		for _, name := range identifier.FindAllString(param, -1) {
			e.locals[name] = true
		}
	}
	called := map[string]bool{}
	for _, call := range e.calls {
		if !e.locals[rootOf(call.path)] {
			called[call.path] = true
			c.checkCall(at, call, false)
		}
	}
	for _, path := range e.paths {
		// The root of a longer path is among the paths too.
		if root := rootOf(path); !e.locals[root] && !called[path] && (root == path || c.scope.has(root)) {
			c.checkPath(at, path)
		}
	}
}
