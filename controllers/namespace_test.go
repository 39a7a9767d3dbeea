//go:build envtest

package controllers_test

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (w *world) limitTo(hard corev1.ResourceList) {
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "quota"}, Spec: corev1.ResourceQuotaSpec{Hard: hard}}
	w.must(admin.Create(w.ctx, quota))
	w.await("the quota to count", func() bool { return admin.Get(w.ctx, w.key("quota"), quota) == nil && len(quota.Status.Used) > 0 })
}

func TestAQuotaThatFitsOneLabIsAQueue(t *testing.T) {
	// With room for three pods, the second lab gets one of its two.
	for _, pods := range []string{"2", "3"} {
		t.Run(pods, func(t *testing.T) {
			w := newWorld(t)
			w.limitTo(corev1.ResourceList{corev1.ResourcePods: resource.MustParse(pods)})
			w.options.Limits.Start = 7 * time.Second
			w.script = func(c call) labapi.Outcome {
				if c.number == 1 {
					time.Sleep(w.options.Limits.Start + time.Second)
				}
				return pass(c)
			}
			spec := specOf("a", "b", "c")
			spec.Isolation = v1alpha1.IsolationPerScenario
			w.startManager().apply(spec)
			w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed", "3 of 3")
		})
	}
}

func TestLimitsThatANamespaceDemandsNeedNoPatch(t *testing.T) {
	limitRange := func(w *world, item corev1.LimitRangeItem) {
		item.Type = corev1.LimitTypeContainer
		w.must(admin.Create(w.ctx, &corev1.LimitRange{
			ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "range"}, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{item}},
		}))
	}
	small := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("512Mi")}
	t.Run("a quota on limits", func(t *testing.T) {
		w := newWorld(t)
		w.limitTo(corev1.ResourceList{corev1.ResourceLimitsCPU: resource.MustParse("2"), corev1.ResourceLimitsMemory: resource.MustParse("5Gi")})
		w.startManager().apply(specOf("a"))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	})
	t.Run("a small default", func(t *testing.T) {
		w := newWorld(t)
		limitRange(w, corev1.LimitRangeItem{Default: small})
		w.startManager().apply(specOf("a"))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhasePassed, "Passed")
	})
	t.Run("a small maximum", func(t *testing.T) {
		w := newWorld(t)
		w.options.Limits.Start = time.Second
		limitRange(w, corev1.LimitRangeItem{Max: small})
		w.startManager().apply(specOf("a"))
		w.expect(w.finished(1).Status.RunStatus, v1alpha1.PhaseError, verdict.ReasonAdmissionRefused, "set spec.gateway.resources")
	})
}

func TestAPodThatCannotStartHasItsCauseInStatusAndFreesItsPlace(t *testing.T) {
	w := newWorld(t)
	w.options.MaxLabs, w.options.PullSecrets = 1, []string{"login"}
	w.node.waiting.Store(new("ContainerCreating"))
	w.startManager().apply(specOf("a"))
	w.await("both pods", func() bool { return len(w.node.podsCreated()) == 2 })
	var pod corev1.Pod
	w.must(admin.Get(w.ctx, w.key(w.node.podsCreated()[0]), &pod))
	if !strings.HasSuffix(pod.Name, "gateway") || len(pod.Spec.ImagePullSecrets) != 1 {
		t.Errorf("pod %s has the pull Secrets %v", pod.Name, pod.Spec.ImagePullSecrets)
	}
	w.must(admin.Create(w.ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "mount"}, Type: corev1.EventTypeWarning, Reason: "FailedMount", Message: "no ConfigMap",
		InvolvedObject: corev1.ObjectReference{Kind: "Pod", Namespace: w.namespace, Name: pod.Name, UID: pod.UID},
	}))
	w.awaitReason(verdict.ReasonContainerStuck)
	w.node.waiting.Store(nil)
	other := &v1alpha1.QASuite{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "other"}, Spec: specOf("b")}
	w.must(admin.Create(w.ctx, other))
	w.await("the other suite to pass", func() bool {
		return admin.Get(w.ctx, w.key("other"), other) == nil && other.Status.Phase == v1alpha1.PhasePassed
	})
}
