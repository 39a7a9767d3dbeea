package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/openclaw/needs"
	"github.com/clawqa/clawqa/qa/report/artifact"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// populate snapshots the selected scenarios as QAScenarios, or stops the run with the reason that it cannot.
// It sets the total last: from then on a missing scenario is lost, and never made again.
func (r *Reconciler) populate(ctx context.Context, suite *v1alpha1.QASuite, scope children.Scope, labs fetchLabs) error {
	status := &suite.Status
	run, err := r.prepare(ctx, suite, labs)
	if err == nil {
		err = r.Inputs.Save(ctx, scope, run.Entries)
	}
	if refusal, ok := errors.AsType[*verdict.Failure](err); ok {
		runstatus.Stop(&status.RunStatus, refusal.Reason, err.Error())
		return nil
	} else if errors.Is(err, inputs.ErrChanged) {
		return nil // The change's own event starts the next run.
	} else if err != nil {
		return err
	}

	ids := make([]string, len(run.Entries))
	for i, entry := range run.Entries {
		ids[i] = entry.Scenario.ID
	}
	names := artifact.Names(ids)
	err = inParallel(ctx, len(run.Entries), func(position int) error {
		entry := run.Entries[position]
		settings := suite.Spec.Side(entry.Baseline)
		settings.Gateway.Image = cmp.Or(settings.Gateway.Image, status.Run.Images.Gateway)
		scenario := &v1alpha1.QAScenario{
			ObjectMeta: scope.Meta(scope.Name(entry.Label())),
			Spec:       v1alpha1.QAScenarioSpec{LabSettings: settings, RunSettings: *suite.Spec.RunSettings.DeepCopy()},
		}
		member := children.NewMember(scenario, entry, position)
		member.EvidenceName = names[member.ID]
		member.Snapshot()
		if err := client.IgnoreAlreadyExists(r.Client.Create(ctx, scenario)); err != nil {
			return fmt.Errorf("create the scenario %s: %w", entry.Scenario.ID, err)
		}
		return nil
	})
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		runstatus.Stop(&status.RunStatus, verdict.ReasonAdmissionRefused, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	status.Total = count(len(run.Entries) / sides(suite))
	status.Untested = runstatus.AddUntested(nil, run.Untested...)
	status.Overrides = runstatus.AddLines(nil, run.Overrides...)
	return nil
}

// prepare returns a *verdict.Failure for a suite that cannot run as it is.
func (r *Reconciler) prepare(ctx context.Context, suite *v1alpha1.QASuite, labs fetchLabs) (prepare.Run, error) {
	read := r.Inputs.ReadAs(ctx, suite, r.memos.of(suite).digests)
	sources, err := prepare.Sources(suite.Spec.Sources, read.ConfigMap, r.gitReader(ctx, labs))
	if err != nil {
		return prepare.Run{}, err
	}
	run, refusal := prepare.Suite(&suite.Spec, sources)
	if refusal != nil {
		return prepare.Run{}, refusal
	}
	// Set-ups whose pods have the same containers and mounts need one check.
	checked := map[[3]bool]bool{}
	for _, entry := range run.Entries {
		setup := needs.Setup(entry.Scenario)
		if shape := [3]bool{setup.Browser, setup.Tests, setup.Checkout != nil}; !checked[shape] {
			checked[shape] = true
			if err := pods.Check(suite.Spec.LabSettings, suite.Status.Run.Images, entry.Setup); err != nil {
				return prepare.Run{}, &verdict.Failure{Reason: verdict.ReasonPatchRefused, Message: err.Error()}
			}
		}
	}
	return run.WithInputs(&suite.Spec, read)
}
