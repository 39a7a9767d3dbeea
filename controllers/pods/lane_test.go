package pods

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/stage"
)

func init() {
	transport.Register(transport.Factory{
		Driver: "test", Channel: "far", Live: true, Companion: &transport.CompanionSpec{},
		Published: []stage.Plugin{{ID: "far", Package: "@openclaw/far"}},
	})
	transport.Register(transport.Factory{Driver: "test", Channel: "near", Server: &transport.Server{Packages: []nodepkg.Package{{Name: "near"}}}})
}

func labOn(channel string, patches ...v1alpha1.Patch) *v1alpha1.QALab {
	lab := leasedLab(patches...)
	lab.Spec.Transport, lab.Spec.Gateway.InstallDir = v1alpha1.Transport{Driver: "test", Channel: channel}, "/app"
	lab.Spec.Images = v1alpha1.Images{Gateway: "openclaw", Harness: "clawqa", Servers: "servers", Plugins: "plugins"}
	return lab
}

func mustBuild(t *testing.T, lab *v1alpha1.QALab) map[string]*corev1.Pod {
	t.Helper()
	built, err := Build(lab)
	if err != nil {
		t.Fatal(err)
	}
	return built
}

func TestTheCompanionSharesOneVolumeWithTheRunnerAlone(t *testing.T) {
	pod := mustBuild(t, labOn("far"))[Gateway]
	mounters := map[string][]string{}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, m := range c.VolumeMounts {
			mounters[m.Name] = append(mounters[m.Name], c.Name)
		}
	}
	for volume, want := range map[string][]string{
		volumeCompanion: {Runner, companion}, volumeState: {Gateway, Runner}, volumePrivate: {Runner}, volumeIdentity: {Runner},
	} {
		if diff := cmp.Diff(want, mounters[volume]); diff != "" {
			t.Errorf("%s:\n%s", volume, diff)
		}
	}

	for _, test := range []struct{ containers, want string }{
		{"containers: [{name: gateway, volumeMounts: [{name: clawqa-companion, mountPath: /c}]}]", "clawqa-companion"},
		{"containers: [{name: spy, " + restrictedContainer + ", volumeMounts: [{name: clawqa-companion, mountPath: /c}]}]", "clawqa-companion"},
		{"containers: [{name: companion, image: other}]", "spec.containers[companion].image"},
		{"containers: [{name: companion, $patch: delete}]", "may not be removed"},
		{"initContainers: [{name: published-plugins, image: other}]", "spec.initContainers[published-plugins].image"},
	} {
		if _, err := Build(labOn("far", v1alpha1.Patch{Patch: onGateway("spec: {" + test.containers + "}")})); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.containers, err, test.want)
		}
	}
}

func TestAStopProofNeedsTheCompanionsEnd(t *testing.T) {
	pod := mustBuild(t, labOn("far"))[Gateway]
	for _, name := range []string{Gateway, Runner, companion} {
		if proof := StopProof(pod); proof != "" {
			t.Errorf("before the end of %s: %s", name, proof)
		}
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses,
			corev1.ContainerStatus{Name: name, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}})
	}
	if proof := StopProof(pod); !strings.Contains(proof, companion) {
		t.Errorf("the proof is %q", proof)
	}
}

func TestAPatchMayNameTheServersPodOnAnyLane(t *testing.T) {
	patch := v1alpha1.Patch{Patch: "{apiVersion: v1, kind: Pod, metadata: {name: crabline, labels: {team: qa}}}"}
	if server := mustBuild(t, labOn("near", patch))[Server]; server.Labels["team"] != "qa" || server.Spec.Containers[0].Image != "servers" {
		t.Errorf("got %+v", server)
	}
	if mustBuild(t, labOn("far", patch))[Server] != nil {
		t.Error("a lane with no server has its pod")
	}
}

func TestOnlyALiveChannelOpensTheGatewaysPodToPublicAddresses(t *testing.T) {
	if policies := EgressPolicies(labOn("near")); len(policies) > 0 {
		t.Errorf("a local server has egress: %+v", policies)
	}
	policies := EgressPolicies(labOn("far"))
	if len(policies) != 1 || policies[0].Spec.PodSelector.MatchLabels[v1alpha1.LabelPod] != Gateway {
		t.Fatalf("got %+v", policies)
	}
	var closed []string
	for _, peer := range policies[0].Spec.Egress[1].To {
		closed = append(closed, peer.IPBlock.Except...)
	}
	for _, block := range []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16", "fc00::/7", "fe80::/10"} {
		if !slices.Contains(closed, block) {
			t.Errorf("%s is open", block)
		}
	}
}

func TestOnlyTheProgramsThatAPodRunsInOtherImagesAreCopied(t *testing.T) {
	plain, adapted := labOn("near"), labOn("near")
	plain.Spec.Credentials, adapted.Spec.Credentials = nil, nil
	adapted.Spec.Transport = v1alpha1.Transport{Driver: "external", Channel: "own", Adapter: &v1alpha1.Adapter{Image: "adapter"}}
	for name, c := range map[string]struct {
		lab  *v1alpha1.QALab
		part string
		want []string
	}{
		"a Gateway":        {plain, Gateway, []string{initProgram}},
		"a keeper":         {labOn("far"), Gateway, []string{initProgram, labProgram}},
		"an adapter":       {adapted, Gateway, []string{initProgram, labProgram}},
		"a server in Node": {plain, Server, []string{labProgram}},
	} {
		pod := mustBuild(t, c.lab)[c.part]
		var run []string
		for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			if container.Image != c.lab.Spec.Images.Harness {
				run = append(run, strings.TrimPrefix(container.Command[0], staged("")))
			}
		}
		slices.Sort(run)
		copied := slices.DeleteFunc(find(pod.Spec.InitContainers, staging).Command[1:], func(arg string) bool { return !strings.HasPrefix(arg, "/clawqa") })
		if diff := cmp.Diff([][]string{c.want, c.want}, [][]string{copied, slices.Compact(run)}); diff != "" {
			t.Errorf("%s: copied and run (-want +got):\n%s", name, diff)
		}
	}
}
