package artifacts

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/verdict"
)

// textBytes bounds each text of a stored result.
const textBytes = 128 << 10

// SaveAttempt stores the result and the files of a member's running try, and returns the bundle's name.
// It returns reconciling.ErrNotYet while they are on their way to the run's bucket.
func (s *Store) SaveAttempt(ctx context.Context, member *children.Member, result verdict.Result) (string, error) {
	scope, number := member.Scope, member.Status.Tries()
	shortened := run.Shorten(result, textBytes)
	shortened.Files = result.Files
	record, files, err := artifact.OfAttempt(member.AttemptDir(number), shortened)
	if err != nil {
		return "", err
	}
	name := scope.Name(kindEvidence, member.Object.UID, number)
	sent := s.Buckets.sendEvidence(ctx, scope, name, record, files)
	if sent.running() {
		return "", reconciling.ErrNotYet
	}
	if err := s.saveEvidence(ctx, scope, bundle{name, member.Private}, record, files, sent); err != nil {
		return "", err
	}
	return name, nil
}

// evidenceIn returns the function that finds a scenario's files among a run's ConfigMaps.
func evidenceIn(parts []corev1.ConfigMap) func(*run.Scenario) artifact.Files {
	bundles := map[string][]corev1.ConfigMap{}
	for _, part := range parts {
		name := part.Labels[artifact.LabelBundle]
		bundles[name] = append(bundles[name], part)
	}
	return func(scenario *run.Scenario) artifact.Files {
		all := artifact.Files{}
		for number := range scenario.Status.Tries() {
			// Without its evidence a report still has every verdict.
			files, _ := artifact.Join(bundles[scenario.Status.Try(number+1).Evidence])
			maps.Copy(all, files)
		}
		return all
	}
}
