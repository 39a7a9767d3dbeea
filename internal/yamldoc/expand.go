package yamldoc

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// expander copies a parsed tree with its aliases expanded, and stops at the first limit that it passes.
// An anchor that holds its own alias ends at the depth limit.
type expander struct {
	size *Size
	// scale multiplies the limits.
	scale int
}

func (e expander) expand(source *yaml.Node, depth int) (*Node, error) {
	if source.Kind == yaml.AliasNode {
		return e.expand(source.Alias, depth)
	}
	if err := e.count(source); err != nil {
		return nil, err
	}
	node := &Node{Line: source.Line, Anchored: source.Anchor != ""}
	if source.Kind == yaml.ScalarNode {
		value, err := scalar(source)
		node.Value, node.Text = value, source.Value
		if _, isText := value.(string); isText && source.Style == 0 && len(source.LineComment) > 1 && source.LineComment[1] != ' ' {
			node.CutOff = source.LineComment
		}
		return node, err
	}
	if depth > MaxDepth {
		return nil, &Error{Line: source.Line, Message: errTooDeep.Error()}
	}
	if source.Kind == yaml.MappingNode {
		fields, err := e.fields(source, depth)
		node.Kind, node.Fields = Map, fields
		return node, err
	}
	node.Kind = List
	for _, child := range source.Content {
		item, err := e.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		node.Items = append(node.Items, item)
	}
	return node, nil
}

func (e expander) count(source *yaml.Node) error {
	e.size.Values++
	e.size.Bytes += len(source.Value)
	if e.size.Values > e.scale*MaxValues || e.size.Bytes > e.scale*MaxExpandedBytes {
		return &Error{Line: source.Line, Message: fmt.Sprintf(
			"with its aliases expanded, the document is past the limit of %d values or %d KiB", e.scale*MaxValues, e.scale*MaxExpandedBytes>>10)}
	}
	return nil
}

// fields applies merge keys: a map's own keys win over merged ones, and an earlier merged map over a later one.
func (e expander) fields(source *yaml.Node, depth int) ([]Field, error) {
	var own, merged []Field
	lines := map[string]int{}
	for pair := range slices.Chunk(source.Content, 2) {
		key, err := e.expand(pair[0], depth+1)
		if err != nil {
			return nil, err
		}
		value, err := e.expand(pair[1], depth+1)
		if err != nil {
			return nil, err
		}
		line := pair[0].Line
		switch {
		case key.Kind != Scalar:
			return nil, &Error{Line: line, Message: "a key must be text; quote a value that starts with { or ["}
		case key.Text == "<<" && pair[0].Style&quoted == 0:
			maps := []*Node{value}
			if value.Kind == List {
				maps = value.Items
			}
			for _, m := range maps {
				if m.Kind != Map {
					return nil, &Error{Line: line, Message: "<< takes a map or a list of maps"}
				}
				merged = append(merged, m.Fields...)
			}
		case lines[key.Text] != 0:
			return nil, &Error{Line: line, Message: fmt.Sprintf("key %.80q is already set on line %d", key.Text, lines[key.Text])}
		default:
			lines[key.Text] = line
			own = append(own, Field{Line: line, Key: key.Text, Value: value})
		}
	}
	var fields []Field
	for _, field := range merged {
		if lines[field.Key] == 0 {
			lines[field.Key] = field.Line
			fields = append(fields, field)
		}
	}
	return append(fields, own...), nil
}

const quoted = yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle | yaml.LiteralStyle | yaml.FoldedStyle

var (
	decimal   = regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)
	octalHex  = regexp.MustCompile(`^0(o[0-7]+|x[0-9a-fA-F]+)$`)
	nonFinite = regexp.MustCompile(`^([-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
)

// scalar applies YAML 1.2's core schema, as OpenClaw does. The library's own rules keep parts of YAML 1.1:
// they would read 2026-01-02 as a time, 010 as eight and 1_000 as a number.
func scalar(source *yaml.Node) (any, error) {
	text := source.Value
	if source.Style&yaml.TaggedStyle != 0 || source.Tag == "!" {
		switch source.Tag {
		case "!!str":
			return text, nil
		case "!!int", "!!float", "!!bool", "!!null":
		default:
			return nil, &Error{Line: source.Line, Message: fmt.Sprintf(
				"%.80q is read as a YAML tag; quote a value that starts with !", source.Tag)}
		}
	} else if source.Style&quoted != 0 {
		return text, nil
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil, nil
	case "true", "True", "TRUE":
		return true, nil
	case "false", "False", "FALSE":
		return false, nil
	}
	number := math.Inf(1)
	switch {
	case decimal.MatchString(text):
		number, _ = strconv.ParseFloat(text, 64) // Out of range gives an infinity.
	case octalHex.MatchString(text):
		if whole, err := strconv.ParseUint(text, 0, 64); err == nil {
			number = float64(whole)
		}
	case !nonFinite.MatchString(text):
		return text, nil
	}
	if math.IsInf(number, 0) {
		return nil, &Error{Line: source.Line, Message: fmt.Sprintf("%.40s is not a number that JSON can hold; quote it", text)}
	}
	return number, nil
}
