package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// ProbePort is where the provider's pod admits the lab's other pods, though their own policy forbids them to call it.
// So a call that gets through shows that nothing confines the caller.
const ProbePort = Port + 2

// dnsPorts also has the one on which OpenShift's DNS pods listen.
var dnsPorts = []int32{53, 5353}

// OpenedBy says what lets the Gateway's pod reach beyond its lab, given the policies of its namespace, or returns "".
func OpenedBy(lab *v1alpha1.QALab, gateway *corev1.Pod, policies []networkingv1.NetworkPolicy) string {
	if lane, _ := laneOf(lab); lane.Transport.Live {
		return "a live channel needs the network"
	}
	if len(lab.Spec.Egress) > 0 {
		return "the suite has egress"
	}
	for _, policy := range policies {
		selector, err := metav1.LabelSelectorAsSelector(&policy.Spec.PodSelector)
		selects := err != nil || selector.Matches(labels.Set(gateway.Labels))
		governs := slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress)
		if selects && governs && !metav1.IsControlledBy(&policy, lab) && slices.ContainsFunc(policy.Spec.Egress, allowsMoreThanDNS) {
			return "the NetworkPolicy " + policy.Name + " lets its pod out"
		}
	}
	return ""
}

func allowsMoreThanDNS(rule networkingv1.NetworkPolicyEgressRule) bool {
	return len(rule.Ports) == 0 || slices.ContainsFunc(rule.Ports, func(port networkingv1.NetworkPolicyPort) bool {
		return port.Port == nil || !slices.Contains(dnsPorts, port.Port.IntVal) || port.EndPort != nil
	})
}
