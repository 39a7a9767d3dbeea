package lint

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/internal/spelling"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// names.json is written by `go generate ./qa/flow`, so that linting needs no JavaScript engine.
//
//go:embed names.json
var namesJSON []byte

// nameTable holds the names that a flow can use.
type nameTable struct {
	// Globals are JavaScript's own.
	Globals []string
	// Helpers gives each helper's option keys, by the position of the argument that takes them.
	Helpers map[string]map[int][]string
}

var table = sync.OnceValue(func() (names nameTable) {
	if err := json.Unmarshal(namesJSON, &names); err != nil {
		panic(err) // The file is embedded, and any test of this package reads it.
	}
	return names
})

// members gives the names under each dotted path of the flow runtime; "" has the top-level ones.
var members = sync.OnceValue(func() map[string][]string {
	members := map[string][]string{}
	for _, helper := range slices.Sorted(maps.Keys(table().Helpers)) {
		for path := helper; path != ""; {
			parent, name := splitPath(path)
			if !slices.Contains(members[parent], name) {
				members[parent] = append(members[parent], name)
			}
			path = parent
		}
	}
	members[""] = append(members[""], "vars", "arguments")
	members[""] = append(members[""], table().Globals...)
	return members
})

// scope is the variables that a flow sets anywhere. Order is ignored, since loops and branches make it unknowable.
type scope struct {
	variables map[string]bool
	// open is true if the flow may also set variables whose names it computes.
	open bool
}

var (
	identifier  = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	varsMention = regexp.MustCompile(`\bvars\b(?:\??\.([\pL_$][\pL\pN_$]*))?`)
)

func scopeOf(f *catalog.Flow) scope {
	s := scope{variables: map[string]bool{}}
	set := func(names ...string) {
		for _, name := range names {
			s.variables[name] = true
		}
	}
	inValue := func(v catalog.Value) {
		for _, mention := range varsMention.FindAllStringSubmatch(v.Source, -1) {
			set(mention[1])
			s.open = s.open || mention[1] == ""
		}
	}
	for _, step := range f.Steps {
		catalog.WalkActions(step.Actions, func(action catalog.Action) {
			switch a := action.(type) {
			case *catalog.Call:
				set(a.SaveAs)
			case *catalog.Set:
				set(a.Name)
			case *catalog.ForEach:
				set(a.Item, a.Index)
			case *catalog.Try:
				set(a.CatchAs)
			case *catalog.Transport:
				set(a.SaveAs)
			}
			for _, operand := range catalog.Operands(action) {
				operand.Walk(inValue)
			}
		})
		if step.Details != nil {
			inValue(step.Details.Value())
		}
	}
	delete(s.variables, "")
	return s
}

func (s scope) has(name string) bool {
	return s.variables[name] || slices.Contains(members()[""], name)
}

func (s scope) names() []string {
	return append(slices.Sorted(maps.Keys(s.variables)), members()[""]...)
}

func rootOf(path string) string {
	root, _, _ := strings.Cut(path, ".")
	return root
}

func splitPath(path string) (parent, name string) {
	i := strings.LastIndex(path, ".")
	return path[:max(i, 0)], path[i+1:]
}

// checkCall judges a call action, or a call inside an expression, which may itself be guarded.
func (c *checker) checkCall(at place, call call, isAction bool) {
	root := rootOf(call.path)
	parent, name := splitPath(call.path)
	siblings := members()[parent]
	switch {
	case c.full() || c.scope.variables[root]:
	case !c.scope.has(root):
		names := c.scope.names()
		sure := isTypo(root, names) || isAction && !at.optional
		if isAction || root == call.path {
			c.reportUnknown(errorIf(sure && !c.scope.open), isTypo(root, names), at, "unknown helper %.80q%s", root, spelling.Hint(root, names))
		}
	case len(siblings) > 0 && !slices.Contains(siblings, name) && !slices.Contains(objectMethods, name):
		sure := isTypo(name, siblings) && !at.optional || isAction && (!at.optional || isTypo(name, siblings))
		c.reportUnknown(errorIf(sure), isTypo(name, siblings), at, "%s has no %.80q%s", parent, name, spelling.Hint(name, siblings))
	default:
		c.checkOptions(at, call.path, call)
	}
}

// objectMethods are what every object or function has, beyond the members that the registry lists.
var objectMethods = []string{"bind", "call", "apply", "toString", "hasOwnProperty"}

// checkOptions refuses an unknown option that is misspelt, or that would make a wait or an assertion weaker than its
// author believes. Any other ends only its own scenario, when the run gets there.
func (c *checker) checkOptions(at place, title string, call call) {
	options := table().Helpers[call.path]
	_, name := splitPath(call.path)
	checks := strings.HasPrefix(name, "wait") || strings.HasSuffix(name, "Wait") || strings.HasPrefix(name, "assert")
	for _, position := range slices.Sorted(maps.Keys(options)) {
		known, given := options[position], call.options[position]
		unused := slices.DeleteFunc(slices.Clone(known), func(key string) bool {
			return slices.ContainsFunc(given, func(o option) bool { return o.key == key })
		})
		for _, o := range given {
			if c.full() || slices.Contains(known, o.key) {
				continue
			}
			advice := cmp.Or(spelling.Hint(o.key, unused), "; its options are "+strings.Join(known, ", "))
			c.reportUnknown(errorIf(checks || isTypo(o.key, unused)), true, at.at(cmp.Or(o.line, at.line)),
				"%s has no option %.80q%s", title, o.key, advice)
		}
	}
}

// checkPath judges a name that is read. It only warns: a transport may set variables, and a key may be optional.
func (c *checker) checkPath(at place, path string) {
	root := rootOf(path)
	config := c.scenario.Execution.Config
	switch parent, key := splitPath(path); {
	case c.full():
	case !c.scope.has(root):
		if !c.scope.open {
			c.reportf(Warning, at, "nothing sets %.80q%s", root, spelling.Hint(root, c.scope.names()))
		}
	case parent == "config" && !c.scope.variables[root] && len(config) <= maxFindings:
		if _, set := config[key]; !set {
			if keys := slices.Sorted(maps.Keys(config)); isTypo(key, keys) {
				c.reportf(Warning, at, "config has no %.80q%s", key, spelling.Hint(key, keys))
			}
		}
	}
}
