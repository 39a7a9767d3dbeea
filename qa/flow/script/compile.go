package script

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// Use is what an expression's value is for, which decides how strictly it is read.
type Use int

// The uses of an expression.
const (
	AsValue Use = iota
	AsCondition
	AsAssertion
)

type programKey struct {
	code string
	use  Use
}

type program struct {
	*goja.Program
	throws bool
}

// Eval starts an expression, whose free names are looked up in scope, and returns a promise of its value.
func (l *Loop) Eval(source string, use Use, scope *goja.Object) goja.Value {
	return l.Call(l.function(source, nil, true, use, scope), nil)
}

// Lambda returns a function whose body is an expression. Assignments to scope's names last for one call.
// The function's toString gives source, so that a wait can say what it expected.
func (l *Loop) Lambda(source string, params []string, async bool, scope *goja.Object) goja.Value {
	return l.function(source, params, async, AsValue, scope)
}

func (l *Loop) function(source string, params []string, async bool, use Use, scope *goja.Object) goja.Value {
	keyword := ""
	if async {
		keyword = "async "
	}
	code := fmt.Sprintf("(__scope, %s) => (...__args) => { with ({__proto__: __scope}) return (%s(%s) => (%s\n))(...__args) }",
		guardName, keyword, strings.Join(params, ", "), source)
	compiled, err := l.compile(programKey{code, use})
	if err != nil {
		l.Throw(&Mistake{fmt.Sprintf("%v in: %s", err, source)})
	}
	if compiled.throws {
		l.hooks.MayThrow()
	}
	maker, err := l.VM.RunProgram(compiled.Program)
	must(err)
	function := l.Call(maker, nil, scope, l.rewritten).ToObject(l.VM)
	must(function.Set("toString", func() string { return source }))
	return function
}

func (l *Loop) compile(key programKey) (compiled program, err error) {
	if compiled, ok := l.programs[key]; ok {
		return compiled, nil
	}
	if strings.Contains(key.code, "\b") {
		return compiled, errors.New(`YAML's double quotes have made a backspace of \b; use single quotes`)
	}
	tree, err := jsparse.Program(key.code)
	if problems, ok := err.(parser.ErrorList); ok && len(problems) > 0 { //nolint:errorlint // the parser does not wrap
		// The position counts the wrapper, which the author never sees.
		return compiled, fmt.Errorf("SyntaxError: %s", problems[0].Message)
	} else if err != nil {
		return compiled, err
	}
	compiled.throws = len(jsparse.Collect[*ast.ThrowStatement](tree.Body)) > 0
	if err := rewrite(tree, key.use); err != nil {
		return compiled, err
	}
	if compiled.Program, err = goja.CompileAST(tree, false); err == nil {
		l.programs[key] = compiled
	}
	return compiled, err
}

func rewrite(tree *ast.Program, use Use) error {
	showCaughtErrors(tree.Body)
	if err := cmp.Or(refuseMisgrouped(tree.Body), guardPredicates(tree.Body)); err != nil || use == AsValue {
		return err
	}
	// The first expression body belongs to the function that we wrap around the source.
	own := &jsparse.Collect[*ast.ExpressionBody](tree.Body)[1].Expression
	if err := firstMisuse(own); err != nil {
		return err
	}
	guardOrder(own, use)
	if use == AsAssertion {
		guardFields(own)
		guardEquality(own)
	}
	return guardCondition(own)
}
