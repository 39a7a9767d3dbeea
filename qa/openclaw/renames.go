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
		if move(config, rename.Old, rename.Current) {
			moved = append(moved, rename)
		}
	}
	return moved
}

// Respell rewrites, in place, a config or a patch that has the newest release's names with those of this release, and returns it.
func (p *Profile) Respell(config map[string]any) map[string]any {
	for _, rename := range p.EarlierKeys {
		move(config, rename.Current, rename.Old)
	}
	if list := agentList(config); p.AgentsInList && list != nil {
		agents, key := parentOf(config, "agents.entries")
		delete(agents, key)
		agents["list"] = list
	}
	return config
}

// Fit is Respell for the lab's own settings, and also drops those that this release lacks and adds those that it demands.
func (p *Profile) Fit(config map[string]any) map[string]any {
	p.Respell(config)
	for _, path := range p.MissingKeys {
		remove(config, strings.Split(path, "."))
	}
	for path, value := range p.RequiredKeys {
		if parent, key := parentOf(config, path); parent != nil {
			parent[key] = value
		}
	}
	return config
}

// move says whether the config had the key. It leaves no empty map where the key was, since that map may be unknown too.
func move(config object, fromPath, toPath string) bool {
	from, fromKey := parentOf(config, fromPath)
	value, used := from[fromKey]
	if !used {
		return false
	}
	remove(config, strings.Split(fromPath, "."))
	to, keys := config, strings.Split(toPath, ".")
	for _, key := range keys[:len(keys)-1] {
		if _, isMap := to[key].(object); !isMap {
			to[key] = object{}
		}
		to, _ = to[key].(object)
	}
	to[keys[len(keys)-1]] = value
	return true
}

// remove deletes the keys at a path, and each map that this leaves empty.
func remove(value any, path []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			remove(item, path[1:])
		}
	case object:
		for key, member := range value {
			if key != path[0] && path[0] != "*" {
				continue
			}
			inner, _ := member.(object)
			hadKeys := len(inner) > 0
			if len(path) > 1 {
				remove(member, path[1:])
			}
			if len(path) == 1 || hadKeys && len(inner) == 0 {
				delete(value, key)
			}
		}
	}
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

func agentList(config object) (list []any) {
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
