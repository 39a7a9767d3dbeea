package lease

import "github.com/clawqa/clawqa/qa/credential/leasestore"

// action is what a round of heartbeats does with one lease.
type action int

const (
	actionHeartbeat action = iota
	actionQuarantine
	actionRelease
)

// nextAction never releases a credential that a pod may still be using, whatever has become of its lab.
func nextAction(lease *leasestore.Lease, labGone bool) action {
	state := lease.HandOverState()
	switch {
	case state.InUse() && labGone:
		return actionQuarantine
	case state.InUse():
		return actionHeartbeat
	case labGone || lease.Request == nil || lease.Request.Phase == leasestore.Released || state.StopProof != "":
		return actionRelease
	}
	return actionHeartbeat
}
