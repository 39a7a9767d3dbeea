package lab

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

// release runs the adapter's last hook, has the runtime copied if it is to be kept, ends every container that saw
// the credential, and frees the lease. Each step is stored before the next, which may end the runner that did it.
func (v *visit) release(ctx context.Context) (string, error) {
	switch {
	case !pods.CanKeep(v.lab):
		how := v.hook(ctx, labapi.Release)
		if how != "" {
			v.settle(v1alpha1.ConditionFixturesRemoved, v1alpha1.FinalizerRelease, how)
		}
		return how, nil
	case !v.settled(v1alpha1.ConditionFixturesRemoved):
		return "", v.removeFixtures(ctx)
	case !v.settled(v1alpha1.ConditionRuntimeKept):
		return "", v.decideKeep(ctx)
	case !pods.Leases(v.lab):
		if v.kept() && v.runner != nil {
			_ = v.runner.Teardown(ctx, labapi.Exit) // A runner that stays holds nothing but memory.
		}
		return stepSkipped, nil
	}
	return v.freeLease(ctx)
}

func (v *visit) removeFixtures(ctx context.Context) error {
	how := v.hook(ctx, labapi.Release)
	if how == "" {
		return nil
	}
	// A lease that was lost after the last scenario must not go unreported.
	if status := &v.lab.Status; status.Credential != nil && status.Configured && status.Failure == nil {
		state, err := v.Leases.Status(ctx, v.id())
		if err != nil {
			return err
		}
		if state.Failure != nil && !state.Missing {
			v.complain("lease", state.Failure.Message)
		}
	}
	v.settle(v1alpha1.ConditionFixturesRemoved, v1alpha1.FinalizerRelease, how)
	return nil
}

func (v *visit) freeLease(ctx context.Context) (string, error) {
	const stage = v1alpha1.FinalizerRelease
	status, pod := &v.lab.Status, v.pods[pods.Gateway]
	if proof := pods.StopProof(pod); proof != "" {
		if err := v.Leases.Prove(ctx, pod.UID, proof); err != nil {
			return "", err
		}
	}
	err := v.Leases.Release(ctx, v.lab.UID)
	_, fromBroker := errors.AsType[*convex.Error](err)
	quarantined := status.Phase == v1alpha1.LabQuarantined
	switch {
	case err == nil && quarantined && pods.StopProof(pod) == "":
		return v.unconfirmed(ctx, stage, v1alpha1.ConditionReleased, "the runner")
	case err == nil:
		return stepDone, nil
	case fromBroker && v.overdue("broker", v.Limits.Stage):
		v.complain(stage, "the broker has not taken the credential back, and is asked again until its TTL ends: "+err.Error())
		return stepFailed, nil
	case fromBroker:
		v.wakeIn(refusalRetry)
		return "", nil
	case apierrors.IsForbidden(err) && status.Credential == nil:
		// The lab was never let into the queue.
		return stepSkipped, nil
	case !errors.Is(err, lease.ErrUnproven):
		return "", err
	case status.StopProof == "":
		// The lab has already let go of its Gateway. The quarantine outlives it.
		return verdict.ReasonStopUnconfirmed, nil
	case quarantined || pod == nil || v.overdue("containers", 2*v.Limits.Stage):
		return v.unconfirmed(ctx, stage, v1alpha1.ConditionReleased, "the runner")
	case v.kept() && !v.overdue("exit", v.Limits.Stage/2):
		if v.runner != nil && v.runnerRuns() && v.runner.Teardown(ctx, labapi.Exit) != nil {
			v.wakeIn(refusalRetry)
		}
		return "", nil
	}
	// The credential matters more than a runtime that could be kept only with such a container running.
	return "", endPod(ctx, v.Client, pod)
}

// endPod has the kubelet end all of a pod's containers. The pod's finalizer, if it has one, keeps the report.
func endPod(ctx context.Context, c client.Client, pod client.Object) error {
	if grace := pod.GetDeletionGracePeriodSeconds(); grace != nil && *grace <= lastGraceSeconds {
		return nil
	}
	return children.Delete(ctx, c, pod, client.GracePeriodSeconds(lastGraceSeconds))
}
