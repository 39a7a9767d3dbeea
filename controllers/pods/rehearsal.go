package pods

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

const (
	// baseline is the container of a rehearsal's other Gateway.
	baseline       = "baseline"
	baselineSocket = stateDir + "/baseline.sock"
)

// addBaseline gives a patched pod a second Gateway on the same state. It is a copy of the first, so it has whatever the
// patches have given that.
func addBaseline(pod *corev1.Pod, lab *v1alpha1.QALab, lane prepare.Lane) {
	ours, theirs := lab.Spec.Gateway, lab.Spec.Rehearsal.Baseline
	runner := find(pod.Spec.Containers, Runner)
	runner.Command = append(runner.Command, "--baseline-socket", baselineSocket)

	first := find(pod.Spec.Containers, Gateway)
	second := *first.DeepCopy()
	second.Name, second.Image, second.Command = baseline, cmp.Or(theirs.Image, first.Image), supervise(baselineSocket, theirs.InstallDir)
	if first.ImagePullPolicy == pullPolicy(first.Image) {
		second.ImagePullPolicy = pullPolicy(second.Image)
	}
	fresh := gatewayContainer(container(pod, baseline, second.Image, "10m", "64Mi"), theirs, lane)
	makeTmpPrivate(pod, &fresh)
	plugins := pluginMounts(lane.Transport, ours.InstallDir)
	second.VolumeMounts = slices.Concat(fresh.VolumeMounts, slices.DeleteFunc(second.VolumeMounts, func(m corev1.VolumeMount) bool {
		return m.MountPath == "/tmp" || hasMount(plugins, m)
	}))
	firstsOwn := gatewayContainer(corev1.Container{}, ours, lane).Env
	second.Env = slices.Concat(fresh.Env, slices.DeleteFunc(second.Env, func(v corev1.EnvVar) bool { return slices.Contains(firstsOwn, v) }))
	// Only one of the two runs at a time. Limits stay, and so do the requests that go with them.
	if len(second.Resources.Limits) == 0 {
		second.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")}
	}
	pod.Spec.Containers = append(pod.Spec.Containers, second)
}

// statePod takes the place of the checkout's. It passes the archive of a user's state from a bucket to the runner, so
// that the Gateway's pod needs neither the bucket's keys nor a way out.
func statePod(lab *v1alpha1.QALab, source v1alpha1.StateSource) *corev1.Pod {
	pod := servingPod(lab, Checkout, labapi.RoleCheckout, false, append(serve(fullProgram, "state"), "--url="+literal(source.Bucket)))
	pod.Spec.Containers[0].EnvFrom = bucketKeys(source.SecretRef)
	return pod
}
