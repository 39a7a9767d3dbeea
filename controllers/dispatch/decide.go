package dispatch

import (
	"context"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/capacity"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/prepare"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// decide plans for the run's own concurrency, and again for fewer labs if that is all that the cap allows it.
func (d *Dispatcher) decide(ctx context.Context, run Run, waiting []plan.Waiting, labs []v1alpha1.QALab, used map[types.UID]use) (plan.Decision, error) {
	described, held := describe(run, labs, used), 0
	for i := range labs {
		if capacity.Counts(&labs[i]) {
			held++
		}
	}
	limit := concurrency(run)
	decision := plan.Decide(waiting, described, limit)
	wanted := held + decision.Opens()
	allowed, err := d.Cap.Claim(ctx, capacity.OwnerOf(run.Scope), held, wanted)
	if allowed < wanted {
		decision = plan.Decide(waiting, described, min(limit, allowed+len(labs)-held))
	}
	return decision, err
}

// concurrency spares a run the labs that could only wait for their channel.
func concurrency(run Run) int {
	if len(run.Members) > 0 {
		if lane, err := prepare.LaneOf(run.Members[0].Spec.LabSettings); err == nil {
			return lane.Concurrency(run.Concurrency)
		}
	}
	return run.Concurrency
}

// waitingIn returns the members that may be given a lab, by their index and as the plan sees them.
func waitingIn(run Run, labs []v1alpha1.QALab) (indexes []int, waiting []plan.Waiting) {
	if run.Paused || run.Status.Run.Stop != nil {
		return nil, nil
	}
	// The scenarios of a broken set-up are about to share its error, so they get no lab meanwhile.
	broken := map[string]bool{}
	for i := range labs {
		if failure := labs[i].Status.Failure; failure != nil && plan.BreaksSetup(failure.Reason) {
			broken[setupHash(&labs[i])] = true
		}
	}
	indexes, waiting = make([]int, 0, len(run.Members)), make([]plan.Waiting, 0, len(run.Members))
	for index, member := range run.Members {
		if !member.NeedsLab() || broken[member.SetupHash] {
			continue
		}
		want := plan.Waiting{Setup: member.SetupHash, Isolated: member.Isolated, Time: run.Times[member.Group()]}
		if last := member.Status.LastAttempt(); last != nil {
			want.PreviousLab = last.Lab
		}
		indexes, waiting = append(indexes, index), append(waiting, want)
	}
	return indexes, waiting
}

// setupHash is the SetupHash of the members that a lab can serve.
func setupHash(lab *v1alpha1.QALab) string {
	return runstatus.Hash(prepare.SharedSetup(lab.Spec.LabSettings, lab.Spec.Setup))
}

// use is what the attempts so far have made of a lab.
type use struct{ any, busy, spent bool }

func uses(members []*children.Member, labs []v1alpha1.QALab) map[types.UID]use {
	all := make(map[types.UID]use, len(labs))
	for _, member := range members {
		for number := range member.Status.Tries() {
			attempt := member.Status.Try(number + 1)
			before := all[attempt.LabUID]
			all[attempt.LabUID] = use{any: true, busy: before.busy || !attempt.Phase.Final(), spent: before.spent || attempt.RetiresLab}
		}
	}
	return all
}

func describe(run Run, labs []v1alpha1.QALab, used map[types.UID]use) []plan.Lab {
	described := make([]plan.Lab, len(labs))
	for i := range labs {
		lab := &labs[i]
		number := children.RunOf(lab)
		// A failed lab goes even while it is busy: its teardown finds out what became of the attempt.
		doomed := number < run.Scope.Run || run.Stopping || lab.Status.Failure != nil
		described[i] = plan.Lab{
			Name: lab.Name, Setup: setupHash(lab), Isolated: lab.Spec.Isolated,
			// A lab of a later run means that the cached owner is out of date.
			Busy:   number > run.Scope.Run || ((used[lab.UID].busy || lab.Spec.FetchOnly && run.Fetching) && !doomed),
			Spent:  used[lab.UID].spent || lab.Spec.FetchOnly || doomed,
			Ending: lab.DeletionTimestamp != nil,
		}
	}
	return described
}
