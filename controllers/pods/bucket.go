package pods

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

// Bucket is the part of the pod that writes a run's artifacts to a bucket. It belongs to the run, and outlasts its labs.
const Bucket = "bucket"

// BucketPod builds the uploader's pod. The lab need not exist: it only supplies names and settings. No scenario code
// runs in the pod.
func BucketPod(lab *v1alpha1.QALab, location string, secret *v1alpha1.LocalReference) *corev1.Pod {
	pod := basePod(lab, Bucket, labapi.RoleServer)
	pod.Name, pod.Spec.TerminationGracePeriodSeconds = Name(lab.Name, Bucket), new(int64(1))
	uploader := container(pod, Bucket, lab.Spec.Images.Harness, "10m", "48Mi", mount(volumeIdentity, identityDir, true))
	uploader.Command = append(serve(fullProgram, "bucket"), "--url="+literal(location))
	uploader.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")}
	uploader.EnvFrom = bucketKeys(secret)
	pod.Spec.Containers = []corev1.Container{uploader}
	setPullPolicies(pod)
	addWayOut(pod, lab.Spec.Pod)
	return pod
}

// bucketKeys is optional, so that a missing Secret fails the transfer with a message and does not leave the pod waiting.
func bucketKeys(secret *v1alpha1.LocalReference) []corev1.EnvFromSource {
	if secret == nil {
		return nil
	}
	return []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secret.Name}, Optional: new(true)}}}
}

// BucketPolicy admits the manager to that pod, and lets it reach a bucket wherever that is.
func BucketPolicy(lab *v1alpha1.QALab, managerNamespace string) *networkingv1.NetworkPolicy {
	policy := NetworkPolicy(lab, managerNamespace)
	policy.Spec.Egress = egressPolicy(lab, Bucket, anyServer()).Spec.Egress
	return policy
}

// anyServer is every address inside and outside the cluster, but for the nodes' own services.
func anyServer() []networkingv1.NetworkPolicyPeer {
	// Some network plugins match no pod by its address.
	return append(allBut(nodeServices), networkingv1.NetworkPolicyPeer{NamespaceSelector: &metav1.LabelSelector{}})
}

// literal keeps the kubelet from expanding $(NAME) in a user's part of a command.
func literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }
