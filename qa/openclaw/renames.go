package openclaw

import (
	"maps"
	"slices"
	"strings"
)

// Rename is a config key that moved and kept its meaning. The Gateway migrates it in its file at a start, but
// refuses it over RPC, which is how flows change the config.
type Rename struct{ Old, Current string }

// MoveOldKeys moves the renamed keys of a config or a patch, in place, and returns those that it found.
// A null moves too, and still deletes.
func (p *Profile) MoveOldKeys(config map[string]any) (moved []Rename) {
	for _, rename := range p.Renames {
		from, oldKey := parentOf(config, rename.Old)
		value, used := from[oldKey]
		if !used {
			continue
		}
		delete(from, oldKey)
		to, keys := config, strings.Split(rename.Current, ".")
		for _, key := range keys[:len(keys)-1] {
			if _, isMap := to[key].(object); !isMap {
				to[key] = object{}
			}
			to, _ = to[key].(object)
		}
		to[keys[len(keys)-1]], moved = value, append(moved, rename)
	}
	return moved
}

// OldKeys returns, by dotted path, the values that an older release's config would have had under keys that this
// one lacks. Each path's parent is a map of the config.
func (p *Profile) OldKeys(config map[string]any) map[string]any {
	old := object{}
	add := func(path string, value any) {
		if parent, key := parentOf(config, path); parent != nil && parent[key] == nil && value != nil {
			old[path] = value
		}
	}
	for _, rename := range p.Renames {
		parent, key := parentOf(config, rename.Current)
		add(rename.Old, parent[key])
	}
	if list := agentList(config); list != nil {
		add("agents.list", list)
	}
	return old
}

func agentList(config object) (list []object) {
	agents, key := parentOf(config, "agents.entries")
	entries, _ := agents[key].(object)
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		agent := object{"id": id}
		settings, _ := entries[id].(object)
		maps.Copy(agent, settings)
		list = append(list, agent)
	}
	return list
}

// parentOf returns the map that holds a dotted path's last key, and that key. The map is nil if there is none.
func parentOf(config object, path string) (object, string) {
	keys := strings.Split(path, ".")
	for _, key := range keys[:len(keys)-1] {
		config, _ = config[key].(object)
	}
	return config, keys[len(keys)-1]
}
