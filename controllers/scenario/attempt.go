package scenario

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/labapi"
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

// drive starts the member's running attempt once its runner can take it, and records the attempt once it has ended.
func (r *Reconciler) drive(ctx context.Context, scope children.Scope, member *children.Member) error {
	attempt := member.Status.RunningAttempt()
	id := attemptID(member.QAScenario, member.Status.Tries())
	lab, err := r.findLab(ctx, labOf(member.QAScenario, attempt))
	if err != nil {
		return err
	}
	runner := r.Links.Find(labOf(member.QAScenario, attempt))
	view := runner.View()
	progress, started := view.Attempts[id]
	outcome, finished := view.Outcomes[id]

	labInTrouble := lab == nil || lab.DeletionTimestamp != nil || lab.Status.Failure != nil || view.Failure != nil
	switch phase := outcome.Result.Phase; {
	case scope.Owner.Kind == children.KindSuite && member.Generation > 1:
		outcome = labapi.Outcome{Result: verdict.Result{
			Phase: verdict.Error, Reason: verdict.ReasonScenarioInvalid, Message: "the scenario was edited after its suite had made it",
		}}
	case finished && phase != verdict.Cancelled && (phase != verdict.Error || !labInTrouble):
		// The runner's word stands.
	case lab == nil || !controllerutil.ContainsFinalizer(lab, v1alpha1.FinalizerStopGateway) || lab.Status.Phase.AtRest():
		// The attempt has no verdict, and by now the teardown has found out why.
		owner, err := children.OwnerStatus(ctx, r.Client, scope)
		if owner == nil {
			return err
		}
		if !finished {
			outcome.Result.Step = progress.Step
		}
		outcome = labapi.Outcome{Result: explain(outcome.Result, lab, attempt.Lab, owner.Run.Stop)}
	case !started && lab.DeletionTimestamp == nil && view.Phase != "" && view.Phase != labapi.Unconfigured && view.Err == nil:
		return runner.Start(ctx, labapi.Attempt{ID: id, Source: member.Source, Definition: member.Definition, Named: member.Named, Last: attempt.RetiresLab})
	default:
		return nil
	}
	if lab != nil {
		member.Status.Gateway = lab.Status.Gateway
	}
	return r.record(ctx, scope, member, outcome)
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

// explain gives a result that has no verdict, or is empty, its root cause. It keeps the steps and the logs.
func explain(result verdict.Result, lab *v1alpha1.QALab, labName string, stop *v1alpha1.Cause) verdict.Result {
	phase, cause := v1alpha1.PhaseError, v1alpha1.Cause{Reason: verdict.ReasonLabLost, Message: "lab " + labName + " was deleted before the attempt had finished"}
	switch {
	case lab != nil && lab.Status.Failure != nil:
		cause = *lab.Status.Failure
	case result.Phase == verdict.Error:
		return result
	case stop != nil:
		phase, cause = runstatus.StopPhase(stop), *stop
	}
	result.Phase, result.Reason, result.Message = phase, cause.Reason, cause.Message
	return result
}
