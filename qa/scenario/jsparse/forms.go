package jsparse

import (
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Guard finds the part of an assertion that can make it hold with no check: the guard of "guard || check",
// "guard ? true : check" or "guard ? check : true". It returns that part's text, and the value with which it does so.
// The text is empty for any other form.
func Guard(assertion string) (guard string, bypassWhen bool) {
	switch node := Expression(assertion).(type) {
	case *ast.ConditionalExpression:
		if isTrue(node.Consequent) || isTrue(node.Alternate) {
			return firstOperand(assertion, node.Test, "?"), isTrue(node.Consequent)
		}
	case *ast.BinaryExpression:
		var first ast.Expression
		for or, ok := node, true; ok && or.Operator == token.LOGICAL_OR; or, ok = first.(*ast.BinaryExpression) {
			first = or.Left
		}
		if first != nil {
			return firstOperand(assertion, first, "||"), true
		}
	}
	return "", false
}

func isTrue(node ast.Expression) bool {
	literal, ok := node.(*ast.BooleanLiteral)
	return ok && literal.Value
}

// firstOperand returns the text up to the operator that follows the operand. The tree has no place for parentheses,
// so those that close later are found by parsing.
func firstOperand(source string, operand ast.Expression, operator string) string {
	// Positions count from 1.
	end := min(max(int(operand.Idx1())-1-len(asyncOpening), 0), len(source))
	gap, _, _ := strings.Cut(source[end:], operator)
	text, more := strings.TrimSpace(source[:end]+gap), true
	for more && Expression(text) == nil {
		text, more = strings.CutPrefix(strings.TrimSpace(text), "(")
	}
	if !more {
		return ""
	}
	return text
}

// FirstCall returns the string with which an expression calls a function before it does anything else, or "".
func FirstCall(source, function string) string {
	tree, err := Bounded(source, true)
	if err != nil {
		return ""
	}
	for node := Returned(tree); ; {
		switch n := node.(type) {
		case *ast.AwaitExpression:
			node = n.Argument
		case *ast.DotExpression:
			node = n.Left
		case *ast.BinaryExpression:
			node = n.Left
		case *ast.CallExpression:
			if name, ok := n.Callee.(*ast.Identifier); ok && name.Name.String() == function && len(n.ArgumentList) > 0 {
				if text, ok := n.ArgumentList[0].(*ast.StringLiteral); ok {
					return text.Value.String()
				}
			}
			node = n.Callee
		default:
			return ""
		}
	}
}
