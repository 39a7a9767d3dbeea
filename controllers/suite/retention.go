package suite

import (
	"context"
	"errors"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/reconciling"
)

// expire deletes what finished runs have left once spec.retention is over, and returns the time until more is due.
// It never deletes the suite, which a GitOps tool would make and run again, nor anything that the suite did not make.
func (r *Reconciler) expire(ctx context.Context, suite *v1alpha1.QASuite, scope children.Scope) (time.Duration, error) {
	if suite.Spec.Retention == nil {
		return 0, nil
	}
	cutoff := r.Clock.Now().Add(-suite.Spec.Retention.Duration)
	left := suite.Status.CompletionTime.Sub(cutoff)
	if left > 0 {
		earlier, err := r.Artifacts.ExpireEarlier(ctx, scope, cutoff)
		return reconciling.Sooner(left, earlier), err
	}
	// To the next run, this one is among the earlier ones.
	scope.Run++
	if _, err := r.members(ctx, scope); err != nil {
		return 0, err
	}
	suite.Status.Artifacts.ConfigMaps = ""
	return r.Artifacts.ExpireEarlier(ctx, scope, cutoff)
}

// dropOwnerless deletes the scenarios that a restore from a backup has left beside a suite, without their owner.
// Nothing else would, and a new run has no use for them.
func (r *Reconciler) dropOwnerless(ctx context.Context, suite *v1alpha1.QASuite) {
	var found v1alpha1.QAScenarioList
	err := r.Client.List(ctx, &found, client.InNamespace(suite.Namespace), client.MatchingLabels{v1alpha1.LabelSuite: suite.Name}, client.UnsafeDisableDeepCopy)
	for i := range found.Items {
		if scenario := &found.Items[i]; scenario.Labels[v1alpha1.LabelOwner] != "" && len(scenario.OwnerReferences) == 0 {
			err = errors.Join(err, children.Delete(ctx, r.Client, scenario.DeepCopy()))
		}
	}
	if err != nil {
		log.FromContext(ctx).Error(err, "delete the scenarios that have no owner")
	}
}
