package prepare

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
)

// SharedSetup turns a catalog.Setup as JSON into the text that is equal for all that can share a lab with these
// settings. That leaves out a live patch: a lab boots with its first scenario's, and its runner swaps it for the next one's.
func SharedSetup(settings v1alpha1.LabSettings, setupJSON string) string {
	if !strings.Contains(setupJSON, `"configPatch"`) || !takesLivePatches(settings) {
		return setupJSON
	}
	var setup catalog.Setup
	if json.Unmarshal([]byte(setupJSON), &setup) != nil || !needs.IsLivePatch(setup.ConfigPatch) {
		return setupJSON
	}
	setup.ConfigPatch = nil
	shared, _ := json.Marshal(setup) // It came from JSON.
	return string(shared)
}

// takesLivePatches is false where a patch might not act as it does at a boot. Other channels' plugins may keep the
// config that they started with, and so may a user's; a user's config or environment may turn reloading off.
func takesLivePatches(settings v1alpha1.LabSettings) bool {
	gateway := settings.Gateway
	return cmp.Or(settings.Transport.Driver, transport.DefaultDriver) == transport.DefaultDriver &&
		gateway.ConfigFrom == nil && gateway.ConfigPatch == "" && len(gateway.Plugins)+len(gateway.Env) == 0
}

// LabSetup is what the entry asks of a lab that it opens.
func (e Entry) LabSetup() catalog.Setup {
	if e.Rehearsal {
		return rehearsalSetup(e.Scenario)
	}
	setup := needs.Setup(e.Scenario)
	setup.Baseline = e.Baseline
	return setup
}

// LabSettings returns those of a lab that the entry opens.
func (e Entry) LabSettings(spec *v1alpha1.QASuiteSpec) v1alpha1.LabSettings {
	if e.Rehearsal {
		return RehearsalSettings(spec)
	}
	settings := spec.Side(e.Baseline)
	if lane, found := transport.WithRealIDs(e.Scenario.Execution.OnPlugin()); found {
		settings.Transport, settings.Credentials = v1alpha1.Transport{Driver: lane.Driver, Channel: lane.Channel}, nil
	}
	return settings
}

func (e Entry) sharedSetup(settings v1alpha1.LabSettings) (string, error) {
	setup, err := json.Marshal(e.LabSetup())
	if err != nil {
		return "", fmt.Errorf("%s: %w", e.Scenario.Source, err)
	}
	return SharedSetup(settings, string(setup)), nil
}
