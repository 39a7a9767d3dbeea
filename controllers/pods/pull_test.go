package pods

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestATagThatMayMoveIsPulledAfresh(t *testing.T) {
	for want, images := range map[corev1.PullPolicy][]string{
		corev1.PullAlways:       {"a/b", "a/b:latest", "a/b:main", "a/b:slim", "a/b:extended-stable", "a/b:2026.9", "10.0.0.1:5000/b", "clawqa.local.test/b:dev"},
		corev1.PullIfNotPresent: {"a/b:2026.9.6", "a/b:2026.7.1-2-slim", "a:5000/b:v1.2.3", "a/b:main@sha256:00", "clawqa.local/clawqa:dev"},
	} {
		for _, image := range images {
			// This lane's pod has init containers and a companion with the Gateway's image.
			lab := &v1alpha1.QALab{Spec: v1alpha1.QALabSpec{Setup: "{}", Images: v1alpha1.Images{Gateway: image, Harness: "h:1.0.0"}}}
			lab.Spec.Provider.Mode, lab.Spec.Transport = "mock-openai", v1alpha1.Transport{Driver: "relay", Channel: "whatsapp"}
			pods, err := Build(lab)
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range slices.Concat(pods[Gateway].Spec.InitContainers, pods[Gateway].Spec.Containers) {
				if c.Image == image && c.ImagePullPolicy != want || c.Name == Gateway && c.Image != image {
					t.Errorf("%s runs %s with the policy %s, want %s", c.Name, c.Image, c.ImagePullPolicy, want)
				}
			}
		}
	}
}
