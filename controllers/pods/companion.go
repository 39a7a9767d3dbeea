package pods

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	// companion is the container of a transport's driver that is not part of clawqa.
	companion = "companion"

	volumeCompanion = "clawqa-companion"
	companionDir    = labDir + "/companion"
	companionSocket = companionDir + "/supervisor.sock"
)

// addCompanion gives the driver a volume that only the runner shares. It mounts neither the lab's keys nor the Gateway's state.
func addCompanion(pod *corev1.Pod, lab *v1alpha1.QALab, factory transport.Factory) {
	runner := find(pod.Spec.Containers, Runner)
	runner.Command = append(runner.Command, "--companion-socket", companionSocket)
	runner.VolumeMounts = append(runner.VolumeMounts, mount(volumeCompanion, companionDir, false))

	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(volumeCompanion))
	installDir := lab.Spec.Gateway.InstallDir
	driver := container(pod, companion, factory.Companion.Image, "20m", "256Mi", mount(volumeTools, toolsDir, true), mount(volumeCompanion, companionDir, false))
	if driver.Image == "" {
		driver.Image = lab.Spec.Images.Gateway
		driver.VolumeMounts = append(driver.VolumeMounts, pluginMounts(factory, installDir)...)
	}
	driver.Command = supervise(companionSocket, cmp.Or(factory.Companion.Dir, installDir))
	driver.Env = []corev1.EnvVar{{Name: "HOME", Value: "/tmp"}}
	driver.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}
	pod.Spec.Containers = append(pod.Spec.Containers, driver)
}
