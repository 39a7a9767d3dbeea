//go:build envtest

package controllers_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// thenTouchy fails the scenario touchy at its first try, and runs its second with the script.
func thenTouchy(again func(call) labapi.Outcome) func(call) labapi.Outcome {
	return func(c call) labapi.Outcome {
		switch {
		case c.id != "touchy":
			return pass(c)
		case c.number == 1:
			return fail(c)
		}
		return again(c)
	}
}

func TestAFailureAfterOthersIsTriedAloneAndLabelled(t *testing.T) {
	for name, test := range map[string]struct {
		again          func(call) labapi.Outcome
		retries        int32
		phase          v1alpha1.Phase
		orderDependent bool
		reported       string
	}{
		"it passes alone, and still fails": {pass, 0, v1alpha1.PhaseFailed, true, "order-dependent"},
		"it fails alone too":               {fail, 0, v1alpha1.PhaseFailed, false, "also failed alone"},
		"a retry may change the verdict":   {pass, 1, v1alpha1.PhasePassed, true, "order-dependent"},
	} {
		t.Run(name, func(t *testing.T) {
			w, spec := newWorld(t), specOf("first", "touchy")
			w.script, spec.Retries = thenTouchy(test.again), test.retries
			w.startManager().apply(spec)

			suite, scenario := w.finished(1).Status, w.scenario("touchy").Status
			w.expectStarts("first", "touchy", "touchy")
			if _, labs := w.started(); labs[0] != labs[1] || labs[1] == labs[2] {
				t.Errorf("the labs were %v", labs)
			}
			labelled := strings.Contains(runstatus.CauseOf(&scenario.RunStatus).Message, "order-dependent")
			if suite.Phase != test.phase || scenario.Phase != test.phase || scenario.OrderDependent != test.orderDependent || labelled != test.orderDependent {
				t.Errorf("the suite is %s, and the scenario %+v", suite.Phase, scenario)
			}
			if test.retries == 0 && (len(scenario.Attempts) != 1 || scenario.Step != "the step" || suite.Failures[0].OrderDependent != test.orderDependent) {
				t.Errorf("the diagnosis took the place of the failure: %+v, %+v", scenario, suite.Failures)
			}
			w.expectFile(w.artifacts(suite.RunStatus), report.MarkdownFile, "expected a marker", test.reported)
			w.expectNothingLeft()
		})
	}
}

func TestAFailureStandsWhateverBecomesOfItsDiagnosis(t *testing.T) {
	t.Run("cancelled", func(t *testing.T) {
		w := newWorld(t)
		w.script = thenTouchy(hang)
		w.startManager().apply(specOf("first", "touchy"))
		w.awaitStart(3)
		w.edit(func(s *v1alpha1.QASuite) { s.Annotations = map[string]string{v1alpha1.AnnotationCancel: "1"} })
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 failed", "expected a marker")
	})
	t.Run("none with failFast", func(t *testing.T) {
		w, spec := newWorld(t), specOf("first", "touchy", "never")
		w.script, spec.FailFast = thenTouchy(pass), true
		w.startManager().apply(spec)
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 failed, 1 cancelled")
		w.expectStarts("first", "touchy")
	})
	t.Run("none on a leased account", func(t *testing.T) {
		w := newLeaseWorld(t)
		w.script = thenTouchy(pass)
		w.startManager().apply(leased(leasestore.SourcePool, "first", "touchy"))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseFailed, verdict.ReasonScenariosFailed, "1 failed")
		w.expectStarts("first", "touchy")
	})
}

func TestTheNextRunStartsTheLongestLabFirst(t *testing.T) {
	w, spec := newWorld(t), specOf("a", "b", "slow")
	spec.Isolation, spec.Concurrency = v1alpha1.IsolationPerScenario, 2
	w.script = func(c call) labapi.Outcome {
		if c.number == 2 {
			return hang(c)
		}
		outcome := pass(c)
		if c.id == "slow" {
			outcome.Result.StartedAt = outcome.Result.StartedAt.Add(-time.Minute)
		}
		return outcome
	}
	w.startManager().apply(spec)
	w.finished(1)
	w.edit(func(s *v1alpha1.QASuite) { s.Spec.Rerun = "again" })
	w.awaitStart(5)
	if ids, _ := w.started(); ids[2] != "slow" && ids[1] != "slow" || !slices.Contains(ids[3:], "slow") {
		t.Errorf("the scenarios started in the order %v", ids)
	}
}
