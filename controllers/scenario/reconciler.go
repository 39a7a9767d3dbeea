// Package scenario reconciles QAScenarios: it runs each attempt in the lab that it was given, and records the verdict.
package scenario

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/utils/clock"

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
	Inputs     inputs.Store
	Clock      clock.PassiveClock

	writes children.Writes
}

// +kubebuilder:rbac:groups=clawqa.dev,resources=qascenarios,verbs=get;list;watch
// +kubebuilder:rbac:groups=clawqa.dev,resources=qascenarios/status;qascenarios/finalizers,verbs=update

// Register adds the controller to a manager.
func (r *Reconciler) Register(ctx context.Context, mgr manager.Manager) error {
	readers, err := reconciling.ConfigMapReaders(ctx, mgr, &v1alpha1.QAScenario{}, &v1alpha1.QAScenarioList{}, func(scenario *v1alpha1.QAScenario) []prepare.Reference {
		return prepare.References(scenario.Spec.LabSettings)
	})
	if err != nil {
		return err
	}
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
		WatchesMetadata(&corev1.ConfigMap{}, readers).
		WatchesRawSource(source.Channel(r.Links.AttemptNews, runningIn)).
		WatchesRawSource(r.Dispatcher.Cap.Wakes(children.KindScenario)).
		Complete(r)
}

// hasWork is false for a suite's scenario that is in no lab: its suite looks after that.
func hasWork(object client.Object) bool {
	scenario := object.(*v1alpha1.QAScenario)
	status, member := &scenario.Status, children.MemberOf(scenario)
	if member == nil || member.Scope.Owner.UID == "" {
		return true
	}
	unobserved := len(status.Conditions) > 0 && status.ObservedGeneration != scenario.Generation
	return unobserved || status.RunningAttempt() != nil
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	scenario := &v1alpha1.QAScenario{}
	if err := r.Client.Get(ctx, request.NamespacedName, scenario); apierrors.IsNotFound(err) || scenario.DeletionTimestamp != nil {
		r.writes.Forget(request.NamespacedName)
		return reconcile.Result{}, r.Dispatcher.Forget(ctx, capacity.Owner{Kind: children.KindScenario, ObjectKey: request.NamespacedName})
	} else if err != nil || r.writes.Ahead(scenario) {
		return reconcile.Result{}, err
	}
	before := scenario.Status.DeepCopy()
	var wake time.Duration
	var stepErr error
	if member := children.MemberOf(scenario); member == nil {
		if wake, stepErr = r.advanceAlone(ctx, scenario); errors.Is(stepErr, errUnidentified) {
			// The status must not claim the new generation while it shows the old run's verdict.
			return reconcile.Result{}, stepErr
		}
		wake = r.Inputs.Wake(prepare.References(scenario.Spec.LabSettings), r.Inputs.CredentialWake(scenario.Spec.LabSettings, wake))
	} else {
		stepErr = r.advanceMember(ctx, member)
	}
	// A scenario that only waits for its suite to give it a lab costs no write.
	if len(scenario.Status.Conditions) > 0 {
		runstatus.Observe(&scenario.Status.RunStatus, scenario.Generation)
	}
	if !equality.Semantic.DeepEqual(before, &scenario.Status) {
		if err := r.Client.Status().Update(ctx, scenario); err != nil {
			return reconciling.Requeue(0, client.IgnoreNotFound(fmt.Errorf("record status: %w", err)))
		}
		r.writes.Note(scenario)
		reconciling.Announce(ctx, r.Recorder, scenario, &before.RunStatus, &scenario.Status.RunStatus)
		r.afterAttempt(ctx, scenario, before)
	}
	return reconciling.Requeue(wake, stepErr)
}

// advanceMember looks after a scenario of a suite, which starts its tries.
func (r *Reconciler) advanceMember(ctx context.Context, member *children.Member) error {
	status := member.Status
	switch attempt := status.RunningAttempt(); {
	case status.Phase.Final():
	case member.Scope.Owner.UID == "":
		cause := v1alpha1.Cause{Reason: verdict.ReasonCancelled, Message: "the scenario belongs to a suite that has gone"}
		if attempt != nil {
			attempt.Phase, attempt.Cause = v1alpha1.PhaseCancelled, cause
		}
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseCancelled, cause, r.Clock.Now())
	case attempt != nil:
		recorded, err := r.drive(ctx, member)
		if recorded != nil {
			*status = *recorded
		}
		return err
	}
	return nil
}

// afterAttempt follows the write that stored an attempt's result: only now may the runner forget it.
func (r *Reconciler) afterAttempt(ctx context.Context, scenario *v1alpha1.QAScenario, before *v1alpha1.QAScenarioStatus) {
	attempt := scenario.Status.Try(before.Tries())
	if before.RunningAttempt() == nil || attempt == nil || !attempt.Phase.Final() {
		return
	}
	log.FromContext(ctx).Info("Recorded a try", "try", before.Tries(), "lab", attempt.Lab, "phase", attempt.Phase, "reason", attempt.Reason, "again", scenario.Status.Waiting())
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
