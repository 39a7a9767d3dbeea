package lab

import (
	"context"
	"fmt"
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

// tearDown works on the first finalizer that is left, and returns it once it may be removed.
// Kubernetes does not order finalizers, so this is the order. A stage whose condition is stored never runs again.
func (v *visit) tearDown(ctx context.Context) (finished string, err error) {
	v.noteKilledPod()
	// Most drains end at once, and the phase is then stored with their outcome.
	if phase := v.lab.Status.Phase; !phase.AtRest() && phase != v1alpha1.LabTornDown && phase != v1alpha1.LabTerminating && v.overdue("phase", time.Second) {
		v.lab.Status.Phase = v1alpha1.LabTerminating
	}
	for _, stage := range []struct {
		name                 labapi.Stage
		finalizer, condition string
		run                  func(context.Context) (outcome, error)
	}{
		{labapi.Drain, v1alpha1.FinalizerDrain, v1alpha1.ConditionDrained, v.drain},
		{labapi.StopGateway, v1alpha1.FinalizerStopGateway, v1alpha1.ConditionGatewayStopped, v.stopGateway},
		{labapi.Capture, v1alpha1.FinalizerCapture, v1alpha1.ConditionCaptured, v.capture},
		{labapi.Release, v1alpha1.FinalizerRelease, v1alpha1.ConditionReleased, v.release},
		{stageRuntime, v1alpha1.FinalizerRuntime, v1alpha1.ConditionRuntimeRemoved, v.removeRuntime},
	} {
		if !controllerutil.ContainsFinalizer(v.lab, stage.finalizer) {
			continue
		}
		if !v.hasOutcome(stage.condition) {
			ended, err := stage.run(ctx)
			if ended == stepPending {
				return "", err
			}
			v.recordOutcome(stage.condition, stage.name, ended)
			v.lab.Status.Phase, v.lab.Status.KeptUntil = v1alpha1.LabTerminating, nil
		}
		if stage.finalizer == v1alpha1.FinalizerRuntime {
			v.lab.Status.Phase = v1alpha1.LabTornDown
			if known, err := v.ownerRecordedTeardown(ctx); !known {
				return "", err
			}
		}
		return stage.finalizer, nil
	}
	return "", nil
}

func (v *visit) drain(ctx context.Context) (outcome, error) { return v.runHook(ctx, labapi.Drain), nil }

// noteKilledPod looks for the root cause of a failure until the Gateway has stopped, because the kubelet reports an OOM
// kill only when the container ends.
func (v *visit) noteKilledPod() {
	if !controllerutil.ContainsFinalizer(v.lab, v1alpha1.FinalizerStopGateway) || v.lab.Status.Phase.AtRest() {
		return
	}
	status := &v.lab.Status
	for _, part := range v.parts {
		if cause := pods.Killed(v.pods[part]); cause != nil {
			status.Cause = truncateCause(*cause)
			status.Failure = new(status.Cause)
			return
		}
	}
}

// runInRunner has the runner do its part of a stage, and returns the outcome so far.
func (v *visit) runInRunner(ctx context.Context, stage labapi.Stage) outcome {
	if !v.lab.Status.Configured {
		return stepSkipped
	}
	// A runner that was told to stop may have done the stage on its own, and gone.
	view := v.runner.View()
	progress, started := view.Stages[stage]
	switch {
	case progress.Done && len(progress.Errors) > 0:
		v.addTeardownError(stage, progress.Errors...)
	case progress.Done && progress.Skipped:
		return stepSkipped
	case progress.Done:
		return stepDone
	case v.runner == nil || !v.runnerRuns():
		return stepNotRun
	case view.Err != nil && v.exceeds(view.Silence(v.Clock.Now()), v.Limits.Stage):
		v.addTeardownError(stage, "the runner does not answer")
	case v.overdue("runner "+string(stage), v.Limits.Stage):
		v.addTeardownError(stage, "the runner did not finish within "+v.Limits.Stage.String())
	default:
		if !started && view.Err == nil && v.runner.Teardown(ctx, stage) != nil {
			v.wakeIn(refusalRetry)
		}
		return stepPending
	}
	return stepFailed
}

// runHook is runInRunner for a stage with an adapter's hook. The hooks after the Gateway's stop run only if the stop is
// proven. A missed hook is an error only in a lab with a credential, since no other lab changes anything outside
// itself.
func (v *visit) runHook(ctx context.Context, stage labapi.Stage) outcome {
	ended, why := stepNotRun, "the Gateway's stop is unconfirmed"
	if stage == labapi.Drain || v.lab.Status.StopProof != "" {
		ended, why = v.runInRunner(ctx, stage), "the runner had gone"
	}
	if ended == stepNotRun && pods.Leases(v.lab) {
		v.addTeardownError(stage, "the adapter's hook was not seen to run, because "+why+"; the outcome of its pending writes is unknown")
	}
	return ended
}

func (v *visit) condition(name string) metav1.Condition {
	if found := meta.FindStatusCondition(v.lab.Status.Conditions, name); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func (v *visit) hasOutcome(condition string) bool {
	status := v.condition(condition).Status
	return status == metav1.ConditionTrue || status == metav1.ConditionFalse
}

func (v *visit) setCondition(name string, status metav1.ConditionStatus, reason outcome, message string) {
	meta.SetStatusCondition(&v.lab.Status.Conditions, metav1.Condition{
		Type: name, Status: status, Reason: string(reason), Message: runstatus.Cut(message, runstatus.LineBytes), ObservedGeneration: v.lab.Generation,
	})
}

// recordOutcome records how a step ended, with the first of its stage's errors.
func (v *visit) recordOutcome(condition string, stage labapi.Stage, ended outcome) {
	status, reason, message := conditionFor(stage, ended, parseTeardownErrors(v.lab.Status.TeardownErrors))
	v.setCondition(condition, status, reason, message)
}

func (v *visit) addTeardownError(stage labapi.Stage, problems ...string) {
	status := &v.lab.Status
	for _, problem := range problems {
		status.TeardownErrors = runstatus.AddLines(status.TeardownErrors, teardownError{stage, problem}.String())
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
