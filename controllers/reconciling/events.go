// Package reconciling holds what the reconcilers do alike: they emit events, and say when to come back.
package reconciling

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/log"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/run/runstatus"
)

// Announce logs it and emits an event if a run has started or ended. Call it once the new status is stored.
func Announce(ctx context.Context, recorder events.EventRecorder, owner runtime.Object, before, after *v1alpha1.RunStatus) {
	switch {
	case after.Run == nil:
	case before.Run == nil || before.Run.Number != after.Run.Number:
		message := fmt.Sprintf("run %d started", after.Run.Number)
		if before.Run != nil && !before.Phase.Final() {
			message += fmt.Sprintf("; run %d is cancelled", before.Run.Number)
		}
		log.FromContext(ctx).Info("Started a run", "run", after.Run.Number)
		Emit(recorder, owner, corev1.EventTypeNormal, v1alpha1.Cause{Reason: "RunStarted", Message: message})
	case after.Phase.Final() && !before.Phase.Final():
		eventType := corev1.EventTypeWarning
		if after.Phase == v1alpha1.PhasePassed {
			eventType = corev1.EventTypeNormal
		}
		log.FromContext(ctx).Info("Ended the run", "run", after.Run.Number, "phase", after.Phase, "reason", runstatus.CauseOf(after).Reason)
		Emit(recorder, owner, eventType, runstatus.CauseOf(after))
	}
}

// Emit records one event.
func Emit(recorder events.EventRecorder, object runtime.Object, eventType string, cause v1alpha1.Cause) {
	recorder.Eventf(object, nil, eventType, cause.Reason, "Run", "%s", runstatus.Cut(cause.Message, runstatus.LineBytes))
}
