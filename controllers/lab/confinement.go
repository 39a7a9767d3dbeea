package lab

import (
	"context"
	"fmt"

	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
)

// confinement says what the namespace's policies let a lab with a user's files reach, and how its runner can tell
// whether the network enforces them.
func (v *visit) confinement(ctx context.Context, hasUsersFiles bool) (labapi.Confinement, error) {
	provider := v.pods[pods.Provider]
	if !hasUsersFiles || provider == nil {
		return labapi.Confinement{Open: "nothing has shown that it is"}, nil
	}
	var policies networkingv1.NetworkPolicyList
	if err := v.Reader.List(ctx, &policies, client.InNamespace(v.lab.Namespace)); apierrors.IsForbidden(err) {
		return labapi.Confinement{Open: "the manager may not list the namespace's NetworkPolicies"}, nil
	} else if err != nil {
		return labapi.Confinement{}, fmt.Errorf("list the namespace's NetworkPolicies: %w", err)
	}
	return labapi.Confinement{Open: pods.OpenedBy(v.lab, v.pods[pods.Gateway], policies.Items), Probe: address(provider, pods.ProbePort)}, nil
}
