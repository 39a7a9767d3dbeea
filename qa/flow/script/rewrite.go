package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// guardName is the variable through which rewritten code reaches guards.js.
const guardName = "__guard"

var (
	predicateTakers = []string{"some", "every", "filter", "find", "findLast", "findIndex", "findLastIndex"}
	textFinders     = []string{"includes", "startsWith", "endsWith"}
	indexFinders    = []string{"indexOf", "lastIndexOf", "findIndex", "findLastIndex", "search"}
)

func guardCall(at file.Idx, method unistring.String, args ...ast.Expression) ast.Expression {
	return &ast.CallExpression{
		Callee:          &ast.DotExpression{Left: &ast.Identifier{Idx: at, Name: guardName}, Identifier: ast.Identifier{Idx: at, Name: method}},
		LeftParenthesis: at, RightParenthesis: at, ArgumentList: args,
	}
}

// showCaughtErrors makes every catch show its error to the guard before its own code runs.
func showCaughtErrors(tree any) {
	for _, try := range jsparse.Collect[*ast.TryStatement](tree) {
		if try.Catch == nil {
			continue
		}
		at := try.Try
		block := func(statement ast.Statement) *ast.BlockStatement {
			return &ast.BlockStatement{LeftBrace: at, RightBrace: at, List: []ast.Statement{statement}}
		}
		rethrow := &ast.ThrowStatement{Throw: at, Argument: guardCall(at, "caught", &ast.Identifier{Idx: at, Name: "error"})}
		try.Body = block(&ast.TryStatement{Try: at, Body: try.Body, Catch: &ast.CatchStatement{
			Catch: at, Parameter: &ast.Identifier{Idx: at, Name: "error"}, Body: block(rethrow),
		}})
	}
}

// methodOf returns the name of the method that an expression calls, or "".
func methodOf(expression ast.Expression) string {
	if call, ok := expression.(*ast.CallExpression); ok {
		if dot, ok := call.Callee.(*ast.DotExpression); ok {
			return dot.Identifier.Name.String()
		}
	}
	return ""
}

// eachTested visits the parts of a condition that are taken as true or false. A part is last if its value can
// become the condition's own.
func eachTested(condition *ast.Expression, last bool, visit func(part *ast.Expression, last bool)) {
	switch n := (*condition).(type) {
	case *ast.BinaryExpression:
		if n.Operator == token.LOGICAL_AND || n.Operator == token.LOGICAL_OR {
			eachTested(&n.Left, false, visit)
			eachTested(&n.Right, last, visit)
			return
		}
	case *ast.UnaryExpression:
		if n.Operator == token.NOT {
			eachTested(&n.Operand, false, visit)
			return
		}
	case *ast.ConditionalExpression:
		eachTested(&n.Test, false, visit)
		eachTested(&n.Consequent, last, visit)
		eachTested(&n.Alternate, last, visit)
		return
	case *ast.SequenceExpression:
		eachTested(&n.Sequence[len(n.Sequence)-1], last, visit)
		return
	case *ast.CallExpression:
		if name, ok := n.Callee.(*ast.Identifier); ok && name.Name == "Boolean" && len(n.ArgumentList) == 1 {
			if _, spread := n.ArgumentList[0].(*ast.SpreadElement); !spread {
				eachTested(&n.ArgumentList[0], false, visit)
				return
			}
		}
	}
	visit(condition, last)
}

// choices are the only values of these fields of a message.
var choices = map[string][]string{"direction": {"inbound", "outbound"}, "conversation.kind": {"direct", "channel", "group"}}

// CheckChoice returns an error if a message's field never has that value.
func CheckChoice(field, value string) error {
	if values, closed := choices[field]; closed && !slices.Contains(values, value) {
		return fmt.Errorf("%s is %q: use %s", field, value, strings.Join(values, " or "))
	}
	return nil
}

// guardCondition makes a condition throw when it tests what is always true or always false.
func guardCondition(condition *ast.Expression) error {
	if err := firstMisuse(condition); err != nil {
		return err
	}
	eachTested(condition, true, func(part *ast.Expression, last bool) {
		if n, ok := (*part).(*ast.BinaryExpression); ok {
			if guard, strict := map[token.Token]unistring.String{token.STRICT_EQUAL: "equal", token.STRICT_NOT_EQUAL: "differ"}[n.Operator]; strict {
				*part = guardCall(n.Idx0(), guard, n.Left, n.Right)
			}
		}
		if !last {
			_, isCall := (*part).(*ast.CallExpression)
			at := (*part).Idx0()
			*part = guardCall(at, "operand", *part, &ast.BooleanLiteral{Idx: at, Value: isCall})
		}
	})
	return nil
}

// guardPredicates guards the functions that are written into calls of some, find and their like.
func guardPredicates(tree any) error {
	for _, call := range jsparse.Collect[*ast.CallExpression](tree) {
		if !slices.Contains(predicateTakers, methodOf(call)) || len(call.ArgumentList) == 0 {
			continue
		}
		var body any
		switch function := call.ArgumentList[0].(type) {
		case *ast.ArrowFunctionLiteral:
			body = function.Body
		case *ast.FunctionLiteral:
			body = function.Body
		}
		switch body := body.(type) {
		case *ast.ExpressionBody:
			if err := guardCondition(&body.Expression); err != nil {
				return err
			}
		case *ast.BlockStatement:
			if len(jsparse.Collect[*ast.ReturnStatement](body))+len(jsparse.Collect[*ast.ThrowStatement](body)) == 0 {
				return fmt.Errorf("the function given to %s has braces and no return, so it never holds", methodOf(call))
			}
		}
	}
	return nil
}

// guardEquality makes an assertion throw when it finds two missing values equal.
func guardEquality(assertion *ast.Expression) {
	isUndefined := func(side ast.Expression) bool {
		name, named := side.(*ast.Identifier)
		unary, isUnary := side.(*ast.UnaryExpression)
		return named && name.Name == "undefined" || isUnary && unary.Operator == token.VOID
	}
	eachTested(assertion, true, func(part *ast.Expression, _ bool) {
		n, ok := (*part).(*ast.BinaryExpression)
		if ok && n.Operator == token.STRICT_EQUAL && !isUndefined(n.Left) && !isUndefined(n.Right) {
			args := []ast.Expression{n.Left, n.Right}
			for _, side := range args {
				if field, ok := side.(*ast.DotExpression); ok {
					if owner, named := field.Left.(*ast.Identifier); named {
						args = append(args, owner)
					}
				}
			}
			*part = guardCall(n.Idx0(), "same", args...)
		}
	})
}

// guardOrder makes a comparison with NaN throw where its false could let a check hold: in a branch's condition, or after a not.
func guardOrder(condition *ast.Expression, use Use) {
	guard := func(part *ast.Expression, _ bool) {
		if n, ok := (*part).(*ast.BinaryExpression); ok && isOrdering(n.Operator) {
			n.Left, n.Right = guardCall(n.Idx0(), "number", n.Left), guardCall(n.Idx0(), "number", n.Right)
		}
	}
	if use == AsCondition {
		eachTested(condition, true, guard)
		return
	}
	for _, n := range jsparse.Collect[*ast.UnaryExpression](*condition) {
		if n.Operator == token.NOT {
			eachTested(&n.Operand, false, guard)
		}
	}
}
