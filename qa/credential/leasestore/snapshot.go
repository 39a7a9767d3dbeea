package leasestore

import (
	"cmp"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Snapshot holds all the records at one moment.
type Snapshot struct {
	// Leases has an entry for each lab with a request or a lock, in the order of the queue.
	Leases []*Lease
	// Locks holds every lock by its name.
	Locks map[string]*Lock
	// Overrides are by the UID of the lab.
	Overrides map[types.UID]*Override
	// Usage is by kind.
	Usage map[string]*Usage
	// Unreadable names the records that could not be decoded. An account whose lock is among them stays locked.
	Unreadable []string
}

// Lease holds the records of one lab, which waits for a credential or holds one.
type Lease struct {
	Holder Holder
	// Request is nil if only locks are left.
	Request *Request
	Locks   []*Lock
}

// Read decodes the Secrets that have LabelRecord.
func Read(secrets []corev1.Secret) *Snapshot {
	snapshot := &Snapshot{Locks: map[string]*Lock{}, Overrides: map[types.UID]*Override{}, Usage: map[string]*Usage{}}
	byLab := map[types.UID]*Lease{}
	lease := func(holder Holder) *Lease {
		if byLab[holder.UID] == nil {
			byLab[holder.UID] = &Lease{Holder: holder}
			snapshot.Leases = append(snapshot.Leases, byLab[holder.UID])
		}
		return byLab[holder.UID]
	}
	for i := range secrets {
		secret := &secrets[i]
		switch record := decode(secret).(type) {
		case *Request:
			lease(record.Holder).Request = record
		case *Lock:
			snapshot.Locks[secret.Name] = record
			t := lease(record.Holder)
			t.Locks = append(t.Locks, record)
		case *Override:
			snapshot.Overrides[record.Holder.UID] = record
		case *Usage:
			snapshot.Usage[record.Kind] = record
		default:
			snapshot.Unreadable = append(snapshot.Unreadable, secret.Name)
		}
	}
	slices.SortFunc(snapshot.Leases, func(a, b *Lease) int {
		return cmp.Or(cmp.Compare(a.position(), b.position()), cmp.Compare(a.Holder.UID, b.Holder.UID))
	})
	return snapshot
}

func decode(secret *corev1.Secret) (record Record) {
	switch secret.Labels[LabelRecord] {
	case typeRequest:
		record = &Request{}
	case typeLock:
		record = &Lock{}
	case typeOverride:
		record = &Override{}
	case typeUsage:
		record = &Usage{}
	}
	if record == nil || Decode(secret, record) != nil {
		return nil
	}
	return record
}

// Of returns a lab's lease, which is empty if the lab has no records.
func (b *Snapshot) Of(lab types.UID) *Lease {
	if i := slices.IndexFunc(b.Leases, func(t *Lease) bool { return t.Holder.UID == lab }); i >= 0 {
		return b.Leases[i]
	}
	return &Lease{Holder: Holder{UID: lab}}
}

func (t *Lease) position() int64 {
	if t.Request == nil {
		return 0
	}
	return t.Request.Position
}

// HandOverState returns the request's copy, or a lock's if the request has none or has been deleted.
func (t *Lease) HandOverState() HandOverState {
	if t.Request != nil && t.Request.HandOver != nil {
		return t.Request.HandOverState
	}
	var state HandOverState
	for _, lock := range t.Locks {
		if lock.HandOver != nil && !state.InUse() {
			state = lock.HandOverState
		}
	}
	return state
}

// Quarantined says whether only a late proof or an Override can free the credential.
func (t *Lease) Quarantined() bool {
	state := t.HandOverState()
	return state.InUse() && state.Quarantine != nil
}

// Waiting says whether the lab is in the queue.
func (t *Lease) Waiting() bool {
	return t.Request != nil && t.Request.Failure == nil && (t.Request.Phase == Waiting || t.Request.Phase == Locking)
}

// Credential says what the lab has or asks for. The name is empty until one is chosen.
func (t *Lease) Credential() (source, kind, name string) {
	switch {
	case t.Request != nil:
		return t.Request.Source, t.Request.Kind, t.Request.Credential
	case len(t.Locks) > 0:
		return t.Locks[0].Source, t.Locks[0].Kind, t.Locks[0].Credential
	}
	return "", "", ""
}

// Override returns the record to create so that the manager ends the quarantine, as it does at its next heartbeat.
// It is good for this hand-over only, so it can never free a later holder's lease.
func (t *Lease) Override(by, reason string, now time.Time) (*Override, error) {
	if !t.Quarantined() {
		return nil, errors.New("the credential is not quarantined")
	}
	_, kind, name := t.Credential()
	return &Override{Holder: t.Holder, Kind: kind, Credential: name, HandOver: *t.HandOverState().HandOver, By: by, Reason: reason, At: now}, nil
}
