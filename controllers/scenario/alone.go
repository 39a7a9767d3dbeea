package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/vetting"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

var errUnidentified = errors.New("the run that the scenario asks for is not known")

// advanceAlone looks after a scenario that was applied on its own. It is the owner of a run of one, and its only member.
func (r *Reconciler) advanceAlone(ctx context.Context, scenario *v1alpha1.QAScenario) (wake time.Duration, err error) {
	status, now := &scenario.Status, r.Clock.Now()
	id, digests, err := r.identify(ctx, scenario)
	if err != nil {
		return 0, fmt.Errorf("%w: %w", errUnidentified, err)
	}
	if runstatus.Superseded(scenario, &status.RunStatus, id) {
		*status = v1alpha1.QAScenarioStatus{RunStatus: runstatus.Next(scenario, &status.RunStatus, id, r.Dispatcher.Images, scenario.Spec.Gateway, now)}
		return 0, nil
	}
	current := dispatch.Load(scenario, children.KindScenario, suiteOfOne(scenario.Spec))
	if status.Phase.Final() {
		return r.Dispatcher.Advance(ctx, current)
	}

	planned, err := r.plan(ctx, scenario, current, digests)
	refusal, refused := errors.AsType[*verdict.Failure](err)
	if refused {
		runstatus.Stop(&status.RunStatus, refusal.Reason, refusal.Message)
		planned = &run.Scenario{ScenarioPlan: v1alpha1.ScenarioPlan{Private: prepare.ReadsSecret(current.Spec)}}
	} else if pending, is := errors.AsType[vetting.Pending](err); is {
		return pending.Retry, nil
	} else if err != nil {
		return 0, err
	}
	planned.Name, planned.Status = scenario.Name, run.ScenarioPart(status, now)
	member := &children.Member{Scenario: planned, Object: scenario, Scope: current.Scope}
	current.SetMembers(1, []*children.Member{member}, writeAlone)
	if status.RunningAttempt() != nil {
		// The result is stored before the lab that holds it is retired.
		if recorded, err := r.drive(ctx, member); err != nil {
			return 0, err
		} else if recorded != nil {
			_, err := writeAlone(ctx, member, recorded)
			return 0, err
		}
	}
	if wake, err = r.Dispatcher.Advance(ctx, current); err != nil {
		return wake, err
	}

	sum := run.SummarizeAlone(current.State)
	if !sum.Phase.Final() {
		sum.Cause = r.Dispatcher.Progress(current, sum.Cause)
	} else if !refused {
		if err := r.Artifacts.Publish(ctx, current.Scope, current.State, run.Summarize(current.State)); err != nil {
			return 0, err
		}
	}
	runstatus.Set(&status.RunStatus, sum.Phase, sum.Cause, now)
	return wake, nil
}

// writeAlone copies the scenario's part of the status to the object, which Reconcile stores. The rest is the run's part.
func writeAlone(_ context.Context, member *children.Member, part *v1alpha1.QAScenarioStatus) (*children.Member, error) {
	status := &member.Object.Status
	ofRun := status.RunStatus
	ofRun.Artifacts.Error = cmp.Or(ofRun.Artifacts.Error, part.Artifacts.Error)
	*status = *part
	status.RunStatus, member.Status = ofRun, part
	return member, nil
}

func suiteOfOne(spec v1alpha1.QAScenarioSpec) *v1alpha1.QASuiteSpec {
	return &v1alpha1.QASuiteSpec{LabSettings: spec.LabSettings, RunSettings: spec.RunSettings, Concurrency: 1, Isolation: v1alpha1.IsolationPerScenario}
}

// identify returns the id of the run that the scenario asks for, and what it took the objects that it refers to for.
func (r *Reconciler) identify(ctx context.Context, scenario *v1alpha1.QAScenario) (string, inputs.Digests, error) {
	spec := scenario.Spec
	spec.Keep = nil
	parts := []any{spec}
	credential, credentialErr := r.Inputs.CredentialDigest(ctx, scenario, spec.LabSettings)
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

// plan checks the scenario as a suite's would be checked, and stores the inputs of its next lab. A refusal is a *verdict.Failure.
func (r *Reconciler) plan(ctx context.Context, scenario *v1alpha1.QAScenario, current *dispatch.Run, digests inputs.Digests) (*run.Scenario, error) {
	spec, source := *current.Spec, prepare.Inline("spec.definition", scenario.Spec.Definition)
	if scenario.Spec.ID != "" {
		source, spec.Select.IDs = catalog.Builtin(), v1alpha1.Names{scenario.Spec.ID}
	}
	source.Checkout = prepare.CheckoutOf(scenario.Spec.Checkout)
	if err := r.Dispatcher.Vetter.Vet(current.Scope, func() (vetting.Request, error) {
		return vetting.NewRequest(&spec, current.Status.Run.Images, []catalog.Source{source}, r.Inputs.ReadAs(ctx, scenario, digests)), nil
	}); err != nil {
		return nil, err
	}
	prepared, refusal := prepare.Suite(&spec, []catalog.Source{source})
	switch {
	case refusal != nil:
		return nil, refusal
	case prepared.Selected != 1:
		return nil, &verdict.Failure{Reason: verdict.ReasonSpecInvalid, Message: "spec.id must name one scenario; a QASuite runs several"}
	case scenario.Status.Waiting():
		var err error
		if prepared, err = current.Equip(ctx, prepared, r.Inputs, r.Inputs.ReadAs(ctx, scenario, digests)); err != nil {
			return nil, err
		}
	}
	return current.Plan(prepared)[0], nil
}
