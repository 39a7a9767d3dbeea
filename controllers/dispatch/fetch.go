package dispatch

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Fetch returns the lab that serves a repository's scenario files once it is Ready, and until then nil. It opens the lab
// if need be, and stops the run if the lab fails. Advance keeps the lab for as long as the run is Fetching.
func (d *Dispatcher) Fetch(ctx context.Context, r *Run, checkout catalog.Checkout) (*v1alpha1.QALab, error) {
	lab, err := d.fetchLab(ctx, r, r.Scope.Name("git", checkout), runstatus.Pinned(r.Status, &checkout), false)
	if lab == nil || lab.Status.Phase != v1alpha1.LabReady || lab.DeletionTimestamp != nil {
		return nil, stopIfRefused(r, err)
	}
	return lab, nil
}

// Poll has a lab find the commit that a ref names now. Until the lab has answered the commit is empty, and the run must be
// Fetching. A poll that fails gives a *verdict.Failure. Each count has a lab of its own.
func (d *Dispatcher) Poll(ctx context.Context, r *Run, checkout catalog.Checkout, count int64) (commit string, err error) {
	lab, err := d.fetchLab(ctx, r, r.Scope.Name("poll", checkout, count), &checkout, true)
	if lab == nil {
		return "", err
	}
	return lab.Status.Checkout.Commit, nil
}

// fetchLab returns a lab that has only a checkout's pod, or opens it and returns nil. A lab that has failed gives a *verdict.Failure.
func (d *Dispatcher) fetchLab(ctx context.Context, r *Run, name string, checkout *catalog.Checkout, resolveOnly bool) (*v1alpha1.QALab, error) {
	lab := &v1alpha1.QALab{}
	switch err := d.Client.Get(ctx, client.ObjectKey{Namespace: r.Scope.Namespace, Name: name}, lab); {
	case apierrors.IsNotFound(err):
		spec := v1alpha1.QALabSpec{LabSettings: r.Spec.Side(false), FetchOnly: true, ResolveOnly: resolveOnly}
		_, err := d.create(ctx, r, name, spec, catalog.Setup{Checkout: checkout})
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("get lab %s: %w", name, err)
	case lab.Status.Failure != nil && (!resolveOnly || lab.Status.Checkout.Commit == ""):
		return nil, (*verdict.Failure)(lab.Status.Failure)
	}
	return lab, nil
}
