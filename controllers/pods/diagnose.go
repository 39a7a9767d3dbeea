package pods

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ourContainers are those whose end is the end of the lab. Others, such as injected sidecars, may come and go.
var ourContainers = []string{Gateway, Runner, Provider, Server, Checkout, browser, companion, baseline}

// preparers are the init containers that say why they failed, with the reason that goes with each.
var preparers = map[string]string{
	fetch: verdict.ReasonCheckoutFailed, bundledPlugins: verdict.ReasonInstallDirInvalid, publishedPlugins: verdict.ReasonPluginMissing,
	checkAdapter: verdict.ReasonPluginMissing,
}

// State returns a container's state as the kubelet reported it; it is empty for a pod that is nil or has none.
func State(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, status := range statuses(pod) {
		if status.Name == container {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

func statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	if pod == nil {
		return nil
	}
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// Started says whether the pod has an address and all of our containers in it run.
func Started(pod *corev1.Pod) bool {
	return pod.Status.PodIP != "" && !slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool {
		return slices.Contains(ourContainers, c.Name) && State(pod, c.Name).State.Running == nil
	})
}

// LacksImage returns which of the manager's optional images a lab's pods need and were built without, or nil.
func LacksImage(built map[string]*corev1.Pod) *v1alpha1.Cause {
	for part, pod := range built {
		for _, c := range pod.Spec.Containers {
			switch {
			case c.Image != "":
			case c.Name == browser:
				return cause(verdict.ReasonImageUnavailable, "the scenario needs a browser, and the manager has no --browser-image")
			case c.Name == part && part != Gateway:
				return cause(verdict.ReasonImageUnavailable, "the lane's server runs on Node, and the manager has no --servers-image")
			}
		}
	}
	return nil
}

// Digest returns the digest of the image that a container runs, if the kubelet has reported it.
func Digest(pod *corev1.Pod, container string) string {
	id := State(pod, container).ImageID
	return id[strings.LastIndex(id, "@")+1:]
}

// Killed returns how the cluster ended the pod or one of our containers, if it did. This is the root
// of whatever the runner saw, and the kubelet may report it later than the runner reports the effect.
func Killed(pod *corev1.Pod) *v1alpha1.Cause {
	if pod == nil {
		return nil
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.DisruptionTarget && condition.Status == corev1.ConditionTrue &&
			(pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed) {
			return cause(verdict.ReasonEvicted, "pod %s was evicted: %s", pod.Name, condition.Message)
		}
	}
	if pod.Status.Reason == "Evicted" {
		return cause(verdict.ReasonEvicted, "pod %s was evicted: %s", pod.Name, pod.Status.Message)
	}
	for _, name := range append([]string{fetch}, ourContainers...) {
		if ended := State(pod, name).State.Terminated; ended != nil && ended.Reason == verdict.ReasonOOMKilled {
			return cause(verdict.ReasonOOMKilled, "container %s of pod %s was OOMKilled: it ran out of memory", name, pod.Name)
		}
	}
	return nil
}

// Lost returns why a pod can serve its lab no longer, or nil.
func Lost(pod *corev1.Pod) *v1alpha1.Cause {
	if killed := Killed(pod); killed != nil {
		return killed
	}
	if pod.DeletionTimestamp != nil {
		return cause(verdict.ReasonPodLost, "pod %s was deleted", pod.Name)
	}
	for _, status := range cleanExitsLast(statuses(pod)) {
		ended, waiting := status.State.Terminated, status.State.Waiting
		switch {
		case ended != nil && preparers[status.Name] != "" && ended.ExitCode == 1:
			return cause(preparers[status.Name], "%s", strings.TrimPrefix(ended.Message, "clawqa: "))
		case ended != nil && (slices.Contains(ourContainers, status.Name) || ended.ExitCode != 0 && pod.Status.Phase == corev1.PodFailed):
			return cause(verdict.ReasonContainerExited, "container %s of pod %s exited with code %d (%s) %s",
				status.Name, pod.Name, ended.ExitCode, ended.Reason, ended.Message)
		case waiting != nil && (waiting.Reason == "InvalidImageName" || waiting.Reason == "ErrImageNeverPull"):
			return imageCause(status)
		}
	}
	if pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded {
		return cause(verdict.ReasonPodLost, "pod %s ended: %s %s", pod.Name, pod.Status.Reason, pod.Status.Message)
	}
	return nil
}

// cleanExitsLast puts a crash before its effects: the supervisor exits with 0 when its runner dies,
// and the kubelet may report both at once.
func cleanExitsLast(all []corev1.ContainerStatus) []corev1.ContainerStatus {
	var others, clean []corev1.ContainerStatus
	for _, status := range all {
		if ended := status.State.Terminated; ended != nil && ended.ExitCode == 0 {
			clean = append(clean, status)
		} else {
			others = append(others, status)
		}
	}
	return append(others, clean...)
}

// Stuck returns why the kubelet cannot start a container, or nil. It keeps trying, so the cause may pass.
func Stuck(pod *corev1.Pod) *v1alpha1.Cause {
	for _, status := range statuses(pod) {
		waiting := status.State.Waiting
		switch {
		case waiting == nil || slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason):
		case strings.Contains(waiting.Reason, "Image") || waiting.Reason == "RegistryUnavailable":
			return imageCause(status)
		default:
			return cause(verdict.ReasonContainerStuck, "container %s cannot start: %s: %s", status.Name, waiting.Reason, waiting.Message)
		}
	}
	return nil
}

// Unschedulable returns why no node takes the pod, or nil.
func Unschedulable(pod *corev1.Pod) *v1alpha1.Cause {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return cause(corev1.PodReasonUnschedulable, "pod %s has no node: %s", pod.Name, condition.Message)
		}
	}
	return nil
}

func imageCause(status corev1.ContainerStatus) *v1alpha1.Cause {
	return cause(verdict.ReasonImageUnavailable, "image %s of container %s is unavailable: %s: %s",
		status.Image, status.Name, status.State.Waiting.Reason, status.State.Waiting.Message)
}

func cause(reason, format string, args ...any) *v1alpha1.Cause {
	return &v1alpha1.Cause{Reason: reason, Message: strings.TrimSpace(fmt.Sprintf(format, args...))}
}
