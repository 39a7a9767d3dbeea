package pods

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// nodeHome is the home of UID 1000 in the servers image, as in Node's official ones.
const nodeHome = "/home/node"

// serverPod stands in for the channel's service. Like the provider's, it stays until the lab's runtime is removed.
func serverPod(lab *v1alpha1.QALab, lane prepare.Lane) *corev1.Pod {
	server := lane.Transport.Server
	return servingPod(lab, Server, labapi.RoleServer, server != nil && len(server.Packages) > 0, append(serve(labProgram, "channel-server"), transportFlag(lab)))
}

// servingPod has one container, named as the part, that runs a command of clawqa-lab. One that needs Node and
// npm packages runs in the servers image, with a staged copy of clawqa-lab.
func servingPod(lab *v1alpha1.QALab, part string, role labapi.Role, needsNode bool, command []string) *corev1.Pod {
	pod := basePod(lab, part, role)
	serving := container(pod, part, lab.Spec.Images.Harness, "10m", "64Mi", mount(volumeIdentity, identityDir, true))
	serving.Command = command
	serving.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")}
	if needsNode {
		addStage(pod, lab, labProgram)
		serving.Image, serving.Command = lab.Spec.Images.Servers, append([]string{staged(labProgram)}, command[1:]...)
		// A server may keep its locks in the account's home, and refuse a path that is world-writable, as a volume's root is.
		home := mount(volumeTools, nodeHome, false)
		home.SubPath = "home"
		serving.VolumeMounts = append(serving.VolumeMounts, mount(volumeTools, toolsDir, true), home)
		serving.Env = []corev1.EnvVar{{Name: "TMPDIR", Value: nodeHome}}
		serving.Resources.Requests[corev1.ResourceMemory] = resource.MustParse("192Mi")
		serving.Resources.Limits[corev1.ResourceMemory] = resource.MustParse("1Gi")
	}
	pod.Spec.Containers = []corev1.Container{serving}
	return pod
}

// addStage adds the tools volume, and the init container that copies programs and embedded plugins into it.
func addStage(pod *corev1.Pod, lab *v1alpha1.QALab, args ...string) {
	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(volumeTools))
	copying := container(pod, staging, lab.Spec.Images.Harness, "10m", "32Mi", mount(volumeTools, toolsDir, false))
	copying.Command = append([]string{labProgram, "stage", "--dir", toolsDir}, args...)
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, copying)
}
