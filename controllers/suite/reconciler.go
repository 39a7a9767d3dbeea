// Package suite reconciles QASuites: it makes a QAScenario for each selected scenario, and adds up their verdicts.
package suite

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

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
)

// Reconciler reconciles QASuites.
type Reconciler struct {
	Client client.Client
	// Reader goes around the cache.
	Reader     client.Reader
	Recorder   events.EventRecorder
	Artifacts  *artifacts.Store
	Dispatcher *dispatch.Dispatcher
	// Images are the defaults that a run starts with.
	Images v1alpha1.Images
	// Links has the keys with which to call a checkout's pod at PodPort. Silence is how long that may fail to answer.
	Links   *link.Pool
	PodPort int
	Silence time.Duration
	Secrets lease.Digester
	Inputs  inputs.Store
	// Clock times schedules, polls and retention.
	Clock clock.PassiveClock

	memos  memos
	roster roster
	writes children.Writes
}

// +kubebuilder:rbac:groups=clawqa.dev,resources=qasuites,verbs=get;list;watch
// +kubebuilder:rbac:groups=clawqa.dev,resources=qasuites/status;qasuites/finalizers,verbs=update
// +kubebuilder:rbac:groups=clawqa.dev,resources=qascenarios,verbs=create;delete
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;watch

// Register adds the controller to a manager.
func (r *Reconciler) Register(ctx context.Context, mgr manager.Manager) error {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.QASuite{}, indexConfigMap, func(suite client.Object) []string {
		return configMapNames(suite.(*v1alpha1.QASuite))
	}); err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.QASuite{}).
		Watches(&v1alpha1.QAScenario{}, r.roster.watch()).
		Owns(&v1alpha1.QALab{}).
		WatchesMetadata(&corev1.ConfigMap{}, handler.EnqueueRequestsFromMapFunc(r.readersOf)).
		WatchesRawSource(r.Dispatcher.Cap.Wakes(children.KindSuite)).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	suite := &v1alpha1.QASuite{}
	err := r.Client.Get(ctx, request.NamespacedName, suite)
	// Garbage collection deletes the labs, and their finalizers do the rest.
	if apierrors.IsNotFound(err) || suite.DeletionTimestamp != nil {
		r.memos.forget(request.NamespacedName)
		r.writes.Forget(request.NamespacedName)
		return reconcile.Result{}, r.Dispatcher.Cap.Withdraw(ctx, capacity.Owner{Kind: children.KindSuite, ObjectKey: request.NamespacedName})
	} else if err != nil || r.writes.Ahead(suite) {
		return reconcile.Result{}, err
	}

	before := suite.Status.DeepCopy()
	id, err := r.identify(ctx, suite)
	if err != nil {
		// The status must not claim the new generation while it shows the old run's verdict.
		return reconcile.Result{}, err
	}
	var wake time.Duration
	var stepErr error
	if trigger := r.triggerOf(suite, id); trigger != "" {
		r.startRun(suite, id, trigger)
	} else {
		wake, stepErr = r.advance(ctx, suite)
	}
	wake = reconciling.Sooner(wake, r.keepTime(suite, before))
	runstatus.Observe(&suite.Status.RunStatus, suite.Generation)
	later, err := r.store(ctx, suite, before)
	if err != nil {
		return reconciling.Requeue(0, err)
	}
	wake = r.Inputs.Wake(prepare.SuiteReferences(&suite.Spec), true, reconciling.Sooner(wake, later))
	return reconciling.Requeue(r.Secrets.Wake(suite.Spec.LabSettings, wake), stepErr)
}

// store writes a status that has changed, or returns the time for which it puts that off.
func (r *Reconciler) store(ctx context.Context, suite *v1alpha1.QASuite, before *v1alpha1.QASuiteStatus) (later time.Duration, err error) {
	if equality.Semantic.DeepEqual(before, &suite.Status) {
		return 0, nil
	}
	memo := r.memos.of(suite)
	if later = progressInterval - time.Since(memo.written); later > 0 && onlyProgress(before, &suite.Status) {
		return later, nil
	}
	if err := r.Client.Status().Update(ctx, suite); err != nil {
		return 0, fmt.Errorf("record status: %w", err)
	}
	memo.written = time.Now()
	r.writes.Note(suite)
	r.announce(suite, before)
	return 0, nil
}

// advance acts on the children of the current run and edits the status.
func (r *Reconciler) advance(ctx context.Context, suite *v1alpha1.QASuite) (wake time.Duration, err error) {
	status := &suite.Status
	run := dispatch.Run{
		Scope: children.ScopeFor(suite, children.KindSuite, status.Run.Number), Status: &status.RunStatus,
		Concurrency: int(suite.Spec.Concurrency), Paused: suite.Spec.Suspend, Stopping: status.Run.Stop != nil,
		Times: meanTimes(status.Timings),
	}
	if err := r.Artifacts.Buckets.Close(ctx, run.Scope, status.Phase.Final()); err != nil {
		return 0, err
	}
	if status.Phase.Final() {
		return r.rest(ctx, suite, run)
	}
	if run.Members, err = r.members(ctx, run.Scope); err != nil {
		return 0, err
	}
	run.Edit = r.editor(run.Members)
	if status.Total == 0 || slices.ContainsFunc(run.Members, unfinished) || len(run.Members) < expectedMembers(suite) {
		wake = runstatus.StopIfDue(suite, &status.RunStatus, suite.Spec.GetTimeout(), suite.Spec.Suspend)
	}
	switch {
	case status.Total == 0 && status.Run.Stop == nil && !suite.Spec.Suspend:
		return r.begin(ctx, suite, run, wake)
	case len(run.Members) < expectedMembers(suite):
		if lagging, err := r.accountForMissing(ctx, suite, run.Scope, len(run.Members)); lagging || err != nil {
			return wake, err
		}
	}

	if err := settleWaiting(ctx, suite, run); err != nil {
		return wake, err
	}
	if err := r.Dispatcher.Advance(ctx, run); err != nil {
		return wake, err
	}
	if len(run.Members) > 0 {
		// Whoever waits for the verdict may delete the suite at once, so the upload comes before it.
		if starting, err := r.Artifacts.Buckets.Open(ctx, suite, run.Scope); err != nil || starting && !slices.ContainsFunc(run.Members, unfinished) {
			return time.Second, err
		}
	}
	if over := r.summarize(suite, run); !over {
		return wake, nil
	}
	if status.Run.Stop == nil {
		status.Timings = timingsOf(run.Members)
	}
	if len(run.Members) > 0 {
		r.Artifacts.Publish(ctx, artifacts.Finished{
			Scope: run.Scope, Status: &status.RunStatus, Settings: suite.Spec.LabSettings,
			Concurrency: run.Concurrency, ScenarioIDs: suite.Spec.Select.IDs, Members: run.Members,
		})
	}
	return 0, ctx.Err()
}

func (r *Reconciler) announce(suite *v1alpha1.QASuite, before *v1alpha1.QASuiteStatus) {
	for _, failure := range suite.Status.Failures {
		if !slices.Contains(before.Failures, failure) {
			reconciling.Emit(r.Recorder, suite, corev1.EventTypeWarning, v1alpha1.Cause{Reason: "Scenario" + string(failure.Phase), Message: describe(failure)})
		}
	}
	r.announcePolls(suite, before.Polls)
	reconciling.Announce(r.Recorder, suite, &before.RunStatus, &suite.Status.RunStatus)
}
