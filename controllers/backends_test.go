//go:build envtest

package controllers_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/standin"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	localsuite "github.com/clawqa/clawqa/qa/local/suite"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

const historyTimeout = 30 * time.Second

// history is a suite, and what becomes of each try in it. It runs one lab at a time, so that the order is fixed.
type history struct {
	spec v1alpha1.QASuiteSpec
	// fates has the fate of each scenario's tries in order, by its label.
	fates         map[string][]string
	teardownFails bool
	// played lists the tries that a back end has made.
	played []string
}

func newHistory(seed uint64) *history {
	random := rand.New(rand.NewPCG(seed, 12))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	h := &history{fates: map[string][]string{}, teardownFails: random.IntN(8) == 0}
	h.spec.Concurrency, h.spec.Timeout = 1, &metav1.Duration{Duration: historyTimeout}
	h.spec.Retries, h.spec.FailFast = int32(random.IntN(2)), random.IntN(4) == 0
	if random.IntN(3) == 0 {
		h.spec.CompareWith = comparing().CompareWith
	}
	// Two troubles to a history leave room for them to matter.
	troubles := []string{"fails", "fails later", "errors", "skips", "rejects its set-up", "breaks its config", "loses its Gateway", "times out", "is cancelled"}
	first, second := troubles[seed%uint64(len(troubles))], pick(troubles...)
	for _, id := range []string{"a", "b", "c"}[:2+random.IntN(2)] {
		kind := pick("", "", "", "", isolated, "gatewayConfigPatch: {tools: {profile: full}}", "execution: {config: {requiredProviderMode: live-frontier}}")
		h.spec.Sources = append(h.spec.Sources, inline(definition(id, kind))...)
		for _, label := range []string{id, compare.Label(id, true)} {
			for range 3 {
				h.fates[label] = append(h.fates[label], pick("passes", "passes", "passes", "passes", first, first, second))
			}
		}
	}
	return h
}

// play gives the next try of a scenario its fate. stop ends the run in one of two ways, and returns once the try is to end.
func (h *history) play(attempt labapi.Attempt, id string, baseline bool, stop func(cancel bool)) (outcome labapi.Outcome, breaksLab bool) {
	label := compare.Label(id, baseline)
	fate := h.fates[label][0]
	h.fates[label], h.played = h.fates[label][1:], append(h.played, label+" "+fate)
	end := func(phase verdict.Phase, reason string) labapi.Outcome {
		return standin.Outcome(attempt, phase, reason, "it "+fate)
	}
	switch fate {
	case "passes":
		return standin.Outcome(attempt, verdict.Passed, "", ""), false
	case "fails", "fails later":
		outcome = end(verdict.Failed, verdict.ReasonStepFailed)
		outcome.Result.Line = len(fate)
	case "errors":
		outcome = end(verdict.Error, verdict.ReasonScriptError)
	case "skips":
		outcome = end(verdict.Skipped, verdict.ReasonNotApplicable)
	case "rejects its set-up":
		outcome, breaksLab = end(verdict.Error, verdict.ReasonConfigRejected), true
		outcome.Result.Step, outcome.Result.Steps = "", nil
	case "breaks its config":
		outcome, breaksLab = end(verdict.Error, verdict.ReasonConfigRejected), true
	case "loses its Gateway":
		outcome, breaksLab = end(verdict.Error, verdict.ReasonGatewayExited), true
	default:
		stop(fate == "is cancelled")
		outcome = end(verdict.Cancelled, verdict.ReasonCancelled)
	}
	return outcome, breaksLab
}

// ending is all that a user is told of a run.
type ending struct {
	Played         []string
	Verdict        string
	Tally          verdict.Tally
	Failures       []string
	Changes        []v1alpha1.Change
	JUnit, Summary string
}

// incidental matches the times and the names of labs.
var incidental = regexp.MustCompile(`(time|timestamp)="[^"]*"|edAt": "[^"]*"|lab (\d+|suite-\w+):`)

func (h *history) ending(phase verdict.Phase, cause v1alpha1.Cause, failures []v1alpha1.Failure, files artifact.Files) ending {
	plain := func(format string, args ...any) string {
		return incidental.ReplaceAllString(fmt.Sprintf(format, args...), "*")
	}
	end := ending{
		Played: h.played, Verdict: plain("%s %s: %s", phase, cause.Reason, cause.Message),
		JUnit: plain("%s", files[report.JUnitFile]), Summary: plain("%s", files[report.SummaryFile]),
	}
	for _, failure := range failures {
		failure.Scenario = ""
		end.Failures = append(end.Failures, plain("%+v", failure))
	}
	return end
}

func (h *history) onCluster(t *testing.T) ending {
	w, now := newSerialWorld(t), clocktesting.NewFakeClock(time.Now())
	w.options.Clock = now
	if h.teardownFails {
		w.stageErrors = map[labapi.Stage][]string{labapi.Capture: {"stuck"}}
	}
	w.script = func(c call) labapi.Outcome {
		outcome, breaksLab := h.play(c.attempt, c.id, c.onBaseline(), func(cancel bool) {
			annotation := v1alpha1.AnnotationCancel
			if !cancel {
				// The manager's timers run on the real clock, so an edit has to wake it.
				annotation = "wake"
				now.Step(historyTimeout + time.Second)
			}
			w.patch(&v1alpha1.QASuite{}, "suite", fmt.Sprintf(`{"metadata":{"annotations":{%q:"1"}}}`, annotation))
			<-c.ctx.Done()
		})
		if breaksLab {
			breakLab(c, outcome.Result.Reason, outcome.Result.Message)
		}
		return outcome
	}
	w.startManager().apply(h.spec)
	status := w.finished(1).Status
	end := h.ending(status.Phase, runstatus.CauseOf(&status.RunStatus), status.Failures, w.artifacts(status.RunStatus))
	end.Tally = verdict.Tally{
		Total: int(status.Total), Passed: int(status.Passed), Flaky: int(status.Flaky), Failed: int(status.Failed),
		Errored: int(status.Errored), Skipped: int(status.Skipped), Cancelled: int(status.Cancelled),
	}
	if status.Comparison != nil {
		end.Changes = status.Comparison.Changes
	}
	return end
}

// localLab plays a history in a local run.
type localLab struct {
	localsuite.Lab
	*history
	baseline bool
	cancel   context.CancelFunc
}

func (localLab) Untested() []string          { return nil }
func (localLab) Receipts() map[string][]byte { return nil }

func (l localLab) Close() error {
	if l.teardownFails {
		return errors.New("capture: stuck")
	}
	return nil
}

func (l localLab) Run(ctx context.Context, attempt labapi.Attempt, _ func(string)) (labapi.Outcome, error) {
	file, err := catalog.Parse(attempt.Source, []byte(attempt.Definition))
	if err != nil {
		return labapi.Outcome{}, err
	}
	outcome, _ := l.play(attempt, file.ID, l.baseline, func(cancel bool) {
		if cancel {
			l.cancel()
		}
		<-ctx.Done()
	})
	return outcome, nil
}

func (h *history) locally(t *testing.T) (end ending) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		session := localsuite.Session{Spec: &h.spec, Progress: io.Discard, Open: func(_ context.Context, options local.Options) (localsuite.Lab, error) {
			return localLab{history: h, baseline: options.Setup.Baseline, cancel: cancel}, nil
		}}
		// It is the version that the cluster's stand-in labs report.
		session.Install.Version, session.BaselineInstall.Version = "2026.9.6", "2026.9.6"
		sources, err := prepare.Sources(h.spec.Sources, nil, nil)
		prepared, refusal := prepare.Suite(&h.spec, sources)
		if err != nil || refusal != nil {
			t.Fatal(err, refusal)
		}
		prepared, inputsErr := prepared.WithInputs(&h.spec, nil)
		outcome, err := session.Run(ctx, prepared)
		if err := errors.Join(inputsErr, err); err != nil {
			t.Fatal(err)
		}
		end = h.ending(outcome.Phase, outcome.Cause, outcome.Failures, outcome.Files)
		end.Tally = outcome.Tally
		for _, pair := range outcome.Pairs.Changed() {
			end.Changes = append(end.Changes, pair.Status())
		}
	})
	return end
}

func TestBothBackEndsEndEachHistoryAlike(t *testing.T) {
	t.Parallel()
	seeds := uint64(27)
	if full {
		seeds = 63
	}
	var verdicts strings.Builder
	for seed := range seeds {
		want := newHistory(seed).locally(t)
		verdicts.WriteString(want.Verdict + "\n")
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(want, newHistory(seed).onCluster(t)); diff != "" {
				t.Errorf("(-locally +on the cluster):\n%s", diff)
			}
		})
	}
	for _, kind := range []string{
		"Passed Passed", "Failed ScenariosFailed", "Failed Regressed", "Error TimedOut", "Cancelled Cancelled", "Error ConfigRejected",
		"failFast stopped", "the teardown failed", "flaky",
	} {
		if !strings.Contains(verdicts.String(), kind) {
			t.Errorf("no history ended with %q:\n%s", kind, &verdicts)
		}
	}
}
