package jsparse

import (
	"reflect"

	"github.com/dop251/goja/ast"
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

// Collect returns the nodes of one type, outer ones first.
func Collect[T any](tree any) (found []T) {
	Walk(tree, func(node any) {
		if typed, ok := node.(T); ok {
			found = append(found, typed)
		}
	})
	return found
}
