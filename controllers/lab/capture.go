package lab

import (
	"context"
	"fmt"
	"path"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// fetch gets a lab's logs and receipts from its runner or from its keeper.
type fetch func(context.Context) (map[string][]byte, error)

// capture waits for the runner's evidence, and for the scenario that was running here to store its result.
// It tries the export once: the release never waits for one.
func (v *visit) capture(ctx context.Context) (string, error) {
	how := v.hook(ctx, labapi.Capture)
	if how == "" {
		return "", nil
	}
	var running v1alpha1.QAScenarioList
	if err := v.Client.List(ctx, &running, children.RunningIn(v.lab)...); err != nil {
		return "", fmt.Errorf("list the lab's scenarios: %w", err)
	}
	if slices.ContainsFunc(running.Items, func(s v1alpha1.QAScenario) bool { return s.DeletionTimestamp == nil }) && !v.overdue("result", v.Limits.Stage) {
		return "", nil
	}
	owner, err := v.ownerStatus(ctx)
	if err != nil {
		return "", err
	}
	// A plain lab that went well has nothing to add: a failed attempt has its own copy of the log.
	// One with a channel server has that server's receipts.
	status := &v.lab.Status
	wanted := pods.CanKeep(v.lab) || slices.Contains(v.parts, pods.Server) || status.Failure != nil || len(status.TeardownErrors) > 0
	if owner == nil || !wanted || !v.runnerRuns() || !v.runner.View().Stages[labapi.Capture].Done {
		v.setCondition(v1alpha1.ConditionExported, metav1.ConditionTrue, stepSkipped, "")
	} else {
		v.export(ctx, v.runner.Captured)
	}
	// A manager that is shutting down must leave the export to its successor.
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return how, nil
}

// export stores the captured files for good. Their bundle has one name, and one that exists is never replaced.
func (v *visit) export(ctx context.Context, from fetch) {
	status := &v.lab.Status
	scope, _ := children.ScopeOf(v.lab)
	export := v1alpha1.Export{Bundle: scope.Name("logs", v.lab.UID)}
	files, err := v.collect(ctx, from, "")
	if err == nil {
		export.Digest, err = runstatus.Identify(files)
	}
	if err == nil {
		err = v.Artifacts.SaveLogs(ctx, scope, export.Bundle, files)
	}
	if err != nil {
		// The first message stands, so that a retry which fails again writes nothing.
		if v.condition(v1alpha1.ConditionExported).Reason != stepFailed {
			status.ArtifactError = runstatus.Cut(fmt.Sprintf("the logs of lab %s: %v", v.lab.Name, err), runstatus.LineBytes)
			v.setCondition(v1alpha1.ConditionExported, metav1.ConditionFalse, stepFailed, status.ArtifactError)
		}
		return
	}
	status.Export, status.ArtifactError = &export, ""
	v.setCondition(v1alpha1.ConditionExported, metav1.ConditionTrue, stepDone, "")
}

// snapshot replaces the copy of the logs of a Gateway that may still be writing them, if the runner can be reached.
func (v *visit) snapshot(ctx context.Context) {
	scope, owned := children.ScopeOf(v.lab)
	if !owned || v.lab.Status.Export != nil || v.runner == nil || !v.runnerRuns() || v.runner.View().Err != nil {
		return
	}
	files, err := v.collect(ctx, v.runner.Captured, "unconfirmed")
	if err == nil {
		err = v.Artifacts.ReplaceLogs(ctx, scope, scope.Name("snapshot", v.lab.UID), files)
	}
	if err != nil {
		v.lab.Status.ArtifactError = runstatus.Cut(fmt.Sprintf("the logs of lab %s so far: %v", v.lab.Name, err), runstatus.LineBytes)
	}
}

func (v *visit) collect(ctx context.Context, from fetch, dir string) (artifact.Files, error) {
	captured, err := from(ctx)
	files := artifact.Files{}
	for name, data := range captured {
		files[path.Join("labs", v.lab.Name, dir, path.Join("/", name))] = data
	}
	return files, err
}
