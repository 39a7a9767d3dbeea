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
	"github.com/clawqa/clawqa/qa/credential/ledger"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// holdsLease says whether the lab has its credential, and otherwise shows why not. A lab that waits has no pod,
// and so takes nothing that the holder could need.
func (v *visit) holdsLease(ctx context.Context) (bool, error) {
	status := &v.lab.Status
	if status.Credential == nil {
		return false, v.ask(ctx)
	}
	// Nothing announces what another leader or a person does to the ledger.
	v.wakeIn(v.Leases.Heartbeat)
	standing, err := v.Leases.Standing(ctx, v.ticket())
	switch {
	case err != nil:
		return false, err
	case standing.Failure != nil:
		v.fail(causeOf(standing.Failure))
	case standing.Credential != "":
		status.Credential.Name = standing.Credential
		return true, nil
	case standing.Waiting != "":
		kind, _ := prepare.CredentialKind(v.lab.Spec.LabSettings) // Asking has checked it.
		v.show(v1alpha1.LabPending, v1alpha1.Cause{Reason: verdict.ReasonWaitingForCredential, Message: fmt.Sprintf(
			"it needs a %s credential (source %s): %s", kind, v.lab.Spec.Credentials.Source, standing.Waiting)})
	}
	return false, nil
}

func (v *visit) ask(ctx context.Context) error {
	kind, err := prepare.CredentialKind(v.lab.Spec.LabSettings)
	if err != nil {
		v.fail(v1alpha1.Cause{Reason: verdict.ReasonSpecInvalid, Message: err.Error()})
		return nil
	}
	scope, _ := children.ScopeOf(v.lab)
	request := lease.Request{
		Holder: ledger.Holder{Namespace: v.lab.Namespace, Lab: v.lab.Name, UID: v.lab.UID, Owner: scope.Owner.Kind + "/" + scope.Owner.Name},
		Kind:   kind, Source: v.lab.Spec.Credentials.Source,
	}
	if secret := v.lab.Spec.Credentials.SecretRef; secret != nil {
		request.SecretName = secret.Name
	}
	ticket, err := v.Leases.Ask(ctx, request)
	if err == nil {
		v.lab.Status.Credential = &v1alpha1.LabCredential{Claim: ticket.Claim}
	} else if apierrors.IsForbidden(err) {
		return v.refused(err)
	}
	return err
}

func (v *visit) ticket() lease.Ticket {
	return lease.Ticket{Lab: v.lab.UID, Claim: v.lab.Status.Credential.Claim}
}

// handOver says whether the runner has the credential.
func (v *visit) handOver(ctx context.Context) (bool, error) {
	pod := v.pods[pods.Gateway]
	err := v.Leases.HandOver(ctx, v.ticket(), ledger.HandOver{Pod: pod.Name, PodUID: pod.UID, Node: pod.Spec.NodeName}, v.runner.HandOver)
	if lost, ok := errors.AsType[*verdict.Failure](err); ok {
		v.fail(causeOf(lost))
		return false, nil
	}
	return err == nil, err
}

func causeOf(failure *verdict.Failure) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: failure.Reason, Message: failure.Message}
}

// Lessees are the labs as a lease.Lessor sees them.
type Lessees struct {
	Client client.Client
	// Reader goes around the cache.
	Reader client.Reader
	Links  *link.Pool
}

func labOf(holder ledger.Holder) *v1alpha1.QALab {
	return &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Namespace: holder.Namespace, Name: holder.Lab, UID: holder.UID}}
}

// Gone implements lease.Labs.
func (l Lessees) Gone(ctx context.Context, holder ledger.Holder) (gone bool, err error) {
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
func (l Lessees) Wake(ctx context.Context, holder ledger.Holder) {
	select {
	case l.Links.LabNews <- event.GenericEvent{Object: labOf(holder)}:
	case <-ctx.Done():
	}
}

// Heartbeat implements lease.Labs.
func (l Lessees) Heartbeat(ctx context.Context, holder ledger.Holder, fence time.Duration) {
	if runner := l.Links.Find(labOf(holder)); runner != nil {
		// The link reports a runner that does not answer, and the runner fences itself.
		_ = runner.Heartbeat(ctx, labapi.Heartbeat{FenceAfterMs: fence.Milliseconds()})
	}
}
