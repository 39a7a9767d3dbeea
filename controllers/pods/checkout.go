package pods

import (
	"encoding/json"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
)

const (
	// fetch is the init container of the checkout pod, and the only container that mounts the git credentials.
	fetch = "fetch"

	volumeCheckout  = "clawqa-checkout"
	volumeGitSecret = "clawqa-git-secret" //nolint:gosec // A volume's name.
	checkoutVolume  = labDir + "/checkout"
	checkoutDir     = checkoutVolume + "/tree"
	gitSecretsDir   = labDir + "/git"
)

// SetupOf returns what a lab's scenarios ask of it. Build refuses a lab whose set-up cannot be read.
func SetupOf(lab *v1alpha1.QALab) (setup catalog.Setup) {
	_ = json.Unmarshal([]byte(lab.Spec.Setup), &setup)
	return setup
}

// checkoutPod fetches a commit and then serves its files. The container that listens never sees the credentials.
func checkoutPod(lab *v1alpha1.QALab, checkout catalog.Checkout) *corev1.Pod {
	pod := basePod(lab, Checkout, labapi.RoleCheckout)
	pod.Spec.Volumes = append(pod.Spec.Volumes, emptyDir(volumeCheckout))

	fetching := container(pod, fetch, lab.Spec.Images.Harness, "10m", "64Mi", mount(volumeCheckout, checkoutVolume, false))
	fetching.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")}
	fetching.Command = []string{fullProgram, "checkout", "fetch", "--dir", checkoutDir, "--url=" + literal(checkout.URL), "--ref=" + literal(checkout.Ref)}
	if lab.Spec.ResolveOnly {
		fetching.Command = append(fetching.Command, "--resolve-only")
	}
	if checkout.Secret != "" {
		// Optional, so that a missing Secret fails the fetch at once and does not leave the pod waiting for its volume.
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: volumeGitSecret, VolumeSource: corev1.VolumeSource{
			Secret: &corev1.SecretVolumeSource{SecretName: checkout.Secret, Optional: new(true)},
		}})
		dir := gitSecretsDir + "/" + checkout.Secret
		fetching.VolumeMounts = append(fetching.VolumeMounts, mount(volumeGitSecret, dir, true))
		fetching.Command = append(fetching.Command, "--secret-dir", dir)
	}

	caller := labapi.RoleRunner
	if lab.Spec.FetchOnly {
		caller = labapi.RoleManager
	}
	serving := container(pod, Checkout, lab.Spec.Images.Harness, "10m", "32Mi", mount(volumeCheckout, checkoutVolume, true), mount(volumeIdentity, identityDir, true))
	serving.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")}
	serving.Command = append(serve(fullProgram, "checkout"), "--dir", checkoutDir, "--caller", string(caller))
	pod.Spec.InitContainers, pod.Spec.Containers = []corev1.Container{fetching}, []corev1.Container{serving}
	return pod
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Commit returns the commit that a checkout pod has fetched, or "".
func Commit(pod *corev1.Pod) string {
	if ended := State(pod, fetch).State.Terminated; ended != nil && ended.ExitCode == 0 {
		return commitID.FindString(ended.Message)
	}
	return ""
}

// testContainer takes the place of the Gateway's, under its name, in a lab that runs a test file.
func testContainer(gateway corev1.Container, tests v1alpha1.Tests) corev1.Container {
	if tests.Image != "" {
		gateway.Image = tests.Image
	}
	gateway.Resources.Requests[corev1.ResourceMemory] = resource.MustParse("512Mi")
	if tests.Resources != (v1alpha1.Resources{}) {
		gateway.Resources = convert[corev1.ResourceRequirements](tests.Resources)
	}
	return gateway
}
