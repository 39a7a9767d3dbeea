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
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/artifacts"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run"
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
	// Links has the keys with which to call a checkout's pod at PodPort. Silence is how long that may fail to answer.
	Links   *link.Pool
	PodPort int
	Silence time.Duration
	Inputs  inputs.Store
	Clock   clock.PassiveClock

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
	readers, err := reconciling.ConfigMapReaders(ctx, mgr, &v1alpha1.QASuite{}, &v1alpha1.QASuiteList{}, func(suite *v1alpha1.QASuite) []prepare.Reference {
		return prepare.SuiteReferences(&suite.Spec)
	})
	if err != nil {
		return err
	}
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.QASuite{}).
		Watches(&v1alpha1.QAScenario{}, r.roster.watch()).
		Owns(&v1alpha1.QALab{}).
		WatchesMetadata(&corev1.ConfigMap{}, readers).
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
		return reconcile.Result{}, r.Dispatcher.Forget(ctx, capacity.Owner{Kind: children.KindSuite, ObjectKey: request.NamespacedName})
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
		r.dropOwnerless(ctx, suite)
		r.startRun(ctx, suite, id, trigger)
	} else {
		wake, stepErr = r.advance(ctx, suite)
	}
	wake = reconciling.Sooner(wake, r.keepTime(suite, before))
	runstatus.Observe(&suite.Status.RunStatus, suite.Generation)
	later, err := r.store(ctx, suite, before)
	if err != nil {
		return reconciling.Requeue(0, client.IgnoreNotFound(err))
	}
	wake = r.Inputs.Wake(prepare.SuiteReferences(&suite.Spec), reconciling.Sooner(wake, later))
	return reconciling.Requeue(r.Inputs.CredentialWake(suite.Spec.LabSettings, wake), stepErr)
}

// store writes a status that has changed, or returns the time for which it puts that off.
func (r *Reconciler) store(ctx context.Context, suite *v1alpha1.QASuite, before *v1alpha1.QASuiteStatus) (later time.Duration, err error) {
	if equality.Semantic.DeepEqual(before, &suite.Status) {
		return 0, nil
	}
	memo := r.memos.of(suite)
	if later = progressInterval - r.Clock.Since(memo.written); later > 0 && onlyProgress(before, &suite.Status) {
		return later, nil
	}
	if err := r.Client.Status().Update(ctx, suite); err != nil {
		return 0, fmt.Errorf("record status: %w", err)
	}
	memo.written = r.Clock.Now()
	r.writes.Note(suite)
	r.announce(ctx, suite, before)
	return 0, nil
}

// advance acts on the children of the current run and edits the status.
func (r *Reconciler) advance(ctx context.Context, suite *v1alpha1.QASuite) (wake time.Duration, err error) {
	status, current := &suite.Status, dispatch.Load(suite, children.KindSuite, &suite.Spec)
	current.Timings = status.Timings
	if err := r.Artifacts.Buckets.Close(ctx, current.Scope, status.Phase.Final()); err != nil {
		return 0, err
	}
	if status.Phase.Final() {
		return r.rest(ctx, suite, current)
	}
	members, err := r.members(ctx, current.Scope)
	if err != nil {
		return 0, err
	}
	// Until the total is set, the members may be only some of those that the run is to have.
	if status.Total > 0 || status.Run.Stop != nil {
		current.SetMembers(int(status.Total), members, r.writeMember)
	} else if !suite.Spec.Suspend {
		return r.begin(ctx, suite, current)
	}
	if len(current.Members) < current.Expected() {
		if lagging, err := r.accountForMissing(ctx, suite, current); lagging || err != nil {
			return 0, err
		}
	}
	if wake, err = r.Dispatcher.Advance(ctx, current); err != nil {
		return wake, err
	}
	return wake, r.report(ctx, suite, current)
}

func (r *Reconciler) announce(ctx context.Context, suite *v1alpha1.QASuite, before *v1alpha1.QASuiteStatus) {
	for _, failure := range suite.Status.Failures {
		if !slices.Contains(before.Failures, failure) {
			reconciling.Emit(r.Recorder, suite, corev1.EventTypeWarning, v1alpha1.Cause{Reason: "Scenario" + string(failure.Phase), Message: run.Describe(failure)})
		}
	}
	r.announcePolls(suite, before.Polls)
	reconciling.Announce(ctx, r.Recorder, suite, &before.RunStatus, &suite.Status.RunStatus)
}
