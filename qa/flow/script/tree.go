package script

import (
	"reflect"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// Walk visits every node that a syntax tree points to; goja has no visitor of its own. Property names are held by
// value, so they are not visited as identifiers.
func Walk(tree any, visit func(node any)) { walk(reflect.ValueOf(tree), visit) }

func walk(v reflect.Value, visit func(node any)) {
	switch v.Kind() {
	case reflect.Interface:
		walk(v.Elem(), visit)
	case reflect.Pointer:
		if !v.IsNil() {
			visit(v.Interface())
			walk(v.Elem(), visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			walk(v.Index(i), visit)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A function's declarations are in its body too.
			if field := v.Field(i); field.CanInterface() && field.Type() != declarationList {
				walk(field, visit)
			}
		}
	default:
	}
}

var declarationList = reflect.TypeFor[[]*ast.VariableDeclaration]()

// collect returns the nodes of one type, outer ones first.
func collect[T any](tree any) (found []T) {
	Walk(tree, func(node any) {
		if typed, ok := node.(T); ok {
			found = append(found, typed)
		}
	})
	return found
}

func parse(code string) (*ast.Program, error) {
	// A source map comment would have the parser read any file of the runner's.
	return parser.ParseFile(nil, "", code, 0, parser.WithDisableSourceMaps)
}

// expressionOf returns the tree of one expression, or nil if it does not parse.
func expressionOf(source string) ast.Expression {
	program, err := parse("async () => (" + source + "\n)")
	if err != nil {
		return nil
	}
	return collect[*ast.ExpressionBody](program.Body)[0].Expression
}

// IsConstant reports whether an expression names nothing, so that its value never changes.
func IsConstant(source string) bool {
	tree := expressionOf(source)
	return len(collect[*ast.Identifier](tree)) == 0 && len(collect[*ast.PropertyShort](tree)) == 0
}
