package dispatch

import (
	"context"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/qa/run"
	"github.com/clawqa/clawqa/qa/run/prepare"
)

// Run is the current run of a suite, or of a scenario on its own, during one reconcile.
type Run struct {
	run.State
	Scope children.Scope
	// Members are the Scenarios with their objects.
	Members []*children.Member
	// Fetching is true while the labs that Fetch and Poll have opened are to stay.
	Fetching bool

	write      WriteStatus
	labs       map[string]*v1alpha1.QALab
	stopStored bool
}

// WriteStatus gives a member a new status, and returns the member as it then is.
type WriteStatus func(context.Context, *children.Member, *v1alpha1.QAScenarioStatus) (*children.Member, error)

// Load returns the run in an owner's status, which has no members yet. The run edits that status in place.
func Load(owner client.Object, kind string, spec *v1alpha1.QASuiteSpec) *Run {
	status := children.StatusOf(owner)
	r := &Run{
		Scope: children.ScopeFor(owner, kind, status.Run.Number), stopStored: status.Run.Stop != nil,
		State: run.State{
			Spec: spec, Status: status, Concurrency: int(spec.Concurrency),
			Cancelled: owner.GetAnnotations()[v1alpha1.AnnotationCancel] == strconv.FormatInt(status.Run.Number, 10),
		},
	}
	// A run whose lane does not exist is refused when it is prepared.
	if lane, err := prepare.LaneOf(spec.LabSettings); err == nil {
		r.Concurrency = lane.Concurrency(r.Concurrency)
	}
	return r
}

// SetMembers gives the run its scenarios, of which total were selected.
func (r *Run) SetMembers(total int, members []*children.Member, write WriteStatus) {
	r.Total, r.Members, r.write, r.Scenarios = total, members, write, make([]*run.Scenario, len(members))
	for i, member := range members {
		r.Scenarios[i] = member.Scenario
	}
}

func (r *Run) store(ctx context.Context, index int, status *v1alpha1.QAScenarioStatus) error {
	member, err := r.write(ctx, r.Members[index], status)
	if err == nil {
		r.Members[index], r.Scenarios[index] = member, member.Scenario
	}
	return err
}
