//go:build envtest

package controllers_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

func TestBadSuitesNameTheCauseAndStartNoPod(t *testing.T) {
	liveOnly := definition("live", "runtimeParityTier: live-only")
	with := func(change func(*v1alpha1.QASuiteSpec)) v1alpha1.QASuiteSpec {
		spec := specOf("a")
		change(&spec)
		return spec
	}
	for _, test := range []struct {
		name  string
		spec  v1alpha1.QASuiteSpec
		words []string
	}{
		{"a scenario that does not parse", v1alpha1.QASuiteSpec{Sources: inline("title: [")}, []string{"ScenarioInvalid", "spec.sources[0]", "invalid YAML"}},
		{"an alias bomb", v1alpha1.QASuiteSpec{Sources: inline(aliasBomb())}, []string{"ScenarioInvalid", "limit"}},
		{"a missing ConfigMap", v1alpha1.QASuiteSpec{Sources: []v1alpha1.Source{{ConfigMap: &v1alpha1.LocalReference{Name: "absent"}}}}, []string{"SourceNotFound", "ConfigMap absent does not exist"}},
		{"a selector that matches nothing", with(func(s *v1alpha1.QASuiteSpec) { s.Select.Exclude = v1alpha1.Names{"*"} }), []string{"EmptySelection"}},
		{"nothing but skips", v1alpha1.QASuiteSpec{Sources: inline(liveOnly)}, []string{"live model"}},
		{"an unknown id among good ones", with(func(s *v1alpha1.QASuiteSpec) { s.Select.IDs = v1alpha1.Names{"a", "nope"} }), []string{"Unknown", "nope"}},
		{"a live-only scenario by name", with(func(s *v1alpha1.QASuiteSpec) {
			s.Sources, s.Select.IDs = append(s.Sources, inline(liveOnly)...), v1alpha1.Names{"a", "live"}
		}), []string{"live", "needs a live model"}},
		{"a misspelt action", v1alpha1.QASuiteSpec{Sources: inline(strings.Replace(definition("a"), "assert", "asert", 1))}, []string{"ScenarioInvalid", "the step", "asert"}},
		{"a browser with no image", v1alpha1.QASuiteSpec{Sources: inline(strings.Replace(definition("a"), "assert: 'true'", "{call: waitForBrowserReady, args: [{ref: env}]}", 1))},
			[]string{"ImageUnavailable", "--browser-image"}},
		{"a config patch that is no map", with(func(s *v1alpha1.QASuiteSpec) { s.Gateway.ConfigPatch = "[1" }), []string{"SpecInvalid", "spec.gateway.configPatch"}},
		{"a patch that asks for a token", with(func(s *v1alpha1.QASuiteSpec) {
			s.Patches = []v1alpha1.Patch{{Target: &v1alpha1.PatchTarget{}, Patch: "[{op: replace, path: /spec/automountServiceAccountToken, value: true}]"}}
		}), []string{"PatchRefused", "spec.automountServiceAccountToken"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := newWorld(t).startManager()
			w.apply(test.spec)
			status := w.finished(1).Status
			cause := runstatus.CauseOf(&status.RunStatus)
			for _, word := range test.words {
				if said := cause.Reason + ": " + cause.Message; !strings.Contains(said, word) || status.Phase != v1alpha1.PhaseError {
					t.Errorf("got %s, %s; want Error with %q", status.Phase, said, word)
				}
			}
			if pods := w.node.podsCreated(); len(pods) > 0 {
				t.Errorf("pods were started: %v", pods)
			}
		})
	}
}

func aliasBomb() string {
	text := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c <= 'p'; c++ {
		text += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+", ", 8) + "x]\n"
	}
	return text
}

func TestAScenarioThatDoesNotFitIsSkippedWithoutAPod(t *testing.T) {
	w := newWorld(t).startManager()
	w.apply(v1alpha1.QASuiteSpec{Sources: inline(definition("a"), definition("live", "runtimeParityTier: live-only"), definition("a"))})
	status := w.finished(1).Status
	w.expect(status.RunStatus, v1alpha1.PhasePassed, "Passed", "1 of 2 passed, 1 skipped")
	w.expect(w.scenario("live").Status.RunStatus, v1alpha1.PhaseSkipped, "NotApplicable", "needs a live model")
	w.expectStarts("a")
	if len(status.Overrides) != 1 || !strings.Contains(status.Overrides[0], "spec.sources[2] overrides spec.sources[0]") {
		t.Errorf("overrides = %q", status.Overrides)
	}
}

func TestTheAPIRefusesWhatCannotWork(t *testing.T) {
	w := newWorld(t)
	for _, test := range []struct{ kind, spec, want string }{
		{"QASuite", `{select: {ids: [" "]}}`, "spec.select.ids[0]"},
		{"QASuite", `{select: {ids: []}}`, "spec.select.ids"},
		{"QASuite", `{sources: [{}]}`, "exactly one"},
		{"QASuite", `{sources: [{builtin: {}, inline: x}]}`, "exactly one"},
		{"QASuite", `{timeout: 0s}`, "must be positive"},
		{"QASuite", `{timeout: 1d}`, "spec.timeout"},
		{"QASuite", `{timeout: 99999999999999999h}`, "spec.timeout"},
		{"QASuite", `{concurrency: 0}`, "spec.concurrency"},
		{"QASuite", `{provider: {mode: nope}}`, "mock-openai"},
		{"QASuite", `{gateway: {installDir: app}}`, "absolute"},
		// The manager could not decode these, and one object that it cannot decode would blind it to all.
		{"QASuite", `{gateway: {resources: {limits: {cpu: "1e1.5"}}}}`, "must be a quantity"},
		{"QASuite", `{egress: [{ports: [{port: 4294967296}]}]}`, "65535"},
		{"QASuite", `{egress: [{to: [{ipBlock: {cidr: 10.0.0.1}}]}]}`, "CIDR"},
		{"QASuite", `{pod: {labels: {clawqa.dev/lab: other}}}`, "reserved"},
		{"QAScenario", `{}`, "exactly one"},
		{"QAScenario", `{id: a, definition: b}`, "exactly one"},
	} {
		object := &unstructured.Unstructured{}
		w.must(yaml.Unmarshal([]byte("{apiVersion: clawqa.dev/v1alpha1, kind: "+test.kind+", metadata: {name: x}, spec: "+test.spec+"}"), object))
		object.SetNamespace(w.namespace)
		if err := admin.Create(w.ctx, object, client.DryRunAll); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s %s: got %v, want a refusal with %q", test.kind, test.spec, err, test.want)
		}
	}
}
