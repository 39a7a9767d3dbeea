// Package brokertest is a Convex credential broker for tests, with a clock and faults that the test controls.
// It follows the published contract, and shares no wire format with the client.
package brokertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

// The secrets of the two roles, which double as markers to search output for.
const (
	CISecret         = "brokertest-ci-5d1c0e7a94b2"
	MaintainerSecret = "brokertest-maintainer-83f6a2c9e017"
)

// Broker is an http.Handler for a loopback server and an http.RoundTripper for use in process.
// It is safe for concurrent use.
type Broker struct {
	now func() time.Time

	mu         sync.Mutex
	rows       []*row
	leasesMade int
	calls      map[string]int
	faults     []Fault
	chaos      func(call string) Effect
}

type row struct {
	id, kind, note           string
	active                   bool
	payload                  json.RawMessage
	created, updated, leased int64
	lease                    *lease
}

type lease struct {
	owner, role, token           string
	acquired, heartbeat, expires int64
}

func (r *row) heldAt(now int64) bool { return r.lease != nil && r.lease.expires > now }

// New returns an empty broker that reads the time from now.
func New(now func() time.Time) *Broker { return &Broker{now: now, calls: map[string]int{}} }

// Env returns the variables that point a client at a broker on siteURL, with the role ci.
func Env(siteURL string) map[string]string {
	return map[string]string{
		convex.EnvSiteURL:                      siteURL,
		"OPENCLAW_QA_ALLOW_INSECURE_HTTP":      "1",
		"OPENCLAW_QA_CREDENTIAL_ROLE":          convex.RoleCI,
		"OPENCLAW_QA_CONVEX_SECRET_CI":         CISecret,
		"OPENCLAW_QA_CONVEX_SECRET_MAINTAINER": MaintainerSecret,
	}
}

// Client returns a client with the role ci that calls the broker in process. Each edit changes the default settings.
func (b *Broker) Client(edits ...func(*convex.Settings)) *convex.Client {
	env := Env("https://broker.invalid")
	settings, err := convex.SettingsFromEnv(func(name string) string { return env[name] })
	if err != nil {
		panic(err)
	}
	for _, edit := range edits {
		edit(&settings)
	}
	return convex.New(settings, b)
}

// Add stores a credential and returns its id.
func (b *Broker) Add(added credential.Credential) string {
	return b.AddJSON(added.Kind(), added.JSON())
}

// AddJSON stores a payload unchecked and returns its id.
func (b *Broker) AddJSON(kind string, payload []byte) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.insert(kind, payload).id
}

func (b *Broker) insert(kind string, payload []byte) *row {
	now := b.now().UnixMilli()
	added := &row{id: fmt.Sprintf("row%04d", len(b.rows)+1), kind: kind, active: true, payload: payload, created: now, updated: now}
	b.rows = append(b.rows, added)
	return added
}

func (b *Broker) find(id string) *row {
	if i := slices.IndexFunc(b.rows, func(r *row) bool { return r.id == id }); i >= 0 {
		return b.rows[i]
	}
	return nil
}

// Holders returns the owner of each unexpired lease, by credential id.
func (b *Broker) Holders() map[string]string {
	b.mu.Lock()
	defer b.mu.Unlock()
	holders := map[string]string{}
	for _, r := range b.rows {
		if r.heldAt(b.now().UnixMilli()) {
			holders[r.id] = r.lease.owner
		}
	}
	return holders
}

// Expire ends the lease on a row now, as if its TTL had passed.
func (b *Broker) Expire(id string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if r := b.find(id); r != nil && r.lease != nil {
		r.lease.expires = b.now().UnixMilli()
	}
}

// Calls returns how many requests were made to an endpoint, such as "acquire", those hit by a fault included.
func (b *Broker) Calls(call string) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.calls[call]
}
