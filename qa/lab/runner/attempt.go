package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/clawqa/clawqa/internal/text"
	"github.com/clawqa/clawqa/qa/flow"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	// aliveLimit is how long the Gateway may take to answer after a flow. It allows for a restart that the last action
	// triggered.
	aliveLimit = 90 * time.Second
	// exitReportLimit is how long to wait, after a failure, for a report that a process has died and so caused it.
	exitReportLimit = 3 * time.Second
)

// Start runs an attempt, or ends it at once if the lab cannot take it.
func (r *Runner) Start(_ context.Context, attempt labapi.Attempt) error {
	if attempt.ID == "" {
		return errors.New("an attempt needs an id")
	}
	r.update(func() {
		if r.seen[attempt.ID] {
			return
		}
		r.seen[attempt.ID] = true
		if refusal := r.refusal(); refusal != nil {
			r.publish(labapi.Outcome{AttemptID: attempt.ID, Result: r.refused(refusal)})
			return
		}
		r.busy = true
		r.state.Attempts[attempt.ID] = labapi.AttemptState{}
		r.work.Go(func() {
			outcome := r.attempt(r.workCtx, attempt)
			r.update(func() {
				outcome.Reusable = outcome.Reusable && r.workCtx.Err() == nil
				r.busy, r.needsReset, r.resetDue = false, !outcome.Reusable, attempt.Last && outcome.Result.Clean()
				r.publish(outcome)
			})
		})
	})
	return nil
}

func (r *Runner) refusal() error {
	switch {
	case r.workCtx.Err() != nil:
		return context.Cause(r.workCtx)
	case r.busy:
		return errors.New("the lab is busy with another attempt")
	case r.needsReset:
		return errors.New("the lab was not reset after its last attempt")
	}
	return nil
}

// refused is the result of an attempt that never began.
func (r *Runner) refused(err error) verdict.Result {
	now := time.Now()
	result := withError(verdict.Result{StartedAt: now, FinishedAt: now}, err)
	select {
	case <-r.booted:
		r.attachLog(&result)
	default:
	}
	return result
}

func (r *Runner) publish(outcome labapi.Outcome) {
	r.outcomes[outcome.AttemptID] = outcome
	r.state.Attempts[outcome.AttemptID] = labapi.AttemptState{Step: r.state.Attempts[outcome.AttemptID].Step, Done: true}
}

func (r *Runner) attempt(ctx context.Context, attempt labapi.Attempt) labapi.Outcome {
	outcome := labapi.Outcome{AttemptID: attempt.ID}
	if r.await(ctx, func(state labapi.State) bool { return state.Phase == labapi.Ready }); ctx.Err() != nil {
		if r.await(ctx, func(labapi.State) bool { return true }).Phase != labapi.Unconfigured {
			<-r.booted
		}
		outcome.Result = r.refused(context.Cause(ctx))
		return outcome
	}
	saboteur := flow.NewSaboteur(attempt.Sabotage)
	result := r.judge(ctx, attempt, saboteur)
	outcome.Trial = saboteur.Trial()
	if r.lab.setup.Tests || r.lab.setup.Rehearsal {
		outcome.Result = r.redacted(result)
		return outcome
	}
	r.addModelTrace(ctx, &result)
	if !result.Clean() {
		result.Notes = append(result.Notes, r.providerNotes(ctx)...)
	}
	if result.Phase != verdict.Passed || r.lab.setup.GatewayRuntime.PreserveDebugArtifacts {
		r.attachLog(&result)
	}
	outlasts := saboteur != nil || attempt.OutlastsFailure && result.Phase == verdict.Failed && result.Reason == verdict.ReasonStepFailed
	if (result.Clean() || outlasts && ctx.Err() == nil) && !attempt.Last {
		err := within(ctx, resetLimit, r.reset)
		if outcome.Reusable = err == nil; err != nil {
			result.Notes = append(result.Notes, "The lab was retired, because it could not be reset: "+err.Error())
		}
	}
	outcome.Result = r.redacted(result)
	return outcome
}

// judge runs the scenario. If any part of the lab broke meanwhile, the result becomes an Error.
func (r *Runner) judge(ctx context.Context, attempt labapi.Attempt, saboteur *flow.Saboteur) (result verdict.Result) {
	startedAt := time.Now()
	defer func() {
		if fault := recover(); fault != nil {
			result = withError(result, panicked(fault))
		}
		result.StartedAt, result.FinishedAt, result.LiveChannel = startedAt, time.Now(), r.lab.liveChannel
	}()
	if r.lab.setup.Rehearsal {
		return r.rehearse(ctx, attempt)
	}
	scenario, err := catalog.Parse(attempt.Source, []byte(attempt.Definition))
	if err != nil {
		return withError(result, failureOf(err, verdict.ReasonScenarioInvalid))
	}
	if r.lab.setup.Tests {
		return r.testAttempt(ctx, attempt.ID, scenario)
	}
	// This is a skip even of a named scenario, since the other side of a comparison may have the feature.
	if reason := tooOld(r.supervisor.Hello.Version, scenario); reason != "" {
		return verdict.Result{Phase: verdict.Skipped, Reason: verdict.ReasonNotApplicable, Message: reason}
	}
	if reason := scenario.Fits(r.offer()); reason != "" {
		return unfit(attempt, reason)
	}
	result, err = r.runFlow(ctx, attempt, scenario, saboteur)
	// Nothing that this attempt sent may still be in flight when the next begins.
	unknown := r.writes.Settle()
	if fault := r.checkLab(ctx, result.Phase); fault != nil {
		r.fail(fault)
	}
	lost := r.leaseLost()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if unknown != nil && lost == nil && !errors.Is(err, errDrained) {
		// This reason comes first, since it keeps the scenario from being retried.
		err = errors.Join(unknown, err)
	}
	if err != nil {
		return withError(result, err)
	}
	return result
}

// tooOld says which feature of the scenario's a release lacks, or returns "".
func tooOld(version string, scenario *catalog.Scenario) string {
	since := scenario.Execution.Since
	if !openclaw.IsBefore(version, since.Release) {
		return ""
	}
	return fmt.Sprintf("needs %s, which came with OpenClaw %s, and this is %s", since.Feature, since.Release, version)
}

// unfit is the result of a scenario that this lab cannot run: a skip, unless the user asked for it by name.
func unfit(attempt labapi.Attempt, why string) verdict.Result {
	if attempt.Named {
		return verdict.Result{Phase: verdict.Error, Reason: catalog.ReasonScenarioUnfit, Message: "the scenario is named, and cannot run: it " + why}
	}
	return verdict.Result{Phase: verdict.Skipped, Reason: verdict.ReasonNotApplicable, Message: why}
}

func (r *Runner) runFlow(ctx context.Context, attempt labapi.Attempt, scenario *catalog.Scenario, saboteur *flow.Saboteur) (verdict.Result, error) {
	prepared, err := r.prepare(ctx, scenario, r.stepReporter(attempt.ID))
	if err != nil {
		return verdict.Result{Step: prepareStep}, err
	}
	scenario = cmp.Or(prepared.Scenario, scenario)
	// The implementation of a module flow may need more of the lane than its file says.
	prepared.Skip = cmp.Or(prepared.Skip, scenario.Fits(r.offer()))
	if prepared.Skip != "" {
		return unfit(attempt, prepared.Skip), nil
	}
	return r.play(ctx, scenario, r.stepReporter(attempt.ID), func(host *flow.Host) { host.Vars, host.Saboteur = prepared.Vars, saboteur })
}

// play scripts the model and runs a flow, on a host that adjust has had.
func (r *Runner) play(ctx context.Context, scenario *catalog.Scenario, onStep func(string), adjust func(*flow.Host)) (verdict.Result, error) {
	if mock := provider.OwnMock(r.lab.provider, scenario.Mock); mock != nil {
		err := within(ctx, healthLimit, func(ctx context.Context) error { return r.lab.model.control.LoadRules(ctx, mock) })
		if err != nil {
			return verdict.Result{}, failureOf(fmt.Errorf("scenario.mock: %w", err), verdict.ReasonScenarioInvalid)
		}
	}
	outputDir, err := os.MkdirTemp(r.options.PrivateDir, "output-")
	if err != nil {
		return verdict.Result{}, err
	}
	host := r.host(outputDir)
	adjust(&host)
	result := flow.Run(ctx, scenario, host, onStep)
	collectOutput(&result, outputDir)
	err = r.accountForModel(ctx, &result)
	return result, err
}

// stepReporter returns the function that shows an attempt's progress in the state.
func (r *Runner) stepReporter(attemptID string) func(step string) {
	return func(step string) {
		step = text.Head(r.redactor.String(step), maxNameBytes)
		r.update(func() { r.state.Attempts[attemptID] = labapi.AttemptState{Step: step} })
	}
}

// checkLab returns an error if the provider, the transport or the Gateway's process broke, since the flow's result then
// says nothing about the Gateway's behaviour.
func (r *Runner) checkLab(ctx context.Context, phase verdict.Phase) error {
	if ctx.Err() != nil {
		return nil
	}
	if err := r.checkProvider(ctx); err != nil {
		return err
	}
	if err := r.checkTransport(ctx); err != nil {
		return failureOf(err, verdict.ReasonTransportUnavailable)
	}
	if phase != verdict.Passed {
		// A hung Gateway leaves the scenario Failed. This wait only gives a crash time to be reported.
		_ = r.gateway().Alive(ctx, exitReportLimit)
		return r.gateway().Crash()
	}
	if err := r.gateway().Alive(ctx, aliveLimit); err != nil {
		return err
	}
	return r.gateway().LogsComplete()
}

// withError replaces a result's verdict with Error or Cancelled, and keeps its steps and evidence.
func withError(result verdict.Result, err error) verdict.Result {
	failure := failureOf(err, verdict.ReasonRunnerFault)
	result.Phase, result.Reason, result.Message = verdict.Error, failure.Reason, failure.Message
	if failure.Reason == verdict.ReasonCancelled {
		result.Phase = verdict.Cancelled
	}
	return result
}
