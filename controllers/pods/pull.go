package pods

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"
)

// fixedImage matches an image that a digest or a full version names, or that no registry has: those of clawqa.local
// are loaded straight into the nodes.
var fixedImage = regexp.MustCompile(`@|:v?\d+\.\d+\.\d+[^/]*$|^clawqa\.local/`)

// setPullPolicies has each tag that may move pulled afresh. Kubernetes does that only for latest, so a nightly suite on
// any other would test a node's old copy.
func setPullPolicies(pod *corev1.Pod) {
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			containers[i].ImagePullPolicy = pullPolicy(containers[i].Image)
		}
	}
}

func pullPolicy(image string) corev1.PullPolicy {
	if fixedImage.MatchString(image) {
		return corev1.PullIfNotPresent
	}
	return corev1.PullAlways
}
