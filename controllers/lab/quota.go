package lab

import (
	"context"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/verdict"
)

// turnRetry is about as long as a lab takes to make its objects. A worker that waited instead would be lost to other namespaces.
const turnRetry = 30 * time.Millisecond

// turn lets the labs of a namespace make their objects one after another. Two that each had a part of theirs could
// fill a quota, and wait for each other for ever.
type turn struct {
	sync.Mutex
	// halfMade names the lab that a quota has stopped, which gets the next room.
	halfMade string
}

// provisionInTurn provisions the lab, unless another waits for the namespace's quota.
func (v *visit) provisionInTurn(ctx context.Context) error {
	found, _ := v.turns.LoadOrStore(v.lab.Namespace, &turn{})
	current := found.(*turn)
	if !current.TryLock() {
		v.wakeIn(turnRetry)
		return nil
	}
	defer current.Unlock()
	if first := current.halfMade; first != "" && first != v.lab.Name && len(v.lab.Status.Pods) == 0 && v.stillWaits(ctx, first) {
		v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{Reason: verdict.ReasonWaitingForQuota, Message: "the namespace's quota is full, and lab " + first + " is next"})
		v.wakeIn(refusalRetry)
		return nil
	}
	err := v.provision(ctx)
	if current.halfMade = ""; v.overQuota {
		current.halfMade = v.lab.Name
	}
	return err
}

func (v *visit) stillWaits(ctx context.Context, name string) bool {
	var other v1alpha1.QALab
	err := v.Client.Get(ctx, client.ObjectKey{Namespace: v.lab.Namespace, Name: name}, &other)
	return err == nil && other.DeletionTimestamp == nil && other.Status.Failure == nil
}

// waitsForQuota says whether a refusal is a quota's that will have room once other labs have ended.
func (v *visit) waitsForQuota(ctx context.Context, refusal error) bool {
	if v.overQuota = strings.Contains(refusal.Error(), "exceeded quota"); !v.overQuota {
		return false
	}
	var others corev1.PodList
	_ = v.Client.List(ctx, &others, client.InNamespace(v.lab.Namespace), client.UnsafeDisableDeepCopy) // With no list, the start deadline applies.
	for _, pod := range others.Items {
		// An upload pod outlasts the labs of its run.
		if pod.Labels[v1alpha1.LabelLab] != v.lab.Name && pod.Labels[v1alpha1.LabelPod] != pods.Bucket {
			return true
		}
	}
	return false
}
