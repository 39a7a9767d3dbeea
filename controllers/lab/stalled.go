package lab

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// patience is how long a pod may be slow to start before its cause is looked for, and how often that is repeated.
const patience = 4 * time.Second

// +kubebuilder:rbac:groups="",resources=events,verbs=list

// stalled returns why a pod does not start, where its own status does not say, or nil.
func (v *visit) stalled(ctx context.Context, pod *corev1.Pod) *v1alpha1.Cause {
	if !v.overdue("start of "+pod.Name, patience) {
		return nil
	}
	v.wakeIn(patience)
	if pod.Spec.NodeName == "" && pod.Spec.SchedulerName != corev1.DefaultSchedulerName {
		return &v1alpha1.Cause{Reason: corev1.PodReasonUnschedulable, Message: fmt.Sprintf("pod %s has no node: no scheduler named %s has looked at it", pod.Name, pod.Spec.SchedulerName)}
	}
	// Only an event tells of a volume that cannot be mounted, or a sandbox that cannot be made.
	var events corev1.EventList
	if err := v.Reader.List(ctx, &events, client.InNamespace(pod.Namespace), client.MatchingFields{"involvedObject.uid": string(pod.UID)}); err != nil || len(events.Items) == 0 {
		return nil
	}
	latest := slices.MaxFunc(events.Items, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	if latest.Type != corev1.EventTypeWarning || latest.Reason == "FailedScheduling" {
		return nil
	}
	return &v1alpha1.Cause{Reason: verdict.ReasonContainerStuck, Message: fmt.Sprintf("pod %s cannot start: %s: %s", pod.Name, latest.Reason, latest.Message)}
}
