package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/qa/run/plan"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func unfinished(member *children.Member) bool { return !member.Status.Phase.Final() }

// members returns the scenarios of the current run in their order, and deletes those of earlier runs.
func (r *Reconciler) members(ctx context.Context, scope children.Scope) ([]*children.Member, error) {
	all := r.roster.of(scope.Owner.UID)
	earlier, _ := slices.BinarySearchFunc(all, scope.Run, func(member *children.Member, run int64) int { return cmp.Compare(member.Scope.Run, run) })
	if err := inParallel(ctx, earlier, func(i int) error {
		err := children.Delete(ctx, r.Client, all[i].QAScenario)
		if err == nil {
			r.roster.remove(all[i].UID)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(member *children.Member) bool {
		return member.Scope.Run != scope.Run || member.DeletionTimestamp != nil
	}), nil
}

// parallelWrites is how many scenarios of a suite are made or deleted at once.
const parallelWrites = 8

// inParallel makes count writes, and starts no more once one has failed.
func inParallel(ctx context.Context, count int, write func(index int) error) error {
	group, failed := errgroup.WithContext(ctx)
	group.SetLimit(parallelWrites)
	for i := 0; i < count && failed.Err() == nil; i++ {
		group.Go(func() error { return write(i) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// accountForMissing asks the API server whether scenarios that the cache lacks are late or lost. A lost one
// stops the run: making it again would let anyone who deletes a failed scenario have another try.
func (r *Reconciler) accountForMissing(ctx context.Context, suite *v1alpha1.QASuite, scope children.Scope, cached int) (lagging bool, err error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("QAScenarioList"))
	if err := r.Reader.List(ctx, &list, client.InNamespace(scope.Namespace), client.MatchingLabels(scope.Labels())); err != nil {
		return false, fmt.Errorf("list scenarios: %w", err)
	}
	stored := len(slices.DeleteFunc(list.Items, func(s metav1.PartialObjectMetadata) bool {
		return s.DeletionTimestamp != nil || !metav1.IsControlledBy(&s, suite)
	}))
	if stored > cached {
		return true, nil
	}
	runstatus.Stop(&suite.Status.RunStatus, verdict.ReasonScenarioLost, fmt.Sprintf("%d of the run's QAScenarios were deleted", expectedMembers(suite)-stored))
	return false, nil
}

// editor returns the function through which the suite writes to its scenarios.
func (r *Reconciler) editor(members []*children.Member) func(context.Context, int, func(*v1alpha1.QAScenarioStatus)) error {
	return func(ctx context.Context, index int, change func(*v1alpha1.QAScenarioStatus)) error {
		scenario := members[index].DeepCopy()
		change(&scenario.Status)
		runstatus.Observe(&scenario.Status.RunStatus, scenario.Generation)
		if err := r.Client.Status().Update(ctx, scenario); err != nil {
			return fmt.Errorf("update scenario %s: %w", scenario.Name, err)
		}
		scenario.ManagedFields = nil
		members[index] = children.MemberOf(scenario)
		r.roster.put(members[index], true)
		return nil
	}
}

// settleWaiting ends the scenarios that will get no lab: all of them once the run is stopping,
// and before that those whose set-up is known to be broken.
func settleWaiting(ctx context.Context, suite *v1alpha1.QASuite, run dispatch.Run) error {
	broken := map[string]v1alpha1.Cause{}
	for _, member := range run.Members {
		// A config that a flow itself broke says nothing about the set-up.
		if last := member.Status.LastAttempt(); failing(member) && last != nil && last.Step == "" && plan.BreaksSetup(last.Reason) {
			broken[member.SetupHash] = last.Cause
		}
	}
	failFast(suite, run.Members)

	if len(broken) == 0 && !run.Stopping {
		return nil
	}
	for index, member := range run.Members {
		if !member.NeedsLab() {
			continue
		}
		phase := v1alpha1.PhaseError
		cause, isBroken := broken[member.SetupHash]
		switch last := member.Status.LastAttempt(); {
		case !isBroken && !run.Stopping:
			continue
		case last != nil:
			// With no retry to come, the last attempt stands.
			phase, cause = last.Phase, v1alpha1.Cause{Reason: last.Reason, Message: runstatus.AtStep(last.Step, last.Message)}
		case !isBroken:
			phase, cause = v1alpha1.PhaseCancelled, *run.Status.Run.Stop
		}
		if err := run.Edit(ctx, index, func(status *v1alpha1.QAScenarioStatus) {
			if last := status.LastAttempt(); last != nil {
				last.Retried = false
			}
			status.Diagnosis = nil
			runstatus.Set(&status.RunStatus, phase, cause)
		}); err != nil {
			return err
		}
	}
	return nil
}
