package lab

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// stopGateway succeeds only once the kubelet reports that the Gateway's container has ended. If no report comes in
// time, the teardown fails.
func (v *visit) stopGateway(ctx context.Context) (outcome, error) {
	status, pod := &v.lab.Status, v.pods[pods.Gateway]
	quarantined := status.Phase == v1alpha1.LabQuarantined
	asked := quarantined || v.runInRunner(ctx, labapi.StopGateway) != stepPending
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
		return v.handleUnconfirmedStop(ctx, labapi.StopGateway, v1alpha1.ConditionGatewayStopped, "the Gateway")
	case asked && v.overdue("supervisor", v.Limits.Stage/2):
		// The supervisor exits when it is told to or when the runner goes. This one did not, so the kubelet must end it.
		if pod.DeletionTimestamp == nil {
			log.FromContext(ctx).Info("deleting a pod whose Gateway did not stop", "pod", pod.Name)
		}
		return stepPending, children.Delete(ctx, v.Client, pod)
	default:
		return stepPending, nil
	}
	if !asked {
		return stepPending, nil
	}
	return stepDone, nil
}

// handleUnconfirmedStop fails the teardown because the kubelet has not reported a stop. A lab that was handed a
// credential then stays, with the credential in quarantine, until the report comes, an administrator overrides it, or
// quarantineWanted turns false.
func (v *visit) handleUnconfirmedStop(ctx context.Context, stage labapi.Stage, condition, what string) (outcome, error) {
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
			return stepPending, err
		}
	}
	first := status.Phase != v1alpha1.LabQuarantined
	if first {
		v.addTeardownError(stage, "unconfirmed: "+why)
	}
	if v.retryAsked() || first {
		v.saveUnconfirmedLogs(ctx)
	}
	switch {
	case override != "":
		status.Credential.Override = runstatus.Cut(override, runstatus.LineBytes)
		return stepOverridden, nil
	case !withheld:
		return stepUnconfirmed, nil
	case first:
		v.setCondition(condition, metav1.ConditionUnknown, stepUnconfirmed, why)
		v.setPhase(v1alpha1.LabQuarantined, v1alpha1.Cause{Reason: verdict.ReasonStopUnconfirmed, Message: fmt.Sprintf(
			"%s, so the credential %s is quarantined until it does, or until `clawqa credentials release`", why, status.Credential.Name)})
		status.KeptUntil = deadlineAfter(v.Clock.Now(), v.Limits.Quarantine)
	}
	v.wakeIn(v.Leases.Heartbeat)
	if wanted, err := v.quarantineWanted(ctx); wanted || err != nil {
		return stepPending, err
	}
	return stepUnconfirmed, nil
}

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

// quarantineWanted reports whether a quarantined lab should stay: its time is not up, and neither its owner nor its
// namespace is being deleted. The namespace is read because it deletes its suites only after its pods have gone, which
// this lab's pod may never do.
func (v *visit) quarantineWanted(ctx context.Context) (bool, error) {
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

// expired says whether the lab has stayed for as long as it may, and otherwise asks to be woken when it has.
func (v *visit) expired() bool {
	until := v.lab.Status.KeptUntil
	return until == nil || v.exceeds(0, until.Sub(v.Clock.Now()))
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
