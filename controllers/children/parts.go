package children

import (
	"context"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

// Parts stores the parts of a run's bundles. The data of a private one is in a Secret of the same name and labels.
// The manager may not list Secrets, so the empty ConfigMap is how it finds that again.
type Parts struct {
	Reader client.Reader
	Writer client.Writer
}

// Create changes nothing if the part is there. It makes the ConfigMap first, so that a crash leaves no Secret that is never found.
func (p Parts) Create(ctx context.Context, part *corev1.ConfigMap, private bool) error {
	part = part.DeepCopy()
	if !private {
		return client.IgnoreAlreadyExists(p.Writer.Create(ctx, part))
	}
	secret := &corev1.Secret{ObjectMeta: *part.ObjectMeta.DeepCopy(), Immutable: part.Immutable, Data: part.BinaryData}
	part.BinaryData, part.Labels[artifact.LabelInSecret] = nil, "true"
	if err := client.IgnoreAlreadyExists(p.Writer.Create(ctx, part)); err != nil {
		return err
	}
	return client.IgnoreAlreadyExists(p.Writer.Create(ctx, secret))
}

// Fill gives each private part its data. One whose Secret has gone stays empty.
func (p Parts) Fill(ctx context.Context, parts []corev1.ConfigMap) error {
	for i := range parts {
		secret, err := p.secretOf(ctx, &parts[i])
		if err != nil {
			return err
		} else if secret != nil {
			parts[i].BinaryData = secret.Data
		}
	}
	return nil
}

// Delete leaves a Secret that the manager may no longer read to go with its owner.
func (p Parts) Delete(ctx context.Context, part client.Object) error {
	secret, err := p.secretOf(ctx, part)
	if secret != nil {
		err = Delete(ctx, p.Writer, secret)
	}
	if err != nil && !apierrors.IsForbidden(err) {
		return err
	}
	return Delete(ctx, p.Writer, part)
}

// secretOf returns nil unless the Secret has the part's labels: whoever may write ConfigMaps can label one that has
// the name of any Secret.
func (p Parts) secretOf(ctx context.Context, part client.Object) (*corev1.Secret, error) {
	if part.GetLabels()[artifact.LabelInSecret] == "" {
		return nil, nil
	}
	secret := &corev1.Secret{}
	if err := p.Reader.Get(ctx, client.ObjectKeyFromObject(part), secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("read the Secret %s: %w", part.GetName(), err)
	}
	ours := maps.Clone(part.GetLabels())
	maps.DeleteFunc(ours, func(key, _ string) bool {
		return key == artifact.LabelInSecret || !strings.HasPrefix(key, v1alpha1.Prefix)
	})
	if ours[artifact.LabelBundle] == "" || !labels.SelectorFromValidatedSet(ours).Matches(labels.Set(secret.Labels)) {
		return nil, nil
	}
	return secret, nil
}
