package dispatch

import (
	"context"

	"github.com/clawqa/clawqa/controllers/inputs"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Equip checks that the pods of a prepared run can be made, and stores what its labs are given. A refusal is a *verdict.Failure.
func (r *Run) Equip(ctx context.Context, prepared prepare.Run, store inputs.Store, read prepare.Read) (prepare.Run, error) {
	if err := pods.CheckAll(r.Spec.LabSettings, r.Status.Run.Images, prepared.Entries); err != nil {
		return prepare.Run{}, &verdict.Failure{Reason: verdict.ReasonPatchRefused, Message: err.Error()}
	}
	prepared, err := prepared.WithInputs(r.Spec, read)
	if err != nil {
		return prepare.Run{}, err
	}
	r.Status.Untested, r.Status.Coverage = runstatus.AddUntested(r.Status.Untested, prepared.Untested...), prepared.Coverage
	return prepared, store.Save(ctx, r.Scope, prepared.Entries)
}

// Plan returns the scenarios of a prepared run.
func (r *Run) Plan(prepared prepare.Run) []*run.Scenario {
	scenarios, private := run.Plan(r.Scope.Run, prepared.Entries, prepared.Live), prepare.ReadsSecret(r.Spec)
	for _, scenario := range scenarios {
		scenario.Private = private
	}
	return scenarios
}
