package catalog

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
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
	if reason == "" && lane.Live && (s.assumesMock() || s.readsModelInput()) {
		return "needs a mock model's journal (env.mock), and the provider is " + lane.ProviderMode
	}
	return reason
}

// assumesMock reports whether the flow uses env.mock and never asks if there is one. A flow that asks was written
// for live models too.
func (s *Scenario) assumesMock() (assumes bool) {
	for _, path := range s.Names().Paths {
		switch {
		case path.Assumes("env.mock"):
			assumes = true
		case path.Has("env.mock") || path.Has("env.providerMode"):
			return false
		}
	}
	return assumes
}

func (s *Scenario) readsModelInput() bool {
	return slices.ContainsFunc(s.Flow.Steps, func(step StepDefinition) bool {
		return slices.ContainsFunc(step.Actions, func(action Action) bool {
			turn, is := action.(*Turn)
			return is && len(turn.Expect.ModelGets)+len(turn.Expect.ModelLacks) > 0
		})
	})
}
