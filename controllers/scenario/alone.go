package scenario

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/artifacts"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

var errUnidentified = errors.New("the run that the scenario asks for is not known")

// advanceAlone looks after a scenario that was applied on its own, and so is also the owner of its run.
func (r *Reconciler) advanceAlone(ctx context.Context, scenario *v1alpha1.QAScenario) (wake time.Duration, err error) {
	status := &scenario.Status
	id, digests, err := r.identify(ctx, scenario)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", errUnidentified, err)
	}
	if runstatus.Superseded(scenario, &status.RunStatus, id) {
		*status = v1alpha1.QAScenarioStatus{RunStatus: runstatus.Next(scenario, &status.RunStatus, id, r.Images, scenario.Spec.Gateway)}
		return 0, nil
	}
	run := dispatch.Run{
		Scope: children.ScopeFor(scenario, children.KindScenario, status.Run.Number), Status: &status.RunStatus,
		Concurrency: 1, Stopping: status.Run.Stop != nil,
		Edit: func(_ context.Context, _ int, change func(*v1alpha1.QAScenarioStatus)) error {
			change(status)
			return nil
		},
	}
	if status.Phase.Final() {
		return 0, r.Dispatcher.Advance(ctx, run)
	}

	member, err := r.memberAlone(ctx, scenario, run.Scope, digests)
	refusal, refused := errors.AsType[*verdict.Failure](err)
	if refused {
		runstatus.Stop(&status.RunStatus, refusal.Reason, refusal.Message)
	} else if err != nil {
		return 0, err
	}
	run.Members = []*children.Member{member}
	unfinished := func() bool { return member.NeedsLab() || status.RunningAttempt() != nil }
	if unfinished() {
		wake = runstatus.StopIfDue(scenario, &status.RunStatus, scenario.Spec.GetTimeout(), false)
	}
	if status.RunningAttempt() != nil {
		// The result is stored before the lab that holds it is retired.
		if err := r.drive(ctx, run.Scope, member); err != nil || status.RunningAttempt() == nil {
			return wake, err
		}
	}
	if err := r.Dispatcher.Advance(ctx, run); err != nil {
		return wake, err
	}

	if status.HasActiveLab() || status.RunningAttempt() != nil || unfinished() && status.Run.Stop == nil {
		phase, where := v1alpha1.PhasePending, "waiting for a lab"
		if last := status.LastAttempt(); last != nil {
			phase, where = v1alpha1.PhaseRunning, "in lab "+last.Lab
		}
		runstatus.Set(&status.RunStatus, phase, r.Dispatcher.Progress(run, where))
		return wake, nil
	}
	concludeAlone(member)
	if refusal == nil {
		r.Artifacts.Publish(ctx, artifacts.Finished{
			Scope: run.Scope, Status: &status.RunStatus, Settings: scenario.Spec.LabSettings, Concurrency: 1, Members: run.Members,
		})
	}
	return 0, ctx.Err()
}

// identify returns the id of the run that the scenario asks for, and what it took the objects that it refers to for.
func (r *Reconciler) identify(ctx context.Context, scenario *v1alpha1.QAScenario) (string, inputs.Digests, error) {
	spec := scenario.Spec
	spec.Keep = nil
	parts := []any{spec}
	credential, credentialErr := r.Secrets.Digest(ctx, scenario, spec.LabSettings)
	if credential != "" {
		parts = append(parts, credential)
	}
	digests, digestErr := r.Inputs.Digest(ctx, scenario, prepare.References(spec.LabSettings), nil)
	if len(digests) > 0 {
		parts = append(parts, digests.Sums())
	}
	id, err := runstatus.Identify(parts...)
	return id, digests, errors.Join(credentialErr, digestErr, err)
}

// memberAlone checks a scenario as a suite of one would be checked, and stores the inputs of its next lab.
// A refusal is a *verdict.Failure.
func (r *Reconciler) memberAlone(ctx context.Context, scenario *v1alpha1.QAScenario, scope children.Scope, digests inputs.Digests) (*children.Member, error) {
	spec := v1alpha1.QASuiteSpec{LabSettings: scenario.Spec.LabSettings, RunSettings: scenario.Spec.RunSettings, Isolation: v1alpha1.IsolationPerScenario}
	source := prepare.Inline("spec.definition", scenario.Spec.Definition)
	if scenario.Spec.ID != "" {
		source, spec.Select.IDs = catalog.Builtin(), v1alpha1.Names{scenario.Spec.ID}
	}
	source.Checkout = prepare.CheckoutOf(scenario.Spec.Checkout)
	run, refusal := prepare.Suite(&spec, []catalog.Source{source})
	if refusal == nil && len(run.Entries) != 1 {
		refusal = &verdict.Failure{Reason: verdict.ReasonSpecInvalid, Message: "spec.id must name one scenario; a QASuite runs several"}
	}
	if refusal != nil {
		return &children.Member{QAScenario: scenario}, refusal
	}
	member := children.NewMember(scenario, run.Entries[0], 0)
	if !scenario.Status.Waiting() {
		return member, nil
	}
	if err := pods.Check(spec.LabSettings, scenario.Status.Run.Images, run.Entries[0].Setup); err != nil {
		return member, &verdict.Failure{Reason: verdict.ReasonPatchRefused, Message: err.Error()}
	}
	run, err := run.WithInputs(&spec, r.Inputs.ReadAs(ctx, scenario, digests))
	if err != nil {
		return member, err
	}
	scenario.Status.Untested = runstatus.AddUntested(scenario.Status.Untested, run.Untested...)
	return children.NewMember(scenario, run.Entries[0], 0), r.Inputs.Save(ctx, scope, run.Entries)
}

func concludeAlone(member *children.Member) {
	status := &member.Status
	last := status.LastAttempt()
	switch {
	case last == nil && member.SkipReason != "":
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseSkipped, v1alpha1.Cause{Reason: verdict.ReasonNotApplicable, Message: member.SkipReason})
	case last == nil:
		runstatus.Set(&status.RunStatus, runstatus.StopPhase(status.Run.Stop), *status.Run.Stop)
	case last.Phase == v1alpha1.PhasePassed && len(status.TeardownErrors) > 0:
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseError, v1alpha1.Cause{Reason: verdict.ReasonTeardownFailed, Message: status.TeardownErrors[0]})
	default:
		last.Retried = false
		runstatus.Set(&status.RunStatus, last.Phase, conclusion(status))
	}
}
