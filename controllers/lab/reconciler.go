// Package lab reconciles QALabs: it starts their pods, watches over them, and tears them down in order.
package lab

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/artifacts"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/lease"
	"github.com/clawqa/clawqa/controllers/link"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Limits bound the waits of a lab. Each is timed by this process from when it first saw the wait,
// so that neither another host's clock nor an outage of the manager can cut one short.
type Limits struct {
	// Start is how long a pod may be refused, or a container be unable to start.
	Start time.Duration
	// Silence is how long a running runner may fail to answer.
	Silence time.Duration
	// Stage is how long each wait of the teardown may take.
	Stage time.Duration
	// Quarantine is how long a quarantined lab waits for a late stop proof. Unlike the others, its deadline is stored
	// in the status.
	Quarantine time.Duration
}

// Reconciler reconciles QALabs.
type Reconciler struct {
	Client client.Client
	// Reader reads from the API server, not the cache.
	Reader    client.Reader
	Recorder  events.EventRecorder
	Links     *link.Pool
	Leases    *lease.Service
	Artifacts *artifacts.Store
	Inputs    inputs.Store
	Cap       *capacity.Cap
	Pods      pods.Creator
	// ManagerNamespace is where the NetworkPolicy admits the manager from.
	ManagerNamespace string
	// Images are this release's own. A lab that was made before an upgrade names older ones, which may lack our
	// programs.
	Images v1alpha1.Images
	Limits Limits
	// RunnerPort is the port of a lab's runner.
	RunnerPort int
	// Clock times the Limits and how long a runtime is kept.
	Clock clock.PassiveClock

	waits  waits
	writes children.Writes
	// channels is held while a lab takes its channel.
	channels sync.Mutex
	// turns has a *turn for each namespace.
	turns sync.Map
}

// visit is one reconcile of one lab.
type visit struct {
	*Reconciler
	lab *v1alpha1.QALab
	// parts lists the pods that the lab should have.
	parts []string
	// pods holds the lab's pods that exist, by part.
	pods map[string]*corev1.Pod
	// runner is nil until the runner's container has been seen running.
	runner *link.Link
	wake   time.Duration
	// overQuota is true once a quota has refused one of the lab's objects.
	overQuota bool
}

// +kubebuilder:rbac:groups=clawqa.dev,resources=qalabs,verbs=patch
// +kubebuilder:rbac:groups=clawqa.dev,resources=qalabs/status;qalabs/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=secrets,verbs=create;delete
// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,verbs=list;create;delete

// Reconcile implements reconcile.Reconciler.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	lab := &v1alpha1.QALab{}
	if err := r.Client.Get(ctx, request.NamespacedName, lab); apierrors.IsNotFound(err) {
		return reconciling.Requeue(r.forget(ctx, request.NamespacedName))
	} else if err != nil || r.writes.Ahead(lab) {
		return reconcile.Result{}, err
	}
	if _, owned := children.ScopeOf(lab); !owned && lab.DeletionTimestamp == nil {
		log.FromContext(ctx).Info("deleting a lab that has no owner")
		return reconciling.Requeue(0, children.Delete(ctx, r.Client, lab))
	}
	v := &visit{Reconciler: r, lab: lab, parts: pods.PartsOf(lab)}
	if err := v.observe(ctx); err != nil {
		return reconcile.Result{}, err
	}

	before := lab.Status.DeepCopy()
	var finished string
	var stepErr error
	if lab.DeletionTimestamp == nil {
		stepErr = v.operate(ctx)
	} else {
		finished, stepErr = v.tearDown(ctx)
	}
	if !equality.Semantic.DeepEqual(before, &lab.Status) {
		if err := r.Client.Status().Update(ctx, lab); err != nil {
			return reconciling.Requeue(0, fmt.Errorf("record status: %w", err))
		}
		r.writes.Note(lab)
		logDecisions(log.FromContext(ctx), before, &lab.Status)
		r.emitEvents(lab, before)
	}
	if finished != "" && stepErr == nil {
		if stepErr = removeFinalizer(ctx, r.Client, lab, finished); stepErr == nil {
			r.writes.Note(lab)
		}
	}
	return reconciling.Requeue(v.wake, stepErr)
}

// observe finds the lab's pods and the link to its runner.
func (v *visit) observe(ctx context.Context) error {
	v.pods = map[string]*corev1.Pod{}
	for _, part := range v.parts {
		pod := &corev1.Pod{}
		key := client.ObjectKey{Namespace: v.lab.Namespace, Name: pods.Name(v.lab.Name, part)}
		err := v.Client.Get(ctx, key, pod)
		// The cache may lack a pod that exists. Ask the API server before treating a recorded pod as lost, or a
		// teardown as done.
		missing := apierrors.IsNotFound(err) && (v.lab.Status.Pods[part] != "" || v.lab.DeletionTimestamp != nil)
		// The lab was configured only after its pods had started, so a cached pod that has not started may be stale.
		outdated := err == nil && v.lab.Status.Configured && !pods.Started(pod)
		if (missing || outdated) && v.lab.Status.Phase != v1alpha1.LabTornDown {
			pod = &corev1.Pod{}
			err = v.Reader.Get(ctx, key, pod)
		}
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("get pod %s: %w", key.Name, err)
		}
		// A later pod of the same name says nothing about the one that was recorded.
		if known := v.lab.Status.Pods[part]; err == nil && (pod.UID == known || known == "" && metav1.IsControlledBy(pod, v.lab)) {
			v.pods[part] = pod
		}
	}
	v.runner = v.Links.Find(v.lab)
	if gateway := v.pods[pods.Gateway]; v.runner == nil && v.runnerRuns() && gateway.Status.PodIP != "" {
		var err error
		v.runner, err = v.Links.Open(v.lab, address(gateway, v.RunnerPort))
		return err
	}
	return nil
}

func (v *visit) runnerRuns() bool {
	return pods.State(v.pods[pods.Gateway], pods.Runner).State.Running != nil
}

func (r *Reconciler) emitEvents(lab *v1alpha1.QALab, before *v1alpha1.QALabStatus) {
	if before.Failure == nil && lab.Status.Failure != nil {
		reconciling.Emit(r.Recorder, lab, corev1.EventTypeWarning, *lab.Status.Failure)
	}
	if lab.Status.Phase.AtRest() && lab.Status.Phase != before.Phase {
		reconciling.Emit(r.Recorder, lab, corev1.EventTypeWarning, v1alpha1.Cause{Reason: string(lab.Status.Phase), Message: lab.Status.Message})
	}
	for _, problem := range lab.Status.TeardownErrors[len(before.TeardownErrors):] {
		reconciling.Emit(r.Recorder, lab, corev1.EventTypeWarning, v1alpha1.Cause{Reason: verdict.ReasonTeardownFailed, Message: problem})
	}
}

// wakeIn asks for another reconcile within the delay.
func (v *visit) wakeIn(delay time.Duration) { v.wake = reconciling.Sooner(v.wake, delay) }

// overdue reports whether the named wait, timed from the first call with that name, has lasted its limit. If not, it
// asks for a reconcile at the limit.
func (v *visit) overdue(wait string, limit time.Duration) bool {
	return v.exceeds(v.waits.elapsed(v.Clock.Now(), v.lab, wait), limit)
}

func (v *visit) exceeds(elapsed, limit time.Duration) bool {
	if elapsed < limit {
		v.wakeIn(limit - elapsed)
	}
	return elapsed >= limit
}
