package pods

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

const (
	volumeModelKeys = "clawqa-model-keys"
	modelKeysDir    = labDir + "/model-keys"
)

func providerPod(lab *v1alpha1.QALab, lane prepare.Lane) *corev1.Pod {
	needsNode := len(lane.Provider.Packages()) > 0
	return servingPod(lab, Provider, labapi.RoleProvider, needsNode, append(serve(labProgram, "provider"), "--mode", lane.ProviderMode, "--probe", ":"+strconv.Itoa(ProbePort)))
}

// mountModelKeys gives the runner, and no other container, those keys of the user's Secret that the models need.
func mountModelKeys(pod *corev1.Pod, runner *corev1.Container, lab *v1alpha1.QALab, lane prepare.Lane) {
	secret, keys := lab.Spec.Provider.SecretRef, lane.Provider.Keys()
	if secret == nil || len(keys) == 0 || SetupOf(lab).Tests {
		return
	}
	// Optional, so that the runner names a missing key where the pod would hang.
	source := &corev1.SecretVolumeSource{SecretName: secret.Name, Optional: new(true)}
	for _, key := range keys {
		source.Items = append(source.Items, corev1.KeyToPath{Key: key.Name, Path: key.Name})
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: volumeModelKeys, VolumeSource: corev1.VolumeSource{Secret: source}})
	runner.VolumeMounts = append(runner.VolumeMounts, mount(volumeModelKeys, modelKeysDir, true))
	runner.Command = append(runner.Command, "--model-keys", modelKeysDir)
}
