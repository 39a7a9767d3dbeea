package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// lostTrack marks a terminated state that the kubelet made up, for a container that it has lost track of.
const lostTrack = "ContainerStatusUnknown"

// Stopped says whether the kubelet has shown that a container does not run, and never will.
func Stopped(pod *corev1.Pod, container string) bool {
	if pod == nil {
		return false
	}
	status := State(pod, container)
	if i := slices.IndexFunc(pod.Status.EphemeralContainerStatuses, func(s corev1.ContainerStatus) bool { return s.Name == container }); i >= 0 {
		status = pod.Status.EphemeralContainerStatuses[i]
	}
	switch ended := status.State.Terminated; {
	case ended != nil && ended.Reason != lostTrack:
		return true
	case status.State.Running != nil || pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded:
		return false
	}
	// The kubelet starts nothing in a pod that has ended, and leaves a debug container that never started as it was.
	neverStarted := status.State.Terminated == nil && status.ContainerID == "" && status.LastTerminationState.Terminated == nil
	isDebugger := slices.ContainsFunc(pod.Spec.EphemeralContainers, func(c corev1.EphemeralContainer) bool { return c.Name == container })
	return isDebugger && neverStarted || status.Name != "" && sandboxStopped(pod)
}

// sandboxStopped is the kubelet's own word. A pod's phase is not: the control plane also fails the pods of a lost node.
func sandboxStopped(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReadyToStartContainers && c.Status == corev1.ConditionFalse
	})
}
