package prepare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/yamldoc"
	"github.com/clawqa/clawqa/qa/openclaw/mergepatch"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/scenario/rehearsal"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// rehearsals returns a run's rehearsals, and the selected entries that are left for its two sides. A user's pairs go
// into the rehearsal. If nothing else is selected they also run on each side, so that there is something to compare.
func rehearsals(spec *v1alpha1.QASuiteSpec, selected []Entry, baseline, candidate Inputs) (entries, rest []Entry, err error) {
	made := rehearsal.Script{Doctor: spec.CompareWith.Repair == v1alpha1.RepairDoctor}
	if lane, _ := LaneOf(spec.LabSettings); lane.Driver != transport.DefaultDriver { // Suite has found the lane.
		made.SuiteChannel = lane.Channel
	}
	own := made
	own.OwnState, own.Files = true, rehearsal.Own()

	var checkout *catalog.Checkout
	for _, entry := range selected {
		if s := entry.Scenario; s.IsPair() {
			made.Files, checkout = append(made.Files, rehearsal.File{Source: s.Source, Text: s.Text}), cmp.Or(checkout, s.Checkout)
		} else {
			rest = append(rest, entry)
		}
	}
	if len(rest) == 0 {
		rest = selected
	}
	made.Files = append(made.Files, rehearsal.Made(len(baseline.Plugins) > 0)...)

	files := []*catalog.Scenario{RehearsalFile(rehearsal.ID, made.Encode(), checkout)}
	if len(files[0].Text) > yamldoc.MaxFileBytes {
		return nil, nil, refusal(verdict.ReasonScenarioInvalid, fmt.Errorf("the pairs of a rehearsal may have %d KiB together", yamldoc.MaxFileBytes>>10))
	}
	if spec.CompareWith.StateFrom != nil {
		files = append(files, RehearsalFile(rehearsal.OwnStateID, own.Encode(), nil))
	}
	for _, file := range files {
		entry := Entry{Scenario: file, Rehearsal: true, Isolated: true, Retries: int(spec.Retries), BaselineInputs: baseline.Files}.given(candidate)
		if entry.Setup, err = entry.sharedSetup(RehearsalSettings(spec)); err != nil {
			return nil, nil, err
		}
		entries = append(entries, entry)
	}
	return entries, rest, nil
}

// RehearsalFile returns what stands for a scenario's file in a rehearsal's entry.
func RehearsalFile(id, script string, checkout *catalog.Checkout) *catalog.Scenario {
	title := "The candidate works on the state that the baseline has left"
	if id == rehearsal.OwnStateID {
		title = "The candidate works on a copy of your own state"
	}
	return &catalog.Scenario{ID: id, Title: title, Source: rehearsal.Source + id, Text: script, Checkout: checkout}
}

// RehearsalSettings returns those of a rehearsal's lab. Whatever the suite's lane, it has the mock model and the default
// channel, so it needs no account and no network.
func RehearsalSettings(spec *v1alpha1.QASuiteSpec) v1alpha1.LabSettings {
	settings := spec.Side(false)
	settings.Provider, settings.Transport = v1alpha1.Provider{Mode: provider.DefaultMode}, v1alpha1.Transport{Driver: transport.DefaultDriver}
	settings.Credentials, settings.Egress = nil, nil
	return settings
}

// rehearsalSetup joins the set-ups of the pairs, which share their Gateways.
func rehearsalSetup(file *catalog.Scenario) catalog.Setup {
	script, pairs, _ := rehearsal.Decode(file.Text) // The runner says what is wrong with it.
	all := catalog.Setup{Rehearsal: true, OwnState: script.OwnState, SuiteChannel: script.SuiteChannel, Checkout: file.Checkout}
	for _, pair := range pairs {
		one := needs.Setup(pair)
		all.Plugins = slices.Compact(slices.Sorted(slices.Values(append(all.Plugins, one.Plugins...))))
		all.ConfigPatch = joinPatches(all.ConfigPatch, one.ConfigPatch)
		all.AgentRuntime, all.TransportPolicy = cmp.Or(all.AgentRuntime, one.AgentRuntime), cmp.Or(all.TransportPolicy, one.TransportPolicy)
		all.ControlUI, all.Browser = all.ControlUI || one.ControlUI, all.Browser || one.Browser
		if env := maps.Clone(one.GatewayRuntime.Env); env != nil {
			maps.Copy(env, all.GatewayRuntime.Env)
			all.GatewayRuntime.Env = env
		}
	}
	return all
}

// joinPatches keeps the nulls of both, which mergepatch.Apply would carry out.
func joinPatches(first, second map[string]any) map[string]any {
	joined := mergepatch.Copy(first)
	for key, value := range second {
		inFirst, _ := first[key].(map[string]any)
		if inSecond, isMap := value.(map[string]any); isMap && inFirst != nil {
			value = joinPatches(inFirst, inSecond)
		}
		joined[key] = value
	}
	return joined
}
