package lint

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"

	"github.com/clawqa/clawqa/qa/flow/script"
)

// maxExpressionBytes bounds the depth of the tree that walk recurses over. The parser limits nesting, but not chains.
const maxExpressionBytes = 32 << 10

var errPastLimit = fmt.Errorf("the expression is past the limit of %d KiB", maxExpressionBytes>>10)

// goja parses an arrow function's parameters twice, so arrows nested in default values take exponential time.
// Telling nested ones from others would take a parser, so all arrows count whose parameters are more than plain names.
const maxIntricateArrows = 4

var (
	plainArrow    = regexp.MustCompile(`(\([\w$ ,.:{}\[\]]*\)|[\w$}]) *=>`)
	errNotChecked = fmt.Errorf("the expression is not checked, since over %d of its functions have more than plain parameters", maxIntricateArrows)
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
	if len(source) > maxExpressionBytes {
		return nil, errPastLimit
	}
	if strings.Count(source, "=>")-len(plainArrow.FindAllStringIndex(source, -1)) > maxIntricateArrows {
		return nil, errNotChecked
	}
	opening := "(function () { return (\n"
	if async {
		opening = "(async function () { return (\n"
	}
	// With source maps on, a comment in the expression would make the parser read a file.
	program, err := parser.ParseFile(nil, "", opening+source+"\n); })", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, syntaxError(source, len(opening), err)
	}
	e := &expression{locals: map[string]bool{}}
	script.Walk(program.Body, e.visit)
	return e, nil
}

func syntaxError(source string, openingBytes int, err error) error {
	list, ok := errors.AsType[parser.ErrorList](err)
	if !ok || len(list) == 0 {
		return fmt.Errorf("syntax error: %w", err)
	}
	offset := list[0].Offset - openingBytes
	if offset < 0 || offset >= len(source) {
		return fmt.Errorf("syntax error at the end of %.60q; is an operand, a bracket or a quote missing?", source)
	}
	near := strings.ToValidUTF8(source[max(offset-25, 0):], "")
	return fmt.Errorf("syntax error near %.60q: %s", near, list[0].Message)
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
	script.Walk(target, func(node any) {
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
