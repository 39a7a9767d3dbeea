package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// A lab's pods talk TLS to each other already, and its NetworkPolicy would keep a sidecar from its control plane.
var (
	outOfMeshLabels      = map[string]string{"sidecar.istio.io/inject": "false", "istio.io/dataplane-mode": "none", "kuma.io/sidecar-injection": "disabled"}
	outOfMeshAnnotations = map[string]string{"linkerd.io/inject": "disabled"}
)

const (
	volumeAuthorities = "clawqa-authorities"
	authoritiesDir    = labDir + "/authorities"
)

// callingOut are clawqa's containers that may call a service outside the lab.
var callingOut = []string{Runner, Provider, Bucket, fetch, companion}

// addWayOut gives those containers the suite's proxy and certificate authorities.
func addWayOut(pod *corev1.Pod, settings v1alpha1.PodSettings) {
	var env []corev1.EnvVar
	var mounts []corev1.VolumeMount
	if settings.Proxy != "" {
		env = []corev1.EnvVar{{Name: "HTTPS_PROXY", Value: settings.Proxy}, {Name: "HTTP_PROXY", Value: settings.Proxy}, {Name: "NO_PROXY", Value: literal(settings.NoProxy)}}
	}
	if settings.TrustedCAs != nil {
		env, mounts = append(env, corev1.EnvVar{Name: "SSL_CERT_DIR", Value: authoritiesDir}), append(mounts, mount(volumeAuthorities, authoritiesDir, true))
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: volumeAuthorities, VolumeSource: corev1.VolumeSource{
			ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: settings.TrustedCAs.Name}},
		}})
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			if c := &containers[i]; slices.Contains(callingOut, c.Name) {
				c.Env, c.VolumeMounts = append(c.Env, env...), append(c.VolumeMounts, mounts...)
			}
		}
	}
}
