// Package scenario reconciles QAScenarios: it runs each attempt in the lab that it was given, and records the verdict.
package scenario

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/artifacts"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Reconciler reconciles QAScenarios.
type Reconciler struct {
	Client client.Client
	// Reader goes around the cache.
	Reader     client.Reader
	Recorder   events.EventRecorder
	Links      *link.Pool
	Artifacts  *artifacts.Store
	Dispatcher *dispatch.Dispatcher
	// Images are the defaults for a scenario on its own.
	Images  v1alpha1.Images
	Secrets lease.Digester
	Inputs  inputs.Store

	writes children.Writes
}

// +kubebuilder:rbac:groups=clawqa.dev,resources=qascenarios,verbs=get;list;watch
// +kubebuilder:rbac:groups=clawqa.dev,resources=qascenarios/status;qascenarios/finalizers,verbs=update

// Register adds the controller to a manager.
func (r *Reconciler) Register(mgr manager.Manager) error {
	runningIn := handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, lab client.Object) (requests []reconcile.Request) {
		var running v1alpha1.QAScenarioList
		if err := r.Client.List(ctx, &running, children.RunningIn(lab)...); err != nil {
			log.FromContext(ctx).Error(err, "list the scenarios of a lab", "lab", lab.GetName())
		}
		for i := range running.Items {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&running.Items[i])})
		}
		return requests
	})
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.QAScenario{}, builder.WithPredicates(predicate.Funcs{
			CreateFunc: func(e event.CreateEvent) bool { return hasWork(e.Object) },
			UpdateFunc: func(e event.UpdateEvent) bool { return hasWork(e.ObjectNew) },
		})).
		Owns(&v1alpha1.QALab{}).
		Watches(&v1alpha1.QALab{}, runningIn).
		WatchesRawSource(source.Channel(r.Links.AttemptNews, runningIn)).
		WatchesRawSource(r.Dispatcher.Cap.Wakes(children.KindScenario)).
		Complete(r)
}

// hasWork is false for a suite's scenario that has its verdict, or that waits for the suite to give it a lab.
func hasWork(object client.Object) bool {
	scenario := object.(*v1alpha1.QAScenario)
	status, member := &scenario.Status, children.MemberOf(scenario)
	if scenario.Labels[v1alpha1.LabelOwner] == "" || member.Scope.Owner.UID == "" {
		return true
	}
	unobserved := len(status.Conditions) > 0 && status.ObservedGeneration != scenario.Generation
	return unobserved || !status.Phase.Final() && !member.NeedsLab()
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	scenario := &v1alpha1.QAScenario{}
	if err := r.Client.Get(ctx, request.NamespacedName, scenario); apierrors.IsNotFound(err) || scenario.DeletionTimestamp != nil {
		r.writes.Forget(request.NamespacedName)
		return reconcile.Result{}, r.Dispatcher.Cap.Withdraw(ctx, capacity.Owner{Kind: children.KindScenario, ObjectKey: request.NamespacedName})
	} else if err != nil || r.writes.Ahead(scenario) {
		return reconcile.Result{}, err
	}
	before := scenario.Status.DeepCopy()
	var wake time.Duration
	var stepErr error
	if scenario.Labels[v1alpha1.LabelOwner] == "" {
		if wake, stepErr = r.advanceAlone(ctx, scenario); errors.Is(stepErr, errUnidentified) {
			// The status must not claim the new generation while it shows the old run's verdict.
			return reconcile.Result{}, stepErr
		}
		wake = r.Inputs.Wake(prepare.References(scenario.Spec.LabSettings), false, r.Secrets.Wake(scenario.Spec.LabSettings, wake))
	} else {
		stepErr = r.advanceMember(ctx, scenario)
	}
	// A scenario that only waits for its suite to give it a lab costs no write.
	if len(scenario.Status.Conditions) > 0 {
		runstatus.Observe(&scenario.Status.RunStatus, scenario.Generation)
	}
	if !equality.Semantic.DeepEqual(before, &scenario.Status) {
		if err := r.Client.Status().Update(ctx, scenario); err != nil {
			return reconciling.Requeue(0, fmt.Errorf("record status: %w", err))
		}
		r.writes.Note(scenario)
		reconciling.Announce(r.Recorder, scenario, &before.RunStatus, &scenario.Status.RunStatus)
		r.afterAttempt(ctx, scenario, before)
	}
	return reconciling.Requeue(wake, stepErr)
}

// advanceMember looks after a scenario of a suite, which starts its attempts.
func (r *Reconciler) advanceMember(ctx context.Context, scenario *v1alpha1.QAScenario) error {
	status := &scenario.Status
	member := children.MemberOf(scenario)
	scope, owned := children.ScopeOf(scenario)
	switch {
	case status.Phase.Final():
	case !owned:
		cause := v1alpha1.Cause{Reason: verdict.ReasonCancelled, Message: "the suite that the label " + v1alpha1.LabelOwner + " names has gone"}
		if attempt := status.RunningAttempt(); attempt != nil {
			attempt.Phase, attempt.Cause = v1alpha1.PhaseCancelled, cause
		}
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseCancelled, cause)
	case member.SkipReason != "":
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseSkipped, v1alpha1.Cause{Reason: verdict.ReasonNotApplicable, Message: member.SkipReason})
	case status.RunningAttempt() != nil:
		if err := r.drive(ctx, scope, member); err != nil {
			return err
		}
		switch last := status.LastAttempt(); {
		case last.Retried:
			runstatus.Set(&status.RunStatus, v1alpha1.PhaseRunning, v1alpha1.Cause{Reason: "Retrying", Message: runstatus.AtStep(last.Step, last.Message)})
		case status.Diagnosis != nil && !status.Diagnosis.Phase.Final():
			runstatus.Set(&status.RunStatus, v1alpha1.PhaseRunning, v1alpha1.Cause{Reason: verdict.ReasonDiagnosing, Message: runstatus.AtStep(last.Step, last.Message)})
		case last.Phase.Final():
			runstatus.Set(&status.RunStatus, last.Phase, conclusion(status))
		}
	}
	return nil
}

// conclusion explains the verdict of a scenario's last attempt.
func conclusion(status *v1alpha1.QAScenarioStatus) v1alpha1.Cause {
	last, cause := status.LastAttempt(), v1alpha1.Cause{Message: "every step passed"}
	switch {
	case last.Phase != v1alpha1.PhasePassed:
		cause = v1alpha1.Cause{Reason: last.Reason, Message: runstatus.AtStep(last.Step, last.Message)}
	case len(status.Attempts) > 1:
		cause.Message = fmt.Sprintf("flaky: passed on attempt %d", len(status.Attempts))
	}
	if status.OrderDependent {
		cause.Message += "; " + verdict.OrderDependence
	}
	return cause
}

// afterAttempt follows the write that stored an attempt's result: only now may the runner forget it.
func (r *Reconciler) afterAttempt(ctx context.Context, scenario *v1alpha1.QAScenario, before *v1alpha1.QAScenarioStatus) {
	attempt := scenario.Status.Try(before.Tries())
	if before.RunningAttempt() == nil || attempt == nil || !attempt.Phase.Final() {
		return
	}
	if attempt.Phase == v1alpha1.PhaseFailed || attempt.Phase == v1alpha1.PhaseError {
		reconciling.Emit(r.Recorder, scenario, corev1.EventTypeWarning, v1alpha1.Cause{
			Reason: "Attempt" + string(attempt.Phase), Message: runstatus.AtStep(attempt.Step, attempt.Message),
		})
	}
	if runner := r.Links.Find(labOf(scenario, attempt)); runner != nil && runner.View().Err == nil {
		// Forgetting only frees memory in a pod that is short-lived anyway.
		_ = runner.Forget(ctx, attemptID(scenario, before.Tries()))
	}
}
