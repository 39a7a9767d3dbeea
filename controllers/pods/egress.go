package pods

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

// ranges are addresses of both families.
type ranges struct{ v4, v6 []string }

var (
	// nodeServices are where clouds hand out a node's own credentials.
	nodeServices = ranges{v4: []string{"169.254.0.0/16", "100.100.100.200/32", "168.63.129.16/32"}, v6: []string{"fe80::/10", "fd00:ec2::/32"}}
	notPublic    = ranges{
		v4: []string{"169.254.0.0/16", "168.63.129.16/32", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"},
		v6: []string{"fe80::/10", "fc00::/7"},
	}
)

// EgressPolicies add to the lab's NetworkPolicy what single pods need. The checkout pod runs only our code, and reaches
// a git server wherever it is, inside the cluster too. Test code gets public addresses, from which to install,
// and so does a Gateway on a live channel.
func EgressPolicies(lab *v1alpha1.QALab) (policies []*networkingv1.NetworkPolicy) {
	if slices.Contains(PartsOf(lab), Checkout) {
		policies = append(policies, egressPolicy(lab, Checkout, anyServer()))
	}
	if lane, _ := laneOf(lab); SetupOf(lab).Tests || lane.Transport.Live {
		policies = append(policies, egressPolicy(lab, Gateway, allBut(notPublic)))
	}
	if lane, hasGateway := laneOf(lab); hasGateway && lane.Provider.Capabilities().Upstream {
		policies = append(policies, egressPolicy(lab, Provider, allBut(notPublic)))
	}
	return policies
}

// egressPolicy lets one pod of a lab reach DNS and the peers.
func egressPolicy(lab *v1alpha1.QALab, part string, peers []networkingv1.NetworkPolicyPeer) *networkingv1.NetworkPolicy {
	var dns []networkingv1.NetworkPolicyPort
	for _, number := range dnsPorts {
		port := new(intstr.FromInt32(number))
		dns = append(dns, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolUDP), Port: port}, networkingv1.NetworkPolicyPort{Protocol: new(corev1.ProtocolTCP), Port: port})
	}
	return &networkingv1.NetworkPolicy{
		ObjectMeta: childMeta(lab, Name(lab.Name, part)+sharedSuffix),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelLab: lab.Name, v1alpha1.LabelPod: part}},
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress},
			Egress: []networkingv1.NetworkPolicyEgressRule{
				{Ports: dns},
				{To: peers},
			},
		},
	}
}

func allBut(closed ranges) []networkingv1.NetworkPolicyPeer {
	return []networkingv1.NetworkPolicyPeer{
		{IPBlock: &networkingv1.IPBlock{CIDR: "0.0.0.0/0", Except: closed.v4}},
		{IPBlock: &networkingv1.IPBlock{CIDR: "::/0", Except: closed.v6}},
	}
}
