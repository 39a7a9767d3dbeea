package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/dispatch"
	"github.com/clawqa/clawqa/controllers/reconciling"
	"github.com/clawqa/clawqa/qa/run/runstatus"
	"github.com/clawqa/clawqa/qa/verdict"
)

// members returns the scenarios of the current run in their order, and deletes those of earlier runs.
func (r *Reconciler) members(ctx context.Context, scope children.Scope) ([]*children.Member, error) {
	all := r.roster.of(scope.Owner.UID)
	earlier, _ := slices.BinarySearchFunc(all, scope.Run, func(member *children.Member, number int64) int { return cmp.Compare(member.Scope.Run, number) })
	if err := reconciling.InParallel(ctx, earlier, func(i int) error {
		err := children.Delete(ctx, r.Client, all[i].Object)
		if err == nil {
			r.roster.remove(all[i].Object.UID)
		}
		return err
	}); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(all, func(member *children.Member) bool {
		return member.Scope.Run != scope.Run || member.Object.DeletionTimestamp != nil
	}), nil
}

// accountForMissing asks the API server whether scenarios that the cache lacks are late or lost. A lost one
// stops the run: making it again would let anyone who deletes a failed scenario have another try.
func (r *Reconciler) accountForMissing(ctx context.Context, suite *v1alpha1.QASuite, current *dispatch.Run) (lagging bool, err error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("QAScenarioList"))
	if err := r.Reader.List(ctx, &list, client.InNamespace(suite.Namespace), client.MatchingLabels(current.Scope.Labels())); err != nil {
		return false, fmt.Errorf("list scenarios: %w", err)
	}
	stored := len(slices.DeleteFunc(list.Items, func(s metav1.PartialObjectMetadata) bool {
		return s.DeletionTimestamp != nil || !metav1.IsControlledBy(&s, suite)
	}))
	if stored > len(current.Members) {
		return true, nil
	}
	runstatus.Stop(&suite.Status.RunStatus, verdict.ReasonScenarioLost, fmt.Sprintf("%d of the run's QAScenarios were deleted", current.Expected()-stored))
	return false, nil
}

func (r *Reconciler) writeMember(ctx context.Context, member *children.Member, status *v1alpha1.QAScenarioStatus) (*children.Member, error) {
	object := member.Object.DeepCopy()
	object.Status = *status
	runstatus.Observe(&object.Status.RunStatus, object.Generation)
	if err := r.Client.Status().Update(ctx, object); err != nil {
		return nil, fmt.Errorf("update scenario %s: %w", object.Name, err)
	}
	object.ManagedFields = nil
	member = children.MemberOf(object)
	r.roster.put(member, true)
	return member, nil
}
