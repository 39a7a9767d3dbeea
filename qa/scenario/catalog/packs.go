package catalog

import (
	_ "embed"
	"encoding/json"
	"slices"

	"github.com/clawqa/clawqa/internal/yamldoc"
)

// OpenClaw defines its packs in its runner and not in its index.yaml, so its files arrive without them.
//
//go:embed openclaw_packs.json
var openClawPacksJSON []byte

func openClawPacks() (packs map[string][]string) {
	if err := json.Unmarshal(openClawPacksJSON, &packs); err != nil {
		panic("embedded openclaw_packs.json: " + err.Error())
	}
	return packs
}

// maxPackEntries bounds the work of matching an index's patterns against every id.
const maxPackEntries = 5000

// readPacks adds the packs of an index.yaml. Its other keys are for OpenClaw's runner.
func readPacks(source string, doc *yamldoc.Document, packs map[string][]string) Problems {
	index := entry{reader: &reader{source: source}, node: doc.Root, line: 1}
	if !index.isMap() {
		return index.problems
	}
	if scenario := index.get("scenario"); scenario.present() {
		scenario.failf("an index is never run as a scenario; give the file another name")
	}
	entries := 0
	for _, pack := range index.get("packs").fields() {
		if !pack.present() {
			pack.failf("must be a list of ids")
		}
		packs[pack.name] = pack.nonEmpty().texts()
		entries += len(packs[pack.name])
	}
	if entries > maxPackEntries {
		index.get("packs").failf("has more than the limit of %d entries", maxPackEntries)
	}
	return index.problems
}

// preferOwn resolves a pack's patterns against its own source, so that adding another source does not grow the
// pack. A member that matches nothing there is kept, and is looked up in the whole catalog.
func preferOwn(members, ownIDs []string) (resolved []string) {
	seen := map[string]bool{}
	for _, member := range members {
		ids := matchingIDs(member, ownIDs)
		if len(ids) == 0 {
			ids = []string{member}
		}
		for _, id := range ids {
			if !seen[id] {
				seen[id] = true
				resolved = append(resolved, id)
			}
		}
	}
	return slices.Clip(resolved)
}
