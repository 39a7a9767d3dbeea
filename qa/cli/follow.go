package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/cli/progress"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// operatorHintDelay is how long the operator may ignore a new suite before the user gets a hint.
const operatorHintDelay = 15 * time.Second

// follower prints the progress of the run that one apply started.
type follower struct {
	client  client.WithWatch
	out     *progress.Display
	applied *v1alpha1.QASuite
	started time.Time
	// run is the run's number, once the operator has started it.
	run int64

	mu      sync.Mutex
	printed map[string]bool
}

func newFollower(c client.WithWatch, out *progress.Display, applied *v1alpha1.QASuite) *follower {
	return &follower{client: c, out: out, applied: applied, started: time.Now(), printed: map[string]bool{}}
}

// follow returns the suite once the run has its verdict.
func (f *follower) follow(ctx context.Context) (*v1alpha1.QASuite, error) {
	defer f.out.Status("")
	f.out.Status("waiting for the operator")
	hint := time.AfterFunc(operatorHintDelay, func() {
		fmt.Fprintln(f.out, "The operator has not picked the suite up yet. Is its Deployment, clawqa-manager, running?")
	})
	defer hint.Stop()
	watching, stopWatching := context.WithCancel(ctx)
	var scenarios sync.WaitGroup
	watchScenarios := sync.OnceFunc(func() { scenarios.Go(func() { f.watchScenarios(watching) }) })
	final, err := watchSuite(ctx, f.client, f.applied, func(suite *v1alpha1.QASuite) (bool, error) {
		if ours, err := f.showsOurRun(suite); !ours {
			return false, err
		}
		hint.Stop()
		f.printSuite(&suite.Status)
		if suite.Status.Total > 0 && !suite.Status.Phase.Final() {
			watchScenarios()
		}
		return suite.Status.Phase.Final(), nil
	})
	stopWatching()
	scenarios.Wait()
	if err == nil {
		f.printEnd(ctx, &final.Status)
	}
	return final, err
}

// showsOurRun is false while the status is still that of an earlier run, and an error once it is that of a later one.
func (f *follower) showsOurRun(suite *v1alpha1.QASuite) (bool, error) {
	token, run := f.applied.Annotations[v1alpha1.AnnotationRerun], suite.Status.Run
	switch {
	case suite.UID != f.applied.UID || run == nil:
		return false, nil
	case f.run == 0 && run.RerunAnnotation == token && suite.Status.ObservedGeneration >= f.applied.Generation:
		f.run = run.Number
	case f.run != 0 && run.Number != f.run,
		f.run == 0 && suite.ResourceVersion != f.applied.ResourceVersion && suite.Annotations[v1alpha1.AnnotationRerun] != token &&
			suite.Status.StartTime != nil && !suite.Status.StartTime.Equal(f.applied.Status.StartTime):
		return false, errors.New("the suite was changed, so another run has taken the place of this one")
	}
	return f.run != 0, nil
}

func (f *follower) printSuite(status *v1alpha1.QASuiteStatus) {
	if status.Total > 0 {
		f.printOnce(fmt.Sprintf("run %d: %s on %s", f.run, report.Scenarios(int(status.Total)), status.Run.Images.Gateway))
	}
	for _, lab := range status.Labs {
		if lab.Reason != "" {
			f.printOnce(fmt.Sprintf("lab %s: %s: %s", lab.Name, lab.Reason, lab.Message))
		} else if lab.Phase == v1alpha1.LabBooting || lab.Phase == v1alpha1.LabReady {
			f.printOnce(fmt.Sprintf("lab %s: %s", lab.Name, lab.Phase))
		}
	}
	for _, line := range status.Untested {
		f.printOnce("Untested " + line)
	}
	finished := status.Passed + status.Flaky + status.Failed + status.Errored + status.Skipped + status.Cancelled
	f.out.Status(fmt.Sprintf("%s: %d of %d done, %d not passing, %d labs", status.Phase, finished, status.Total, status.Failed+status.Errored, len(status.Labs)))
}

// watchScenarios prints each scenario as it ends, until ctx is done. It watches, since listing them after each change
// would take quadratic time.
func (f *follower) watchScenarios(ctx context.Context) {
	scope := runLabels(f.applied, f.run)
	_, _ = watchUntil(ctx, f.client, &v1alpha1.QAScenarioList{}, &v1alpha1.QAScenario{}, scope, f.applied.Namespace, func(event watch.Event) (bool, error) {
		f.printScenario(event.Object.(*v1alpha1.QAScenario))
		return false, nil
	})
}

// printEnd prints the scenarios that the watch had not delivered by the verdict, and then what a comparison found.
func (f *follower) printEnd(ctx context.Context, status *v1alpha1.QASuiteStatus) {
	var scenarios v1alpha1.QAScenarioList
	// This list only feeds the progress output. The verdict comes from the suite.
	_ = f.client.List(ctx, &scenarios, client.InNamespace(f.applied.Namespace), runLabels(f.applied, f.run))
	for i := range scenarios.Items {
		f.printScenario(&scenarios.Items[i])
	}
	if status.Comparison != nil {
		for _, change := range status.Comparison.Changes {
			f.printOnce(report.ChangeLine(change))
		}
	}
	for _, fact := range report.RehearsalFacts(status.Rehearsal) {
		f.printOnce(fact.String())
	}
}

func (f *follower) printScenario(scenario *v1alpha1.QAScenario) {
	if scenario.Status.Phase.Final() {
		f.printOnce(scenarioLine(scenario))
	}
}

func scenarioLine(scenario *v1alpha1.QAScenario) string {
	status := scenario.Status
	plan := cmp.Or(scenario.GetPlan(), &v1alpha1.ScenarioPlan{ID: scenario.Name})
	line := fmt.Sprintf("%-9s %s", status.Phase, compare.Label(plan.ID, plan.Baseline))
	if last := status.LastAttempt(); last != nil && last.StartTime != nil && last.CompletionTime != nil {
		line += fmt.Sprintf(" (%.1fs)", last.CompletionTime.Sub(last.StartTime.Time).Seconds())
	}
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready != nil && (status.Phase != v1alpha1.PhasePassed || len(status.Attempts) > 1) {
		line += ": " + ready.Message
	}
	return line
}

func (f *follower) printOnce(line string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.printed[line] {
		f.printed[line] = true
		fmt.Fprintf(f.out, "%5.0fs  %s\n", time.Since(f.started).Seconds(), text.Line(line))
	}
}
