package inputs

import (
	"context"
	"fmt"
	"maps"
	"math"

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

// labelSnapshot marks the ConfigMaps that hold the snapshot of a run's inputs.
const labelSnapshot = v1alpha1.Prefix + "snapshot"

func (s Store) parts() children.Parts { return children.Parts{Reader: s.Reader, Writer: s.Client} }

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
			if err := s.parts().Create(ctx, &part, entry.InputsFromSecret); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
				return &verdict.Failure{Reason: verdict.ReasonAdmissionRefused, Message: err.Error()}
			} else if err != nil {
				return fmt.Errorf("store the run's inputs: %w", err)
			}
		}
	}
	return nil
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
		if err := s.parts().Delete(ctx, &part); err != nil {
			return err
		}
		log.FromContext(ctx).Info("deleted a part of an earlier run's inputs", "part", part.Name)
	}
	return nil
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
	if err := s.parts().Fill(ctx, parts.Items); apierrors.IsForbidden(err) {
		return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: "read the run's inputs: " + err.Error()}
	} else if err != nil {
		return nil, fmt.Errorf("read the run's inputs: %w", err)
	}
	files, err := artifact.Join(parts.Items)
	if err != nil || len(files) == 0 {
		return nil, &verdict.Failure{Reason: verdict.ReasonSourceNotFound, Message: "the ConfigMaps or Secrets " + name + "-*, which hold the run's inputs, were deleted or changed"}
	}
	return labapi.Inputs(files), nil
}
