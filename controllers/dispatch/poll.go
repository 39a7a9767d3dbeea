package dispatch

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Poll has a lab find the commit that a ref names now, and returns that or why there is none. Until the lab has
// answered it returns neither, and the run must be Fetching. Each count has a lab of its own.
func (d *Dispatcher) Poll(ctx context.Context, run Run, spec v1alpha1.QALabSpec, checkout catalog.Checkout, count int64) (commit string, failure *v1alpha1.Cause, err error) {
	name := run.Scope.Name("poll", checkout, count)
	var lab v1alpha1.QALab
	switch err := d.Client.Get(ctx, client.ObjectKey{Namespace: run.Scope.Namespace, Name: name}, &lab); {
	case apierrors.IsNotFound(err):
		// A refusal must not be taken for the finished run's own.
		run.Status = &v1alpha1.RunStatus{Run: &v1alpha1.Run{Images: spec.Images}}
		spec.FetchOnly, spec.ResolveOnly = true, true
		_, err := d.create(ctx, run, name, spec, catalog.Setup{Checkout: &checkout})
		return "", run.Status.Run.Stop, err
	case err != nil:
		return "", nil, fmt.Errorf("get lab %s: %w", name, err)
	case lab.Status.Checkout.Commit != "":
		return lab.Status.Checkout.Commit, nil, nil
	}
	return "", lab.Status.Failure, nil
}
