// Package inputs reads the ConfigMaps and Secrets that a run refers to, and keeps the snapshot that its labs get.
package inputs

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// ErrChanged means that an input has changed since the run started, so a new run is about to replace it.
var ErrChanged = errors.New("an object changed since the run was identified")

// Store reads inputs and keeps snapshots.
type Store struct {
	Client client.Client
	// Reader reads from the API server, not the cache.
	Reader client.Reader
	// Key keeps anyone who reads a status from testing guesses of a Secret's content against it.
	Key []byte
	// Poll is how often an object that is not watched is read again.
	Poll time.Duration
}

// forbidden is the sum of an object that the manager may not read.
const forbidden = "forbidden"

type digest struct{ version, sum string }

// Digests holds a hash of the content of each object that a run refers to.
type Digests map[prepare.Reference]digest

// Sums returns the hashes in the form that goes into a run's id.
func (d Digests) Sums() map[string]string {
	sums := map[string]string{}
	for reference, digest := range d {
		if reference.Secret {
			sums[reference.String()] = digest.sum
		} else {
			sums[reference.Name] = digest.sum
		}
	}
	return sums
}

// Digest hashes the referenced objects. It reuses a ConfigMap's digest from known if the cache shows the same version.
func (s Store) Digest(ctx context.Context, owner metav1.Object, references []prepare.Reference, known Digests) (Digests, error) {
	digests := Digests{}
	for _, reference := range references {
		before, current := known[reference]
		if current = current && !reference.Secret; current {
			cached := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}}
			err := s.Client.Get(ctx, client.ObjectKey{Namespace: owner.GetNamespace(), Name: reference.Name}, cached)
			current = client.IgnoreNotFound(err) == nil && cached.ResourceVersion == before.version
		}
		if !current {
			var err error
			if _, before, err = s.read(ctx, owner, reference); err != nil {
				return nil, err
			}
		}
		digests[reference] = before
	}
	return digests, nil
}

// ReadAs returns a function that reads a referenced object, and fails with ErrChanged unless it matches its digest.
func (s Store) ReadAs(ctx context.Context, owner metav1.Object, digests Digests) prepare.Read {
	return func(reference prepare.Reference) (map[string][]byte, error) {
		keys, digest, err := s.read(ctx, owner, reference)
		switch {
		case err != nil:
			return nil, err
		case digest.sum != digests[reference].sum:
			return nil, ErrChanged
		case digest.sum == forbidden:
			return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: fmt.Sprintf(
				"the manager may not read %s; bind the ClusterRole clawqa-secret-reader to it in namespace %s", reference, owner.GetNamespace())}
		case digest.sum == "":
			return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: fmt.Sprintf(
				"%s does not exist in namespace %s; the run starts once it does", reference, owner.GetNamespace())}
		}
		return keys, nil
	}
}

// read returns an empty digest for an object that does not exist.
func (s Store) read(ctx context.Context, owner metav1.Object, reference prepare.Reference) (map[string][]byte, digest, error) {
	var configMap corev1.ConfigMap
	var secret corev1.Secret
	var object client.Object = &configMap
	if reference.Secret {
		object = &secret
	}
	if err := s.Reader.Get(ctx, client.ObjectKey{Namespace: owner.GetNamespace(), Name: reference.Name}, object); apierrors.IsNotFound(err) {
		return nil, digest{}, nil
	} else if reference.Secret && apierrors.IsForbidden(err) {
		return nil, digest{sum: forbidden}, nil
	} else if err != nil {
		return nil, digest{}, fmt.Errorf("read %s: %w", reference, err)
	}
	keys := secret.Data
	if !reference.Secret {
		keys = prepare.KeysOf(&configMap)
	}
	sum, err := runstatus.Identify(keys)
	if reference.Secret {
		sum = s.secretDigest("input", owner, sum)
	}
	return keys, digest{version: object.GetResourceVersion(), sum: sum}, err
}

// secretDigest is a keyed hash of a Secret's content. It differs between owners, so two statuses do not show that they
// share a Secret. It is part of a stored run's id, so it must never change.
func (s Store) secretDigest(purpose string, owner metav1.Object, content string) string {
	mac := hmac.New(sha256.New, s.Key)
	mac.Write([]byte(purpose + "\x00" + string(owner.GetUID()) + content))
	return hex.EncodeToString(mac.Sum(nil))
}

// Wake shortens the delay before the next reconcile to Poll, if any of the objects is a Secret. Secrets are never
// watched, since that would need the right to list them all.
func (s Store) Wake(references []prepare.Reference, wake time.Duration) time.Duration {
	if slices.ContainsFunc(references, func(r prepare.Reference) bool { return r.Secret }) && (wake == 0 || wake > s.Poll) {
		return s.Poll
	}
	return wake
}
