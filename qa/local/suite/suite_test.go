package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// world has labs in which a scenario's title says how it ends. It records what happens to them.
type world struct {
	Session
	dir      string
	closeErr error

	mu     sync.Mutex
	labs   int
	events []string
}

func newWorld(t *testing.T) *world {
	w := &world{dir: t.TempDir()}
	w.Session = Session{Spec: &v1alpha1.QASuiteSpec{Concurrency: 1}, Progress: t.Output(), Open: func(context.Context, local.Options) (Lab, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.labs++
		return fakeLab{w, w.labs}, nil
	}}
	w.Spec.Provider.Mode = "mock-openai"
	return w
}

func (w *world) note(format string, args ...any) (repeated bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = append(w.events, fmt.Sprintf(format, args...))
	return strings.Count(strings.Join(w.events, " "), "flaky") > 1
}

func (w *world) save(t *testing.T, file int, title string) {
	text := fmt.Sprintf("{title: %s, scenario: {id: s%d, surface: dm}, flow: {steps: [{name: s, actions: [{assert: config}]}]}}", title, file)
	if err := os.WriteFile(filepath.Join(w.dir, fmt.Sprint(file, ".yaml")), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func (w *world) load() (prepare.Run, error) {
	source, err := catalog.ReadPaths(w.dir)
	if err != nil {
		return prepare.Run{}, err
	}
	prepared, refusal := prepare.Suite(w.Spec, []catalog.Source{source})
	if refusal != nil {
		return prepare.Run{}, refusal
	}
	return prepared.WithInputs(w.Spec, nil)
}

var passed = verdict.Result{Phase: verdict.Passed, Steps: []verdict.Step{{Status: verdict.StepPass}}}

type fakeLab struct {
	*world
	number int
}

func (fakeLab) Untested() []string { return nil }

func (fakeLab) Receipts() map[string][]byte { return map[string][]byte{"../receipts": []byte("all")} }

func (fakeLab) Failed() bool { return false }

func (l fakeLab) Reset(context.Context) error {
	stuck := slices.Contains(l.events, fmt.Sprintf("%d:stuck", l.number))
	if l.note("%d:reset", l.number); stuck {
		return errors.New("the Gateway did not go idle")
	}
	return nil
}

func (l fakeLab) Close() error {
	l.note("%d:close", l.number)
	return l.closeErr
}

func (l fakeLab) Run(ctx context.Context, attempt labapi.Attempt, _ func(string)) (labapi.Outcome, error) {
	scenario, err := catalog.Parse(attempt.Source, []byte(attempt.Definition))
	if err != nil {
		return labapi.Outcome{}, err
	}
	repeated := l.note("%d:%s", l.number, scenario.Title)
	result := passed
	switch title := scenario.Title; {
	case title == "fail", title == "flaky" && !repeated:
		result = verdict.Result{Phase: verdict.Failed, Reason: verdict.ReasonStepFailed, Message: "no", Files: map[string][]byte{"gateway.log": []byte("log")}}
	case title == "skip":
		result.Phase = verdict.Skipped
	case title == "reject":
		result = verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonConfigRejected, Message: "no"}
	case title == "break":
		result = verdict.Result{Phase: verdict.Error, Reason: verdict.ReasonConfigRejected, Step: "s", Message: "no"}
	case title == "hollow":
		result.Steps = nil
	case title == "hang":
		<-ctx.Done()
		result.Phase = verdict.Cancelled
	}
	return labapi.Outcome{Result: result, Reusable: result.Phase == verdict.Passed && !attempt.Last}, nil
}

func TestRun(t *testing.T) {
	for name, c := range map[string]struct {
		titles          string
		adjust          func(*world)
		events, verdict string
	}{
		"one lab is shared": {titles: "pass pass", events: "1:pass 1:pass 1:close", verdict: "Passed: 2 of 2 passed"},
		"isolation": {
			"pass pass", func(w *world) { w.Spec.Isolation = v1alpha1.IsolationPerScenario },
			"1:pass 1:close 2:pass 2:close", "Passed: 2 of 2 passed",
		},
		"a failure retires its lab": {titles: "fail pass", events: "1:fail 1:close 2:pass 2:close", verdict: "Failed: 1 of 2 passed, 1 failed"},
		"a retry waits for the old lab to go": {
			"flaky", func(w *world) { w.Spec.Retries, w.Spec.Concurrency = 1, 4 },
			"1:flaky 1:close 2:flaky 2:close", "Passed: 0 of 1 passed, 1 flaky (passed on a retry)",
		},
		"a diagnosis changes no verdict, and its lab serves the rest": {
			titles: "pass flaky pass", events: "1:pass 1:flaky 1:close 2:flaky 2:pass 2:close", verdict: "Failed: 2 of 3 passed, 1 failed",
		},
		"a diagnosis that fails is the only one": {
			titles: "pass fail", events: "1:pass 1:fail 1:close 2:fail 2:close", verdict: "Failed: 1 of 2 passed, 1 failed",
		},
		"a retry serves as the diagnosis": {
			"pass flaky", func(w *world) { w.Spec.Retries = 1 },
			"1:pass 1:flaky 1:close 2:flaky 2:close", "Passed: 1 of 2 passed, 1 flaky (passed on a retry)",
		},
		"fail fast waits for no diagnosis": {"pass fail", func(w *world) { w.Spec.FailFast = true }, "1:pass 1:fail 1:close", "Failed: 1 of 2 passed, 1 failed; failFast stopped the run after s1"},
		"fail fast":                        {"fail pass", func(w *world) { w.Spec.FailFast = true }, "1:fail 1:close", "Failed: 0 of 2 passed, 1 failed, 1 cancelled; failFast stopped the run after s0"},
		"timeout": {
			"hang pass", func(w *world) { w.Spec.Timeout = &metav1.Duration{Duration: time.Minute} },
			"1:hang 1:close", "Error: 0 of 2 passed, 1 errored, 1 cancelled; the run reached its timeout of 1m0s",
		},
		"a config that a flow broke stops no other": {titles: "break pass", events: "1:break 1:close 2:pass 2:close", verdict: "Error: 1 of 2 passed, 1 errored"},
		"a pass with no step is none":               {titles: "hollow", events: "1:hollow 1:close", verdict: "Error: 0 of 1 passed, 1 errored"},
		"a rejected config is tried once":           {titles: "reject pass", events: "1:reject 1:close", verdict: "Error: 0 of 2 passed, 2 errored"},
		"only skips":                                {titles: "skip", events: "1:skip 1:close", verdict: "Error: 0 of 1 passed, 1 skipped; no scenario ran, and a skip is no pass"},
		"a failed teardown": {
			"pass", func(w *world) { w.closeErr = errors.New("stuck") },
			"1:pass 1:close", "Error: 1 of 1 passed; the teardown failed: lab 1: stuck",
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t)
				if c.adjust != nil {
					c.adjust(w)
				}
				for i, title := range strings.Fields(c.titles) {
					w.save(t, i, title)
				}
				prepared, err := w.load()
				outcome, runErr := w.Run(t.Context(), prepared)
				if err := errors.Join(err, runErr); err != nil {
					t.Fatal(err)
				}
				got := []any{strings.Join(w.events, " "), fmt.Sprintf("%s: %s", outcome.Phase, strings.Split(outcome.Message, "; s")[0])}
				if diff := cmp.Diff([]any{c.events, c.verdict}, got); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
				for _, file := range []string{report.MarkdownFile, report.SummaryFile, report.JUnitFile, report.HTMLFile} {
					if text := string(outcome.Files[file]); strings.Contains(strings.ToLower(strings.ReplaceAll(text, "-", "")), "orderdependent") != strings.HasPrefix(c.titles, "pass flaky") {
						t.Errorf("%s labels the wrong failures order-dependent:\n%s", file, text)
					}
				}
				_, logged := outcome.Files["scenarios/s0/attempt-1/gateway.log"]
				if outcome.Files[report.SummaryFile] == nil || outcome.Files["labs/lab-1/receipts"] == nil || logged != strings.HasPrefix(c.titles, "f") {
					t.Errorf("the files are wrong; the first attempt's log is there: %t", logged)
				}
			})
		})
	}
}

func TestWatchRerunsTheSavedFileInALabThatIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.save(t, 0, "first")
		w.save(t, 1, "second")
		ctx, interrupt := context.WithCancel(t.Context())
		verdictGiven := func(Outcome) error {
			w.note("verdict")
			return nil
		}
		ended := make(chan error)
		go func() { ended <- w.Watch(ctx, []string{w.dir}, w.load, verdictGiven) }()
		for _, step := range []struct {
			title  string
			labs   int
			events string
		}{
			{"", 1, "1:first 1:second verdict 1:reset"},
			{"edited", 1, "1:edited verdict 1:reset"},
			{"[", 1, ""},
			{"fail", 2, "1:fail 1:close verdict"},
			{"mended", 2, "2:mended verdict 2:reset"},
			{"stuck", 3, "2:stuck verdict 2:reset 2:close"},
		} {
			if step.title != "" {
				w.save(t, 1, step.title)
			}
			time.Sleep(time.Second)
			synctest.Wait()
			if got := strings.Join(w.events, " "); got != step.events || w.labs != step.labs {
				t.Errorf("after saving %q: %q with %d labs opened, want %q with %d", step.title, got, w.labs, step.events, step.labs)
			}
			w.events = nil
		}
		interrupt()
		if err := <-ended; err != nil || strings.Join(w.events, " ") != "3:close" {
			t.Errorf("the watch ended with %v after %q", err, w.events)
		}
	})
}
