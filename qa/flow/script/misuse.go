package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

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
	case *ast.CallExpression:
		if dot, ok := n.Callee.(*ast.DotExpression); ok && len(n.ArgumentList) > 0 && slices.Contains(textFinders, methodOf(n)) {
			return wrongCase(dot.Left, n.ArgumentList[0])
		}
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
	if err := wrongCase(value, literal); err != nil && isComparison(comparison.Operator) {
		return err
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

// wrongCase says why a text that has been put in one case cannot hold a literal, or returns nil.
func wrongCase(value, literal ast.Expression) error {
	change := map[string]func(string) string{"toLowerCase": strings.ToLower, "toUpperCase": strings.ToUpper}[methodOf(value)]
	if text, ok := literal.(*ast.StringLiteral); ok && change != nil && change(text.Value.String()) != text.Value.String() {
		return fmt.Errorf("the result of %s never holds %s", methodOf(value), text.Literal)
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
