package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// attemptID is unique within a lab, which serves one run.
func attemptID(scenario *v1alpha1.QAScenario, number int) string {
	return fmt.Sprintf("%s-%d", scenario.UID, number)
}

func labOf(scenario *v1alpha1.QAScenario, attempt *v1alpha1.Attempt) *v1alpha1.QALab {
	return &v1alpha1.QALab{ObjectMeta: metav1.ObjectMeta{Namespace: scenario.Namespace, Name: attempt.Lab, UID: attempt.LabUID}}
}

// drive starts the member's running try once its runner can take it. Once the try has ended, it returns the member's
// new status, and until then nil.
func (r *Reconciler) drive(ctx context.Context, member *children.Member) (*v1alpha1.QAScenarioStatus, error) {
	attempt := member.Status.RunningAttempt()
	id := attemptID(member.Object, member.Status.Tries())
	lab, err := r.findLab(ctx, labOf(member.Object, attempt))
	if err != nil {
		return nil, err
	}
	runner := r.Links.Find(labOf(member.Object, attempt))
	view := runner.View()
	progress, started := view.Attempts[id]
	outcome, finished := view.Outcomes[id]

	labInTrouble := lab == nil || lab.DeletionTimestamp != nil || lab.Status.Failure != nil || view.Failure != nil
	switch phase := outcome.Result.Phase; {
	case member.Scope.Owner.Kind == children.KindSuite && member.Object.Generation > 1:
		// The API refuses this edit, except to a scenario that the first release made.
		outcome = labapi.Outcome{Result: verdict.Result{
			Phase: verdict.Error, Reason: verdict.ReasonScenarioInvalid, Message: "the scenario was edited after its suite had made it",
		}}
	case finished && phase != verdict.Cancelled && (phase != verdict.Error || !labInTrouble):
		// The runner's result stands.
	case lab == nil || !controllerutil.ContainsFinalizer(lab, v1alpha1.FinalizerStopGateway) || lab.Status.Phase.AtRest():
		// The try has no verdict, and by now the teardown has found out why.
		owner, err := children.OwnerStatus(ctx, r.Client, member.Scope)
		if owner == nil {
			return nil, err
		}
		if !finished {
			outcome.Result.Step = progress.Step
		}
		outcome = labapi.Outcome{Result: run.Interrupted(outcome.Result, attempt.Lab, cmp.Or(lab, &v1alpha1.QALab{}).Status.Failure, owner.Run.Stop)}
	case !started && lab.DeletionTimestamp == nil && view.Phase != "" && view.Phase != labapi.Unconfigured && view.Err == nil:
		request := run.Request(member.Scenario)
		// A runtime that is kept must be as the failure left it.
		request.ID, request.OutlastsFailure = id, request.OutlastsFailure && lab.Spec.Keep == nil
		return nil, runner.Start(ctx, request)
	default:
		return nil, nil
	}
	return r.record(ctx, member, lab, outcome)
}

// record stores a try's evidence, and then returns the status that points to it. lab is nil if it has gone.
func (r *Reconciler) record(ctx context.Context, member *children.Member, lab *v1alpha1.QALab, outcome labapi.Outcome) (*v1alpha1.QAScenarioStatus, error) {
	status, whole := run.Record(member.Scenario, outcome, r.Clock.Now())
	if lab != nil {
		status.Gateway = lab.Status.Gateway
	}
	if result := outcome.Result; result.Phase != verdict.Passed || len(result.Files) > 0 || !whole {
		// Passes must not use up the room that failures need.
		if result.Phase == verdict.Passed && member.Private {
			result.Trace = run.Brief(result.Trace)
		}
		bundle, err := r.Artifacts.SaveAttempt(ctx, member, result)
		switch {
		// A manager that is shutting down leaves the try to its successor, which can still store the evidence.
		case errors.Is(err, reconciling.ErrNotYet) || ctx.Err() != nil:
			return nil, cmp.Or(ctx.Err(), err)
		case err != nil:
			status.Artifacts.Error = runstatus.Cut("the evidence of "+member.ID+": "+err.Error(), runstatus.LineBytes)
		}
		status.Try(status.Tries()).Evidence = bundle
	}
	return status, nil
}

// findLab returns nil if the lab has gone.
func (r *Reconciler) findLab(ctx context.Context, wanted *v1alpha1.QALab) (*v1alpha1.QALab, error) {
	for _, reader := range []client.Reader{r.Client, r.Reader} {
		lab := &v1alpha1.QALab{}
		if err := reader.Get(ctx, client.ObjectKeyFromObject(wanted), lab); err != nil && !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("get lab %s: %w", wanted.Name, err)
		}
		if lab.UID == wanted.UID {
			return lab, nil
		}
	}
	return nil, nil
}
