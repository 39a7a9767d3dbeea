//go:build envtest

package controllers_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/internal/testing/standin"
	"github.com/clawqa/clawqa/qa/labapi"
)

// runnerPort is the same for every runner; each has a loopback address of its own.
const runnerPort = 18443

var addresses atomic.Int32

// fakeNode stands in for the kubelet: it reports pods as running, and serves a fakeRunner for each Gateway pod
// over the real protocol, with the key from the lab's real Secret.
type fakeNode struct {
	world *world
	// waiting keeps new containers waiting for that reason while it is set.
	waiting atomic.Pointer[string]
	// lost stops all reports.
	lost atomic.Bool
	// name is the node's, if it binds pods. A bound pod that is deleted stays until the node has ended it.
	name string
	// survivor names a container that nothing ends, while it is set.
	survivor atomic.Pointer[string]
	// exitReason is the reason with which Gateway containers terminate.
	exitReason string

	mutex   sync.Mutex
	servers map[string]*http.Server
	runners map[string]*fakeRunner
	created []string
}

func (n *fakeNode) run(events watch.Interface) {
	defer events.Stop()
	for event := range events.ResultChan() {
		pod, ok := event.Object.(*corev1.Pod)
		switch {
		case !ok && n.world.ctx.Err() == nil:
			n.world.t.Errorf("the node's watch failed: %v", event.Object)
		case !ok:
		case event.Type == watch.Added:
			n.mutex.Lock()
			n.created = append(n.created, pod.Name)
			n.mutex.Unlock()
			if n.name != "" {
				// It fails only for a pod that is already going.
				_ = admin.SubResource("binding").Create(n.world.ctx, pod, &corev1.Binding{
					ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: n.name},
				})
			}
			n.start(pod.Name)
		case event.Type == watch.Deleted:
			n.killRunner(pod.Name)
		case n.survivor.Load() != nil && pod.Labels[v1alpha1.LabelPod] == pods.Gateway:
		case pod.DeletionTimestamp != nil && pod.Status.Phase != corev1.PodSucceeded:
			// As after a SIGTERM: the runner cancels its attempt, lingers, and exits with 0.
			if runner := n.runner(pod.Name); runner != nil {
				runner.Drain()
				time.Sleep(100 * time.Millisecond)
			}
			n.end(pod.Name)
		}
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, server := range n.servers {
		_ = server.Close()
	}
}

func (n *fakeNode) start(name string) {
	state := corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	if reason := n.waiting.Load(); reason != nil {
		state = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: *reason, Message: "no such image"}}
	}
	number := addresses.Add(1)
	ip := fmt.Sprintf("127.77.%d.%d", number/250, 1+number%250)
	n.report(name, func(pod *corev1.Pod) {
		if state.Running != nil && pod.Labels[v1alpha1.LabelPod] == pods.Gateway && n.runner(name) == nil {
			if err := n.serve(pod, ip); err != nil && n.world.ctx.Err() == nil {
				n.world.t.Logf("serve %s: %v", name, err)
			}
		}
		standin.Place(pod, ip, state, imageID)
		if state.Running != nil && pod.Labels[v1alpha1.LabelPod] == pods.Bucket {
			if err := n.serveBucket(pod, ip); err != nil && n.world.ctx.Err() == nil {
				n.world.t.Logf("serve %s: %v", name, err)
			}
		}
		if state.Running != nil && pod.Labels[v1alpha1.LabelPod] == pods.Checkout {
			if err := n.runCheckout(pod, ip); err != nil && n.world.ctx.Err() == nil {
				n.world.t.Logf("serve %s: %v", name, err)
			}
		}
	})
}

func (n *fakeNode) serve(pod *corev1.Pod, ip string) error {
	keys, err := standin.Keys(n.world.ctx, admin, pod)
	if err != nil {
		return err
	}
	runner := newFakeRunner(n.world, pod.Labels[v1alpha1.LabelLab])
	n.mutex.Lock()
	n.runners[pod.Name] = runner
	n.mutex.Unlock()
	err = n.listen(pod.Name, ip, runnerPort, keys[string(labapi.RoleRunner)], labapi.WithLeaseHolder(labapi.Handler(runner), runner))
	if err == nil && slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == pods.Keeper }) {
		err = n.listen(pod.Name+pods.Keeper, ip, pods.KeeperPort(runnerPort), keys[string(labapi.RoleKeeper)],
			labapi.KeeperHandler(func(context.Context) (map[string][]byte, error) {
				return map[string][]byte{"gateway.log": []byte("from the keeper\n")}, nil
			}))
	}
	return err
}

func (n *fakeNode) listen(name, ip string, port int, keys []byte, handler http.Handler) error {
	server, err := standin.Serve(ip, port, keys, handler)
	if err != nil {
		return err
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.servers[name] = server
	return nil
}

func (n *fakeNode) survives(container string) bool {
	survivor := n.survivor.Load()
	return survivor != nil && *survivor == container
}

func (n *fakeNode) runner(pod string) *fakeRunner {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.runners[pod]
}

func (n *fakeNode) podsCreated() []string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return append([]string(nil), n.created...)
}

func (n *fakeNode) killRunner(pod string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if server := n.servers[pod]; server != nil {
		_ = server.Close()
	}
}

// end reports that all of a pod's containers have exited with 0.
func (n *fakeNode) end(name string) {
	n.killRunner(name)
	if n.lost.Load() {
		return
	}
	var deleted *corev1.Pod
	n.report(name, func(pod *corev1.Pod) {
		if pod.Labels[v1alpha1.LabelPod] == pods.Gateway {
			n.world.giveUp(pod.Labels[v1alpha1.LabelLab])
		}
		pod.Status.Phase = corev1.PodSucceeded
		if n.terminate(pod, func(string) bool { return true }); pod.DeletionTimestamp != nil && n.name != "" {
			deleted = pod
		}
	})
	if deleted != nil {
		_ = admin.Delete(n.world.ctx, deleted, client.GracePeriodSeconds(0))
	}
}

func (n *fakeNode) exited(lab, name string) { n.exitedIn(pods.Name(lab, pods.Gateway), name) }

func (n *fakeNode) exitedIn(podName, name string) {
	n.report(podName, func(pod *corev1.Pod) {
		n.terminate(pod, func(container string) bool { return container == name })
	})
}

func (n *fakeNode) terminate(pod *corev1.Pod, which func(container string) bool) {
	for _, status := range pod.Status.ContainerStatuses {
		reason := "Completed"
		if status.Name == pods.Gateway && n.exitReason != "" {
			reason = n.exitReason
		}
		if which(status.Name) {
			standin.Exit(pod, status.Name, reason)
		}
	}
}

func (n *fakeNode) report(name string, change func(*corev1.Pod)) {
	if n.lost.Load() {
		return
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		pod := &corev1.Pod{}
		if err := admin.Get(n.world.ctx, n.world.key(name), pod); err != nil {
			return err
		}
		change(pod)
		return admin.Status().Update(n.world.ctx, pod)
	})
	if client.IgnoreNotFound(err) != nil && n.world.ctx.Err() == nil {
		n.world.t.Errorf("report on pod %s: %v", name, err)
	}
}
