package catalog

// ValueKind says which fields of a Value count.
type ValueKind int

// The kinds of value.
const (
	// ValueScalar is Scalar: nil, a bool, a float64 or a string. The zero Value is null.
	ValueScalar ValueKind = iota
	// ValueList is Items.
	ValueList
	// ValueMap is Fields, in file order.
	ValueMap
	// ValueRef is `{ref: a.b}`, with the dotted path in Source.
	ValueRef
	// ValueExpr is `{expr: …}`, with the expression in Source.
	ValueExpr
	// ValueLambda is `{lambda: …}`, with its body in Source, and Params and Async.
	ValueLambda
	// ValueModuleExport is `{moduleExport: name}` among a module flow's arguments, with the name in Source.
	ValueModuleExport
)

// Value is an argument or operand of an action, before it is resolved.
type Value struct {
	Kind   ValueKind
	Line   int
	Scalar any
	Items  []Value
	Fields []Field
	Source string
	Params []string
	Async  bool
}

// Field is one entry of a map.
type Field struct {
	Line  int
	Key   string
	Value Value
}

// Value returns the expression as a value.
func (e Expr) Value() Value { return Value{Kind: ValueExpr, Line: e.Line, Source: e.Source} }

// Walk visits v and every value inside it, in file order.
func (v Value) Walk(visit func(Value)) {
	visit(v)
	for _, item := range v.Items {
		item.Walk(visit)
	}
	for _, field := range v.Fields {
		field.Value.Walk(visit)
	}
}
