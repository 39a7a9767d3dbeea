package pods

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func leasedLab(patches ...v1alpha1.Patch) *v1alpha1.QALab {
	lab := &v1alpha1.QALab{}
	lab.Name, lab.Spec.Setup, lab.Spec.Patches = "lab", "{}", patches
	lab.Spec.Provider.Mode, lab.Spec.Transport.Driver = "mock-openai", "qa-channel"
	lab.Spec.Credentials = &v1alpha1.Credentials{Source: "pool", Kind: "telegram"}
	return lab
}

func TestOnlyALabThatCanKeepHasAKeeperAndThatNeverSeesTheRuntime(t *testing.T) {
	lab := leasedLab()
	built, err := Build(lab)
	if err != nil {
		t.Fatal(err)
	}
	var mounted []string
	for _, m := range find(built[Gateway].Spec.Containers, Keeper).VolumeMounts {
		mounted = append(mounted, m.Name)
	}
	if diff := cmp.Diff([]string{volumeTools, volumeKept, volumeKeeperIdentity, "clawqa-tmp-keeper"}, mounted); diff != "" {
		t.Error(diff)
	}
	lab.Spec.Credentials = nil
	if built, err = Build(lab); err != nil || find(built[Gateway].Spec.Containers, Keeper) != nil {
		t.Errorf("a plain lab has a keeper, or: %v", err)
	}

	for _, mount := range [][2]string{{Keeper, volumeState}, {Gateway, volumeKept}, {Gateway, volumeKeeperIdentity}} {
		_, err := Build(leasedLab(v1alpha1.Patch{Patch: "{apiVersion: v1, kind: Pod, metadata: {name: gateway}, spec: {containers: [{name: " +
			mount[0] + ", volumeMounts: [{name: " + mount[1] + ", mountPath: /x}]}]}}"}))
		if err == nil || !strings.Contains(err.Error(), "volumeMounts") {
			t.Errorf("mounting %s in %s gave %v", mount[1], mount[0], err)
		}
	}
}

func TestOnlyTheEndOfEveryContainerThatSawTheCredentialIsProof(t *testing.T) {
	state := []corev1.VolumeMount{mount(volumeState, "/x", true)}
	add := func(c corev1.Container) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.Spec.Containers = append(pod.Spec.Containers, c) }
	}
	for name, test := range map[string]struct {
		change     func(*corev1.Pod)
		terminated []string
		want       bool
	}{
		"both of ours":           {nil, []string{Gateway, Runner}, true},
		"the Gateway alone":      {nil, []string{Gateway}, false},
		"a failed pod":           {func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodFailed }, nil, false},
		"an unrelated sidecar":   {add(corev1.Container{Name: "proxy"}), []string{Gateway, Runner}, true},
		"a sidecar on the state": {add(corev1.Container{Name: "tail", VolumeMounts: state}), []string{Gateway, Runner}, false},
		"that sidecar too":       {add(corev1.Container{Name: "tail", VolumeMounts: state}), []string{Gateway, Runner, "tail"}, true},
		"one that restarts": {
			add(corev1.Container{Name: "tail", VolumeMounts: state, RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}),
			[]string{Gateway, Runner, "tail"}, false,
		},
		"a debugger": {func(pod *corev1.Pod) {
			pod.Spec.EphemeralContainers = []corev1.EphemeralContainer{{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: "debug"}, TargetContainerName: Gateway}}
		}, []string{Gateway, Runner}, false},
	} {
		built, err := Build(leasedLab())
		if err != nil {
			t.Fatal(err)
		}
		pod := built[Gateway]
		if test.change != nil {
			test.change(pod)
		}
		for _, container := range pod.Spec.Containers {
			status := corev1.ContainerStatus{Name: container.Name, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}
			if slices.Contains(test.terminated, container.Name) {
				status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
			}
			pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, status)
		}
		if proof := StopProof(pod); (proof != "") != test.want {
			t.Errorf("%s: the proof is %q", name, proof)
		}
	}
	if StopProof(nil) != "" {
		t.Error("a pod that has gone is proof")
	}
}
