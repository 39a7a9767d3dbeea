package lease

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Digester makes the content of a user's Secret part of a run's identity.
type Digester struct {
	// Reader must not be a cache.
	Reader client.Reader
	// Key keeps anyone who reads a status from testing guesses of the content against it.
	Key []byte
	// Poll is how often a Secret is read again. Watching would take the right to list every Secret.
	Poll time.Duration
}

// Digest stands for the credential in the Secret that the settings name, or for what is wrong with it.
// It is empty if they name none.
func (d Digester) Digest(ctx context.Context, owner metav1.Object, settings v1alpha1.LabSettings) (string, error) {
	kind, _ := prepare.CredentialKind(settings) // A run with no kind is refused.
	if kind == "" || settings.Credentials.SecretRef == nil {
		return "", nil
	}
	valid, err := readSecret(ctx, d.Reader, client.ObjectKey{Namespace: owner.GetNamespace(), Name: settings.Credentials.SecretRef.Name}, kind)
	if problem, ok := errors.AsType[*verdict.Failure](err); ok {
		return problem.Reason, nil
	} else if err != nil {
		return "", err
	}
	mac := hmac.New(sha256.New, d.Key)
	mac.Write([]byte("credential\x00" + owner.GetUID()))
	mac.Write(valid.JSON())
	return hex.EncodeToString(mac.Sum(nil)), nil
}

// Wake brings a reconcile's next wake-up forward to the next read, if the settings name a Secret.
func (d Digester) Wake(settings v1alpha1.LabSettings, wake time.Duration) time.Duration {
	if settings.Credentials != nil && settings.Credentials.SecretRef != nil && (wake == 0 || wake > d.Poll) {
		return d.Poll
	}
	return wake
}
