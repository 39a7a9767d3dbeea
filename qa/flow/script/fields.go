package script

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// guardFields shows the guard each field that an assertion tests or compares, so that a misspelt one is a mistake.
// It passes over a field behind ?., whose author expects that it may be missing.
func guardFields(assertion *ast.Expression) {
	eachTested(assertion, true, func(part *ast.Expression, _ bool) {
		sides, forbids := []ast.Expression{*part}, false
		if n, ok := (*part).(*ast.BinaryExpression); ok && isComparison(n.Operator) {
			_, ofText := n.Right.(*ast.StringLiteral)
			sides, forbids = []ast.Expression{n.Left, n.Right}, ofText && (n.Operator == token.STRICT_NOT_EQUAL || n.Operator == token.NOT_EQUAL)
		}
		for _, side := range sides {
			if field, ok := side.(*ast.DotExpression); ok && onlyReads(field.Left) {
				at := field.Idx0()
				check := guardCall(at, "field", field.Left, &ast.StringLiteral{Idx: at, Value: field.Identifier.Name}, &ast.BooleanLiteral{Idx: at, Value: forbids})
				*part = &ast.SequenceExpression{Sequence: []ast.Expression{check, *part}}
			}
		}
	})
}

// onlyReads says whether an expression can be evaluated twice.
func onlyReads(expression ast.Expression) bool {
	switch n := expression.(type) {
	case *ast.Identifier, *ast.NumberLiteral, *ast.StringLiteral:
		return true
	case *ast.DotExpression:
		return onlyReads(n.Left)
	case *ast.BracketExpression:
		return onlyReads(n.Left) && onlyReads(n.Member)
	}
	return false
}
