package pods

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"sigs.k8s.io/yaml"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

func TestWhichPoliciesOpenALab(t *testing.T) {
	lab := &v1alpha1.QALab{}
	lab.Name, lab.UID, lab.Spec.Setup = "lab", "uid", "{}"
	gateway := &corev1.Pod{}
	gateway.Labels = map[string]string{v1alpha1.LabelLab: "lab"}
	for spec, opens := range map[string]bool{
		`{policyTypes: [Egress]}`:                                                       false,
		`{policyTypes: [Ingress], ingress: [{}]}`:                                       false,
		`{policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}]}]}`:       false,
		`{policyTypes: [Egress], egress: [{}], podSelector: {matchLabels: {app: web}}}`: false,
		`{policyTypes: [Egress], egress: [{}]}`:                                         true,
		`{policyTypes: [Egress], egress: [{ports: [{port: 443}]}]}`:                     true,
		`{policyTypes: [Egress], egress: [{ports: [{port: 53, endPort: 993}]}]}`:        true,
		`{policyTypes: [Egress], egress: [{to: [{podSelector: {}}]}]}`:                  true,
	} {
		var other networkingv1.NetworkPolicy
		if err := yaml.UnmarshalStrict([]byte(spec), &other.Spec); err != nil {
			t.Fatal(err)
		}
		if got := OpenedBy(lab, gateway, []networkingv1.NetworkPolicy{*NetworkPolicy(lab, "manager"), other}); (got != "") != opens {
			t.Errorf("%s gives %q", spec, got)
		}
	}
	live, egress := lab.DeepCopy(), lab.DeepCopy()
	live.Spec.Transport, egress.Spec.Egress = v1alpha1.Transport{Driver: "live", Channel: "telegram"}, []v1alpha1.EgressRule{{}}
	if OpenedBy(live, gateway, nil) == "" || OpenedBy(egress, gateway, nil) == "" {
		t.Error("a live channel or egress leaves the lab confined")
	}
}

// If the provider refused the probe, it would fail whatever the Gateway's pod may call.
func TestOnlyEgressStandsInTheProbesWay(t *testing.T) {
	policy := NetworkPolicy(&v1alpha1.QALab{}, "manager").Spec
	var admitted bool
	for _, rule := range policy.Ingress {
		admitted = admitted || rule.Ports[0].Port.IntVal == ProbePort
	}
	if egress := policy.Egress; !admitted || len(egress) != 1 || len(egress[0].Ports) != 1 || egress[0].Ports[0].Port.IntVal == ProbePort {
		t.Errorf("the policy is %+v", policy)
	}
}
