package lab

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// stepOverridden means that an administrator's word took the place of the kubelet's.
const stepOverridden = "Overridden"

// stopGateway is done only on the kubelet's word. Without it, a bounded wait fails the teardown.
func (v *visit) stopGateway(ctx context.Context) (string, error) {
	status, pod := &v.lab.Status, v.pods[pods.Gateway]
	quarantined := status.Phase == v1alpha1.LabQuarantined
	asked := quarantined || v.inRunner(ctx, labapi.StopGateway) != ""
	switch {
	case !status.Configured:
		status.StopProof = "no Gateway was started"
		return stepSkipped, nil
	case pods.Stopped(pod, pods.Gateway):
		status.StopProof = fmt.Sprintf("container %s of pod %s terminated", pods.Gateway, pod.UID)
		if ended := pods.State(pod, pods.Gateway).State.Terminated; ended != nil {
			status.StopProof += fmt.Sprintf(" with code %d (%s)", ended.ExitCode, ended.Reason)
		}
	case status.StopProof != "":
	case quarantined || pod == nil || asked && v.overdue("kubelet", 2*v.Limits.Stage):
		return v.unconfirmed(ctx, v1alpha1.FinalizerStopGateway, v1alpha1.ConditionGatewayStopped, "the Gateway")
	case asked && v.overdue("supervisor", v.Limits.Stage/2):
		// The supervisor exits when it is told to or when the runner goes. This one did not, so the kubelet must end it.
		return "", children.Delete(ctx, v.Client, pod)
	default:
		return "", nil
	}
	if !asked {
		return "", nil
	}
	return stepDone, nil
}

// unconfirmed fails the teardown for want of the kubelet's word. A lab that was handed a credential then stays,
// with the credential in quarantine, until the word comes, an administrator vouches, or nobody wants the lab any more.
func (v *visit) unconfirmed(ctx context.Context, stage, condition, what string) (string, error) {
	status, name := &v.lab.Status, pods.Name(v.lab.Name, pods.Gateway)
	why := fmt.Sprintf("pod %s vanished before the kubelet reported that %s had stopped", name, what)
	if pod := v.pods[pods.Gateway]; pod != nil {
		why = fmt.Sprintf("the kubelet of node %s has not reported that %s of pod %s stopped", pod.Spec.NodeName, what, name)
	}
	var withheld bool
	var override string
	if status.Credential != nil {
		var err error
		if withheld, override, err = v.Leases.Quarantine(ctx, v.lab.UID, why); err != nil {
			return "", err
		}
	}
	first := status.Phase != v1alpha1.LabQuarantined
	if first {
		v.complain(stage, "unconfirmed: "+why)
	}
	if v.retryAsked() || first {
		v.snapshot(ctx)
	}
	switch {
	case override != "":
		status.Credential.Override = runstatus.Cut(override, runstatus.LineBytes)
		return stepOverridden, nil
	case !withheld:
		return verdict.ReasonStopUnconfirmed, nil
	case first:
		v.setCondition(condition, metav1.ConditionUnknown, verdict.ReasonStopUnconfirmed, why)
		v.show(v1alpha1.LabQuarantined, v1alpha1.Cause{Reason: verdict.ReasonStopUnconfirmed, Message: fmt.Sprintf(
			"%s, so the credential %s is quarantined until it does, or until `clawqa credentials release`", why, status.Credential.Name)})
		status.KeptUntil = after(v.Limits.Quarantine)
	}
	v.wakeIn(v.Leases.Heartbeat)
	if wanted, err := v.wanted(ctx); wanted || err != nil {
		return "", err
	}
	return verdict.ReasonStopUnconfirmed, nil
}

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// wanted says whether a quarantined lab is still of use to anyone. A namespace deletes its pods before its suites,
// so a pod that waits for its kubelet keeps the suite from ever showing it.
func (v *visit) wanted(ctx context.Context) (bool, error) {
	owner, err := v.ownerStatus(ctx)
	if owner == nil || v.expired() {
		return false, err
	}
	var namespace corev1.Namespace
	if err := v.Reader.Get(ctx, client.ObjectKey{Name: v.lab.Namespace}, &namespace); err != nil {
		return false, fmt.Errorf("get the lab's namespace: %w", err)
	}
	return namespace.DeletionTimestamp == nil, nil
}

// after rounds up, since the API keeps whole seconds.
func after(duration time.Duration) *metav1.Time {
	return &metav1.Time{Time: time.Now().Add(duration + time.Second).Truncate(time.Second)}
}

// expired says whether the lab has stayed for as long as it may, and otherwise asks to be woken when it has.
func (v *visit) expired() bool {
	until := v.lab.Status.KeptUntil
	return until == nil || v.exceeds(0, time.Until(until.Time))
}

// retryAsked says whether the retry annotation has a new value, and takes note of it.
func (v *visit) retryAsked() bool {
	token := runstatus.Cut(v.lab.Annotations[v1alpha1.AnnotationRetryTeardown], 256)
	if token == "" || token == v.lab.Status.Retried {
		return false
	}
	v.lab.Status.Retried = token
	return true
}
