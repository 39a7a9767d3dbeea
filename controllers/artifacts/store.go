// Package artifacts keeps a run's reports and evidence in ConfigMaps that the run's owner owns, or in Secrets if the run is private.
package artifacts

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/report/artifact"
)

const (
	runBytes = 8 << 20
	// evidenceBytes leaves the rest of runBytes to the reports, so that logs never crowd out verdicts.
	evidenceBytes = 6 << 20
	// bundleBytes keeps one noisy failure from using up the evidence of the others.
	bundleBytes  = 900 << 10
	keptRuns     = 3
	measuredRuns = 16

	kindEvidence = "evidence"
	kindReport   = "report"

	annotationVerdict = v1alpha1.Prefix + "verdict"
)

// +kubebuilder:rbac:groups="",resources=configmaps,verbs=get;list;create;delete

// Store reads and writes artifacts. It reads around the cache, which must never hold them.
type Store struct {
	Writer  client.Writer
	Reader  client.Reader
	Buckets *Buckets
	// budget makes measuring a run and adding to it one step.
	budget sync.Mutex
	// sizes has the size of each bundle of the runs that last stored evidence, so that a failure costs no list of all before it.
	sizes *lru.Cache
}

// bundle is where some files are to be stored.
type bundle struct {
	name    string
	private bool
}

func (s *Store) parts() children.Parts { return children.Parts{Reader: s.Reader, Writer: s.Writer} }

// Selector returns the label selector of a run's artifacts.
func Selector(scope children.Scope) string {
	return labels.Set(scope.Labels()).String() + "," + v1alpha1.LabelArtifact
}

// SaveLogs stores a lab's files, cut to fit. Saving the same name again changes nothing. It does not wait for their upload.
func (s *Store) SaveLogs(ctx context.Context, scope children.Scope, name string, files artifact.Files, private bool) error {
	return s.saveEvidence(ctx, scope, bundle{name, private}, nil, files, s.Buckets.sendEvidence(ctx, scope, name+rand.Text(), files))
}

// saveEvidence stores a bundle, cutting the cuttable files to fit. sent is its upload, or nil.
func (s *Store) saveEvidence(ctx context.Context, scope children.Scope, to bundle, whole, cuttable artifact.Files, sent *upload) error {
	s.budget.Lock()
	defer s.budget.Unlock()
	sizes, err := s.knownSizes(ctx, scope)
	if err != nil {
		return err
	}
	data, err := artifact.Pack(whole, cuttable, min(bundleBytes, evidenceBytes-sizes.without(to.name)))
	if sent != nil && errors.Is(err, artifact.ErrNoRoom) {
		sent.onlyCopy.Store(true)
		return nil
	} else if err != nil {
		return err
	}
	// A write that fails may have landed.
	sizes[to.name] = max(sizes[to.name], len(data))
	return s.write(ctx, scope, to, kindEvidence, data, nil)
}

// ReplaceLogs stores a lab's files in the place of earlier ones of that name.
func (s *Store) ReplaceLogs(ctx context.Context, scope children.Scope, name string, files artifact.Files, private bool) error {
	parts, err := s.list(ctx, scope)
	for _, part := range parts {
		if part.Labels[artifact.LabelBundle] == name {
			err = errors.Join(err, s.parts().Delete(ctx, &part))
		}
	}
	if err != nil {
		return err
	}
	return s.SaveLogs(ctx, scope, name, files, private)
}

func (s *Store) write(ctx context.Context, scope children.Scope, to bundle, kind string, data []byte, annotations map[string]string) error {
	for _, part := range artifact.Split(to.name, data) {
		part.Namespace = scope.Namespace
		part.OwnerReferences = []metav1.OwnerReference{scope.Owner}
		part.Labels[v1alpha1.LabelArtifact] = kind
		maps.Copy(part.Labels, scope.Labels())
		maps.Copy(part.Annotations, annotations)
		err := retry.OnError(retry.DefaultBackoff, mayPass, func() error { return s.parts().Create(ctx, &part, to.private) })
		if err != nil {
			return fmt.Errorf("store the artifact %s: %w", to.name, err)
		}
	}
	return nil
}

// mayPass is false for a refusal, such as a quota's.
func mayPass(err error) bool {
	return !apierrors.IsForbidden(err) && !apierrors.IsInvalid(err) && !errors.Is(err, context.Canceled)
}

// evidence reads Secrets only for a private run, whose report is stored in one too.
func (s *Store) evidence(ctx context.Context, scope children.Scope, private bool) ([]corev1.ConfigMap, error) {
	var parts corev1.ConfigMapList
	selector := client.MatchingLabels(labels.Merge(scope.Labels(), labels.Set{v1alpha1.LabelArtifact: kindEvidence}))
	err := s.Reader.List(ctx, &parts, client.InNamespace(scope.Namespace), selector)
	if err == nil && private {
		err = s.parts().Fill(ctx, parts.Items)
	}
	return parts.Items, err
}

func (s *Store) list(ctx context.Context, scope children.Scope) ([]metav1.PartialObjectMetadata, error) {
	var parts metav1.PartialObjectMetadataList
	parts.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMapList"))
	if err := s.Reader.List(ctx, &parts, client.InNamespace(scope.Namespace),
		client.MatchingLabels{v1alpha1.LabelOwner: string(scope.Owner.UID)}); err != nil {
		return nil, fmt.Errorf("list the artifacts: %w", err)
	}
	return slices.DeleteFunc(parts.Items, func(part metav1.PartialObjectMetadata) bool {
		// A user's copy of an artifact has its labels, but not its owner.
		owner, _ := children.ScopeOf(&part)
		return part.Labels[v1alpha1.LabelArtifact] == "" || owner.Owner.UID != scope.Owner.UID
	}), nil
}

// bundleSizes holds the bytes of each bundle of a run.
type bundleSizes map[string]int

// without adds up all but the bundle that is about to be written, perhaps again.
func (b bundleSizes) without(name string) (used int) {
	for _, size := range b {
		used += size
	}
	return used - b[name]
}

func (s *Store) measure(ctx context.Context, scope children.Scope) (bundleSizes, error) {
	parts, err := s.list(ctx, scope)
	sizes := bundleSizes{}
	for _, part := range parts {
		if children.RunOf(&part) == scope.Run {
			size, _ := strconv.Atoi(part.Annotations[artifact.AnnotationBytes])
			sizes[part.Labels[artifact.LabelBundle]] += size
		}
	}
	return sizes, err
}

// knownSizes is measure for a caller that holds the budget, and keeps the answer up to date.
func (s *Store) knownSizes(ctx context.Context, scope children.Scope) (bundleSizes, error) {
	if s.sizes == nil {
		s.sizes = lru.New(measuredRuns)
	}
	if sizes, known := s.sizes.Get(Selector(scope)); known {
		return sizes.(bundleSizes), nil
	}
	sizes, err := s.measure(ctx, scope)
	if err == nil {
		s.sizes.Add(Selector(scope), sizes)
	}
	return sizes, err
}

// prune keeps the artifacts of the last three runs that have a report, and of the last that failed.
func (s *Store) prune(ctx context.Context, scope children.Scope) error {
	if scope.Run == 1 {
		return nil
	}
	parts, err := s.list(ctx, scope)
	if err != nil {
		return err
	}
	reported := map[int64]bool{scope.Run: true}
	var lastFailure int64
	for _, part := range parts {
		switch v1alpha1.Phase(part.Annotations[annotationVerdict]) {
		case "":
			continue
		case v1alpha1.PhaseFailed, v1alpha1.PhaseError:
			lastFailure = max(lastFailure, children.RunOf(&part))
		default:
		}
		reported[children.RunOf(&part)] = true
	}
	runs := slices.Sorted(maps.Keys(reported))
	kept := runs[max(0, len(runs)-keptRuns):]
	for _, part := range parts {
		if run := children.RunOf(&part); run < scope.Run && run != lastFailure && !slices.Contains(kept, run) {
			err = errors.Join(err, s.parts().Delete(ctx, &part))
		}
	}
	return err
}
