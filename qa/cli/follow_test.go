package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/cli/progress"
)

// oneRun serves a suite and its scenarios, and counts how often those are listed.
type oneRun struct {
	client.WithWatch
	suite                       *v1alpha1.QASuite
	scenarios                   []v1alpha1.QAScenario
	suiteEvents, scenarioEvents *watch.FakeWatcher
	lists                       atomic.Int32
}

func (r *oneRun) List(_ context.Context, list client.ObjectList, _ ...client.ListOption) error {
	switch list := list.(type) {
	case *v1alpha1.QASuiteList:
		list.Items = []v1alpha1.QASuite{*r.suite.DeepCopy()}
	case *v1alpha1.QAScenarioList:
		r.lists.Add(1)
		(&v1alpha1.QAScenarioList{Items: r.scenarios}).DeepCopyInto(list)
	}
	return nil
}

func (r *oneRun) Watch(_ context.Context, list client.ObjectList, options ...client.ListOption) (watch.Interface, error) {
	if new(client.ListOptions).ApplyOptions(options).Raw.SendInitialEvents != nil {
		return nil, errors.New("this server streams no lists")
	}
	if _, ofSuites := list.(*v1alpha1.QASuiteList); ofSuites {
		return r.suiteEvents, nil
	}
	return r.scenarioEvents, nil
}

func TestFollowingPrintsEachScenarioOnceAndListsThemOnlyAtTheStartAndTheEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const total = 50
		server := &oneRun{suite: &v1alpha1.QASuite{}, suiteEvents: watch.NewFake(), scenarioEvents: watch.NewFake()}
		status := &server.suite.Status
		status.Run, status.Phase, status.Total = &v1alpha1.Run{Number: 1}, v1alpha1.PhaseRunning, total
		for i := range total {
			id := fmt.Sprint("s", i)
			server.scenarios = append(server.scenarios, v1alpha1.QAScenario{
				Spec: v1alpha1.QAScenarioSpec{Plan: &v1alpha1.ScenarioPlan{ID: id}},
			})
		}
		var out strings.Builder
		ended := make(chan error)
		go func() {
			_, err := newFollower(server, progress.New(&out), server.suite.DeepCopy()).follow(t.Context())
			ended <- err
		}()
		synctest.Wait()

		for i := range total - 1 {
			server.scenarios[i].Status.Phase = v1alpha1.PhasePassed
			server.scenarioEvents.Modify(server.scenarios[i].DeepCopy())
			status.Passed++
			server.suiteEvents.Modify(server.suite.DeepCopy())
			synctest.Wait()
			if line := fmt.Sprintf("Passed s%d\n", i); !strings.HasSuffix(out.String(), line) {
				t.Errorf("%q is not printed as it ends", line)
			}
		}
		// The verdict overtakes the last scenario's event.
		server.scenarios[total-1].Status.Phase, status.Phase = v1alpha1.PhaseFailed, v1alpha1.PhaseFailed
		server.suiteEvents.Modify(server.suite.DeepCopy())
		if err := <-ended; err != nil {
			t.Fatal(err)
		}
		if text := out.String(); strings.Count(text, "Passed s") != total-1 || strings.Count(text, "Failed s") != 1 {
			t.Errorf("not every scenario is printed once:\n%s", text)
		}
		if lists := server.lists.Load(); lists != 2 {
			t.Errorf("the scenarios were listed %d times, want 2", lists)
		}
	})
}

func TestAClustersPassWhoseReportsAreMissingIsNoPass(t *testing.T) {
	server := &oneRun{suite: &v1alpha1.QASuite{}, suiteEvents: watch.NewFake()}
	status := &server.suite.Status
	status.Run, status.Phase, status.Artifacts.ConfigMaps = &v1alpha1.Run{Number: 1}, v1alpha1.PhasePassed, "stored"
	var out strings.Builder
	err := followToVerdict(t.Context(), server, server.suite.DeepCopy(), &outputOptions{display: progress.New(&out), outputDir: t.TempDir()})
	if err == nil || !strings.HasPrefix(err.Error(), "Error (ReportsNotSaved)") || strings.Contains(out.String(), "Passed") {
		t.Errorf("got %v after %s", err, &out)
	}
}
