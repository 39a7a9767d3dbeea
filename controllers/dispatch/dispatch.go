// Package dispatch is the cluster's back end of qa/run. For a suite and for a scenario on its own, it loads the run's
// labs, asks the engine what to do, and does it.
package dispatch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/controllers/vetting"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/verdict"
)

// +kubebuilder:rbac:groups=clawqa.dev,resources=qalabs,verbs=get;list;watch;create;delete

// Dispatcher carries out the steps of runs.
type Dispatcher struct {
	Client client.Client
	// Reader goes around the cache.
	Reader client.Reader
	Cap    *capacity.Cap
	Vetter vetting.Vetter
	// Images are the manager's defaults.
	Images v1alpha1.Images
	Clock  clock.PassiveClock
	// retired has the UIDs of the labs that were last deleted, which the cache may not show yet.
	retired *lru.Cache
}

// New returns a dispatcher.
func New(c client.Client, reader client.Reader, limit *capacity.Cap, images v1alpha1.Images, now clock.PassiveClock) *Dispatcher {
	return &Dispatcher{Client: c, Reader: reader, Cap: limit, Images: images, Clock: now, retired: lru.New(128)}
}

// Forget ends what is under way for an owner that is being deleted.
func (d *Dispatcher) Forget(ctx context.Context, owner capacity.Owner) error {
	d.Vetter.Forget(owner)
	return d.Cap.Withdraw(ctx, owner)
}

// Advance takes the run's next step, and returns the time until its deadline. It edits the owner's status, which the
// owner's reconciler stores.
func (d *Dispatcher) Advance(ctx context.Context, r *Run) (wake time.Duration, err error) {
	if err := d.loadLabs(ctx, r); err != nil {
		return 0, err
	}
	if err := d.adoptUnbound(ctx, r); err != nil {
		return 0, err
	}
	now := d.Clock.Now()
	for {
		step := run.Next(r.State, now)
		*r.Status.Run = step.Run
		// A scenario reads from the owner's status why its lab goes, so nothing follows a stop until that is stored.
		if stop := r.Status.Run.Stop; stop != nil && !r.stopStored {
			log.FromContext(ctx).Info("Stopping the run", "run", r.Scope.Run, "reason", stop.Reason)
			return 0, nil
		}
		if len(step.Settle) == 0 {
			return step.Wake, d.place(ctx, r, step, now)
		}
		log.FromContext(ctx).Info("Settling scenarios that get no lab", "run", r.Scope.Run, "count", len(step.Settle))
		if err := reconciling.InParallel(ctx, len(step.Settle), func(i int) error {
			return r.store(ctx, step.Settle[i].Scenario, step.Settle[i].Status)
		}); err != nil {
			return 0, err
		}
	}
}

// place starts a step's tries and retires its labs. If the cap allows fewer labs than the step needs, it asks for another step.
func (d *Dispatcher) place(ctx context.Context, r *Run, step run.Step, now time.Time) error {
	held, uncounted := 0, 0
	for _, lab := range r.labs {
		if capacity.Counts(lab) {
			held++
		} else if !lab.Status.Phase.AtRest() {
			uncounted++
		}
	}
	wanted := held + step.Opens()
	allowed, err := d.Cap.Claim(ctx, capacity.OwnerOf(r.Scope), held, wanted)
	if err != nil {
		return err
	}
	if allowed < wanted {
		capped := r.State
		capped.Concurrency = min(capped.Concurrency, allowed+uncounted)
		step = run.Next(capped, now)
	}
	for _, start := range step.Start {
		if start.Attempt.Lab == "" {
			lab, err := d.open(ctx, r, r.Members[start.Scenario])
			if lab == nil {
				return err
			}
			start.Attempt.Lab, start.Attempt.LabUID = lab.Name, lab.UID
		}
		if err := d.bind(ctx, r, start); err != nil {
			return err
		}
	}
	for _, name := range step.Retire {
		if err := d.retire(ctx, r.labs[name]); err != nil {
			return err
		}
	}
	return nil
}

// bind stores that a try is in a lab. The write is conflict-checked, so a scenario is never given to two labs.
func (d *Dispatcher) bind(ctx context.Context, r *Run, start run.Start) error {
	scenario := r.Scenarios[start.Scenario]
	if err := r.store(ctx, start.Scenario, run.Begin(scenario, start.Attempt, d.Clock.Now())); err != nil {
		return err
	}
	log.FromContext(ctx).Info("Started a try", "scenario", scenario.Name, "try", scenario.Status.Tries()+1, "lab", start.Attempt.Lab)
	return nil
}

// adoptUnbound binds each lab that was opened for a try that still waits, because the binding was never stored.
func (d *Dispatcher) adoptUnbound(ctx context.Context, r *Run) error {
	if r.Spec.Suspend || r.Status.Run.Stop != nil {
		return nil
	}
	for _, lab := range r.UnusedLabs() {
		if lab.Ending || lab.Run != r.Scope.Run || r.labs[lab.Name].Spec.FetchOnly {
			continue
		}
		if i := slices.IndexFunc(r.Members, func(m *children.Member) bool { return m.NeedsLab() && labName(m) == lab.Name }); i >= 0 {
			if err := d.bind(ctx, r, run.Start{Scenario: i, Attempt: v1alpha1.Attempt{Lab: lab.Name, LabUID: lab.UID}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Progress returns the cause to show for a run that is under way: the engine's, unless the run waits for the cap.
func (d *Dispatcher) Progress(r *Run, cause v1alpha1.Cause) v1alpha1.Cause {
	if r.Status.Run.Stop == nil && !r.Spec.Suspend && d.Cap.Starves(capacity.OwnerOf(r.Scope)) {
		return v1alpha1.Cause{Reason: verdict.ReasonWaitingForCapacity, Message: fmt.Sprintf(
			"%s; other runs have all the labs that the manager's --max-labs=%d allows", cause.Message, d.Cap.Max)}
	}
	return cause
}
