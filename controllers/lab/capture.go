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

// capture waits for the runner's evidence, and for the scenario that was running here to store its result. It tries the
// export only once, so that a failing export never delays the release of the credential.
func (v *visit) capture(ctx context.Context) (outcome, error) {
	ended := v.runHook(ctx, labapi.Capture)
	if ended == stepPending {
		return stepPending, nil
	}
	var running v1alpha1.QAScenarioList
	if err := v.Client.List(ctx, &running, children.RunningIn(v.lab)...); err != nil {
		return stepPending, fmt.Errorf("list the lab's scenarios: %w", err)
	}
	if slices.ContainsFunc(running.Items, func(s v1alpha1.QAScenario) bool { return s.DeletionTimestamp == nil }) && !v.overdue("result", v.Limits.Stage) {
		return stepPending, nil
	}
	owner, err := v.ownerStatus(ctx)
	if err != nil {
		return stepPending, err
	}
	// The logs of a healthy lab with no credential are not exported, since each failed attempt stores its own copy. A
	// lab with a channel server is exported for that server's receipts.
	status := &v.lab.Status
	wanted := pods.CanKeep(v.lab) || slices.Contains(v.parts, pods.Server) || status.Failure != nil || len(status.TeardownErrors) > 0
	if owner == nil || !wanted || !v.runnerRuns() || !v.runner.View().Stages[labapi.Capture].Done {
		v.setCondition(v1alpha1.ConditionExported, metav1.ConditionTrue, stepSkipped, "")
	} else {
		v.export(ctx, v.runner.Captured)
	}
	// A manager that is shutting down must leave the export to its successor.
	if ctx.Err() != nil {
		return stepPending, ctx.Err()
	}
	return ended, nil
}

// export stores the captured files. The bundle's name is fixed, and an existing bundle is never replaced.
func (v *visit) export(ctx context.Context, from fetch) {
	status := &v.lab.Status
	scope, _ := children.ScopeOf(v.lab)
	export := v1alpha1.Export{Bundle: scope.Name("logs", v.lab.UID)}
	files, err := v.collect(ctx, from, "")
	if err == nil {
		export.Digest, err = runstatus.Identify(files)
	}
	if err == nil {
		err = v.Artifacts.SaveLogs(ctx, scope, export.Bundle, files, v.private())
	}
	if err != nil {
		// Only the first error is kept, so that a retry that fails again causes no status write.
		if !exportFailed(status) {
			status.ArtifactError = runstatus.Cut(fmt.Sprintf("the logs of lab %s: %v", v.lab.Name, err), runstatus.LineBytes)
			v.setCondition(v1alpha1.ConditionExported, metav1.ConditionFalse, stepFailed, status.ArtifactError)
		}
		return
	}
	status.Export, status.ArtifactError = &export, ""
	v.setCondition(v1alpha1.ConditionExported, metav1.ConditionTrue, stepDone, "")
}

// saveUnconfirmedLogs stores the logs so far of a Gateway that may still be running, if the runner can be reached. It
// replaces the previous copy.
func (v *visit) saveUnconfirmedLogs(ctx context.Context) {
	scope, owned := children.ScopeOf(v.lab)
	if !owned || v.lab.Status.Export != nil || v.runner == nil || !v.runnerRuns() || v.runner.View().Err != nil {
		return
	}
	files, err := v.collect(ctx, v.runner.Captured, "unconfirmed")
	if err == nil {
		err = v.Artifacts.ReplaceLogs(ctx, scope, scope.Name("snapshot", v.lab.UID), files, v.private())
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
