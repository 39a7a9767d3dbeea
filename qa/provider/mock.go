package provider

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/pattern"
	"github.com/clawqa/clawqa/internal/spelling"
)

// Scripted is the optional part of a Provider whose answers a scenario can script.
type Scripted interface {
	// MockKey is the key of scenario.mock that holds the script.
	MockKey() string
	// CheckMock returns the problems of a scenario.mock that has only that key. It evaluates nothing, and
	// compiles patterns only through the budget.
	CheckMock(mock []byte, budget *pattern.File) []Problem
}

// Problem is one fault in a scenario.mock value.
type Problem struct {
	// Path holds the keys and list indexes that lead from scenario.mock to the fault.
	Path    []string
	Message string
}

// String gives the problem as "dotted.path: message".
func (p Problem) String() string {
	if len(p.Path) == 0 {
		return p.Message
	}
	return strings.Join(p.Path, ".") + ": " + p.Message
}

func scripted() map[string]Scripted {
	byKey := map[string]Scripted{}
	for _, p := range registry {
		if s, ok := p.(Scripted); ok {
			byKey[s.MockKey()] = s
		}
	}
	return byKey
}

// MockKeys maps each key that scenario.mock may have to whether p reads it.
func MockKeys(p Provider) map[string]bool {
	keys := map[string]bool{}
	for key := range scripted() {
		own, ok := p.(Scripted)
		keys[key] = ok && own.MockKey() == key
	}
	return keys
}

// OwnMock returns the part of a scenario.mock that p reads, or nil.
func OwnMock(p Provider, mock json.RawMessage) []byte {
	var scripts map[string]json.RawMessage
	if s, ok := p.(Scripted); ok && json.Unmarshal(mock, &scripts) == nil && scripts[s.MockKey()] != nil {
		return mockOf(s.MockKey(), scripts)
	}
	return nil
}

// CheckMock returns the problems of a scenario.mock, whichever providers it scripts.
func CheckMock(mock json.RawMessage, budget *pattern.File) (problems []Problem) {
	var scripts map[string]json.RawMessage
	readers := scripted()
	known := slices.Sorted(maps.Keys(readers))
	if json.Unmarshal(mock, &scripts) != nil {
		return []Problem{{Message: "must be a map with " + strings.Join(known, " or ")}}
	}
	for _, key := range slices.Sorted(maps.Keys(scripts)) {
		if reader, ok := readers[key]; ok {
			problems = append(problems, reader.CheckMock(mockOf(key, scripts), budget)...)
		} else {
			problems = append(problems, Problem{Path: []string{key}, Message: "unknown key" + spelling.Hint(key, known)})
		}
	}
	return problems
}

func mockOf(key string, scripts map[string]json.RawMessage) []byte {
	mock, _ := json.Marshal(map[string]json.RawMessage{key: scripts[key]}) // It was decoded from JSON.
	return mock
}
