package lab

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// The reasons of a step's condition. A step that is not over has none.
const (
	stepDone = "Done"
	// stepSkipped means that there was nothing to do, as when the adapter has no such hook.
	stepSkipped = "Skipped"
	// stepNotRun means that the step could not be run, or was not allowed to.
	stepNotRun = "NotRun"
	stepFailed = "Failed"
)

// tearDown works on the first finalizer that is left, and returns it once it may be removed.
// Kubernetes does not order finalizers, so this is the order. A stage whose condition is stored never runs again.
func (v *visit) tearDown(ctx context.Context) (finished string, err error) {
	v.noteLoss()
	// Most drains end at once, and the phase is then stored with their outcome.
	if phase := v.lab.Status.Phase; !phase.AtRest() && phase != v1alpha1.LabTornDown && phase != v1alpha1.LabTerminating && v.overdue("phase", time.Second) {
		v.lab.Status.Phase = v1alpha1.LabTerminating
	}
	for _, stage := range []struct {
		finalizer, condition string
		run                  func(context.Context) (how string, err error)
	}{
		{v1alpha1.FinalizerDrain, v1alpha1.ConditionDrained, func(ctx context.Context) (string, error) { return v.hook(ctx, labapi.Drain), nil }},
		{v1alpha1.FinalizerStopGateway, v1alpha1.ConditionGatewayStopped, v.stopGateway},
		{v1alpha1.FinalizerCapture, v1alpha1.ConditionCaptured, v.capture},
		{v1alpha1.FinalizerRelease, v1alpha1.ConditionReleased, v.release},
		{v1alpha1.FinalizerRuntime, v1alpha1.ConditionRuntimeRemoved, v.removeRuntime},
	} {
		if !controllerutil.ContainsFinalizer(v.lab, stage.finalizer) {
			continue
		}
		if !v.settled(stage.condition) {
			how, err := stage.run(ctx)
			if how == "" {
				return "", err
			}
			v.settle(stage.condition, stage.finalizer, how)
			v.lab.Status.Phase, v.lab.Status.KeptUntil = v1alpha1.LabTerminating, nil
		}
		if stage.finalizer == v1alpha1.FinalizerRuntime {
			v.lab.Status.Phase = v1alpha1.LabTornDown
			if known, err := v.ownerKnows(ctx); !known {
				return "", err
			}
		}
		return stage.finalizer, nil
	}
	return "", nil
}

// noteLoss keeps looking for the root of a failure until the Gateway has stopped: the kubelet reports
// an OOM kill only when the container ends.
func (v *visit) noteLoss() {
	if !controllerutil.ContainsFinalizer(v.lab, v1alpha1.FinalizerStopGateway) || v.lab.Status.Phase.AtRest() {
		return
	}
	status := &v.lab.Status
	for _, part := range v.parts {
		if cause := pods.Killed(v.pods[part]); cause != nil {
			status.Cause = bounded(*cause)
			status.Failure = new(status.Cause)
			return
		}
	}
}

// inRunner has the runner do its part of a stage, and says how that ended; "" while it has not.
func (v *visit) inRunner(ctx context.Context, stage labapi.Stage) (how string) {
	if !v.lab.Status.Configured {
		return stepSkipped
	}
	// A runner that was told to stop may have done the stage on its own, and gone.
	view := v.runner.View()
	progress, started := view.Stages[stage]
	switch {
	case progress.Done && len(progress.Errors) > 0:
		v.complain(string(stage), progress.Errors...)
	case progress.Done && progress.Skipped:
		return stepSkipped
	case progress.Done:
		return stepDone
	case v.runner == nil || !v.runnerRuns():
		return stepNotRun
	case view.Err != nil && v.exceeds(view.Silence(), v.Limits.Stage):
		v.complain(string(stage), "the runner does not answer")
	case v.overdue("runner "+string(stage), v.Limits.Stage):
		v.complain(string(stage), "the runner did not finish within "+v.Limits.Stage.String())
	default:
		if !started && view.Err == nil && v.runner.Teardown(ctx, stage) != nil {
			v.wakeIn(refusalRetry)
		}
		return ""
	}
	return stepFailed
}

// hook is inRunner for a stage with an adapter's hook. Those after the stop run only if it is confirmed.
// Only a lab with a credential has anything outside itself to settle, so only there is a missed hook an error.
func (v *visit) hook(ctx context.Context, stage labapi.Stage) (how string) {
	how, why := stepNotRun, "the Gateway's stop is unconfirmed"
	if stage == labapi.Drain || v.lab.Status.StopProof != "" {
		how, why = v.inRunner(ctx, stage), "the runner had gone"
	}
	if how == stepNotRun && pods.Leases(v.lab) {
		v.complain(string(stage), "the adapter's hook was not seen to run, because "+why+"; the outcome of its pending writes is unknown")
	}
	return how
}

func (v *visit) condition(name string) metav1.Condition {
	if found := meta.FindStatusCondition(v.lab.Status.Conditions, name); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func (v *visit) settled(condition string) bool {
	status := v.condition(condition).Status
	return status == metav1.ConditionTrue || status == metav1.ConditionFalse
}

func (v *visit) setCondition(name string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(&v.lab.Status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: reason, Message: runstatus.Cut(message, runstatus.LineBytes), ObservedGeneration: v.lab.Generation,
	})
}

// settle records how a step ended, with the first of its stage's errors.
func (v *visit) settle(condition, stage, how string) {
	problems, message := v.lab.Status.TeardownErrors, ""
	if i := slices.IndexFunc(problems, func(line string) bool { return strings.HasPrefix(line, stagePrefix(stage)) }); i >= 0 {
		message = problems[i]
	}
	status := metav1.ConditionTrue
	if message != "" || how != stepDone && how != stepSkipped {
		status = metav1.ConditionFalse
	}
	if message != "" && (how == stepDone || how == stepSkipped) {
		how = stepFailed
	}
	v.setCondition(condition, status, how, message)
}

func stagePrefix(stage string) string { return strings.TrimPrefix(stage, v1alpha1.Prefix) + ": " }

func (v *visit) complain(stage string, problems ...string) {
	status := &v.lab.Status
	for _, problem := range problems {
		status.TeardownErrors = runstatus.AddLines(status.TeardownErrors, stagePrefix(stage)+problem)
	}
	if status.Failure == nil && !status.Phase.AtRest() {
		status.Cause = v1alpha1.Cause{Reason: verdict.ReasonTeardownFailed, Message: status.TeardownErrors[0]}
	}
}

func removeFinalizer(ctx context.Context, c client.Client, object client.Object, finalizer string) error {
	patch := client.MergeFromWithOptions(object.DeepCopyObject().(client.Object), client.MergeFromWithOptimisticLock{})
	if !controllerutil.RemoveFinalizer(object, finalizer) {
		return nil
	}
	if err := client.IgnoreNotFound(c.Patch(ctx, object, patch)); err != nil {
		return fmt.Errorf("remove finalizer %s from %s: %w", finalizer, object.GetName(), err)
	}
	return nil
}
