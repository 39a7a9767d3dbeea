package dispatch

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
)

const maxSpans = 64

// noteSpan records when each of a lab's phases was first seen.
func noteSpan(status *v1alpha1.RunStatus, lab *v1alpha1.QALab, seen time.Time) {
	i := slices.IndexFunc(status.Spans, func(span v1alpha1.LabSpan) bool { return span.Name == lab.Name })
	if lab.Spec.FetchOnly || i < 0 && len(status.Spans) == maxSpans {
		return
	}
	now := new(metav1.NewMicroTime(seen))
	if i < 0 {
		i, status.Spans = len(status.Spans), append(status.Spans, v1alpha1.LabSpan{Name: lab.Name, Opened: metav1.NewMicroTime(lab.CreationTimestamp.Time)})
	}
	switch span := &status.Spans[i]; lab.Status.Phase {
	case v1alpha1.LabBooting:
		span.Booting = cmp.Or(span.Booting, now)
	case v1alpha1.LabTerminating:
		span.Ending = cmp.Or(span.Ending, now)
	case v1alpha1.LabTornDown, v1alpha1.LabKept, v1alpha1.LabQuarantined:
		span.Ended = cmp.Or(span.Ended, now)
	default:
	}
}
