package lab

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// holdsLease reports whether the lab has its credential, and otherwise puts the reason in the status. A waiter has no
// pod, so it uses no resources that the holder could need.
func (v *visit) holdsLease(ctx context.Context) (bool, error) {
	status := &v.lab.Status
	if status.Credential == nil {
		return false, v.requestLease(ctx)
	}
	// No event reports what another leader or a person does to the lease's Secrets, so poll.
	v.wakeIn(v.Leases.Heartbeat)
	state, err := v.Leases.Status(ctx, v.id())
	switch {
	case err != nil:
		return false, err
	case state.Failure != nil:
		v.fail(causeOf(state.Failure))
	case state.Credential != "":
		status.Credential.Name = state.Credential
		return true, nil
	case state.Waiting != "":
		kind, _ := prepare.CredentialKind(v.lab.Spec.LabSettings) // requestLease has checked it.
		v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{Reason: verdict.ReasonWaitingForCredential, Message: fmt.Sprintf(
			"it needs a %s credential (source %s): %s", kind, v.lab.Spec.Credentials.Source, state.Waiting)})
	}
	return false, nil
}

func (v *visit) requestLease(ctx context.Context) error {
	kind, err := prepare.CredentialKind(v.lab.Spec.LabSettings)
	if err != nil {
		v.fail(v1alpha1.Cause{Reason: verdict.ReasonSpecInvalid, Message: err.Error()})
		return nil
	}
	scope, _ := children.ScopeOf(v.lab)
	request := leasestore.Request{
		Holder: leasestore.Holder{Namespace: v.lab.Namespace, Lab: v.lab.Name, UID: v.lab.UID, Owner: scope.Owner.Kind + "/" + scope.Owner.Name},
		Kind:   kind, Source: v.lab.Spec.Credentials.Source,
	}
	if secret := v.lab.Spec.Credentials.SecretRef; secret != nil {
		request.SecretName = secret.Name
	}
	id, err := v.Leases.Ask(ctx, request)
	if err == nil {
		v.lab.Status.Credential = &v1alpha1.LabCredential{Claim: id.UID}
	} else if apierrors.IsForbidden(err) {
		return v.handleRefusal(ctx, err)
	}
	return err
}

func (v *visit) id() lease.RequestID {
	return lease.RequestID{Lab: v.lab.UID, UID: v.lab.Status.Credential.Claim}
}

// handOver gives the credential to the runner, and reports whether the runner has it.
func (v *visit) handOver(ctx context.Context) (bool, error) {
	pod := v.pods[pods.Gateway]
	err := v.Leases.HandOver(ctx, v.id(), leasestore.HandOver{Pod: pod.Name, PodUID: pod.UID, Node: pod.Spec.NodeName}, v.runner.HandOver)
	if lost, ok := errors.AsType[*verdict.Failure](err); ok {
		v.fail(causeOf(lost))
		return false, nil
	}
	return err == nil, err
}

func causeOf(failure *verdict.Failure) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: failure.Reason, Message: failure.Message}
}

// LeaseHolders implements lease.Labs for QALabs.
type LeaseHolders struct {
	Client client.Client
	// Reader reads from the API server, not the cache.
	Reader client.Reader
	Links  *link.Pool
}

func labOf(holder leasestore.Holder) *v1alpha1.QALab {
	return &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Namespace: holder.Namespace, Name: holder.Lab, UID: holder.UID}}
}

// Gone implements lease.Labs.
func (l LeaseHolders) Gone(ctx context.Context, holder leasestore.Holder) (gone bool, err error) {
	for _, reader := range []client.Reader{l.Client, l.Reader} {
		lab := &v1alpha1.QALab{}
		err = client.IgnoreNotFound(reader.Get(ctx, client.ObjectKeyFromObject(labOf(holder)), lab))
		if lab.UID == holder.UID && (lab.DeletionTimestamp == nil || controllerutil.ContainsFinalizer(lab, v1alpha1.FinalizerRelease)) {
			return false, nil
		}
	}
	return err == nil, err
}

// Wake implements lease.Labs.
func (l LeaseHolders) Wake(ctx context.Context, holder leasestore.Holder) {
	select {
	case l.Links.LabNews <- event.GenericEvent{Object: labOf(holder)}:
	case <-ctx.Done():
	}
}

// Heartbeat implements lease.Labs.
func (l LeaseHolders) Heartbeat(ctx context.Context, holder leasestore.Holder, fence time.Duration) {
	if runner := l.Links.Find(labOf(holder)); runner != nil {
		// The link reports a runner that does not answer, and the runner fences itself.
		_ = runner.Heartbeat(ctx, labapi.Heartbeat{FenceAfterMs: fence.Milliseconds()})
	}
}
