package pods

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
)

// sharedSuffix ends the names of a lab's Secret and NetworkPolicy, so that they are never mistaken for a user's.
const sharedSuffix = "-clawqa-lab"

// SharedMeta is the metadata of a lab's Secret and of its NetworkPolicy.
func SharedMeta(lab *v1alpha1.QALab) metav1.ObjectMeta { return childMeta(lab, lab.Name+sharedSuffix) }

func childMeta(lab *v1alpha1.QALab, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:            name,
		Namespace:       lab.Namespace,
		Labels:          merged(lab.Labels, map[string]string{v1alpha1.LabelLab: lab.Name}),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(lab, v1alpha1.GroupVersion.WithKind("QALab"))},
	}
}

// Secret holds the keys of the lab's pods. Each mounts its own, and the manager's is not among them.
func Secret(lab *v1alpha1.QALab, identity func(metav1.Object, labapi.Role) (labapi.Identity, error)) (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: SharedMeta(lab), Immutable: new(true), Data: map[string][]byte{}}
	for _, role := range []labapi.Role{labapi.RoleRunner, labapi.RoleProvider, labapi.RoleServer, labapi.RoleCheckout, labapi.RoleKeeper} {
		keys, err := identity(lab, role)
		if err != nil {
			return nil, err
		}
		if secret.Data[string(role)], err = json.Marshal(keys); err != nil {
			return nil, err
		}
	}
	return secret, nil
}

// NetworkPolicy admits the manager and the lab's own pods to the lab's port, and lets the pods reach
// only each other and what spec.egress allows.
func NetworkPolicy(lab *v1alpha1.QALab, managerNamespace string) *networkingv1.NetworkPolicy {
	labPods := metav1.LabelSelector{MatchLabels: map[string]string{v1alpha1.LabelLab: lab.Name}}
	sibling := networkingv1.NetworkPolicyPeer{PodSelector: &labPods}
	manager := networkingv1.NetworkPolicyPeer{
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: managerNamespace}},
		PodSelector: &metav1.LabelSelector{MatchLabels: map[string]string{
			"app.kubernetes.io/name": "clawqa", "app.kubernetes.io/component": "manager",
		}},
	}
	port := []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(Port))}}
	ingress := []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{manager, sibling}, Ports: port}}
	ingress = append(ingress, networkingv1.NetworkPolicyIngressRule{
		From:  []networkingv1.NetworkPolicyPeer{sibling},
		Ports: []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(ProbePort))}},
	})
	if CanKeep(lab) {
		ingress = append(ingress, networkingv1.NetworkPolicyIngressRule{
			From:  []networkingv1.NetworkPolicyPeer{manager},
			Ports: []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt(KeeperPort(Port)))}},
		})
	}
	return &networkingv1.NetworkPolicy{
		ObjectMeta: SharedMeta(lab),
		Spec: networkingv1.NetworkPolicySpec{
			PodSelector: labPods,
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress},
			Ingress:     ingress,
			Egress: append([]networkingv1.NetworkPolicyEgressRule{{To: []networkingv1.NetworkPolicyPeer{sibling}, Ports: port}},
				convert[[]networkingv1.NetworkPolicyEgressRule](lab.Spec.Egress)...),
		},
	}
}
