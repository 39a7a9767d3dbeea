package suite

import (
	"context"
	"errors"
	"fmt"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"sigs.k8s.io/controller-runtime/pkg/log"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/controllers/vetting"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// populate makes a QAScenario of each selected scenario, or stops the run with the reason that it cannot.
// It sets the total last: from then on a missing scenario is lost, and never made again.
func (r *Reconciler) populate(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run, labs fetchLabs) error {
	status, scope := &suite.Status, current.Scope
	prepared, err := r.prepare(ctx, suite, current, labs)
	if refusal, ok := errors.AsType[*verdict.Failure](err); ok {
		runstatus.Stop(&status.RunStatus, refusal.Reason, err.Error())
		return nil
	} else if errors.Is(err, inputs.ErrChanged) {
		return nil // The change's own event starts the next run.
	} else if err != nil {
		return err
	}

	scenarios := current.Plan(prepared)
	err = reconciling.InParallel(ctx, len(scenarios), func(i int) error {
		// A CRD of an earlier release must refuse the plan, and not drop it.
		err := r.Client.Create(ctx, children.NewObject(scope, scenarios[i]), client.FieldValidation(metav1.FieldValidationStrict))
		if err := client.IgnoreAlreadyExists(err); err != nil {
			return fmt.Errorf("create the scenario %s: %w", scenarios[i].ID, err)
		}
		return nil
	})
	switch {
	case apierrors.IsBadRequest(err):
		runstatus.Stop(&status.RunStatus, verdict.ReasonAdmissionRefused, err.Error()+"; apply the CRDs of this release")
		return nil
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err):
		runstatus.Stop(&status.RunStatus, verdict.ReasonAdmissionRefused, err.Error())
		return nil
	case err != nil:
		return err
	}
	status.Total = int32(prepared.Selected)
	run.NoteRehearsals(&status.RunStatus, scenarios)
	status.Overrides = runstatus.AddLines(nil, prepared.Overrides...)
	log.FromContext(ctx).Info("Planned the run", "run", scope.Run, "scenarios", len(scenarios))
	return nil
}

// prepare returns a *verdict.Failure for a suite that cannot run as it is.
func (r *Reconciler) prepare(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run, labs fetchLabs) (prepare.Run, error) {
	read := r.Inputs.ReadAs(ctx, suite, r.memos.of(suite).digests)
	gather := sync.OnceValues(func() ([]catalog.Source, error) {
		return prepare.Sources(suite.Spec.Sources, read.ConfigMap, r.gitReader(ctx, labs))
	})
	if err := r.Dispatcher.Vetter.Vet(current.Scope, func() (vetting.Request, error) {
		sources, err := gather()
		return vetting.NewRequest(&suite.Spec, current.Status.Run.Images, sources, read), err
	}); err != nil {
		return prepare.Run{}, err
	}
	sources, err := gather()
	if err != nil {
		return prepare.Run{}, err
	}
	prepared, err := prepare.Load(&suite.Spec, sources, read, func(lane transport.Factory) bool {
		// A published plugin must be of its Gateway's release, which nothing shows of the manager's image.
		return r.Dispatcher.Images.Servers != "" && len(lane.Published) == 0
	})
	if err != nil {
		return prepare.Run{}, err
	}
	return current.Equip(ctx, prepared, r.Inputs, read)
}
