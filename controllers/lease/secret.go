package lease

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

// secretSource offers the OPENCLAW_QA_* keys of a Secret in the lab's own namespace.
type secretSource struct {
	inCluster
	reader client.Reader
}

func (s secretSource) offers(ctx context.Context, _ *round, request *leasestore.Request) ([]offer, error) {
	valid, err := readSecret(ctx, s.reader, client.ObjectKey{Namespace: request.Holder.Namespace, Name: request.SecretName}, request.Kind)
	if err != nil {
		return nil, err
	}
	only, err := newOffer(request.SecretName, valid)
	if err != nil {
		return nil, failure(verdict.ReasonCredentialInvalid, "Secret %s: %v", request.SecretName, err)
	}
	return []offer{only}, nil
}

// readSecret returns the credential in a user's Secret. Its error is a *verdict.Failure if the user must mend something.
func readSecret(ctx context.Context, reader client.Reader, key client.ObjectKey, kind string) (credential.Credential, error) {
	var secret corev1.Secret
	switch err := reader.Get(ctx, key, &secret); {
	case apierrors.IsNotFound(err):
		return credential.Credential{}, failure(verdict.ReasonCredentialUnavailable,
			"Secret %q does not exist in namespace %s; a new run starts once it does", key.Name, key.Namespace)
	case apierrors.IsForbidden(err):
		return credential.Credential{}, failure(verdict.ReasonCredentialUnavailable,
			"the manager may not read Secret %q; bind the ClusterRole clawqa-secret-reader to it in namespace %s", key.Name, key.Namespace)
	case err != nil:
		return credential.Credential{}, fmt.Errorf("read Secret %s: %w", key.Name, err)
	}
	valid, err := credential.FromEnv(kind, secret.Data)
	if err != nil {
		return valid, failure(verdict.ReasonCredentialInvalid, "Secret %s: %v", key.Name, err)
	}
	return valid, nil
}
