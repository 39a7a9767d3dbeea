package lab

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
)

// release runs the adapter's last hook, has the runtime copied if it is to be kept, ends every container that saw the
// credential, and frees the lease. Each step's outcome is stored before the next step starts, since that one may end
// the runner.
func (v *visit) release(ctx context.Context) (outcome, error) {
	switch {
	case !pods.CanKeep(v.lab):
		ended := v.runHook(ctx, labapi.Release)
		if ended != stepPending {
			v.recordOutcome(v1alpha1.ConditionFixturesRemoved, labapi.Release, ended)
		}
		return ended, nil
	case !v.hasOutcome(v1alpha1.ConditionFixturesRemoved):
		return stepPending, v.removeFixtures(ctx)
	case !v.hasOutcome(v1alpha1.ConditionRuntimeKept):
		return stepPending, v.decideKeep(ctx)
	case !pods.Leases(v.lab):
		if v.kept() && v.runner != nil {
			_ = v.runner.Teardown(ctx, labapi.Exit) // A runner that misses this has no credential, and only wastes memory.
		}
		return stepSkipped, nil
	}
	return v.freeLease(ctx)
}

func (v *visit) removeFixtures(ctx context.Context) error {
	ended := v.runHook(ctx, labapi.Release)
	if ended == stepPending {
		return nil
	}
	// A lease that was lost after the last scenario must not go unreported.
	if status := &v.lab.Status; status.Credential != nil && status.Configured && status.Failure == nil {
		state, err := v.Leases.Status(ctx, v.id())
		if err != nil {
			return err
		}
		if state.Failure != nil && !state.Missing {
			v.addTeardownError(stageLease, state.Failure.Message)
		}
	}
	v.recordOutcome(v1alpha1.ConditionFixturesRemoved, labapi.Release, ended)
	return nil
}

func (v *visit) freeLease(ctx context.Context) (outcome, error) {
	const stage = labapi.Release
	status, pod := &v.lab.Status, v.pods[pods.Gateway]
	if proof := pods.StopProof(pod); proof != "" {
		if err := v.Leases.Prove(ctx, pod.UID, proof); err != nil {
			return stepPending, err
		}
	}
	err := v.Leases.Release(ctx, v.lab.UID)
	_, fromBroker := errors.AsType[*convex.Error](err)
	quarantined := status.Phase == v1alpha1.LabQuarantined
	switch {
	case err == nil && quarantined && pods.StopProof(pod) == "":
		return v.handleUnconfirmedStop(ctx, stage, v1alpha1.ConditionReleased, "the runner")
	case err == nil:
		return stepDone, nil
	case fromBroker && v.overdue("broker", v.Limits.Stage):
		v.addTeardownError(stage, "the broker has not taken the credential back, and is asked again until its TTL ends: "+err.Error())
		return stepFailed, nil
	case fromBroker:
		v.wakeIn(refusalRetry)
		return stepPending, nil
	case apierrors.IsForbidden(err) && status.Credential == nil:
		// The lab was never let into the queue.
		return stepSkipped, nil
	case !errors.Is(err, lease.ErrUnproven):
		return stepPending, err
	case status.StopProof == "":
		// The stop stage has already given up on a stop proof. The credential stays in quarantine after the lab has
		// gone.
		return stepUnconfirmed, nil
	case quarantined || pod == nil || v.overdue("containers", 2*v.Limits.Stage):
		return v.handleUnconfirmedStop(ctx, stage, v1alpha1.ConditionReleased, "the runner")
	case v.kept() && !v.overdue("exit", v.Limits.Stage/2):
		if v.runner != nil && v.runnerRuns() && v.runner.Teardown(ctx, labapi.Exit) != nil {
			v.wakeIn(refusalRetry)
		}
		return stepPending, nil
	}
	// A container that saw the credential still runs. Freeing the credential matters more than keeping the runtime.
	return stepPending, endPod(ctx, v.Client, pod)
}

// endPod deletes a pod with a short grace period. If it has the stop-proof finalizer, its final status stays readable.
func endPod(ctx context.Context, c client.Client, pod client.Object) error {
	if grace := pod.GetDeletionGracePeriodSeconds(); grace != nil && *grace <= lastGraceSeconds {
		return nil
	}
	log.FromContext(ctx).Info("deleting a pod", "pod", pod.GetName())
	return children.Delete(ctx, c, pod, client.GracePeriodSeconds(lastGraceSeconds))
}
