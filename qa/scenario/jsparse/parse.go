// Package jsparse reads the JavaScript of scenario files and runs none of it. It imports only goja's parser, so the
// manager can use it without linking an engine.
package jsparse

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// maxBytes bounds the depth of the tree that Walk recurses over. The parser limits nesting, but not chains.
const maxBytes = 32 << 10

// goja parses an arrow function's parameters twice, so arrows nested in default values take exponential time.
// Telling nested ones from others would take a parser, so all arrows count whose parameters are more than plain names.
const maxIntricateArrows = 4

var plainArrow = regexp.MustCompile(`(\([\w$ ,.:{}\[\]]*\)|[\w$}]) *=>`)

// The expressions that Bounded does not read.
var (
	ErrTooLong      = fmt.Errorf("the expression is past the limit of %d KiB", maxBytes>>10)
	ErrTooIntricate = fmt.Errorf("the expression is not checked, since over %d of its functions have more than plain parameters", maxIntricateArrows)
)

// Program parses code, however long that takes.
func Program(code string) (*ast.Program, error) {
	// A source map comment would have the parser read any file.
	return parser.ParseFile(nil, "", code, 0, parser.WithDisableSourceMaps)
}

// Bounded parses one expression in bounded time and depth, as a process that serves many users must. With async,
// it may await. The result is the function that returns it.
func Bounded(source string, async bool) ([]ast.Statement, error) {
	if len(source) > maxBytes {
		return nil, ErrTooLong
	}
	if strings.Count(source, "=>")-len(plainArrow.FindAllStringIndex(source, -1)) > maxIntricateArrows {
		return nil, ErrTooIntricate
	}
	opening := asyncOpening
	if !async {
		opening = strings.Replace(opening, "async ", "", 1)
	}
	program, err := Program(opening + source + closing)
	if err != nil {
		return nil, syntaxError(source, len(opening), err)
	}
	return program.Body, nil
}

const asyncOpening, closing = "(async function () { return (\n", "\n); })"

// Expression returns the tree of one expression, or nil if it does not parse. It has no bounds, so it is for the
// process that will run the expression anyway.
func Expression(source string) ast.Expression {
	program, err := Program(asyncOpening + source + closing)
	if err != nil {
		return nil
	}
	return Returned(program.Body)
}

// Returned returns the expression in a result of Bounded.
func Returned(function []ast.Statement) ast.Expression {
	return Collect[*ast.ReturnStatement](function)[0].Argument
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
