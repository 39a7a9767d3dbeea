package flow

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/flow/script"
)

// Helper describes a function or object that flows can name.
type Helper struct {
	// Name is the path that an action calls, such as "sleep" or "state.addInboundMessage".
	Name string
	// Signature is the parameter list with its defaults, such as "(ms)". It is empty for an object or constant.
	Signature string
	// Options gives, by argument position from 0, every key that a map in that position may have.
	// A position that is not listed takes anything.
	Options map[int][]string
	Doc     string
	Group   string
	// AliasOf names the helper that this one is another name for.
	AliasOf string
	// Generic marks the transport helpers that work on every channel and that new scenarios should use.
	Generic bool
	// Async is true for a function that returns a promise.
	Async bool
}

// helper is one entry of the registry. With neither fn nor value it documents a global of package script.
type helper struct {
	name, signature, doc string
	// aliases are compatibility names.
	aliases []string
	generic bool
	// check marks a function that fails when the Gateway misbehaves, so that calling it proves something.
	check bool
	// quiet marks a check that waits for nothing to happen, and onlyEnds one that sees a turn end but not what came of it.
	quiet, onlyEnds bool
	// fn is a Go function of an optional *session, an optional context and the arguments, which script decodes.
	// It returns a result, an error or both. One that takes a context gives a promise, unless it is blocking.
	fn       any
	blocking bool
	// promised makes a function return a promise even though it takes no context.
	promised bool
	// value gives an object or a constant.
	value func(*session) any

	group, aliasOf string
}

// awaitsBot reports whether the helper waits until the bot has done something.
func (h helper) awaitsBot() bool {
	return h.check && !h.quiet && (strings.Contains(h.name, "waitFor") || h.name == "askForMarker")
}

var registry = map[string]helper{}

// register adds a group of helpers. Each group's file calls it from an init function.
func register(group string, helpers ...helper) {
	add := func(h helper) {
		if _, taken := registry[h.name]; taken {
			panic("flow helper registered twice: " + h.name)
		}
		registry[h.name] = h
	}
	for _, h := range helpers {
		h.group = group
		add(h)
		alias := h
		alias.aliasOf, alias.generic = h.name, false
		for _, alias.name = range h.aliases {
			add(alias)
		}
	}
}

// Helpers returns everything that flows can name beyond JavaScript's own globals, sorted by name.
func Helpers() []Helper {
	helpers := make([]Helper, 0, len(registry))
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		helpers = append(helpers, registry[name].describe())
	}
	return helpers
}

// Lookup returns the helper with the given name or dotted path. A transport action's payload is the first
// argument of "transport." and its name.
func Lookup(name string) (Helper, bool) {
	h, ok := registry[name]
	return h.describe(), ok
}

func (h helper) describe() Helper {
	described := Helper{Name: h.name, Signature: h.signature, Doc: h.doc, Group: h.group, AliasOf: h.aliasOf, Generic: h.generic}
	if h.fn == nil {
		return described
	}
	shape := shapeOf(reflect.TypeOf(h.fn))
	described.Async = shape.context && !h.blocking || h.promised
	described.Options = map[int][]string{}
	for position, param := range shape.params {
		if keys := script.Keys(param); keys != nil {
			described.Options[position] = keys
		}
	}
	return described
}
