package inputs

import (
	"context"
	"fmt"
	"maps"
	"math"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// labelSnapshot marks the ConfigMaps that hold the snapshot of a run's inputs.
	labelSnapshot = v1alpha1.Prefix + "snapshot"
	// labelInSecret marks an empty ConfigMap whose data is in the Secret of the same name. The manager may not list
	// Secrets, so these ConfigMaps are how it finds them again.
	labelInSecret = v1alpha1.Prefix + "in-secret"
)

func snapshotName(scope children.Scope, baseline bool) string { return scope.Name("inputs", baseline) }

// Save stores the inputs of a run's entries, and deletes those of earlier runs. Saving again changes nothing.
// A refusal is a *verdict.Failure.
func (s Store) Save(ctx context.Context, scope children.Scope, entries []prepare.Entry) error {
	sides := map[bool]prepare.Entry{}
	for _, entry := range entries {
		if len(entry.Inputs) > 0 {
			sides[entry.Baseline] = entry
		}
	}
	if err := s.prune(ctx, scope); err != nil {
		return err
	}
	for baseline, entry := range sides {
		data, err := artifact.Pack(artifact.Files(entry.Inputs), nil, math.MaxInt)
		if err != nil {
			return err
		}
		for _, part := range artifact.Split(snapshotName(scope, baseline), data) {
			part.Namespace, part.OwnerReferences = scope.Namespace, []metav1.OwnerReference{scope.Owner}
			part.Labels[labelSnapshot] = "true"
			maps.Copy(part.Labels, scope.Labels())
			if err := s.savePart(ctx, &part, entry.InputsFromSecret); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
				return &verdict.Failure{Reason: verdict.ReasonAdmissionRefused, Message: err.Error()}
			} else if err != nil {
				return fmt.Errorf("store the run's inputs: %w", err)
			}
		}
	}
	return nil
}

// savePart makes the ConfigMap first, so that a crash leaves no Secret that prune would miss.
func (s Store) savePart(ctx context.Context, part *corev1.ConfigMap, inSecret bool) error {
	if !inSecret {
		return s.create(ctx, part)
	}
	secret := &corev1.Secret{ObjectMeta: *part.ObjectMeta.DeepCopy(), Immutable: part.Immutable, Data: part.BinaryData}
	part.BinaryData, part.Labels[labelInSecret] = nil, "true"
	if err := client.IgnoreAlreadyExists(s.Client.Create(ctx, part)); err != nil {
		return err
	}
	return s.create(ctx, secret)
}

func (s Store) create(ctx context.Context, part client.Object) error {
	err := s.Client.Create(ctx, part)
	if err == nil {
		log.FromContext(ctx).Info("stored a part of the run's inputs", "part", part.GetName())
	}
	return client.IgnoreAlreadyExists(err)
}

func (s Store) prune(ctx context.Context, scope children.Scope) error {
	if scope.Run == 1 {
		return nil
	}
	var parts metav1.PartialObjectMetadataList
	parts.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	if err := s.Reader.List(ctx, &parts, client.InNamespace(scope.Namespace),
		client.MatchingLabels{v1alpha1.LabelOwner: string(scope.Owner.UID), labelSnapshot: "true"}); err != nil {
		return fmt.Errorf("list earlier inputs: %w", err)
	}
	for _, part := range parts.Items {
		if children.RunOf(&part) >= scope.Run {
			continue
		}
		if err := s.deleteSecretOf(ctx, scope, &part); err != nil {
			return err
		}
		if err := children.Delete(ctx, s.Client, &part); err != nil {
			return err
		}
		log.FromContext(ctx).Info("deleted a part of an earlier run's inputs", "part", part.Name)
	}
	return nil
}

// deleteSecretOf deletes only a Secret with the name of an earlier snapshot's part: whoever may write ConfigMaps can
// label one that has the name of any Secret.
func (s Store) deleteSecretOf(ctx context.Context, scope children.Scope, part metav1.Object) error {
	scope.Run = children.RunOf(part)
	if part.GetLabels()[labelInSecret] == "" || !isPart(part, snapshotName(scope, false)) && !isPart(part, snapshotName(scope, true)) {
		return nil
	}
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: scope.Namespace, Name: part.GetName()}}
	if err := client.IgnoreNotFound(s.Client.Delete(ctx, secret)); err != nil {
		return fmt.Errorf("delete earlier inputs: %w", err)
	}
	return nil
}

func isPart(part metav1.Object, snapshot string) bool {
	return strings.HasPrefix(part.GetName(), snapshot+"-")
}

// Load returns the inputs of a lab's side. A snapshot that has gone is a *verdict.Failure: without it, the lab would
// test another Gateway than the one that was asked for.
func (s Store) Load(ctx context.Context, lab *v1alpha1.QALab, baseline bool) (labapi.Inputs, error) {
	settings := lab.Spec.LabSettings
	if baseline && lab.Spec.Rehearsal != nil {
		settings.Gateway = lab.Spec.Rehearsal.Baseline
	}
	if len(prepare.References(settings)) == 0 && len(settings.Gateway.Plugins) == 0 {
		return nil, nil
	}
	scope, _ := children.ScopeOf(lab)
	name := snapshotName(scope, baseline)
	var parts corev1.ConfigMapList
	if err := s.Reader.List(ctx, &parts, client.InNamespace(lab.Namespace), client.MatchingLabels{artifact.LabelBundle: name}); err != nil {
		return nil, fmt.Errorf("read the run's inputs: %w", err)
	}
	for i, part := range parts.Items {
		if part.Labels[labelInSecret] == "" || !isPart(&part, name) {
			continue
		}
		var secret corev1.Secret
		if err := s.Reader.Get(ctx, client.ObjectKeyFromObject(&part), &secret); apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: "read the run's inputs: " + err.Error()}
		} else if err != nil {
			return nil, fmt.Errorf("read the run's inputs: %w", err)
		}
		parts.Items[i].BinaryData = secret.Data
	}
	files, err := artifact.Join(parts.Items)
	if err != nil || len(files) == 0 {
		return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: "the ConfigMaps or Secrets " + name + "-*, which hold the run's inputs, were deleted or changed"}
	}
	return labapi.Inputs(files), nil
}
