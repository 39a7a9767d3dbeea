package userconfig

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/qa/openclaw"
)

// Includes are the top-level keys of a config that hold an $include, at any depth. One at the very top is its own key.
// A Gateway migrates less in a config that has any.
type Includes []string

func includesIn(config any) (keys Includes) {
	top, _ := config.(object)
	for _, key := range keysOf(top) {
		if key == includeKey || hasInclude(top[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}

func hasInclude(value any) bool {
	members, _ := value.(object)
	return members[includeKey] != nil || slices.ContainsFunc(slices.AppendSeq(slices.Clip(list(value)), maps.Values(members)), hasInclude)
}

// Files returns, by name, a config's main file and one for each part that it is to include.
func (i Includes) Files(config map[string]any) (map[string][]byte, error) {
	var top any = maps.Clone(config)
	contents := map[string]any{}
	include := func(part any) object {
		name := fmt.Sprintf("included-%d.json", len(contents)+1)
		contents[name] = part
		return object{includeKey: name}
	}
	for _, key := range i {
		if config[key] != nil {
			top.(object)[key] = include(config[key])
		}
	}
	if slices.Contains(i, includeKey) {
		top = include(top)
	}
	contents[openclaw.ConfigFile] = top
	files := map[string][]byte{}
	for name, content := range contents {
		var err error
		if files[name], err = json.MarshalIndent(content, "", "  "); err != nil {
			return nil, err
		}
	}
	return files, nil
}
