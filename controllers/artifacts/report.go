package artifacts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Finished is a run whose verdict is known.
type Finished struct {
	Scope       children.Scope
	Status      *v1alpha1.RunStatus
	Settings    v1alpha1.LabSettings
	Concurrency int
	// ScenarioIDs are the ids that the user named.
	ScenarioIDs []string
	Members     []*children.Member
}

// Publish stores a run's reports, drops the artifacts that are no longer kept, and notes the outcome in the status.
// A refused write never holds up or changes the verdict.
func (s *Store) Publish(ctx context.Context, run Finished) {
	run.Status.Artifacts.ConfigMaps = Selector(run.Scope)
	content, err := s.describe(ctx, run)
	if err == nil {
		// The bucket comes first, since saving cuts the content.
		err = errors.Join(s.uploadReport(ctx, run, content), s.saveReport(ctx, run, content))
	}
	if err != nil {
		run.Status.Artifacts.Error = runstatus.Cut(err.Error(), runstatus.LineBytes)
	}
}

// uploadReport also uploads the evidence that the bucket has missed.
func (s *Store) uploadReport(ctx context.Context, run Finished, content report.Run) error {
	if run.Status.Artifacts.Bucket == "" {
		return nil
	}
	reports, err := report.Files(content)
	if err != nil {
		return err
	}
	if err := s.Buckets.upload(ctx, run.Scope, reportUploadLimit, artifact.Upload{Files: reports}); err != nil {
		return fmt.Errorf("upload the reports: %w", err)
	}
	parts, err := s.evidence(ctx, run.Scope)
	var evidence artifact.Files
	if err == nil {
		evidence, err = artifact.Join(parts)
	}
	if err == nil {
		err = s.Buckets.upload(ctx, run.Scope, reportUploadLimit, artifact.Upload{Files: evidence, Keep: true})
	}
	if err != nil {
		return fmt.Errorf("upload the evidence: %w", err)
	}
	return nil
}

func (s *Store) saveReport(ctx context.Context, run Finished, content report.Run) error {
	name := run.Scope.Name(kindReport)
	sizes, err := s.measure(ctx, run.Scope)
	if err != nil {
		return err
	}
	// Details give way until the verdicts fit.
	for limit := runstatus.MessageBytes; ; limit /= 4 {
		files, err := report.Files(content)
		if err != nil {
			return err
		}
		data, err := artifact.Pack(files, nil, runBytes-sizes.without(name))
		if err == nil {
			if err := s.write(ctx, run.Scope, name, kindReport, data, map[string]string{annotationVerdict: string(run.Status.Phase)}); err != nil {
				return err
			}
			return s.prune(ctx, run.Scope)
		}
		if !errors.Is(err, artifact.ErrNoRoom) || limit < 32 {
			return fmt.Errorf("store the reports: %w", err)
		}
		for _, scenario := range slices.Concat(content.Scenarios, cmp.Or(content.Baseline, &report.Baseline{}).Scenarios) {
			for i, attempt := range scenario.Attempts {
				scenario.Attempts[i] = shorten(attempt, limit)
			}
		}
	}
}

// describe uses nothing but stored state, so that a restarted manager writes the same bytes again.
func (s *Store) describe(ctx context.Context, run Finished) (report.Run, error) {
	lane, err := prepare.LaneOf(run.Settings)
	if err != nil {
		return report.Run{}, err
	}
	content := lane.Report()
	content.StartedAt, content.FinishedAt = run.Status.StartTime.Time, run.Status.StartTime.Time
	content.Phase, content.Labs, content.Concurrency = run.Status.Phase, run.Status.Spans, run.Concurrency
	content.GatewayImage, content.OpenClawVersion = run.Status.Run.Images.Gateway, run.Status.Gateway.Version
	content.ScenarioIDs, content.Untested = run.ScenarioIDs, run.Status.Untested
	content.Errors = slices.Clone(run.Status.TeardownErrors)
	if stop := run.Status.Run.Stop; stop != nil && content.Phase != verdict.Passed {
		content.Errors = append(content.Errors, stop.Message)
	}
	evidence := map[string][]corev1.ConfigMap{}
	// Without its evidence a report still has every verdict.
	parts, _ := s.evidence(ctx, run.Scope)
	for _, part := range parts {
		bundle := part.Labels[artifact.LabelBundle]
		evidence[bundle] = append(evidence[bundle], part)
	}
	// A whole result is kept while there is room, so that a thousand long errors cannot exhaust the manager.
	room := 2 * runBytes
	for _, member := range run.Members {
		scenario, err := catalog.Parse(member.Source, []byte(member.Definition))
		if err != nil {
			scenario = &catalog.Scenario{ID: member.ID, Title: member.ID, Source: member.Source}
		}
		// No report shows these, and they are most of a parsed file.
		scenario.Flow, scenario.Block, scenario.Mock = nil, nil, nil
		scenario.Checkout = runstatus.Pinned(run.Status, member.Checkout)
		attempts, files := attemptsOf(member, evidence)
		for i, attempt := range attempts {
			if attempt.FinishedAt.After(content.FinishedAt) {
				content.FinishedAt = attempt.FinishedAt
			}
			room -= len(attempt.Message) + len(attempt.Transcript)
			for _, moment := range attempt.Trace {
				room -= len(moment.Text)
			}
			for _, step := range attempt.Steps {
				room -= len(step.Details)
			}
			if room < 0 {
				attempts[i] = shorten(attempt, runstatus.MessageBytes)
			}
		}
		shown := report.Scenario{Scenario: scenario, Attempts: attempts, Files: files, OrderDependent: member.Status.OrderDependent, Side: children.SideOf(member)}
		if diagnosis := member.Status.Diagnosis; diagnosis != nil {
			shown.Diagnosis = diagnosis.Phase
		}
		content.Add(shown, member.Baseline)
		if member.Baseline {
			content.Baseline.GatewayImage, content.Baseline.OpenClawVersion = member.Spec.Gateway.Image, run.Status.BaselineGateway.Version
		}
	}
	return content, nil
}
