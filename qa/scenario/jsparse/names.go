package jsparse

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
)

// Path is a whole chain of members, such as env.mock?.baseUrl. One that follows a call starts with its dot.
type Path string

// Has reports whether a name or a dotted path, such as gateway.restart, is a part of the chain.
func (p Path) Has(part string) bool { return strings.Contains(p.dotted()+".", "."+part+".") }

// EndsWith reports whether the chain gives that part itself, and not a member of it.
func (p Path) EndsWith(part string) bool { return strings.HasSuffix(p.dotted(), "."+part) }

// Assumes reports whether the chain reads a member of that part without ?., and so throws if the part is null.
func (p Path) Assumes(part string) bool {
	return strings.Contains("."+string(p), "."+part+".")
}

func (p Path) dotted() string { return "." + strings.ReplaceAll(string(p), "?", "") }

// Names is what some code mentions, in order. Comments and the words of a sentence are no part of it.
type Names struct {
	Paths []Path
	// Words are the strings with no space in them, as an RPC method's name is.
	Words []string
}

// AddText adds a string, if it is one word.
func (n *Names) AddText(text string) {
	if text != "" && !strings.Contains(text, " ") {
		n.Words = append(n.Words, text)
	}
}

var dottedWord = regexp.MustCompile(`[\w$]+(\??\.[\w$]+)*`)

// AddCode adds what an expression mentions. Of one that Bounded does not read, every word counts as both kinds.
func (n *Names) AddCode(source string) {
	tree, err := Bounded(source, true)
	if err == nil {
		n.addTree(tree)
		return
	}
	for _, word := range dottedWord.FindAllString(source, -1) {
		n.Paths, n.Words = append(n.Paths, Path(word)), append(n.Words, word)
	}
}

// PathsIn returns the paths of an expression that Expression may parse.
func PathsIn(source string) []Path {
	var names Names
	names.addTree(Expression(source))
	return names.Paths
}

// IsConstant reports whether an expression names nothing, so that its value never changes.
func IsConstant(source string) bool {
	tree := Expression(source)
	return len(Collect[*ast.Identifier](tree)) == 0 && len(Collect[*ast.PropertyShort](tree)) == 0
}

func (n *Names) addTree(tree any) {
	inChain := map[any]bool{}
	Walk(tree, func(node any) {
		switch node := node.(type) {
		case *ast.StringLiteral:
			n.AddText(node.Value.String())
		case *ast.TemplateLiteral:
			if len(node.Elements) == 1 {
				n.AddText(node.Elements[0].Parsed.String())
			}
		case *ast.PropertyShort:
			n.Paths = append(n.Paths, Path(node.Name.Name))
		case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
			if path := chainTo(node, inChain); path != "" {
				n.Paths = append(n.Paths, path)
			}
		}
	})
}

// chainTo returns the chain that ends at node, or "" if node is in a longer one. It adds its links to inChain.
func chainTo(node any, inChain map[any]bool) Path {
	var steps []string
	for node != nil && !inChain[node] {
		inChain[node] = true
		switch link := node.(type) {
		case *ast.DotExpression:
			steps, node = append(steps, "."+link.Identifier.Name.String()), link.Left
		case *ast.BracketExpression:
			key := "[]"
			if text, ok := link.Member.(*ast.StringLiteral); ok {
				key = text.Value.String()
			}
			steps, node = append(steps, "."+key), link.Left
		case *ast.Optional:
			steps, node = append(steps, "?"), link.Expression
		case *ast.Identifier:
			steps = append(steps, link.Name.String())
		}
	}
	slices.Reverse(steps)
	return Path(strings.Join(steps, ""))
}
