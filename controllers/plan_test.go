//go:build envtest

package controllers_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestNoEditOfAScenarioChangesThePlanOfItsRun(t *testing.T) {
	w, gate := newWorld(t), make(chan struct{})
	w.script = func(c call) labapi.Outcome {
		if c.id == "bad" {
			return fail(c)
		}
		return passAfter(gate)(c)
	}
	w.startManager().apply(specOf("running", "bad"))
	w.awaitStart(1)
	for _, id := range []string{"running", "bad"} {
		scenario := w.scenario(id)
		w.patch(scenario, scenario.Name, `{"metadata": {"annotations": {"clawqa.dev/skip": "x", "clawqa.dev/id": "other"},
			"labels": {"clawqa.dev/baseline": "true", "clawqa.dev/run": "0", "clawqa.dev/owner-uid": null}}}`)
		for _, spec := range []string{`{"plan": {"skipReason": "x"}}`, `{"plan": null}`, `{"definition": "x"}`} {
			if err := admin.Patch(w.ctx, scenario, client.RawPatch(types.MergePatchType, []byte(`{"spec":`+spec+`}`))); !apierrors.IsInvalid(err) {
				t.Errorf("the edit %s gave %v", spec, err)
			}
		}
	}
	close(gate)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 of 2 passed, 1 failed; bad")
}

func TestAScenarioRunsWithItsSuitesSettingsAndHoldsNoCopy(t *testing.T) {
	w, spec := newWorld(t), specOf("a")
	spec.Gateway.ConfigPatch = "# " + strings.Repeat("long ", 24_000) + "\n{tools: {profile: full}}"
	w.script = func(c call) labapi.Outcome {
		if config, _ := json.Marshal(c.config()); !strings.Contains(string(config), "profile") {
			return fail(c)
		}
		return pass(c)
	}
	w.startManager().apply(spec)
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed)
	if stored, err := json.Marshal(w.scenario("a").Spec); err != nil || len(stored) > 1000 {
		t.Errorf("the scenario's spec has %d bytes: %v", len(stored), err)
	}
}

func TestAPassStandsIfTheManagerWasDownAcrossTheDeadline(t *testing.T) {
	w, gate := newTimedWorld(t, time.Now()), make(chan struct{})
	w.script = passAfter(gate)
	w.startManager().apply(specOf("a"))
	w.awaitStart(1)
	w.stopManager()
	close(gate)
	w.options.Clock.(*clocktesting.FakeClock).Step(2 * time.Hour)
	w.expect(w.startManager().finished(1).Status.RunStatus, v1alpha1.PhasePassed, verdict.ReasonPassed, "1 of 1 passed")
}

func TestAManagerThatIsNewerThanItsCRDsSaysSo(t *testing.T) {
	w := newWorld(t)
	// To the API server, a plan under another name is what a plan is to an older CRD.
	w.network = func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method == http.MethodPost && strings.HasSuffix(request.URL.Path, "/qascenarios") {
				body, _ := io.ReadAll(request.Body)
				request.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte(`"plan"`), []byte(`"nalp"`), 1)))
			}
			return next.RoundTrip(request)
		})
	}
	w.startManager().apply(specOf("a"))
	w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonAdmissionRefused, "unknown field", "apply the CRDs")
	w.expectStarts()
}
