package userconfig

import (
	"maps"
	"slices"
	"strings"
)

type object = map[string]any

// at returns nil if there is no object at that path.
func at(value object, keys ...string) object {
	for _, key := range keys {
		value, _ = value[key].(object)
	}
	return value
}

func text(value any) string {
	s, _ := value.(string)
	return s
}

func list(value any) []any {
	elements, _ := value.([]any)
	return elements
}

// objects returns the objects in a list.
func objects(value any) (found []object) {
	for _, element := range list(value) {
		if member, ok := element.(object); ok {
			found = append(found, member)
		}
	}
	return found
}

func keysOf[V any](members map[string]V) []string { return slices.Sorted(maps.Keys(members)) }

// visit calls see for each member of each object, from the top down. The members of a list have the list's path.
func visit(value any, path string, see func(holder object, key, path string)) {
	for _, element := range list(value) {
		visit(element, path, see)
	}
	holder, _ := value.(object)
	for _, key := range keysOf(holder) {
		below := join(path, key)
		see(holder, key, below)
		visit(holder[key], below, see)
	}
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func below(path string, keys []string) (paths []string) {
	for _, key := range keys {
		paths = append(paths, join(path, key))
	}
	return paths
}
