package lint

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/clawqa/clawqa/qa/scenario/jsparse"
)

// expression is what one JavaScript expression mentions.
type expression struct {
	// locals are the names that it binds, assigns or tests with typeof, wherever it does so.
	locals map[string]bool
	// paths are its names and dotted paths, such as config and config.prompt.
	paths []string
	calls []call
}

// call is a call of a dotted path.
type call struct {
	path string
	// options gives, by position, the keys of each argument that is a literal map.
	options map[int][]option
}

type option struct {
	key  string
	line int
}

func parseExpression(source string, async bool) (*expression, error) {
	tree, err := jsparse.Bounded(source, async)
	if err != nil {
		return nil, err
	}
	e := &expression{locals: map[string]bool{}}
	jsparse.Walk(tree, e.visit)
	return e, nil
}

func (e *expression) visit(node any) {
	switch n := node.(type) {
	case *ast.Identifier, *ast.DotExpression:
		if path := pathOf(n); path != "" {
			e.paths = append(e.paths, path)
		}
	case *ast.CallExpression:
		if path := pathOf(n.Callee); path != "" {
			e.calls = append(e.calls, call{path: path, options: literalKeys(n.ArgumentList)})
		}
	case *ast.Binding:
		e.bind(n.Target)
	case *ast.ParameterList:
		e.bind(n.Rest)
	case *ast.ForDeclaration:
		e.bind(n.Target)
	case *ast.CatchStatement:
		e.bind(n.Parameter)
	case *ast.FunctionLiteral:
		e.bind(n.Name)
	case *ast.ClassLiteral:
		e.bind(n.Name)
	case *ast.LabelledStatement:
		e.bind(n.Label)
	case *ast.AssignExpression:
		if _, bare := n.Left.(*ast.Identifier); bare {
			e.bind(n.Left)
		}
	case *ast.UnaryExpression:
		if _, bare := n.Operand.(*ast.Identifier); bare && n.Operator == token.TYPEOF {
			e.bind(n.Operand)
		}
	}
}

func (e *expression) bind(target any) {
	jsparse.Walk(target, func(node any) {
		switch n := node.(type) {
		case *ast.Identifier:
			e.locals[n.Name.String()] = true
		case *ast.PropertyShort:
			e.locals[n.Name.Name.String()] = true
		}
	})
}

// pathOf returns a.b.c for that expression, and "" for any other kind, or one longer than a helper's path can be.
func pathOf(node any) string {
	suffix := ""
	for range 8 {
		switch n := node.(type) {
		case *ast.Identifier:
			return n.Name.String() + suffix
		case *ast.DotExpression:
			node, suffix = n.Left, "."+n.Identifier.Name.String()+suffix
		default:
			return ""
		}
	}
	return ""
}

func literalKeys(args []ast.Expression) map[int][]option {
	options := map[int][]option{}
	for i, arg := range args {
		if _, shiftsPositions := arg.(*ast.SpreadElement); shiftsPositions {
			break
		}
		object, ok := arg.(*ast.ObjectLiteral)
		if !ok {
			continue
		}
		for _, property := range object.Value {
			switch p := property.(type) {
			case *ast.PropertyShort:
				options[i] = append(options[i], option{key: p.Name.Name.String()})
			case *ast.PropertyKeyed:
				if key, ok := p.Key.(*ast.StringLiteral); ok && !p.Computed {
					options[i] = append(options[i], option{key: key.Value.String()})
				}
			}
		}
	}
	return options
}

// forbidsOnlyBoth reports whether an assertion has the form !a.includes(x) || !a.includes(y).
func forbidsOnlyBoth(source string) bool {
	lacks := func(side ast.Expression) bool {
		not, _ := side.(*ast.UnaryExpression)
		if not == nil || not.Operator != token.NOT {
			return false
		}
		search, _ := not.Operand.(*ast.CallExpression)
		if search == nil {
			return false
		}
		method, _ := search.Callee.(*ast.DotExpression)
		return method != nil && slices.Contains([]string{"includes", "test", "match"}, method.Identifier.Name.String())
	}
	tree, err := jsparse.Bounded(source, true)
	if err != nil {
		return false
	}
	either, _ := jsparse.Returned(tree).(*ast.BinaryExpression)
	for either != nil && either.Operator == token.LOGICAL_OR && lacks(either.Right) {
		if lacks(either.Left) {
			return true
		}
		either, _ = either.Left.(*ast.BinaryExpression)
	}
	return false
}
