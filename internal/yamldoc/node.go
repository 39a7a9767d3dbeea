package yamldoc

import (
	"encoding/json"
	"slices"
)

// Kind says which fields of a Node count.
type Kind int

// The kinds of node.
const (
	Scalar Kind = iota
	List
	Map
)

// Node is a value that JSON can hold, with its line. Aliases and merge keys are already expanded.
type Node struct {
	Kind Kind
	Line int
	// Value is a scalar's nil, bool, float64 or string, and Text is how the file spells it.
	Value any
	Text  string
	Items []*Node
	// Fields are in file order, and their keys are unique.
	Fields []Field
	// Anchored is true if the node defines an anchor.
	Anchored bool
	// CutOff is the comment that ends an unquoted text, if no space follows its #: it may be meant as part of the text.
	CutOff string
}

// Field is one entry of a map.
type Field struct {
	Line  int
	Key   string
	Value *Node
}

// IsNull reports whether the node is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Scalar && n.Value == nil }

// Get returns the value of a key, or nil. It may be called on nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	if i := slices.IndexFunc(n.Fields, func(f Field) bool { return f.Key == key }); i >= 0 {
		return n.Fields[i].Value
	}
	return nil
}

// Plain returns the node as encoding/json would decode it into an any.
func (n *Node) Plain() any {
	switch n.Kind {
	case List:
		items := make([]any, len(n.Items))
		for i, item := range n.Items {
			items[i] = item.Plain()
		}
		return items
	case Map:
		return n.PlainMap()
	default:
		return n.Value
	}
}

// PlainMap is Plain for a map.
func (n *Node) PlainMap() map[string]any {
	fields := make(map[string]any, len(n.Fields))
	for _, field := range n.Fields {
		fields[field.Key] = field.Value.Plain()
	}
	return fields
}

// JSON returns the node as JSON with its keys in file order.
func (n *Node) JSON() json.RawMessage { return n.appendJSON(nil) }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case List:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case Map:
		out = append(out, '{')
		for i, field := range n.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = field.Value.appendJSON(append(appendScalar(out, field.Key), ':'))
		}
		return append(out, '}')
	default:
		return appendScalar(out, n.Value)
	}
}

func appendScalar(out []byte, value any) []byte {
	encoded, _ := json.Marshal(value) // Parse admits no scalar that JSON cannot hold.
	return append(out, encoded...)
}
