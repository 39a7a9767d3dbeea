package leasestore

// The states in Counts.
const (
	StateWaiting     = "waiting"
	StateHeld        = "held"
	StateQuarantined = "quarantined"
)

// Counts counts labs by the kind of their credential and their state.
type Counts map[KindAndState]int

// KindAndState is a key of Counts.
type KindAndState struct{ Kind, State string }

// Counts returns the number of labs in each state.
func (b *Snapshot) Counts() Counts {
	counts := Counts{}
	for _, lease := range b.Leases {
		_, kind, _ := lease.Credential()
		switch {
		case lease.Quarantined():
			counts[KindAndState{kind, StateQuarantined}]++
		case lease.Waiting():
			counts[KindAndState{kind, StateWaiting}]++
		case len(lease.Locks) > 0:
			counts[KindAndState{kind, StateHeld}]++
		}
	}
	return counts
}
