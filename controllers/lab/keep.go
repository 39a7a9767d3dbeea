package lab

import (
	"cmp"
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/children"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/labapi"
)

// slowestExport is the longest time between two tries of an export.
const slowestExport = 5 * time.Minute

func (v *visit) kept() bool {
	return v.condition(v1alpha1.ConditionRuntimeKept).Status == metav1.ConditionTrue
}

// decideKeep decides whether the runtime stays. If so, it has the runner make a copy without the credentials.
func (v *visit) decideKeep(ctx context.Context) error {
	owner, err := v.ownerStatus(ctx)
	if err != nil {
		return err
	}
	var failed v1alpha1.QAScenarioList
	if err := v.Client.List(ctx, &failed, append(children.FailedIn(v.lab), client.UnsafeDisableDeepCopy)...); err != nil {
		return fmt.Errorf("list the lab's scenarios: %w", err)
	}
	reason, copied := reasonToKeep(v.lab.Spec.Keep.GetWhen(), &v.lab.Status, len(failed.Items) > 0), stepNotRun
	if owner == nil || reason == keepNotWanted {
		v.setCondition(v1alpha1.ConditionRuntimeKept, metav1.ConditionFalse, keepNotWanted, "")
		return nil
	}
	if v.lab.Status.StopProof != "" && pods.Keeps(v.pods[pods.Gateway]) {
		copied = v.runInRunner(ctx, labapi.Keep)
	}
	if copied == stepDone {
		v.setCondition(v1alpha1.ConditionRuntimeKept, metav1.ConditionTrue, reason, "")
	} else if copied != stepPending {
		v.setCondition(v1alpha1.ConditionRuntimeKept, metav1.ConditionFalse, copied, "")
	}
	return nil
}

// maintainKept keeps only the Gateway's pod of a kept lab, and stops keeping that when reasonToStopKeeping says so.
func (v *visit) maintainKept(ctx context.Context) error {
	status, gateway := &v.lab.Status, v.pods[pods.Gateway]
	if status.Phase != v1alpha1.LabKept {
		status.KeptUntil = deadlineAfter(v.Clock.Now(), v.lab.Spec.Keep.GetFor())
		v.retryAsked() // Consume an earlier value of the retry annotation, which must not remove the runtime.
	}
	end, err := v.reasonToStopKeeping(ctx)
	if err != nil {
		return err
	}
	if end != stepPending {
		v.setCondition(v1alpha1.ConditionRuntimeKept, metav1.ConditionFalse, end, "")
		status.Phase = v1alpha1.LabTerminating
		return nil
	}
	v.setPhase(v1alpha1.LabKept, v1alpha1.Cause{Reason: v.condition(v1alpha1.ConditionRuntimeKept).Reason, Message: fmt.Sprintf(
		"the runtime is kept in %s: kubectl exec -it -n %s %s -c %s -- sh", pods.KeptDir, gateway.Namespace, gateway.Name, pods.Keeper)})
	v.Links.Close(client.ObjectKeyFromObject(v.lab))
	for part, pod := range v.pods {
		if part != pods.Gateway {
			err = cmp.Or(err, endPod(ctx, v.Client, pod))
		}
	}
	return cmp.Or(err, removeFinalizer(ctx, v.Client, gateway, v1alpha1.FinalizerStopProof))
}

// reasonToStopKeeping returns why the kept runtime should now go, or stepPending. It also retries a failed export, with
// a backoff.
func (v *visit) reasonToStopKeeping(ctx context.Context) (outcome, error) {
	owner, err := v.ownerStatus(ctx)
	switch {
	case err != nil:
		return stepPending, err
	case owner == nil:
		return keepOwnerDeleted, nil
	case !pods.Keeps(v.pods[pods.Gateway]):
		return keepPodLost, nil
	case v.expired() || overKeepLimit(v.lab.Name, v.lab.Status.KeptUntil.Time, owner.Labs):
		return keepLimitReached, nil
	}
	retry := v.retryAsked()
	if exportFailed(&v.lab.Status) {
		if v.export(ctx, v.keptFiles); v.lab.Status.Export == nil {
			v.wakeIn(min(time.Second+v.waits.elapsed(v.Clock.Now(), v.lab, "export"), slowestExport))
			return stepPending, nil
		}
	}
	if retry || outcome(v.condition(v1alpha1.ConditionRuntimeKept).Reason) == keepExportFailed {
		return keepRetried, nil
	}
	return stepPending, nil
}

func (v *visit) keptFiles(ctx context.Context) (map[string][]byte, error) {
	identity, err := v.Links.Identity(v.lab, labapi.RoleManager)
	if err != nil {
		return nil, err
	}
	return labapi.KeptFiles(ctx, address(v.pods[pods.Gateway], pods.KeeperPort(v.RunnerPort)), identity)
}
