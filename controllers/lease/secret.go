package lease

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// secretSource offers the OPENCLAW_QA_* keys of a Secret in the lab's own namespace.
type secretSource struct {
	inCluster
	reader client.Reader
}

func (s secretSource) offers(ctx context.Context, _ *round, request *leasestore.Request) ([]offer, error) {
	valid, err := inputs.ReadCredential(ctx, s.reader, client.ObjectKey{Namespace: request.Holder.Namespace, Name: request.SecretName}, request.Kind)
	if err != nil {
		return nil, err
	}
	only, err := newOffer(request.SecretName, valid)
	if err != nil {
		return nil, failure(verdict.ReasonCredentialInvalid, "Secret %s: %v", request.SecretName, err)
	}
	return []offer{only}, nil
}
