package dispatch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// loadLabs gives the run the labs of all of its owner's runs.
func (d *Dispatcher) loadLabs(ctx context.Context, r *Run) error {
	var list v1alpha1.QALabList
	if err := d.Client.List(ctx, &list, append(children.OwnedBy(r.Scope), client.UnsafeDisableDeepCopy)...); err != nil {
		return fmt.Errorf("list labs: %w", err)
	}
	labs, err := d.mirror(ctx, r, list.Items)
	if err != nil {
		return err
	}
	slices.SortFunc(labs, func(a, b v1alpha1.QALab) int { return cmp.Compare(a.Name, b.Name) })
	r.Labs, r.labs = nil, map[string]*v1alpha1.QALab{}
	for i := range labs {
		r.Labs, r.labs[labs[i].Name] = append(r.Labs, d.describe(r, &labs[i])), &labs[i]
	}
	return nil
}

func (d *Dispatcher) describe(r *Run, lab *v1alpha1.QALab) run.Lab {
	number := children.RunOf(lab)
	fetching := lab.Spec.FetchOnly && r.Fetching && number == r.Scope.Run && lab.Status.Failure == nil
	return run.Lab{
		LabSummary: summarize(lab), Setup: runstatus.Hash(prepare.SharedSetup(lab.Spec.LabSettings, lab.Spec.Setup)),
		Isolated: lab.Spec.Isolated, Failure: lab.Status.Failure, Ending: lab.DeletionTimestamp != nil,
		// A lab of a later run means that the cached owner is out of date.
		Busy: fetching || number > r.Scope.Run,
		// A lab that another release opened finishes its try, and takes no other.
		Spent: lab.Spec.FetchOnly || number < r.Scope.Run || lab.Spec.Images.Harness != d.Images.Harness,
	}
}

// labName names a lab after the try that opens it.
func labName(member *children.Member) string {
	return member.Scope.Name("", member.Object.UID, member.Status.Tries())
}

// open creates the lab of a member's next try. If it cannot be had, the run stops.
func (d *Dispatcher) open(ctx context.Context, r *Run, member *children.Member) (*v1alpha1.QALab, error) {
	file, err := member.File(r.Status)
	if err != nil {
		runstatus.Stop(r.Status, verdict.ReasonScenarioInvalid, err.Error())
		return nil, nil
	}
	entry := prepare.Entry{Scenario: file, Baseline: member.Baseline, Rehearsal: member.Rehearsal}
	spec, setup := v1alpha1.QALabSpec{LabSettings: entry.LabSettings(r.Spec), Isolated: member.Isolated}, entry.LabSetup()
	if member.Rehearsal {
		spec.Rehearsal = &v1alpha1.LabRehearsal{Baseline: r.Spec.Side(true).Gateway}
	}
	if setup.OwnState {
		// A runtime that is kept would hold the user's conversations.
		spec.Keep, spec.Rehearsal.StateFrom = nil, r.Spec.CompareWith.StateFrom.DeepCopy()
	}
	lab, err := d.create(ctx, r, labName(member), spec, setup)
	return lab, stopIfRefused(r, err)
}

// create returns no lab, and no error, if the lab exists and the cache has yet to show it. A refusal is a *verdict.Failure.
func (d *Dispatcher) create(ctx context.Context, r *Run, name string, spec v1alpha1.QALabSpec, setup catalog.Setup) (*v1alpha1.QALab, error) {
	setupJSON, err := json.Marshal(setup)
	if err != nil {
		return nil, err
	}
	// What is tested stays as the run began. Our own images must match this manager, which may have been upgraded since.
	images := d.Images
	images.Gateway, images.Plugins = r.Status.Run.Images.Gateway, r.Status.Run.Images.Plugins
	spec.Images, spec.Setup = runstatus.ImagesFor(spec.Gateway, images), string(setupJSON)
	lab := &v1alpha1.QALab{ObjectMeta: r.Scope.Meta(name), Spec: spec}
	lab.Finalizers = v1alpha1.LabFinalizers()
	switch err := d.Client.Create(ctx, lab); {
	case apierrors.IsAlreadyExists(err):
		return nil, nil
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err):
		return nil, &verdict.Failure{Reason: verdict.ReasonAdmissionRefused, Message: err.Error()}
	case err != nil:
		return nil, fmt.Errorf("create lab %s: %w", lab.Name, err)
	}
	log.FromContext(ctx).Info("Opened a lab", "run", r.Scope.Run, "lab", lab.Name)
	r.Status.Labs, r.Labs = sorted(append(r.Status.Labs, summarize(lab))), append(r.Labs, d.describe(r, lab))
	return lab, nil
}

func stopIfRefused(r *Run, err error) error {
	if refusal, refused := errors.AsType[*verdict.Failure](err); refused {
		runstatus.Stop(r.Status, refusal.Reason, refusal.Message)
		return nil
	}
	return err
}

func (d *Dispatcher) retire(ctx context.Context, lab *v1alpha1.QALab) error {
	if _, done := d.retired.Get(lab.UID); done {
		return nil
	}
	if err := children.Delete(ctx, d.Client, lab); err != nil {
		return err
	}
	d.retired.Add(lab.UID, nil)
	log.FromContext(ctx).Info("Retired a lab", "lab", lab.Name)
	return nil
}
