package scenario

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// The status holds the last steps, since the last is the one that failed.
const (
	maxSteps    = 32
	detailBytes = 512
	nameBytes   = 256
	maxMoments  = 20
	momentBytes = 200
)

// record ends the member's running attempt. The evidence is stored before the status that points to it.
func (r *Reconciler) record(ctx context.Context, scope children.Scope, member *children.Member, outcome labapi.Outcome) error {
	lane, err := prepare.LaneOf(member.Spec.LabSettings)
	if err != nil {
		return err
	}
	status, result := &member.Status, outcome.Result
	attempt := status.RunningAttempt()
	attempt.Phase = result.Phase
	attempt.Reason = runstatus.Cut(result.Reason, 64)
	attempt.Message = runstatus.Cut(result.Message, runstatus.MessageBytes)
	attempt.Step = runstatus.Cut(result.Step, nameBytes)
	attempt.FailurePoint = compare.PointOf(result)
	attempt.Posture, attempt.RoundTripMs = runstatus.Cut(string(result.Posture), 64), result.RoundTripMs
	attempt.LiveChannel = result.LiveChannel
	attempt.RetiresLab = attempt.RetiresLab || !outcome.Reusable
	if result.StartedAt.IsZero() || result.FinishedAt.IsZero() {
		result.StartedAt, result.FinishedAt = time.Now(), time.Now()
	}
	attempt.StartTime, attempt.CompletionTime = &metav1.MicroTime{Time: result.StartedAt}, &metav1.MicroTime{Time: result.FinishedAt}

	tries := make([]plan.Ended, status.Tries())
	for i := range tries {
		try := status.Try(i + 1)
		tries[i] = plan.Ended{Phase: try.Phase, Reason: try.Reason, AfterOthers: try.AfterOthers}
	}
	status.OrderDependent = plan.OrderDependent(tries)
	whole := true
	// The status goes on showing the attempt that gave the verdict.
	if attempt != status.Diagnosis {
		live := lane.TouchesLiveService() || member.Spec.Credentials != nil
		attempt.Retried = plan.Retry(tries, member.Retries, live)
		if !attempt.Retried && (plan.Diagnose(tries, live) || member.Baseline && plan.Confirm(tries)) {
			status.Diagnosis = &v1alpha1.Attempt{Phase: v1alpha1.PhasePending}
		}
		whole = show(status, attempt, result)
	}
	if result.Phase != verdict.Passed || len(result.Files) > 0 || !whole {
		if attempt.Evidence, err = r.Artifacts.SaveAttempt(ctx, scope, member, result); err != nil {
			status.Artifacts.Error = runstatus.Cut("the evidence of "+member.ID+": "+err.Error(), runstatus.LineBytes)
		}
	}
	// A manager that is shutting down must leave the attempt to its successor, which can still store the evidence.
	return ctx.Err()
}

// show puts an attempt's details in the status, and says whether its steps are all there and uncut.
func show(status *v1alpha1.QAScenarioStatus, attempt *v1alpha1.Attempt, result verdict.Result) (whole bool) {
	status.Trace = result.Trace.Bounded(maxMoments, momentBytes)
	status.Step, status.Steps, status.Transcript, status.Notes = attempt.Step, nil, "", nil
	if result.Phase != verdict.Passed {
		status.Transcript = runstatus.Cut(result.Transcript, runstatus.MessageBytes)
		status.Notes = runstatus.AddLines(nil, result.Notes...)
	}
	steps := result.Steps
	for _, step := range steps[max(0, len(steps)-maxSteps):] {
		status.Steps = append(status.Steps, v1alpha1.Step{
			Name: runstatus.Cut(step.Name, nameBytes), Status: runstatus.Cut(step.Status, nameBytes),
			Details: runstatus.Cut(step.Details, detailBytes), DurationMs: step.DurationMs,
		})
	}
	return slices.EqualFunc(steps, status.Steps, func(step verdict.Step, shown v1alpha1.Step) bool {
		return step.Name == shown.Name && step.Details == shown.Details
	})
}
