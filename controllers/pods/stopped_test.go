package pods

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestAContainerThatTheKubeletLostOrNeverStartedIsStoppedOnlyOnceItsPodHasEnded(t *testing.T) {
	exited := corev1.ContainerStatus{ContainerID: "id", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "Error"}}}
	lost := corev1.ContainerStatus{State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Reason: "ContainerStatusUnknown", ExitCode: 137}}}
	running := corev1.ContainerStatus{ContainerID: "id", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}}
	unstarted := corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}}
	vanished := corev1.ContainerStatus{State: unstarted.State, LastTerminationState: lost.State}

	// The proof is wanted in a running pod, in one that the control plane has failed, and in one that the kubelet has ended.
	for name, test := range map[string]struct {
		gateway  corev1.ContainerStatus
		debugger *corev1.ContainerStatus
		want     [3]bool
	}{
		"all have exited":               {exited, &exited, [3]bool{true, true, true}},
		"a lost Gateway":                {lost, &exited, [3]bool{false, false, true}},
		"a running Gateway":             {running, &exited, [3]bool{}},
		"a lost debugger":               {exited, &lost, [3]bool{false, false, true}},
		"a debugger that vanished":      {exited, &vanished, [3]bool{false, false, true}},
		"a debugger with no image":      {exited, &unstarted, [3]bool{false, true, true}},
		"a debugger that came too late": {exited, nil, [3]bool{false, true, true}},
		"a running debugger":            {exited, &running, [3]bool{}},
	} {
		for i, want := range test.want {
			pod := &corev1.Pod{}
			pod.Spec.EphemeralContainers = []corev1.EphemeralContainer{{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: "debug"}, TargetContainerName: Gateway}}
			pod.Status.Phase = []corev1.PodPhase{corev1.PodRunning, corev1.PodFailed, corev1.PodFailed}[i]
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReadyToStartContainers, Status: []corev1.ConditionStatus{"True", "True", "False"}[i]}}
			pod.Status.ContainerStatuses = []corev1.ContainerStatus{test.gateway, exited}
			pod.Status.ContainerStatuses[0].Name, pod.Status.ContainerStatuses[1].Name = Gateway, Runner
			if test.debugger != nil {
				pod.Status.EphemeralContainerStatuses = []corev1.ContainerStatus{*test.debugger}
				pod.Status.EphemeralContainerStatuses[0].Name = "debug"
			}
			if proof := StopProof(pod); (proof != "") != want {
				t.Errorf("%s, in pod %d: the proof is %q", name, i, proof)
			}
		}
	}
}
