package inputs

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// CredentialDigest returns a digest of the credential in the Secret that the settings name, or the reason that it
// cannot be used. It is empty if they name no Secret.
func (s Store) CredentialDigest(ctx context.Context, owner metav1.Object, settings v1alpha1.LabSettings) (string, error) {
	kind, _ := prepare.CredentialKind(settings) // A run with no kind is refused.
	if kind == "" || settings.Credentials.SecretRef == nil {
		return "", nil
	}
	valid, err := ReadCredential(ctx, s.Reader, client.ObjectKey{Namespace: owner.GetNamespace(), Name: settings.Credentials.SecretRef.Name}, kind)
	if problem, ok := errors.AsType[*verdict.Failure](err); ok {
		return problem.Reason, nil
	} else if err != nil {
		return "", err
	}
	return s.secretDigest("credential", owner, string(valid.JSON())), nil
}

// CredentialWake is Wake for the credential's Secret, if the settings name one.
func (s Store) CredentialWake(settings v1alpha1.LabSettings, wake time.Duration) time.Duration {
	if settings.Credentials == nil || settings.Credentials.SecretRef == nil {
		return wake
	}
	return s.Wake([]prepare.Reference{{Secret: true}}, wake)
}

// ReadCredential returns the credential in a user's Secret. The error is a *verdict.Failure if the user must fix it.
func ReadCredential(ctx context.Context, reader client.Reader, key client.ObjectKey, kind string) (credential.Credential, error) {
	failure := func(reason, format string, args ...any) (credential.Credential, error) {
		return credential.Credential{}, &verdict.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
	}
	var secret corev1.Secret
	switch err := reader.Get(ctx, key, &secret); {
	case apierrors.IsNotFound(err):
		return failure(verdict.ReasonCredentialUnavailable,
			"Secret %q does not exist in namespace %s; a new run starts once it does", key.Name, key.Namespace)
	case apierrors.IsForbidden(err):
		return failure(verdict.ReasonCredentialUnavailable,
			"the manager may not read Secret %q; bind the ClusterRole clawqa-secret-reader to it in namespace %s", key.Name, key.Namespace)
	case err != nil:
		return credential.Credential{}, fmt.Errorf("read Secret %s: %w", key.Name, err)
	}
	valid, err := credential.FromEnv(kind, secret.Data)
	if err != nil {
		return failure(verdict.ReasonCredentialInvalid, "Secret %s: %v", key.Name, err)
	}
	return valid, nil
}
