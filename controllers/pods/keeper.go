package pods

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

const (
	// Keeper is the container that holds a kept runtime. An emptyDir lasts only while its pod runs.
	Keeper = "keeper"
	// KeptDir is where the keeper has the runtime.
	KeptDir = labDir + "/kept"

	volumeKept           = "clawqa-kept"
	volumeKeeperIdentity = "clawqa-keeper-identity"
)

// KeeperPort returns where the keeper listens, given where the runner does.
func KeeperPort(runnerPort int) int { return runnerPort + 1 }

// Leases says whether a lab holds a credential. One that has no Gateway never does.
func Leases(lab *v1alpha1.QALab) bool { return lab.Spec.Credentials != nil && CanKeep(lab) }

// CanKeep says whether a lab has a keeper.
func CanKeep(lab *v1alpha1.QALab) bool {
	return (lab.Spec.Credentials != nil || lab.Spec.Keep != nil) && !lab.Spec.FetchOnly && !SetupOf(lab).Tests
}

// addKeeper uses the Gateway's image, which has a shell and can read its own databases. The keeper mounts only the
// scrubbed copy that the runner makes, so it never sees a credential.
func addKeeper(pod *corev1.Pod, lab *v1alpha1.QALab) {
	runner := find(pod.Spec.Containers, Runner)
	runner.Command = append(runner.Command, "--keep-dir", KeptDir)
	runner.VolumeMounts = append(runner.VolumeMounts, mount(volumeKept, KeptDir, false))

	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(volumeKept), identityVolume(lab, volumeKeeperIdentity, labapi.RoleKeeper))
	keeper := container(pod, Keeper, lab.Spec.Images.Gateway, "1m", "32Mi",
		mount(volumeTools, toolsDir, true), mount(volumeKept, KeptDir, false), mount(volumeKeeperIdentity, identityDir, true))
	keeper.Command = []string{
		staged(labProgram), "keeper", "--listen", ":" + strconv.Itoa(KeeperPort(Port)), "--identity", identityDir + "/" + identityFile, "--dir", KeptDir,
	}
	keeper.WorkingDir = KeptDir
	keeper.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")}
	pod.Spec.Containers = append(pod.Spec.Containers, keeper)
}

// Keeps says whether a pod can go on holding a runtime.
func Keeps(pod *corev1.Pod) bool {
	return State(pod, Keeper).State.Running != nil && pod.DeletionTimestamp == nil
}

// StopProof returns the kubelet's report that every container which could see a credential has terminated, or "".
// Nothing else is proof: not the pod's phase, not its readiness, and not its absence.
func StopProof(pod *corev1.Pod) string {
	if pod == nil {
		return ""
	}
	exposed := []string{Gateway, Runner}
	seesRuntime := func(mounts []corev1.VolumeMount) bool {
		return slices.ContainsFunc(mounts, func(m corev1.VolumeMount) bool {
			return m.Name == volumeState || m.Name == volumePrivate || m.Name == volumeCompanion
		})
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if !seesRuntime(c.VolumeMounts) || slices.Contains(exposed, c.Name) {
			continue
		}
		// Until the pod is deleted, a sidecar that has terminated is only between two starts.
		if c.RestartPolicy != nil && pod.DeletionTimestamp == nil {
			return ""
		}
		exposed = append(exposed, c.Name)
	}
	for _, c := range pod.Spec.EphemeralContainers {
		if seesRuntime(c.VolumeMounts) || slices.Contains(exposed, c.TargetContainerName) {
			exposed = append(exposed, c.Name)
		}
	}
	if slices.ContainsFunc(exposed, func(name string) bool { return !Stopped(pod, name) }) {
		return ""
	}
	return fmt.Sprintf("the kubelet of node %s reported the containers %s of pod %s terminated", pod.Spec.NodeName, strings.Join(exposed, ", "), pod.UID)
}
