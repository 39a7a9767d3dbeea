package run

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
	"github.com/clawqa/clawqa/qa/verdict/compare"
)

// The bounds of a scenario's status. It holds the last steps, since the last is the one that failed.
const (
	maxSteps      = 32
	detailBytes   = 512
	nameBytes     = 256
	wordBytes     = 64
	maxMoments    = 20
	momentBytes   = 200
	maxReplyTimes = 20
)

// Begin returns a scenario's status with the try that it waits for running in a lab.
func Begin(scenario *Scenario, try v1alpha1.Attempt, now time.Time) *v1alpha1.QAScenarioStatus {
	status := scenario.Status.DeepCopy()
	runsAgain := len(status.Attempts)+1 < int(scenario.Repeat)
	try.Phase, try.RetiresLab = v1alpha1.PhaseRunning, try.RetiresLab && !runsAgain || scenario.Isolated
	if status.Diagnosis != nil {
		status.Diagnosis = &try
	} else {
		status.Attempts = append(status.Attempts, try)
	}
	if status.StartTime == nil {
		status.StartTime = &metav1.Time{Time: now}
	}
	restate(status, now)
	return status
}

// Request is what a lab's runner is asked to do for the scenario's running try.
func Request(scenario *Scenario) labapi.Attempt {
	return labapi.Attempt{
		Source: scenario.Source, Definition: scenario.Definition, Named: scenario.Named, Last: scenario.Status.RunningAttempt().RetiresLab,
		OutlastsFailure: !scenario.Live,
	}
}

// Interrupted gives its root cause to the result of a try that ended with its lab and has no verdict. The result may be
// empty; its steps and logs are kept. labFailure and stop are nil unless the lab has failed, and the run has stopped.
func Interrupted(result verdict.Result, lab string, labFailure, stop *v1alpha1.Cause) verdict.Result {
	phase, cause := v1alpha1.PhaseError, v1alpha1.Cause{Reason: verdict.ReasonLabLost, Message: "lab " + lab + " was deleted before the attempt had finished"}
	switch {
	case labFailure != nil && labFailure.Reason == result.Reason && strings.Contains(labFailure.Message, Withheld):
		return result // It has the details that the lab's status lacks.
	case labFailure != nil:
		cause = *labFailure
	case result.Phase == verdict.Error:
		return result
	case stop != nil:
		phase, cause = stopPhase(stop), *stop
	}
	result.Phase, result.Reason, result.Message = phase, cause.Reason, cause.Message
	return result
}

// Record returns a scenario's status with its running try ended, and with a retry or a diagnosis asked for if one is due.
// whole is false if the status does not hold all of the result's steps uncut.
func Record(scenario *Scenario, outcome labapi.Outcome, now time.Time) (status *v1alpha1.QAScenarioStatus, whole bool) {
	status, result := scenario.Status.DeepCopy(), outcome.Result
	try := status.RunningAttempt()
	seen, err := observations(result)
	if err != nil {
		result.Phase, result.Reason, result.Message = verdict.Error, verdict.ReasonResultInvalid, err.Error()
	}
	try.FailurePoint = compare.PointOf(result)
	if scenario.Private {
		result = withheld(result)
	}
	try.Phase, try.Step = result.Phase, runstatus.Cut(result.Step, nameBytes)
	try.Cause = v1alpha1.Cause{Reason: runstatus.Cut(result.Reason, wordBytes), Message: runstatus.Cut(result.Message, runstatus.MessageBytes)}
	try.Posture, try.RoundTripMs, try.LiveChannel = runstatus.Cut(string(result.Posture), wordBytes), result.RoundTripMs, result.LiveChannel
	try.Usage, try.ReplyMs = result.Usage, result.ReplyMs[:min(len(result.ReplyMs), maxReplyTimes)]
	try.RetiresLab = try.RetiresLab || !outcome.Reusable
	if result.StartedAt.IsZero() || result.FinishedAt.IsZero() {
		result.StartedAt, result.FinishedAt = now, now
	}
	try.StartTime, try.CompletionTime = &metav1.MicroTime{Time: result.StartedAt}, &metav1.MicroTime{Time: result.FinishedAt}
	status.OrderDependent = scenario.Repeat <= 1 && orderDependent(status)

	switch {
	case scenario.Repeat > 1:
		if countRepeat(scenario.ScenarioPlan, status) {
			status.Observations, whole = seen, show(status, result)
		}
	case try == status.Diagnosis:
		// The status goes on showing the attempt that gave the verdict, but a baseline that passes now is compared by
		// what it saw now.
		if whole = true; result.Phase == verdict.Passed {
			status.Observations = seen
		}
	default:
		try.Retried = retry(scenario.ScenarioPlan, status.Attempts)
		if !try.Retried && diagnose(scenario.ScenarioPlan, status.Attempts) {
			status.Diagnosis = &v1alpha1.Attempt{Phase: v1alpha1.PhasePending}
		}
		status.Observations, whole = seen, show(status, result)
	}
	restate(status, now)
	return status, whole && !scenario.Private && len(seen) == 0
}

// show puts an attempt's details in the status, and says whether its steps are all there and uncut.
func show(status *v1alpha1.QAScenarioStatus, result verdict.Result) (whole bool) {
	status.Rehearsal = boundedRehearsal(result.Rehearsal)
	status.Trace = Brief(result.Trace)
	status.Step, status.Steps, status.Transcript, status.Notes = runstatus.Cut(result.Step, nameBytes), nil, "", nil
	if result.Phase != verdict.Passed {
		status.Transcript = runstatus.Cut(result.Transcript, runstatus.MessageBytes)
		status.Notes = runstatus.AddLines(nil, result.Notes...)
	}
	for _, step := range result.Steps[max(0, len(result.Steps)-maxSteps):] {
		step.Name, step.Details = runstatus.Cut(step.Name, nameBytes), runstatus.Cut(step.Details, detailBytes)
		step.Status = runstatus.Cut(step.Status, wordBytes)
		status.Steps = append(status.Steps, step)
	}
	return slices.Equal(result.Steps, status.Steps)
}

// Brief returns as much of a trace as a status holds.
func Brief(trace verdict.Trace) verdict.Trace { return trace.Bounded(maxMoments, momentBytes) }

// restate sets the phase of a scenario that has had an attempt to what its tries say.
func restate(status *v1alpha1.QAScenarioStatus, now time.Time) {
	last := status.LastAttempt()
	phase, cause := v1alpha1.PhaseRunning, v1alpha1.Cause{Reason: last.Reason, Message: runstatus.AtStep(last.Step, last.Message)}
	switch {
	case !last.Phase.Final():
		cause.Message = fmt.Sprintf("attempt %d is in lab %s", len(status.Attempts), last.Lab)
	case status.Repeats != nil && last.Retried:
		cause = v1alpha1.Cause{Message: status.Repeats.String()}
	case status.Repeats != nil:
		phase, cause = repeatsVerdict(status)
	case last.Retried:
		cause.Reason = verdict.ReasonRetrying
	case status.Diagnosis != nil && !status.Diagnosis.Phase.Final():
		cause.Reason = verdict.ReasonDiagnosing
	case last.Phase != v1alpha1.PhasePassed:
		phase = last.Phase
	case len(status.Attempts) > 1:
		phase, cause = last.Phase, v1alpha1.Cause{Message: fmt.Sprintf("flaky: passed on attempt %d", len(status.Attempts))}
	default:
		phase, cause = last.Phase, v1alpha1.Cause{Message: "every step passed"}
	}
	if status.OrderDependent {
		cause.Message += "; " + verdict.OrderDependence
	}
	runstatus.Set(&status.RunStatus, phase, cause, now)
}
