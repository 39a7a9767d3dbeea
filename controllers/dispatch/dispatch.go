// Package dispatch gives a run's scenarios their labs, for a suite and for a scenario on its own.
package dispatch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/verdict"
)

// +kubebuilder:rbac:groups=clawqa.dev,resources=qalabs,verbs=get;list;watch;create;delete

// Dispatcher opens and retires labs.
type Dispatcher struct {
	Client client.Client
	// Reader goes around the cache.
	Reader client.Reader
	Cap    *capacity.Cap
	// retired has the UIDs of the labs that were last deleted, which the cache may not show yet.
	retired *lru.Cache
}

// New returns a dispatcher.
func New(c client.Client, reader client.Reader, limit *capacity.Cap) *Dispatcher {
	return &Dispatcher{Client: c, Reader: reader, Cap: limit, retired: lru.New(128)}
}

// Run is a run as its owner's reconciler holds it.
type Run struct {
	Scope children.Scope
	// Status is the owner's. Advance edits it, and the owner stores it.
	Status *v1alpha1.RunStatus
	// Members are in the order that the user gave them.
	Members     []*children.Member
	Concurrency int
	// Times are what one scenario of each group is expected to take.
	Times map[string]time.Duration
	// Fetching runs keep the labs that Fetch has opened.
	Fetching bool
	// Paused runs start no attempt.
	Paused bool
	// Stopping runs also end the attempts that are running. Set it only once the cause is stored,
	// so that the scenarios can read why their labs go.
	Stopping bool
	// Edit applies a change to the status of Members[index] and stores it.
	Edit func(ctx context.Context, index int, change func(*v1alpha1.QAScenarioStatus)) error
}

// Advance brings the owner's view of its labs up to date, starts the attempts that can start, and retires the labs
// that have no more use. The run has no lab left once Status.Labs is empty.
func (d *Dispatcher) Advance(ctx context.Context, run Run) error {
	var list v1alpha1.QALabList
	if err := d.Client.List(ctx, &list, append(children.OwnedBy(run.Scope), client.UnsafeDisableDeepCopy)...); err != nil {
		return fmt.Errorf("list labs: %w", err)
	}
	labs, err := d.mirror(ctx, run, list.Items)
	if err != nil {
		return err
	}
	stopIfQuarantined(run, labs)
	labs = slices.DeleteFunc(labs, func(lab v1alpha1.QALab) bool { return lab.Status.Phase.AtRest() })
	byName := map[string]*v1alpha1.QALab{}
	for i := range labs {
		byName[labs[i].Name] = &labs[i]
	}
	used := uses(run.Members, labs)
	indexes, waiting := waitingIn(run, labs)
	if index, lab := unbound(run, indexes, labs, used); lab != nil {
		if err := bind(ctx, run, index, v1alpha1.Attempt{Lab: lab.Name, LabUID: lab.UID}); err != nil {
			return err
		}
		return d.Advance(ctx, run)
	}

	decision, err := d.decide(ctx, run, waiting, labs, used)
	if err != nil {
		return err
	}
	for _, assignment := range decision.Assign {
		index, lab := indexes[assignment.Waiting], byName[assignment.Lab]
		if lab == nil {
			if lab, err = d.open(ctx, run, run.Members[index]); lab == nil {
				return err
			}
		}
		attempt := v1alpha1.Attempt{Lab: lab.Name, LabUID: lab.UID, AfterOthers: used[lab.UID].any, RetiresLab: assignment.Last}
		if err := bind(ctx, run, index, attempt); err != nil {
			return err
		}
	}
	for _, name := range decision.Retire {
		if err := d.retire(ctx, byName[name]); err != nil {
			return err
		}
	}
	return nil
}

func (d *Dispatcher) retire(ctx context.Context, lab *v1alpha1.QALab) error {
	if _, done := d.retired.Get(lab.UID); done {
		return nil
	}
	err := children.Delete(ctx, d.Client, lab)
	if err == nil {
		d.retired.Add(lab.UID, nil)
	}
	return err
}

// Progress describes a run that is under way.
func (d *Dispatcher) Progress(run Run, summary string) v1alpha1.Cause {
	if run.Status.Run.Stop == nil && d.Cap.Starves(capacity.OwnerOf(run.Scope)) {
		return v1alpha1.Cause{Reason: verdict.ReasonWaitingForCapacity, Message: fmt.Sprintf(
			"%s; other runs have all the labs that the manager's --max-labs=%d allows", summary, d.Cap.Max)}
	}
	return runstatus.Progress(run.Status, summary)
}

// unbound finds a lab that was opened for the very attempt that still waits, because the binding was never stored.
func unbound(run Run, waiting []int, labs []v1alpha1.QALab, used map[types.UID]use) (int, *v1alpha1.QALab) {
	for i := range labs {
		lab := &labs[i]
		if used[lab.UID].any || lab.DeletionTimestamp != nil || lab.Spec.FetchOnly || children.RunOf(lab) != run.Scope.Run {
			continue
		}
		if j := slices.IndexFunc(waiting, func(index int) bool { return labName(run.Scope, run.Members[index]) == lab.Name }); j >= 0 {
			return waiting[j], lab
		}
	}
	return 0, nil
}

// stopIfQuarantined ends a run that has work left for new labs while one of its own may still be running. A retry must
// not start beside it, the credential may never come free, and the failed teardown has ruled out a pass.
func stopIfQuarantined(run Run, labs []v1alpha1.QALab) {
	needsLab := slices.ContainsFunc(run.Members, (*children.Member).NeedsLab) ||
		slices.ContainsFunc(labs, func(lab v1alpha1.QALab) bool {
			return lab.Status.Reason == verdict.ReasonWaitingForCredential && lab.DeletionTimestamp == nil
		})
	for _, lab := range labs {
		if needsLab && lab.Status.Phase == v1alpha1.LabQuarantined && children.RunOf(&lab) == run.Scope.Run {
			runstatus.Stop(run.Status, verdict.ReasonStopUnconfirmed, "lab "+lab.Name+": "+lab.Status.Message)
		}
	}
}

// labName names a lab after the attempt that opens it.
func labName(scope children.Scope, member *children.Member) string {
	return scope.Name("", member.UID, member.Status.Tries())
}

// open creates the lab of a member's next attempt.
func (d *Dispatcher) open(ctx context.Context, run Run, member *children.Member) (*v1alpha1.QALab, error) {
	scenario, err := catalog.Parse(member.Source, []byte(member.Definition))
	if err != nil {
		runstatus.Stop(run.Status, verdict.ReasonScenarioInvalid, err.Error())
		return nil, nil
	}
	scenario.Checkout = runstatus.Pinned(run.Status, member.Checkout)
	spec := v1alpha1.QALabSpec{LabSettings: *member.Spec.LabSettings.DeepCopy(), Isolated: member.Isolated}
	return d.create(ctx, run, labName(run.Scope, member), spec, prepare.Entry{Scenario: scenario, Baseline: member.Baseline}.LabSetup())
}

// create returns no lab, and no error, if the cache has yet to show that it exists or if it was refused.
func (d *Dispatcher) create(ctx context.Context, run Run, name string, spec v1alpha1.QALabSpec, setup catalog.Setup) (*v1alpha1.QALab, error) {
	text, err := json.Marshal(setup)
	if err != nil {
		return nil, err
	}
	spec.Images, spec.Setup = runstatus.ImagesFor(spec.Gateway, run.Status.Run.Images), string(text)
	lab := &v1alpha1.QALab{ObjectMeta: run.Scope.Meta(name), Spec: spec}
	lab.Finalizers = v1alpha1.LabFinalizers()
	switch err := d.Client.Create(ctx, lab); {
	case apierrors.IsAlreadyExists(err):
		return nil, nil
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err):
		runstatus.Stop(run.Status, verdict.ReasonAdmissionRefused, err.Error())
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("create lab %s: %w", lab.Name, err)
	}
	run.Status.Labs = sorted(append(run.Status.Labs, summarize(lab)))
	return lab, nil
}

// bind records an attempt or a diagnosis. The write is conflict-checked, so a scenario is never given to two labs.
func bind(ctx context.Context, run Run, index int, attempt v1alpha1.Attempt) error {
	attempt.Phase, attempt.RetiresLab = v1alpha1.PhaseRunning, attempt.RetiresLab || run.Members[index].Isolated
	return run.Edit(ctx, index, func(status *v1alpha1.QAScenarioStatus) {
		if status.Diagnosis != nil {
			status.Diagnosis = &attempt
			return
		}
		status.Attempts = append(status.Attempts, attempt)
		if status.StartTime == nil {
			status.StartTime = &metav1.Time{Time: time.Now()}
		}
		runstatus.Set(&status.RunStatus, v1alpha1.PhaseRunning, v1alpha1.Cause{
			Message: fmt.Sprintf("attempt %d is in lab %s", len(status.Attempts), attempt.Lab),
		})
	})
}
