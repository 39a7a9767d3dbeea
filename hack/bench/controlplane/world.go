package controlplane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/testing/testcluster"
)

const (
	namespace = metav1.NamespaceDefault
	// worldLimit ends a measurement that hangs.
	worldLimit = time.Hour
	// stepLimit bounds each wait before and after a run. Those waits poll; nothing does while a run is timed.
	stepLimit = 2 * time.Minute
	// silence is how long the manager must write nothing for its work to count as done.
	silence = time.Second
)

// world is a new cluster with a new manager, since starting one is faster than emptying one.
type world struct {
	cluster *testcluster.Cluster
	admin   client.Client
	cache   cache.Cache
	audit   *auditLog
	node    *node
	manager *manager
	// suiteFinished gets a signal once the cache shows a finished suite.
	suiteFinished chan struct{}
}

// inWorld runs a measurement, which ends early if the manager exits or the node fails.
func (b bench) inWorld(ctx context.Context, measure func(context.Context, *world) error) error {
	dir, err := os.MkdirTemp("", "clawqa-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	w := &world{audit: &auditLog{dir: dir}, suiteFinished: make(chan struct{}, 1)}
	flags, err := w.audit.flags()
	if err != nil {
		return err
	}
	if w.cluster, err = testcluster.Start(ctx, testcluster.Options{Controllers: []string{"garbagecollector", "job"}, APIServerFlags: flags}); err != nil {
		return err
	}
	defer w.cluster.Stop()

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithTimeout(ctx, worldLimit)
	defer cancel()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	spawn := func(run func(context.Context) error) { background.Go(func() { fail(run(ctx)) }) }

	if err = w.start(ctx, b.Binary, dir, spawn, fail); err == nil {
		err = measure(ctx, w)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil && w.manager != nil {
		return fmt.Errorf("%w\nthe manager's log ends:\n%s", err, w.manager.logTail())
	}
	return err
}

func (w *world) start(ctx context.Context, binary, dir string, spawn func(func(context.Context) error), fail func(error)) (err error) {
	if err := w.connect(ctx); err != nil {
		return err
	}
	spawn(w.cache.Start)
	w.node = newNode(w.admin, w.cache, fail)
	spawn(w.node.run)
	if w.manager, err = startManager(ctx, w.admin, binary, w.cluster.Manager.Kubeconfig, dir); err != nil {
		return err
	}
	spawn(w.manager.wait)
	if err := errors.Join(await(ctx, "the manager to start", w.manager.working), w.awaitCollector(ctx)); err != nil {
		return err
	}
	_, err = w.audit.take(testcluster.ManagerUser) // Its key belongs to no run.
	return err
}

func (w *world) connect(ctx context.Context) (err error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	if w.admin, err = client.New(w.cluster.Admin.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	if w.cache, err = cache.New(w.cluster.Admin.Config, cache.Options{Scheme: scheme, DefaultTransform: cache.TransformStripManagedFields()}); err != nil {
		return err
	}
	suites, err := w.cache.GetInformer(ctx, &v1alpha1.QASuite{})
	if err != nil {
		return err
	}
	_, err = suites.AddEventHandler(toolscache.ResourceEventHandlerFuncs{UpdateFunc: func(_, suite any) {
		if meta.IsStatusConditionTrue(suite.(*v1alpha1.QASuite).Status.Conditions, v1alpha1.ConditionFinished) {
			select {
			case w.suiteFinished <- struct{}{}:
			default:
			}
		}
	}})
	return err
}

// awaitCollector keeps the controller manager's start out of a run's time: it has started once it deletes an orphan.
func (w *world) awaitCollector(ctx context.Context) error {
	orphan := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: "orphan",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "gone", UID: uuid.NewUUID()}},
	}}
	if err := w.admin.Create(ctx, orphan); err != nil {
		return err
	}
	return await(ctx, "the garbage collector to start", func(ctx context.Context) (bool, error) {
		err := w.admin.Get(ctx, client.ObjectKeyFromObject(orphan), orphan)
		return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
	})
}

// settle waits for the writes that follow a verdict, and for the last lab to go.
func (w *world) settle(ctx context.Context) error {
	return await(ctx, "the labs to go and the manager to fall silent", func(ctx context.Context) (bool, error) {
		if last, err := w.audit.lastWrite(); err != nil || time.Since(last) < silence {
			return false, err
		}
		var labs v1alpha1.QALabList
		err := w.admin.List(ctx, &labs, client.Limit(1))
		return len(labs.Items) == 0, err
	})
}

func await(ctx context.Context, what string, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, stepLimit, true, done); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}
