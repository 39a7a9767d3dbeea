package leasestore

// The states that a Census counts.
const (
	StateWaiting     = "waiting"
	StateHeld        = "held"
	StateQuarantined = "quarantined"
)

// Counts counts labs by the kind of their credential and their state.
type Counts map[KindAndState]int

// KindAndState is a key of a Census.
type KindAndState struct{ Kind, State string }

// Counts returns counts that later changes to the book leave alone.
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
