package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
)

var (
	journalUse = regexp.MustCompile(`\benv\.mock\.`)
	// A flow that asks whether it has a mock was written for live models too.
	journalTest = regexp.MustCompile(`\benv\??\.(mock\b($|[^.])|providerMode\b)`)
)

// needsOtherMock returns why the lane's provider cannot give the scenario its answers or its proof, or "".
func (s *Scenario) needsOtherMock(lane Capabilities) string {
	var scripts map[string]json.RawMessage
	_ = json.Unmarshal(s.Mock, &scripts) // Lint reports a mock that is no map, and an unknown key.
	reason := ""
	for _, key := range slices.Sorted(maps.Keys(scripts)) {
		switch read, known := lane.MockKeys[key]; {
		case read:
			return ""
		case known:
			reason = fmt.Sprintf("needs a mock model that reads scenario.mock.%s, and the provider is %s", key, lane.ProviderMode)
		}
	}
	if reason == "" && lane.Live && s.mentions(journalUse) != "" && s.mentions(journalTest) == "" {
		return "needs a mock model's journal (env.mock), and the provider is " + lane.ProviderMode
	}
	return reason
}
