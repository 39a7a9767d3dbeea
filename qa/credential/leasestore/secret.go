package leasestore

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

const prefix = "clawqa.dev/"

// The labels of records.
const (
	// LabelRecord is on every record and says its type, so that one list gives a consistent view of all.
	LabelRecord = prefix + "ledger"
	// LabelLock is on every lock. Its value is the credential's kind.
	LabelLock = prefix + "lease"
)

const (
	typeRequest  = "claim"
	typeLock     = "lease"
	typeOverride = "override"
	typeUsage    = "usage"

	keyFormat = "format"
	keyRecord = "record"
	format    = "1"
)

// Stored identifies the version of the Secret that a record was read from. Only a new lock needs its Name set.
type Stored struct {
	Name    string
	UID     types.UID
	Version string
}

func (s *Stored) stored() *Stored { return s }

// Record is a *Request, a *Lock, an *Override or a *Usage.
type Record interface {
	stored() *Stored
	identify() (name string, labels map[string]string)
}

func (c *Request) identify() (string, map[string]string) {
	return RequestName(c.Holder.UID), map[string]string{LabelRecord: typeRequest}
}

func (l *Lock) identify() (string, map[string]string) {
	return l.Name, map[string]string{LabelRecord: typeLock, LabelLock: l.Kind}
}

func (o *Override) identify() (string, map[string]string) {
	return "clawqa-override-" + string(o.Holder.UID), map[string]string{LabelRecord: typeOverride}
}

func (u *Usage) identify() (string, map[string]string) {
	return "clawqa-usage-" + u.Kind, map[string]string{LabelRecord: typeUsage}
}

// Encode returns a record's Secret. It has no owner, since garbage collection must never free a credential,
// and it has the version that was read, so that an update is conflict-checked.
func Encode(namespace string, record Record) (*corev1.Secret, error) {
	name, labels := record.identify()
	data, err := json.Marshal(record)
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", name, err)
	}
	stored := record.stored()
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: stored.UID, ResourceVersion: stored.Version, Labels: labels},
		Data:       map[string][]byte{keyFormat: []byte(format), keyRecord: data},
	}, nil
}

// Decode reads a Secret into an empty record.
func Decode(secret *corev1.Secret, record Record) error {
	// The decoder's own error could quote a payload.
	if string(secret.Data[keyFormat]) != format || json.Unmarshal(secret.Data[keyRecord], record) != nil {
		return fmt.Errorf("the Secret %s is damaged, or a later clawqa wrote it", secret.Name)
	}
	Saved(secret, record)
	return nil
}

// Saved notes in a record that it is now stored as that Secret.
func Saved(secret *corev1.Secret, record Record) {
	*record.stored() = Stored{Name: secret.Name, UID: secret.UID, Version: secret.ResourceVersion}
}
