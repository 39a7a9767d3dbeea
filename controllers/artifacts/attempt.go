package artifacts

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/report"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// textBytes bounds each text of a stored result.
const textBytes = 128 << 10

// SaveAttempt stores the result and the files of a member's latest attempt or its diagnosis, and returns the bundle's name.
func (s *Store) SaveAttempt(ctx context.Context, scope children.Scope, member *children.Member, result verdict.Result) (string, error) {
	number := member.Status.Tries()
	shortened := shorten(result, textBytes)
	shortened.Files = result.Files
	record, files, err := artifact.OfAttempt(member.AttemptDir(number), shortened)
	if err != nil {
		return "", err
	}
	name := scope.Name(kindEvidence, member.UID, number)
	if err := s.SaveEvidence(ctx, scope, name, record, files); err != nil {
		return "", err
	}
	return name, nil
}

// shorten returns a result without its files and with each text cut to limit bytes.
func shorten(result verdict.Result, limit int) verdict.Result {
	result.Files, result.Trace = nil, result.Trace.Bounded(limit/32, limit)
	result.Message = runstatus.Cut(result.Message, limit)
	result.Transcript = runstatus.Cut(result.Transcript, limit)
	result.Steps = slices.Clone(result.Steps)
	for i := range result.Steps {
		result.Steps[i].Details = runstatus.Cut(result.Steps[i].Details, limit)
	}
	return result
}

// attemptsOf returns a member's results and the names of its evidence. The status has the last word on
// each verdict, since a ConfigMap can be replaced; a stored result only adds what the status cut.
func attemptsOf(member *children.Member, evidence map[string][]corev1.ConfigMap) (results []verdict.Result, names []string) {
	status := &member.Status
	for i, attempt := range status.Attempts {
		result := resultOf(attempt)
		if i == len(status.Attempts)-1 {
			result.Transcript, result.Notes, result.Trace = status.Transcript, status.Notes, status.Trace
			for _, step := range status.Steps {
				result.Steps = append(result.Steps, verdict.Step{
					Name: step.Name, Status: verdict.StepStatus(step.Status), Details: step.Details, DurationMs: step.DurationMs,
				})
			}
		}
		if attempt.Evidence != "" {
			files, err := artifact.Join(evidence[attempt.Evidence])
			var stored verdict.Result
			if err == nil && json.Unmarshal(files[path.Join(member.AttemptDir(i+1), artifact.ResultFile)], &stored) == nil && stored.Phase == result.Phase {
				result = stored
			}
			names = append(names, slices.Sorted(maps.Keys(files))...)
			maps.DeleteFunc(files, func(_ string, data []byte) bool { return !report.IsScreenshot(data) })
			result.Files = files
		}
		result.Lab = attempt.Lab
		results = append(results, result)
	}
	if status.Diagnosis != nil {
		files, _ := artifact.Join(evidence[status.Diagnosis.Evidence])
		names = append(names, slices.Sorted(maps.Keys(files))...)
	}
	if len(results) == 0 && status.Phase.Final() {
		results = append(results, resultOf(v1alpha1.Attempt{Phase: status.Phase, Cause: runstatus.CauseOf(&status.RunStatus)}))
	}
	return results, names
}

func resultOf(attempt v1alpha1.Attempt) verdict.Result {
	result := verdict.Result{Phase: attempt.Phase, Reason: attempt.Reason, Message: attempt.Message, Step: attempt.Step}
	result.Posture, result.RoundTripMs, result.LiveChannel = verdict.Posture(attempt.Posture), attempt.RoundTripMs, attempt.LiveChannel
	if attempt.StartTime != nil && attempt.CompletionTime != nil {
		result.StartedAt, result.FinishedAt = attempt.StartTime.Time, attempt.CompletionTime.Time
	}
	return result
}
