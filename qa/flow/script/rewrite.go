package script

import (
	"cmp"
	"errors"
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

// misuse says why a part of a condition cannot be meant as one, or returns nil.
func misuse(part ast.Expression) error {
	switch n := part.(type) {
	case *ast.AssignExpression:
		if n.Operator == token.ASSIGN {
			return errors.New("a condition assigns with =, where === compares")
		}
	case *ast.StringLiteral:
		if n.Value != "" {
			return fmt.Errorf("the text %s is tested, which always counts as true", n.Literal)
		}
	case *ast.BinaryExpression:
		return cmp.Or(neverEqual(n, n.Left, n.Right), neverEqual(n, n.Right, n.Left))
	case *ast.RegExpLiteral:
		return fmt.Errorf("the pattern %s is tested, which always counts as true: call its test method", n.Literal)
	}
	if method := methodOf(part); slices.Contains(indexFinders, method) {
		return fmt.Errorf("the result of %s is tested, and -1 counts as true: compare it with -1", method)
	}
	return nil
}

// isComparison says whether an operator gives true or false for two values.
func isComparison(operator token.Token) bool {
	return isOrdering(operator) || slices.Contains([]token.Token{token.EQUAL, token.NOT_EQUAL, token.STRICT_EQUAL, token.STRICT_NOT_EQUAL}, operator)
}

func isOrdering(operator token.Token) bool {
	return slices.Contains([]token.Token{token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL}, operator)
}

// misgrouped says why an operator does not get the operands that its author meant, or returns nil.
func misgrouped(n *ast.BinaryExpression) error {
	_, rightIsText := n.Right.(*ast.StringLiteral)
	_, rightIsNumber := n.Right.(*ast.NumberLiteral)
	needsValue := isOrdering(n.Operator) || isComparison(n.Operator) && (rightIsText || rightIsNumber) || n.Operator == token.IN || n.Operator == token.INSTANCEOF
	switch left := n.Left.(type) {
	case *ast.StringLiteral:
		if left.Value != "" && (n.Operator == token.LOGICAL_OR || n.Operator == token.LOGICAL_AND) {
			return fmt.Errorf("the text %s is tested, which always counts as true: check for each text by itself", left.Literal)
		}
	case *ast.UnaryExpression:
		if left.Operator == token.NOT && needsValue {
			return fmt.Errorf("! applies before %s, which then compares true or false: write !(a %[1]s b)", n.Operator)
		}
	case *ast.BinaryExpression:
		if isComparison(left.Operator) && needsValue {
			return fmt.Errorf("the true or false of %s is compared again by %s: join two comparisons with &&", left.Operator, n.Operator)
		}
	}
	return nil
}

// refuseMisgrouped returns the first such mistake anywhere in the code.
func refuseMisgrouped(tree any) error {
	for _, n := range jsparse.Collect[*ast.BinaryExpression](tree) {
		if err := misgrouped(n); err != nil {
			return err
		}
	}
	return nil
}

// neverEqual says why a comparison of a value with a literal always comes out the same, or returns nil.
func neverEqual(comparison *ast.BinaryExpression, value, literal ast.Expression) error {
	strict := comparison.Operator == token.STRICT_EQUAL || comparison.Operator == token.STRICT_NOT_EQUAL
	if _, null := literal.(*ast.NullLiteral); null && strict && slices.Contains([]string{"find", "findLast"}, methodOf(value)) {
		return errors.New("the result of find is compared with null, and it gives undefined when it finds nothing")
	}
	switch literal.(type) {
	case *ast.ArrayLiteral, *ast.ObjectLiteral:
		if strict {
			return errors.New("a list or a map that is written out is never equal to another: compare their JSON.stringify")
		}
	}
	field, isField := value.(*ast.DotExpression)
	text, isText := literal.(*ast.StringLiteral)
	if !isField || !isText || !strict && comparison.Operator != token.EQUAL && comparison.Operator != token.NOT_EQUAL {
		return nil
	}
	name := field.Identifier.Name.String()
	if owner, ok := field.Left.(*ast.DotExpression); ok && owner.Identifier.Name == "conversation" {
		name = "conversation." + name
	}
	return CheckChoice(name, text.Value.String())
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

// firstMisuse returns the first misuse in a condition.
func firstMisuse(condition *ast.Expression) (err error) {
	eachTested(condition, true, func(part *ast.Expression, _ bool) {
		if err == nil {
			err = misuse(*part)
		}
	})
	return err
}

// guardCondition makes a condition throw when it tests what is always true.
func guardCondition(condition *ast.Expression) error {
	if err := firstMisuse(condition); err != nil {
		return err
	}
	eachTested(condition, true, func(part *ast.Expression, last bool) {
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
		if arrow, ok := call.ArgumentList[0].(*ast.ArrowFunctionLiteral); ok {
			if body, ok := arrow.Body.(*ast.ExpressionBody); ok {
				if err := guardCondition(&body.Expression); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// guardEquality makes an assertion throw when it finds two missing values equal, or compares a whole message with a text.
func guardEquality(assertion *ast.Expression) {
	isUndefined := func(side ast.Expression) bool {
		name, named := side.(*ast.Identifier)
		unary, isUnary := side.(*ast.UnaryExpression)
		return named && name.Name == "undefined" || isUnary && unary.Operator == token.VOID
	}
	eachTested(assertion, true, func(part *ast.Expression, _ bool) {
		n, ok := (*part).(*ast.BinaryExpression)
		if ok && n.Operator == token.STRICT_NOT_EQUAL {
			*part = guardCall(n.Idx0(), "differ", n.Left, n.Right)
		} else if ok && n.Operator == token.STRICT_EQUAL && !isUndefined(n.Left) && !isUndefined(n.Right) {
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
