package pods

import (
	"strings"
	"testing"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func FuzzAPatchGivesGuardedPodsOrAnError(f *testing.F) {
	for _, seed := range []string{
		onGateway("spec: {containers: [{name: gateway, env: [{name: A, value: b}]}]}"), onGateway("$patch: delete"), onGateway("spec: {containers: 1}"),
		"{apiVersion: v1, kind: Pod, metadata: {name: gateway, labels: [team=qa]}}", "[{op: remove, path: /spec}]", "[{op: add, path: '', value: []}]", "[1]", "a",
	} {
		f.Add(seed, "")
		f.Add(seed, Gateway)
	}
	f.Fuzz(func(t *testing.T, patch, target string) {
		built, err := Build(patchedLab(target, patch))
		if err == nil && (find(built[Gateway].Spec.Containers, Runner) == nil || built[Gateway].Spec.HostNetwork) {
			t.Errorf("%s got past the guard", patch)
		}
	})
}

func TestThePatchesOfASuiteShareOneLimit(t *testing.T) {
	lab := patchedLab("", onGateway("spec: {tolerations: ["+strings.Repeat("{key: a}, ", 300)+"]}"))
	if _, err := Build(lab); err != nil {
		t.Fatal(err)
	}
	lab.Spec.Patches = []v1alpha1.Patch{lab.Spec.Patches[0], lab.Spec.Patches[0]}
	if _, err := Build(lab); err == nil || !strings.Contains(err.Error(), "patch 1: the lists of all patches together may have 500 items") {
		t.Errorf("got %v", err)
	}
}
