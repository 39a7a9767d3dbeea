package runstatus

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Identify hashes what a run depends on. Upgrading the operator must start no run, so a new field of a spec
// has to be left out of its JSON while it has its default.
func Identify(parts ...any) (string, error) {
	data, err := json.Marshal(parts)
	if err != nil {
		return "", fmt.Errorf("identify the run: %w", err)
	}
	return Hash(string(data)), nil
}

// Hash returns 32 hex digits that stand for the text.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Superseded says whether the owner asks for a run other than the one in its status.
// Removing the rerun annotation asks for nothing.
func Superseded(owner metav1.Object, status *v1alpha1.RunStatus, id string) bool {
	token := owner.GetAnnotations()[v1alpha1.AnnotationRerun]
	return status.Run == nil || status.Run.ID != id || (token != "" && token != status.Run.RerunAnnotation)
}

// Next returns the status of the run that follows. It keeps the labs of earlier runs in view until they have gone.
func Next(owner metav1.Object, previous *v1alpha1.RunStatus, id string, defaults v1alpha1.Images, gateway v1alpha1.Gateway) v1alpha1.RunStatus {
	before := cmp.Or(previous.Run, &v1alpha1.Run{})
	status := v1alpha1.RunStatus{
		Run: &v1alpha1.Run{
			Number: before.Number + 1, ID: id, Images: ImagesFor(gateway, defaults),
			RerunAnnotation: cmp.Or(owner.GetAnnotations()[v1alpha1.AnnotationRerun], before.RerunAnnotation),
		},
		StartTime: new(metav1.Now()),
		Labs:      previous.Labs,
	}
	Set(&status, v1alpha1.PhasePending, v1alpha1.Cause{Message: fmt.Sprintf("run %d is starting", status.Run.Number)})
	return status
}

// ImagesFor returns the images, with those that a Gateway's settings name in their place.
func ImagesFor(gateway v1alpha1.Gateway, images v1alpha1.Images) v1alpha1.Images {
	images.Gateway, images.Plugins = cmp.Or(gateway.Image, images.Gateway), cmp.Or(gateway.PluginsImage, images.Plugins)
	return images
}

// Stop ends a run early. The first cause stands.
func Stop(status *v1alpha1.RunStatus, reason, message string) {
	if status.Run.Stop == nil {
		status.Run.Stop = &v1alpha1.Cause{Reason: reason, Message: Cut(message, MessageBytes)}
	}
}

// StopPhase is the verdict of work that a stop cut short.
func StopPhase(stop *v1alpha1.Cause) v1alpha1.Phase {
	if stop.Reason == verdict.ReasonCancelled || stop.Reason == verdict.ReasonFailFast {
		return v1alpha1.PhaseCancelled
	}
	return v1alpha1.PhaseError
}

// StopIfDue stops a run that was cancelled or has timed out, and otherwise returns the time that it has left.
// A paused run has no deadline, and gets its whole timeout again when it goes on.
func StopIfDue(owner metav1.Object, status *v1alpha1.RunStatus, timeout time.Duration, paused bool) time.Duration {
	run := status.Run
	if owner.GetAnnotations()[v1alpha1.AnnotationCancel] == strconv.FormatInt(run.Number, 10) {
		Stop(status, verdict.ReasonCancelled, "the run was cancelled")
	}
	if paused || run.Stop != nil {
		run.Deadline = nil
		return 0
	}
	// The API keeps whole seconds, so round up.
	run.Deadline = cmp.Or(run.Deadline, &metav1.Time{Time: time.Now().Add(timeout + time.Second).Truncate(time.Second)})
	left := time.Until(run.Deadline.Time)
	if left <= 0 {
		message := "the run reached its timeout of " + timeout.String() + waitingFor(status)
		if CauseOf(status).Reason == verdict.ReasonWaitingForCapacity {
			message += "; it was waiting for room under the manager's --max-labs"
		}
		Stop(status, verdict.ReasonTimedOut, message)
	}
	return max(left, 0)
}

// Progress describes a run that is under way. What holds up a lab takes over the reason.
func Progress(status *v1alpha1.RunStatus, summary string) v1alpha1.Cause {
	if stop := status.Run.Stop; stop != nil {
		return v1alpha1.Cause{Reason: "Stopping", Message: stop.Message}
	}
	if lab := heldUp(status); lab != nil {
		return v1alpha1.Cause{Reason: lab.Reason, Message: summary + waitingFor(status)}
	}
	return v1alpha1.Cause{Message: summary}
}

func heldUp(status *v1alpha1.RunStatus) *v1alpha1.LabSummary {
	for i, lab := range status.Labs {
		if lab.Phase == v1alpha1.LabPending && lab.Reason != "" {
			return &status.Labs[i]
		}
	}
	return nil
}

func waitingFor(status *v1alpha1.RunStatus) string {
	if lab := heldUp(status); lab != nil {
		return fmt.Sprintf("; lab %s is waiting: %s", lab.Name, lab.Message)
	}
	return ""
}
