package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
)

// lastGraceSeconds is short because nothing is left to save, and a sidecar may ignore SIGTERM.
const lastGraceSeconds = 2

// removeRuntime deletes the lab's objects, unless its runtime is kept.
func (v *visit) removeRuntime(ctx context.Context) (outcome, error) {
	if v.kept() {
		// Even if the runtime is no longer to be kept, that is stored first and the next reconcile deletes it.
		return stepPending, v.maintainKept(ctx)
	}
	// A kubelet that has not answered so far would leave its pods Terminating for ever.
	released := outcome(v.condition(v1alpha1.ConditionReleased).Reason)
	silent := v.lab.Status.StopProof == "" || released == stepOverridden || released == stepUnconfirmed
	overdue := len(v.pods) > 0 && !silent && v.overdue("pods", v.Limits.Stage)
	for _, pod := range v.pods {
		if overdue {
			v.addTeardownError(stageRuntime, fmt.Sprintf("pod %s is still there %s after its deletion", pod.Name, v.Limits.Stage))
		}
		if err := removePod(ctx, v.Client, pod, silent || overdue); err != nil {
			return stepPending, err
		}
	}
	if len(v.pods) > 0 && !silent && !overdue {
		return stepPending, nil
	}
	meta := pods.SharedMeta(v.lab)
	objects := []client.Object{&corev1.Secret{ObjectMeta: meta}, &networkingv1.NetworkPolicy{ObjectMeta: meta}}
	for _, policy := range pods.EgressPolicies(v.lab) {
		objects = append(objects, policy)
	}
	for _, object := range objects {
		if err := client.IgnoreNotFound(v.Client.Delete(ctx, object)); err != nil {
			if !v.overdue("objects", v.Limits.Stage) {
				return stepPending, err
			}
			v.addTeardownError(stageRuntime, err.Error())
		}
	}
	return stepDone, nil
}

func removePod(ctx context.Context, c client.Client, pod *corev1.Pod, force bool) error {
	if err := removeFinalizer(ctx, c, pod, v1alpha1.FinalizerStopProof); err != nil {
		return err
	}
	if force {
		log.FromContext(ctx).Info("deleting a pod without waiting for its kubelet", "pod", pod.Name)
		return children.Delete(ctx, c, pod, client.GracePeriodSeconds(0))
	}
	return endPod(ctx, c, pod)
}

// ownerRecordedTeardown reports whether the owner has stored the result of the teardown, or has gone.
func (v *visit) ownerRecordedTeardown(ctx context.Context) (bool, error) {
	owner, err := v.ownerStatus(ctx)
	if owner == nil {
		return err == nil, err
	}
	return slices.ContainsFunc(owner.Labs, func(lab v1alpha1.LabSummary) bool {
		return lab.UID == v.lab.UID && lab.Phase == v1alpha1.LabTornDown
	}), nil
}

// ownerStatus returns the status of the lab's suite or scenario, or nil if that has gone or is being deleted.
func (v *visit) ownerStatus(ctx context.Context) (*v1alpha1.RunStatus, error) {
	scope, owned := children.ScopeOf(v.lab)
	if !owned {
		return nil, nil
	}
	return children.OwnerStatus(ctx, v.Client, scope)
}

// forget cleans up after a lab that has gone. Its pods are left only if someone stripped its finalizers.
func (r *Reconciler) forget(ctx context.Context, key client.ObjectKey) (wake time.Duration, problems error) {
	r.Links.Close(key)
	r.waits.forget(key)
	r.writes.Forget(key)
	problems = r.Cap.Review(ctx)
	for _, part := range pods.Parts() {
		pod, podKey := &corev1.Pod{}, client.ObjectKey{Namespace: key.Namespace, Name: pods.Name(key.Name, part)}
		if err := r.Client.Get(ctx, podKey, pod); err != nil {
			r.waits.forget(podKey)
			problems = errors.Join(problems, client.IgnoreNotFound(err))
		} else if err := r.Reader.Get(ctx, key, &v1alpha1.QALab{}); !apierrors.IsNotFound(err) {
			return 0, err
		} else {
			left, err := r.removeOrphanPod(ctx, pod)
			wake, problems = max(wake, left), errors.Join(problems, err)
		}
	}
	return wake, problems
}

// removeOrphanPod deletes a pod whose lab has gone. If the pod has a credential, it first waits for the kubelet's stop
// proof, to avoid a quarantine.
func (r *Reconciler) removeOrphanPod(ctx context.Context, pod *corev1.Pod) (left time.Duration, err error) {
	left = 2*r.Limits.Stage - r.waits.elapsed(r.Clock.Now(), pod, "stray")
	if slices.Contains(pod.Finalizers, v1alpha1.FinalizerStopProof) {
		awaited, err := r.Leases.AwaitsProof(ctx, pod.UID)
		switch proof := pods.StopProof(pod); {
		case awaited && proof != "":
			err = r.Leases.Prove(ctx, pod.UID, proof)
		case awaited && left > 0:
			return left, children.Delete(ctx, r.Client, pod)
		}
		if err != nil {
			return 0, err
		}
	}
	return max(left, 0), removePod(ctx, r.Client, pod, left <= 0)
}
