package dispatch

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

// Fetch returns the lab that serves a repository's scenario files once it is Ready, and until then nil. It opens the lab
// if need be, and stops the run if the lab fails. Advance keeps the lab for as long as the run is Fetching.
func (d *Dispatcher) Fetch(ctx context.Context, run Run, settings v1alpha1.LabSettings, checkout catalog.Checkout) (*v1alpha1.QALab, error) {
	name := run.Scope.Name("git", checkout)
	lab := &v1alpha1.QALab{}
	switch err := d.Client.Get(ctx, client.ObjectKey{Namespace: run.Scope.Namespace, Name: name}, lab); {
	case apierrors.IsNotFound(err):
		spec := v1alpha1.QALabSpec{LabSettings: *settings.DeepCopy(), FetchOnly: true}
		_, err := d.create(ctx, run, name, spec, catalog.Setup{Checkout: runstatus.Pinned(run.Status, &checkout)})
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("get lab %s: %w", name, err)
	case lab.Status.Failure != nil:
		runstatus.Stop(run.Status, lab.Status.Failure.Reason, lab.Status.Failure.Message)
	case lab.Status.Phase == v1alpha1.LabReady && lab.DeletionTimestamp == nil:
		return lab, nil
	}
	return nil, nil
}
