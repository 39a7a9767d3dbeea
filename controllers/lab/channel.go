package lab

import (
	"cmp"
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/controllers/pods"
	"github.com/clawqa/clawqa/qa/verdict"
)

// holdsChannel reports whether the lab may use its channel, and otherwise puts the lab that it waits for in the status.
// A channel that is not isolated serves one lab of a namespace at a time, oldest first. A waiting lab has neither a
// lease nor a pod.
func (v *visit) holdsChannel(ctx context.Context) (bool, error) {
	channel := pods.SharedChannel(v.lab)
	if channel == "" || v.lab.Status.Channel != "" {
		return true, nil
	}
	// Only the leader reconciles, so with this mutex no other lab can take the channel between the list and the write.
	v.channels.Lock()
	defer v.channels.Unlock()
	for _, reader := range []client.Reader{v.Client, v.Reader} {
		var labs v1alpha1.QALabList
		if err := reader.List(ctx, &labs, client.InNamespace(v.lab.Namespace)); err != nil {
			return false, fmt.Errorf("list the labs on channel %s: %w", channel, err)
		}
		if other := labAhead(v.lab, channel, labs.Items); other != "" {
			v.setPhase(v1alpha1.LabPending, v1alpha1.Cause{Reason: verdict.ReasonWaitingForChannel, Message: fmt.Sprintf(
				"labs on channel %s run one at a time, and lab %s comes first", channel, other)})
			v.wakeIn(refusalRetry)
			return false, nil
		}
	}
	taken := v.lab.DeepCopy()
	taken.Status.Channel, taken.Status.Cause = channel, v1alpha1.Cause{}
	if err := v.Client.Status().Update(ctx, taken); err != nil {
		return false, fmt.Errorf("take channel %s: %w", channel, err)
	}
	*v.lab = *taken
	return true, nil
}

// labAhead returns the name of the lab that holds the channel, or else of one that has waited longer for it, or "".
func labAhead(lab *v1alpha1.QALab, channel string, labs []v1alpha1.QALab) (name string) {
	for i := range labs {
		other := &labs[i]
		switch phase := other.Status.Phase; {
		case other.UID == lab.UID || phase == v1alpha1.LabTornDown || phase == v1alpha1.LabKept:
		case other.Status.Channel == channel:
			return other.Name
		case other.DeletionTimestamp == nil && other.Status.Reason == verdict.ReasonWaitingForChannel && pods.SharedChannel(other) == channel &&
			cmp.Or(other.CreationTimestamp.Compare(lab.CreationTimestamp.Time), cmp.Compare(other.Name, lab.Name)) < 0:
			name = other.Name
		}
	}
	return name
}
