package lab

import (
	"context"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// refusalRetry is how often a refused create is tried again; no event says that a quota has room.
const refusalRetry = 3 * time.Second

// operate takes a lab that is not being deleted from nothing to Ready, and notices when it fails.
func (v *visit) operate(ctx context.Context) error {
	status := &v.lab.Status
	if status.Failure != nil {
		return nil
	}
	if held, err := v.holdsChannel(ctx); !held {
		return err
	}
	if pods.Leases(v.lab) {
		if held, err := v.holdsLease(ctx); !held {
			return err
		}
	}
	if len(status.Pods) < len(v.parts) {
		return v.provisionInTurn(ctx)
	}
	if cause := v.failureCause(); cause != nil {
		v.fail(*cause)
		return nil
	}
	if !v.started(ctx) {
		return nil
	}

	setup := pods.SetupOf(v.lab)
	if setup.Checkout != nil {
		commit := pods.Commit(v.pods[pods.Checkout])
		if commit == "" {
			v.fail(v1alpha1.Cause{Reason: verdict.ReasonCheckoutFailed, Message: "the checkout's pod did not say which commit it has fetched"})
			return nil
		}
		status.Checkout = v1alpha1.Checkout{URL: setup.Checkout.URL, Ref: setup.Checkout.Ref, Commit: commit}
	}
	if v.lab.Spec.FetchOnly {
		v.setPhase(v1alpha1.LabReady, v1alpha1.Cause{})
		return nil
	}

	view := v.runner.View()
	if !setup.Tests {
		status.Gateway.Digest = pods.Digest(v.pods[pods.Gateway], pods.Gateway)
	}
	switch {
	case view.Err != nil && v.exceeds(view.Silence(v.Clock.Now()), v.Limits.Silence):
		v.fail(v1alpha1.Cause{Reason: verdict.ReasonRunnerUnreachable, Message: fmt.Sprintf(
			"the runner has not answered for %s; its node may be lost, or a NetworkPolicy may block the manager: %v", v.Limits.Silence, view.Err)})
	case !status.Configured:
		// Stored before the call, so that the teardown knows whenever a Gateway may be running.
		status.Configured = true
		v.setPhase(v1alpha1.LabBooting, v1alpha1.Cause{})
	case view.Phase == labapi.Unconfigured:
		return v.configure(ctx)
	case view.Phase == labapi.Ready:
		status.Untested = runstatus.AddUntested(nil, view.Untested...)
		status.Gateway.Confined = view.Confined
		status.Gateway.Version = runstatus.Cut(view.OpenClawVersion, 64)
		status.Gateway.Plugins = maps.Clone(view.PluginVersions)
		for id, version := range status.Gateway.Plugins {
			status.Gateway.Plugins[id] = runstatus.Cut(version, 64)
		}
		v.setPhase(v1alpha1.LabReady, v1alpha1.Cause{})
	}
	return nil
}

// provision creates the lab's missing objects. The pods come last, so that they never run without their NetworkPolicy.
func (v *visit) provision(ctx context.Context) error {
	current := v.lab.DeepCopy()
	images := &current.Spec.Images
	images.Harness, images.Servers, images.Browser = v.Images.Harness, v.Images.Servers, v.Images.Browser
	built, err := pods.Build(current)
	if err != nil {
		v.fail(v1alpha1.Cause{Reason: verdict.ReasonPatchRefused, Message: err.Error()})
		return nil
	}
	if cause := pods.LacksImage(built); cause != nil {
		v.fail(*cause)
		return nil
	}
	secret, err := pods.Secret(v.lab, v.Links.Identity)
	if err != nil {
		return err
	}
	objects := []client.Object{pods.NetworkPolicy(v.lab, v.ManagerNamespace), secret}
	for _, policy := range pods.EgressPolicies(v.lab) {
		objects = append(objects, policy)
	}
	for _, object := range objects {
		if err := client.IgnoreAlreadyExists(v.Client.Create(ctx, object)); err != nil {
			return v.handleRefusal(ctx, err)
		}
	}
	for _, part := range v.parts {
		if v.lab.Status.Pods[part] != "" {
			continue
		}
		pod := built[part]
		err := v.Pods.Create(ctx, pod)
		if apierrors.IsAlreadyExists(err) {
			name := client.ObjectKeyFromObject(pod)
			pod = &corev1.Pod{}
			err = v.Reader.Get(ctx, name, pod)
		}
		if err != nil {
			return v.handleRefusal(ctx, err)
		}
		if !metav1.IsControlledBy(pod, v.lab) {
			v.fail(v1alpha1.Cause{Reason: verdict.ReasonPodLost, Message: "pod " + pod.Name + " exists and does not belong to this lab"})
			return nil
		}
		if v.lab.Status.Pods == nil {
			v.lab.Status.Pods = map[string]types.UID{}
		}
		v.lab.Status.Pods[part] = pod.UID
	}
	v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{})
	return nil
}

// handleRefusal puts an admission refusal in the status at once. An invalid object fails the lab. A forbidden one is
// retried, since a quota may have room later.
func (v *visit) handleRefusal(ctx context.Context, err error) error {
	cause := v1alpha1.Cause{Reason: verdict.ReasonAdmissionRefused, Message: err.Error()}
	switch {
	case apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		v.fail(cause)
	case apierrors.IsForbidden(err) && v.waitsForQuota(ctx, err):
		v.waits.forget(client.ObjectKeyFromObject(v.lab))
		v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{Reason: verdict.ReasonWaitingForQuota, Message: cause.Message})
		v.wakeIn(refusalRetry)
	case apierrors.IsForbidden(err):
		v.waitOrFail(cause)
		v.wakeIn(refusalRetry)
	default:
		return fmt.Errorf("create the lab's objects: %w", err)
	}
	return nil
}

// failureCause returns why a lab that was provisioned has failed, or nil.
func (v *visit) failureCause() *v1alpha1.Cause {
	for _, part := range v.parts {
		if cause := pods.Killed(v.pods[part]); cause != nil {
			return cause
		}
	}
	for _, part := range v.parts {
		if v.pods[part] == nil {
			return &v1alpha1.Cause{Reason: verdict.ReasonPodLost, Message: "pod " + pods.Name(v.lab.Name, part) + " has gone"}
		}
		if cause := pods.Lost(v.pods[part]); cause != nil {
			return cause
		}
	}
	if failure := v.runner.View().Failure; failure != nil {
		return new(causeOf(failure))
	}
	return nil
}

// started reports whether all the pods run, and otherwise puts what they wait for in the status.
func (v *visit) started(ctx context.Context) bool {
	started := true
	for _, part := range v.parts {
		pod := v.pods[part]
		if pods.Started(pod) {
			continue
		}
		started = false
		if cause := pods.Stuck(pod); cause != nil {
			v.waitOrFail(*cause)
			return false
		}
		// Labs queue for room on a busy cluster, so only the run's timeout limits this wait.
		if cause := pods.Unschedulable(pod); cause != nil {
			v.setPhase(v1alpha1.LabPending, *cause)
			return false
		}
		if cause := v.stalled(ctx, pod); cause != nil {
			v.waitOrFail(*cause)
			return false
		}
	}
	if !started {
		v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{})
	}
	return started
}

// waitOrFail puts a possibly temporary cause in the status, and fails the lab with it once Limits.Start has passed.
func (v *visit) waitOrFail(cause v1alpha1.Cause) {
	if v.overdue(cause.Reason, v.Limits.Start) {
		v.fail(cause)
	} else {
		v.setPhase(v1alpha1.LabPending, cause)
	}
}

// private says whether the lab has files from a Secret, which its Gateway may quote.
func (v *visit) private() bool {
	references := prepare.References(v.lab.Spec.LabSettings)
	if rehearsal := v.lab.Spec.Rehearsal; rehearsal != nil {
		references = append(references, prepare.References(v1alpha1.LabSettings{Gateway: rehearsal.Baseline})...)
	}
	return prepare.HasSecret(references)
}

func (v *visit) fail(cause v1alpha1.Cause) {
	if v.private() {
		cause = run.Withhold(cause)
	}
	v.setPhase(v1alpha1.LabFailed, cause)
	v.lab.Status.Failure = new(v.lab.Status.Cause)
}

func (v *visit) setPhase(phase v1alpha1.LabPhase, cause v1alpha1.Cause) {
	v.lab.Status.Phase = phase
	v.lab.Status.Cause = truncateCause(cause)
}

func truncateCause(cause v1alpha1.Cause) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: runstatus.Cut(cause.Reason, 64), Message: runstatus.Cut(cause.Message, runstatus.MessageBytes)}
}
