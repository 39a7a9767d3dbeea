// Package leasestore defines the Secrets, in the operator's namespace, that say who may lease, who waits for and who
// holds each credential. The manager and `clawqa credentials` both read them.
//
// These Secrets outlive upgrades. Names, labels and JSON keys never change their meaning, and a new key must be safe
// for an older reader to drop; anything else needs a new format number. In the stored names, a Request is called a
// claim and a Lock is called a lease.
package leasestore

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/clawqa/clawqa/qa/verdict"
)

// The sources of credentials.
const (
	SourceSecret = "secret"
	SourcePool   = "pool"
	SourceConvex = "convex"
)

// Holder is a lab that waits for a credential or has one.
type Holder struct {
	Namespace string    `json:"namespace"`
	Lab       string    `json:"lab"`
	UID       types.UID `json:"uid"`
	// Owner is the lab's suite or scenario, such as QASuite/nightly.
	Owner string `json:"owner,omitempty"`
}

// HandOverState says which pod got a credential, and whether it has stopped. A request and each of its locks have a
// copy, so that deleting one of them does not free the account.
type HandOverState struct {
	// HandOver is written before the credential leaves the manager.
	HandOver *HandOver `json:"handOver,omitempty"`
	// StopProof is the kubelet's report, or an administrator's override, that every container that saw the credential
	// has stopped.
	StopProof string `json:"stopProof,omitempty"`
	// Quarantine is set once the proof is overdue.
	Quarantine *Quarantine `json:"quarantine,omitempty"`
}

// InUse says whether a process may still be using the credential.
func (c HandOverState) InUse() bool { return c.HandOver != nil && c.StopProof == "" }

// HandOver names the one pod that was given a credential.
type HandOver struct {
	Pod    string    `json:"pod"`
	PodUID types.UID `json:"podUID"`
	Node   string    `json:"node"`
}

// Quarantine says why a credential is withheld from everybody.
type Quarantine struct {
	Since  time.Time `json:"since"`
	Reason string    `json:"reason"`
}

// RequestPhase is how far a request has come.
type RequestPhase string

// The phases of a request. Locking goes back to Waiting if an account turns out to be taken.
const (
	Waiting  RequestPhase = "Waiting"
	Locking  RequestPhase = "Locking"
	Held     RequestPhase = "Held"
	Released RequestPhase = "Released"
)

// Request is a lab's place in the queue, and then its record of what it holds.
type Request struct {
	Stored `json:"-"`

	Holder Holder `json:"holder"`
	Kind   string `json:"kind"`
	Source string `json:"source"`
	// SecretName is the Secret in the holder's namespace, for SourceSecret.
	SecretName string `json:"secretName,omitempty"`
	// Position orders the queue, lowest first.
	Position int64        `json:"ticket"`
	Since    time.Time    `json:"since"`
	Phase    RequestPhase `json:"phase"`
	// Epoch counts the times that the request entered Locking. It owns only the locks made in the latest epoch.
	Epoch int64 `json:"grant,omitempty"`
	// Credential is the name of the pool entry or of the Secret, or the fingerprint of the broker's id.
	Credential string `json:"credential,omitempty"`
	// LockNames has the name of the lock for each of the credential's accounts, sorted.
	LockNames []string `json:"leases,omitempty"`
	// Payload is secret. It is here from the choice of a credential until the runner has it.
	Payload map[string]string `json:"payload,omitempty"`
	// Unanswered counts the calls to the broker that got no answer. Each may have leased a credential.
	Unanswered int          `json:"unanswered,omitempty"`
	Broker     *BrokerLease `json:"loan,omitempty"`
	// Failure says why the lab gets no credential, or can rely on its lease no longer.
	Failure *verdict.Failure `json:"failure,omitempty"`
	HandOverState
}

// BrokerLease is the broker's own lease on the credential.
type BrokerLease struct {
	CredentialID string `json:"credentialId"`
	OwnerID      string `json:"ownerId"`
	// Token is secret.
	Token string `json:"token"`
	TTLMs int64  `json:"ttlMs"`
}

// Owns reports whether a lock was made for this request in its present epoch.
func (c *Request) Owns(lock *Lock) bool {
	return c != nil && c.Phase != Waiting && lock.RequestUID == c.UID && lock.Epoch == c.Epoch
}

// Lock reserves one account. Whoever creates its Secret has the account, and it never expires.
type Lock struct {
	Stored `json:"-"`

	Holder     Holder    `json:"holder"`
	Kind       string    `json:"kind"`
	Source     string    `json:"source"`
	Credential string    `json:"credential"`
	RequestUID types.UID `json:"claim"`
	Epoch      int64     `json:"grant"`
	Since      time.Time `json:"since"`
	// Heartbeats rises with each heartbeat; for a broker's credential, only when the broker has said yes.
	Heartbeats int64 `json:"heartbeats"`
	// HeartbeatAt is for people. No decision compares it with another host's clock.
	HeartbeatAt time.Time `json:"heartbeatAt,omitzero"`
	HandOverState
}

// Override is an administrator's statement that a quarantined pod has stopped. Creating it asks the manager to release
// the lab's credential, and it stays as an audit record.
type Override struct {
	Stored `json:"-"`

	Holder     Holder    `json:"holder"`
	Kind       string    `json:"kind"`
	Credential string    `json:"credential"`
	HandOver   HandOver  `json:"handOver"`
	By         string    `json:"by"`
	Reason     string    `json:"reason"`
	At         time.Time `json:"at"`
}

// Usage says when the pool entries of one kind were last leased.
type Usage struct {
	Stored `json:"-"`

	Kind string `json:"kind"`
	// Entries holds the last use by the entry's name.
	Entries map[string]Use `json:"entries"`
}

// Use is the last lease of a pool entry.
type Use struct {
	// Turn orders the uses of one kind.
	Turn int64     `json:"turn"`
	At   time.Time `json:"at"`
}

// LockName returns the name of an account's lock, which is the same for every source.
func LockName(kind, account string) string {
	sum := sha256.Sum256([]byte(kind + "\x00" + account))
	return "clawqa-lease-" + hex.EncodeToString(sum[:16])
}

// RequestName returns the name of a lab's request.
func RequestName(lab types.UID) string { return "clawqa-claim-" + string(lab) }
