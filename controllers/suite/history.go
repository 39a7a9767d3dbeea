package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

const (
	historyRuns         = 10
	historyMessageBytes = 256
	reasonSuperseded    = "Superseded"
)

// triggerOf returns what asks for a new run now, or "".
func (r *Reconciler) triggerOf(suite *v1alpha1.QASuite, id string) v1alpha1.Trigger {
	status, now := &suite.Status, r.Clock.Now()
	switch next := nextRunTime(suite, now); {
	case status.Run == nil || status.Run.ID != id:
		return v1alpha1.TriggerChange
	case runstatus.Superseded(suite, &status.RunStatus, id):
		return v1alpha1.TriggerRerun
	case next != nil && !next.After(now):
		return v1alpha1.TriggerSchedule
	}
	return ""
}

// startRun replaces the status with that of the next run, whose number is stored before anything is made for it.
func (r *Reconciler) startRun(ctx context.Context, suite *v1alpha1.QASuite, id string, trigger v1alpha1.Trigger) {
	log.FromContext(ctx).Info("A new run is due", "trigger", trigger)
	status, now := &suite.Status, r.Clock.Now()
	if status.Run != nil && !status.Phase.Final() {
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseCancelled, v1alpha1.Cause{
			Reason: reasonSuperseded, Message: fmt.Sprintf("run %d took its place", status.Run.Number+1),
		}, now)
	}
	remember(status)
	suite.Status = v1alpha1.QASuiteStatus{
		RunStatus: runstatus.Next(suite, &status.RunStatus, id, r.Dispatcher.Images, suite.Spec.Gateway, now),
		Timeline:  v1alpha1.Timeline{Trigger: trigger, History: status.History, Timings: status.Timings},
	}
}

// keepTime brings the history and the schedule up to date after a step, and returns the time until the next run.
func (r *Reconciler) keepTime(suite *v1alpha1.QASuite, before *v1alpha1.QASuiteStatus) time.Duration {
	status, now := &suite.Status, r.Clock.Now()
	remember(status)
	holdVerdict(status, before)
	if status.NextRunTime = nextRunTime(suite, now); status.NextRunTime == nil {
		return 0
	}
	return max(status.NextRunTime.Sub(now), time.Millisecond)
}

// rest looks after a suite whose run is over.
func (r *Reconciler) rest(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run) (time.Duration, error) {
	expiry, expireErr := r.expire(ctx, suite, current.Scope)
	poll, pollErr := r.follow(ctx, suite, current)
	return reconciling.Sooner(expiry, poll), errors.Join(expireErr, pollErr)
}

// remember adds a run that has ended to the history, once.
func remember(status *v1alpha1.QASuiteStatus) {
	if !status.Phase.Final() || len(status.History) > 0 && status.History[0].Number == status.Run.Number {
		return
	}
	past := v1alpha1.PastRun{
		Number: status.Run.Number, Trigger: status.Trigger, Phase: status.Phase, Cause: runstatus.CauseOf(&status.RunStatus),
		StartTime: status.StartTime, CompletionTime: status.CompletionTime, Gateway: status.Gateway,
		Total: status.Total, Passed: status.Passed, Flaky: status.Flaky, Failed: status.Failed, Errored: status.Errored,
	}
	past.Message = runstatus.Cut(past.Message, historyMessageBytes)
	for _, checkout := range status.Checkouts {
		past.Commits = append(past.Commits, checkout.Commit)
	}
	status.History = slices.Insert(status.History[:min(len(status.History), historyRuns-1)], 0, past)
}
