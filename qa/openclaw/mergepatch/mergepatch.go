// Package mergepatch merges Gateway config patches by OpenClaw's rules.
package mergepatch

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

// Parse reads a patch written as YAML or JSON, within yamldoc's limits. Nulls are kept, numbers are float64,
// and blank text is an empty patch.
func Parse(text string) (map[string]any, error) {
	doc, err := yamldoc.Parse([]byte(text))
	switch {
	case err != nil:
		return nil, err
	case doc.Root == nil:
		return map[string]any{}, nil
	case doc.Root.Kind != yamldoc.Map:
		return nil, &yamldoc.Error{Line: doc.Root.Line, Message: "a config patch must be a map of keys to values"}
	}
	return doc.Root.PlainMap(), nil
}

// Apply returns base with patch merged in. The result shares no map[string]any or []any with either, and only
// those two types are merged into.
//
// Maps merge recursively, null removes a key, and scalars replace. A list replaces a list too, unless every
// existing element is a map with an id: then elements merge by id, and the rest are appended.
func Apply(base, patch map[string]any) map[string]any {
	result := make(map[string]any, len(base)+len(patch))
	for key, value := range base {
		if _, patched := patch[key]; !patched || ignored(key) {
			result[key] = clone(value)
		}
	}
	for key, value := range patch {
		if value != nil && !ignored(key) {
			result[key] = merge(base[key], value)
		}
	}
	return result
}

// Copy returns a config or a patch that shares no map or list with the original. Nulls stay.
func Copy(config map[string]any) map[string]any { return clone(config).(map[string]any) }

// Equal reports whether two configs are the same as JSON, whatever Go types hold them.
func Equal(a, b map[string]any) bool {
	first, errA := json.Marshal(a)
	second, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

// ignored names the keys that would reach an object's prototype in the Gateway.
func ignored(key string) bool {
	return key == "__proto__" || key == "constructor" || key == "prototype"
}

func merge(base, patch any) any {
	switch patch := patch.(type) {
	case map[string]any:
		existing, _ := base.(map[string]any)
		return Apply(existing, patch)
	case []any:
		existing, isList := base.([]any)
		if isList && !slices.ContainsFunc(existing, func(element any) bool { return idOf(element) == "" }) {
			return mergeByID(existing, patch)
		}
	}
	return clone(patch)
}

func mergeByID(base, patch []any) []any {
	result := make([]any, len(base))
	positions := map[string]int{}
	for i, element := range base {
		result[i] = clone(element)
		positions[idOf(element)] = i
	}
	for _, element := range patch {
		id := idOf(element)
		if i, known := positions[id]; known {
			result[i] = merge(result[i], element)
			continue
		}
		if id != "" {
			positions[id] = len(result)
		}
		result = append(result, clone(element))
	}
	return result
}

func idOf(element any) string {
	fields, _ := element.(map[string]any)
	id, _ := fields["id"].(string)
	return id
}

func clone(value any) any {
	switch value := value.(type) {
	case map[string]any:
		copied := make(map[string]any, len(value))
		for key, field := range value {
			copied[key] = clone(field)
		}
		return copied
	case []any:
		copied := make([]any, len(value))
		for i, element := range value {
			copied[i] = clone(element)
		}
		return copied
	}
	return value
}

// RenameKey returns a copy of a patch in which a key has another name, at any depth. It keeps the nulls.
func RenameKey(patch map[string]any, from, to string) map[string]any {
	renamed := maps.Clone(patch)
	for key, value := range patch {
		if inner, isMap := value.(map[string]any); isMap {
			renamed[key] = RenameKey(inner, from, to)
		}
	}
	if value, found := renamed[from]; found {
		delete(renamed, from)
		renamed[to] = value
	}
	return renamed
}
