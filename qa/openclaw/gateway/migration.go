package gateway

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/clawqa/clawqa/qa/verdict"
)

// checkMigration refuses a Gateway that started only by dropping part of the scenario's config, as it does
// with the keys of a retired feature. A flow that checks that the feature keeps quiet would pass.
func (g *Gateway) checkMigration() error {
	patch := g.options.Layers.Setup.ConfigPatch
	if len(patch) == 0 {
		return nil
	}
	migrated, err := g.configIn(tempRoot)
	if err != nil {
		return &verdict.Failure{Reason: verdict.ReasonRunnerFault, Message: "read the config after the boot: " + err.Error()}
	}
	if dropped := droppedKeys(patch, g.writtenConfig(), migrated, g.Logs()); len(dropped) > 0 {
		return &verdict.Failure{Reason: verdict.ReasonConfigRejected, Message: fmt.Sprintf(
			"the Gateway dropped %s from its config as it started, so the scenario's gatewayConfigPatch is not in effect", strings.Join(dropped, ", "))}
	}
	return nil
}

// droppedKeys returns the keys of patch that were written and are gone, unless the log says where they moved.
func droppedKeys(patch, written, migrated object, log string) (dropped []string) {
	// The Gateway reports "Moved a.b → c.d" inside a box that wraps long lines.
	log = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '│' {
			return -1
		}
		return r
	}, log)
	var walk func(prefix string, patch, written, migrated object)
	walk = func(prefix string, patch, written, migrated object) {
		for _, key := range slices.Sorted(maps.Keys(patch)) {
			switch path := prefix + key; {
			case written[key] == nil || strings.Contains(log, path+"→"):
			case migrated[key] == nil && !strings.Contains(log, "Moved"+path+"."):
				dropped = append(dropped, path)
			case migrated[key] == nil || objectAt(migrated, key) != nil:
				walk(path+".", objectAt(patch, key), objectAt(written, key), objectAt(migrated, key))
			}
		}
	}
	walk("", patch, written, migrated)
	return dropped
}
