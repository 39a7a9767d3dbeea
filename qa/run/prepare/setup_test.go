package prepare_test

import (
	"testing"

	"github.com/clawqa/clawqa/qa/openclaw/needs"
)

func TestALivePatchSharesALabOnlyWithTheLabsOwnConfigAndChannel(t *testing.T) {
	const selection = "select: {ids: [channel-chat-baseline, message-action-lifecycle]}"
	for settings, wantShared := range map[string]bool{
		"concurrency: 1": true,
		"gateway: {configPatch: 'gateway: {reload: {mode: \"off\"}}'}": false,
		"gateway: {env: [{name: OPENCLAW_NIX_MODE, value: '1'}]}":      false,
		"gateway: {configFrom: {configMap: {name: c}}}":                false,
		"gateway: {plugins: [{id: mine, path: /mine}]}":                false,
		"transport: {driver: crabline, channel: matrix}":               false,
	} {
		run, err := withInputs(t, "{"+selection+", "+settings+"}", map[string]keys{"c": {"c": "{}"}})
		if err != nil {
			t.Fatalf("%s: %v", settings, err)
		}
		plain, patched := run.Entries[0], run.Entries[1]
		if shared := plain.Setup == patched.Setup; shared != wantShared {
			t.Errorf("%s: the set-ups are %s and %s", settings, plain.Setup, patched.Setup)
		}
		if patch := patched.LabSetup().ConfigPatch; len(patch) == 0 || !needs.IsLivePatch(patch) {
			t.Errorf("%s: a lab that the scenario opens would boot with the patch %v", settings, patch)
		}
	}
}

func TestEachSideDecidesForItselfWhetherPatchesAreLive(t *testing.T) {
	run, err := withInputs(t, `{select: {ids: [message-action-lifecycle]}, compareWith: {gateway: {configPatch: 'a: 1'}}}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	baseline, candidate := run.Entries[0].Setup, run.Entries[1].Setup
	if baseline != `{"configPatch":{"tools":{"alsoAllow":["message"]}},"baseline":true}` || candidate != `{}` {
		t.Errorf("the baseline has %s and the candidate %s", baseline, candidate)
	}
}
