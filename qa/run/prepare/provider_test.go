package prepare_test

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

func TestAScenarioRunsOnlyOnAProviderThatCanServeIt(t *testing.T) {
	for _, c := range []struct{ scenario, assertion, runsOn string }{
		{"", "1 > 0", "aimock live-frontier mock-openai"},
		{"runtimeParityTier: live-only", "1 > 0", "live-frontier"},
		{"execution: {providerMode: mock-openai}", "1 > 0", "mock-openai"},
		{"mock: {rules: []}", "1 > 0", "mock-openai"},
		{"mock: {fixtures: []}", "1 > 0", "aimock"},
		{"mock: {rules: [], fixtures: []}", "1 > 0", "aimock mock-openai"},
		{"", "env.mock.baseUrl", "aimock mock-openai"},
		{"", "!env.mock || env.mock.baseUrl", "aimock live-frontier mock-openai"},
	} {
		text := "title: t\nscenario:\n  id: t\n  surface: dm\n  " + c.scenario + "\nflow: {steps: [{name: s, actions: [{assert: '" + c.assertion + "'}]}]}"
		for _, mode := range []string{"aimock", "live-frontier", "mock-openai"} {
			var spec v1alpha1.QASuiteSpec
			spec.Provider.Mode = mode
			run, refusal := prepare.Suite(&spec, []catalog.Source{prepare.Inline("t", text)})
			if refusal != nil {
				t.Fatal(refusal)
			}
			if reason := run.Entries[0].SkipReason; (reason == "") != strings.Contains(c.runsOn, mode) || reason != "" && !strings.Contains(reason, mode) {
				t.Errorf("%+v on %s: the reason to skip is %q", c, mode, reason)
			}
		}
	}
}

func TestAFieldThatTheModeWouldIgnoreIsRefused(t *testing.T) {
	for want, settings := range map[string]v1alpha1.Provider{
		"spec.provider.model does not apply to mock-openai":             {Mode: "mock-openai", Model: "openai/gpt-5.5"},
		"spec.provider.record does not apply to live-frontier":          {Mode: "live-frontier", Record: true},
		"spec.provider.baseURL does not apply to aimock without record": {Mode: "aimock", BaseURL: "http://vllm/v1"},
	} {
		if _, err := prepare.LaneOf(v1alpha1.LabSettings{Provider: settings}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEvidenceCallsOnlyARealServiceLive(t *testing.T) {
	for _, c := range []struct {
		settings v1alpha1.Provider
		want     bool
	}{
		{v1alpha1.Provider{Mode: "live-frontier"}, true},
		{v1alpha1.Provider{Mode: "live-frontier", BaseURL: "http://127.0.0.1:8000/v1"}, false},
		{v1alpha1.Provider{Mode: "aimock", Record: true}, false},
	} {
		lane, err := prepare.LaneOf(v1alpha1.LabSettings{Provider: c.settings})
		if err != nil {
			t.Fatal(err)
		}
		run := lane.Report()
		run.Scenarios = []report.Scenario{{Scenario: &catalog.Scenario{ID: "t", Execution: catalog.Execution{Kind: catalog.KindFlow}}}}
		files, err := report.Files(run)
		if evidence := string(files[report.EvidenceFile]); err != nil || strings.Contains(evidence, `"live": true`) != c.want {
			t.Errorf("%+v: want live %v (%v):\n%s", c.settings, c.want, err, evidence)
		}
	}
}
