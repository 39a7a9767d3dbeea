package runstatus

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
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
func Next(owner metav1.Object, previous *v1alpha1.RunStatus, id string, defaults v1alpha1.Images, gateway v1alpha1.Gateway, now time.Time) v1alpha1.RunStatus {
	before := cmp.Or(previous.Run, &v1alpha1.Run{})
	status := v1alpha1.RunStatus{
		Run: &v1alpha1.Run{
			Number: before.Number + 1, ID: id, Images: ImagesFor(gateway, defaults),
			RerunAnnotation: cmp.Or(owner.GetAnnotations()[v1alpha1.AnnotationRerun], before.RerunAnnotation),
		},
		StartTime: &metav1.Time{Time: now},
		Labs:      previous.Labs,
	}
	Set(&status, v1alpha1.PhasePending, v1alpha1.Cause{Message: fmt.Sprintf("run %d is starting", status.Run.Number)}, now)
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
