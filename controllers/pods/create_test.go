package pods

import (
	"context"
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// openShift refuses a pod that names its user.
type openShift struct{ client.Writer }

func (openShift) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	if object.(*corev1.Pod).Spec.SecurityContext.RunAsUser != nil {
		return errors.New("unable to validate against any security context constraint: [.containers[0].runAsUser: Invalid value: 1000: must be in the ranges]")
	}
	return nil
}

func TestAPodFitsItsCluster(t *testing.T) {
	lab := patchedLab("", onGateway("spec: {}"))
	lab.Spec.Pod = v1alpha1.PodSettings{Proxy: "http://proxy:3128", TrustedCAs: &v1alpha1.LocalReference{Name: "ca"}}
	built, err := Build(lab)
	if err != nil {
		t.Fatal(err)
	}
	for part, pod := range built {
		if err := (Creator{Client: openShift{}}).Create(t.Context(), pod); err != nil || !*pod.Spec.SecurityContext.RunAsNonRoot {
			t.Errorf("%s: %v, with %+v", part, err, pod.Spec.SecurityContext)
		}
		if pod.Labels["sidecar.istio.io/inject"] != "false" {
			t.Errorf("%s would join a mesh", part)
		}
		for _, c := range pod.Spec.Containers {
			hasProxy := slices.Contains(c.Env, corev1.EnvVar{Name: "HTTPS_PROXY", Value: "http://proxy:3128"})
			if hasCAs := hasMount(c.VolumeMounts, mount(volumeAuthorities, authoritiesDir, true)); hasProxy != (c.Name != Gateway && c.Name != browser) || hasCAs != hasProxy {
				t.Errorf("container %s has the proxy: %t, and the authorities: %t", c.Name, hasProxy, hasCAs)
			}
		}
	}
}
