package controlplane

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/standin"
)

const nodeWorkers = 32

// node stands in for the scheduler and the kubelets. A lab's pods run until they are deleted, a Job's end at once.
type node struct {
	admin client.Client
	cache cache.Cache
	fail  func(error)
	// exits names the pods whose Gateway has stopped.
	exits chan event.GenericEvent
	// runners holds a *runner for each Gateway pod, by key.
	runners sync.Map

	addresses, labs, attempts atomic.Int64
	// failFirst makes the first scenario fail.
	failFirst atomic.Bool
}

func newNode(admin client.Client, informers cache.Cache, fail func(error)) *node {
	return &node{admin: admin, cache: informers, fail: fail, exits: make(chan event.GenericEvent)}
}

func (n *node) run(ctx context.Context) error {
	kubelet, err := controller.NewUnmanaged("node", controller.Options{Reconciler: n, MaxConcurrentReconciles: nodeWorkers, SkipNameValidation: new(true)})
	if err != nil {
		return err
	}
	enqueue := &handler.EnqueueRequestForObject{}
	for _, events := range []source.Source{source.Kind[client.Object](n.cache, &corev1.Pod{}, enqueue), source.Channel(n.exits, enqueue)} {
		if err := kubelet.Watch(events); err != nil {
			return err
		}
	}
	defer n.runners.Range(func(key, _ any) bool {
		n.stopRunner(key.(client.ObjectKey))
		return true
	})
	return kubelet.Start(ctx)
}

func (n *node) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var pod corev1.Pod
	err := n.cache.Get(ctx, request.NamespacedName, &pod)
	if err == nil {
		err = n.advance(ctx, &pod)
	}
	switch {
	case apierrors.IsNotFound(err):
		n.stopRunner(request.NamespacedName)
	case err != nil && !apierrors.IsConflict(err): // The change that won a conflict brings the pod back.
		n.fail(fmt.Errorf("simulate pod %s: %w", request.Name, err))
	}
	return reconcile.Result{}, nil
}

// advance takes a pod one step further.
func (n *node) advance(ctx context.Context, pod *corev1.Pod) error {
	key, deleted := client.ObjectKeyFromObject(pod), pod.DeletionTimestamp != nil
	switch running := pod.Status.Phase == corev1.PodRunning; {
	case running && (deleted || pod.Labels[v1alpha1.LabelLab] == ""):
		n.stopRunner(key)
		pod.Status.Phase = corev1.PodSucceeded
		for _, container := range pod.Spec.Containers {
			standin.Exit(pod, container.Name, "Completed")
		}
	case deleted && *pod.DeletionGracePeriodSeconds > 0:
		return n.admin.Delete(ctx, pod, client.GracePeriodSeconds(0))
	case deleted:
		return nil
	case pod.Spec.NodeName == "":
		return n.admin.SubResource("binding").Create(ctx, pod, &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: "simulated"},
		})
	case pod.Status.Phase == corev1.PodPending:
		if err := n.start(ctx, pod); err != nil {
			return err
		}
	case pods.State(pod, pods.Gateway).State.Running != nil && n.runner(key) != nil && n.runner(key).gatewayStopped.Load():
		standin.Exit(pod, pods.Gateway, "Completed")
	default:
		return nil
	}
	return n.admin.Status().Update(ctx, pod)
}

func (n *node) start(ctx context.Context, pod *corev1.Pod) error {
	number := n.addresses.Add(1)
	ip := fmt.Sprintf("127.78.%d.%d", number/250%250, 1+number%250)
	if pod.Labels[v1alpha1.LabelPod] == pods.Gateway {
		key := client.ObjectKeyFromObject(pod)
		if n.runner(key) == nil {
			if err := n.startRunner(ctx, pod, ip); err != nil {
				return err
			}
		}
		ip = n.runner(key).ip
	}
	standin.Place(pod, ip, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}, func(image string) string { return image + "@sha256:abc" })
	return nil
}
