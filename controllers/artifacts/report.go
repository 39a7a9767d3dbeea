package artifacts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// Publish stores a finished run's reports, drops the artifacts that are no longer kept, and notes the outcome in the status.
// It returns reconciling.ErrNotYet while the reports are on their way to the run's bucket. A refused write never
// holds up or changes the verdict.
func (s *Store) Publish(ctx context.Context, scope children.Scope, state run.State, sum run.Summary) error {
	var uploadErr error
	if state.Status.Artifacts.Bucket != "" {
		// The reconciler goes on editing the spec and the status; it replaces scenarios, and never changes them.
		frozen := state
		frozen.Spec, frozen.Status, frozen.Scenarios = state.Spec.DeepCopy(), state.Status.DeepCopy(), slices.Clone(state.Scenarios)
		sent := s.Buckets.uploads.start(scope, kindReport, func(earlier []*upload) error { return s.uploadReport(ctx, scope, frozen, sum, earlier) })
		if sent.running() {
			return reconciling.ErrNotYet
		}
		uploadErr = sent.err
	}
	state.Status.Artifacts.ConfigMaps = Selector(scope)
	if err := errors.Join(uploadErr, s.saveReport(ctx, scope, state, sum)); err != nil {
		state.Status.Artifacts.Error = runstatus.Cut(err.Error(), runstatus.LineBytes)
	}
	return ctx.Err()
}

// uploadReport waits for the run's earlier uploads, and also sends the evidence that the bucket has missed.
func (s *Store) uploadReport(ctx context.Context, scope children.Scope, state run.State, sum run.Summary, earlier []*upload) error {
	var lost error
	for _, sent := range earlier {
		if <-sent.done; sent.onlyCopy.Load() {
			lost = cmp.Or(lost, sent.err)
		}
	}
	parts, listErr := s.evidence(ctx, scope, prepare.ReadsSecret(state.Spec))
	content, err := run.Report(state, sum, evidenceIn(parts))
	if err != nil {
		return err
	}
	reports, err := report.Files(content)
	if err != nil {
		return err
	}
	if err := s.Buckets.send(ctx, scope, reportUploadLimit, artifact.Upload{Files: reports}); err != nil {
		return fmt.Errorf("upload the reports: %w", err)
	}
	evidence, err := artifact.Join(parts)
	if err == nil {
		err = s.Buckets.send(ctx, scope, reportUploadLimit, artifact.Upload{Files: evidence, Keep: true})
	}
	if err := cmp.Or(listErr, err, lost); err != nil {
		return fmt.Errorf("upload the evidence: %w", err)
	}
	return nil
}

func (s *Store) saveReport(ctx context.Context, scope children.Scope, state run.State, sum run.Summary) error {
	to := bundle{scope.Name(kindReport), prepare.ReadsSecret(state.Spec)}
	parts, _ := s.evidence(ctx, scope, to.private) // Without its evidence a report still has every verdict.
	content, err := run.Report(state, sum, evidenceIn(parts))
	if err != nil {
		return err
	}
	sizes, err := s.measure(ctx, scope)
	if err != nil {
		return err
	}
	// Details give way until the verdicts fit.
	for limit := runstatus.MessageBytes; ; limit /= 4 {
		files, err := report.Files(content)
		if err != nil {
			return err
		}
		data, err := artifact.Pack(files, nil, runBytes-sizes.without(to.name))
		if err == nil {
			if err := s.write(ctx, scope, to, kindReport, data, map[string]string{annotationVerdict: string(sum.Phase)}); err != nil {
				return err
			}
			return s.prune(ctx, scope)
		}
		if !errors.Is(err, artifact.ErrNoRoom) || limit < 32 {
			return fmt.Errorf("store the reports: %w", err)
		}
		for _, scenario := range slices.Concat(content.Scenarios, cmp.Or(content.Baseline, &report.Baseline{}).Scenarios) {
			for i, attempt := range scenario.Attempts {
				scenario.Attempts[i] = run.Shorten(attempt, limit)
			}
		}
	}
}
