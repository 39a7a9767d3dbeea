package convex

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/clawqa/clawqa/qa/credential"
)

// Handle identifies a lease at the broker. It is all that a heartbeat or a release needs, even in another process.
type Handle struct {
	Kind, OwnerID, CredentialID string
	Token                       credential.Hidden
}

// Acquired is a new lease. Whoever gets one must release it, even if its payload proves unusable.
type Acquired struct {
	Handle Handle
	// TTL and HeartbeatInterval are the broker's where it states them, and otherwise those asked for.
	TTL, HeartbeatInterval time.Duration
	// Payload is unchecked JSON of at most 1 MiB, which may only point at chunks. Client.Credential reads it.
	Payload credential.Hidden
}

// Acquire asks once for a credential. An empty ownerID means that of the settings.
// It is not idempotent: after an error, Attempts.Next says whether and when to call it again.
func (c *Client) Acquire(ctx context.Context, kind, ownerID string) (Acquired, error) {
	ownerID = cmp.Or(ownerID, c.settings.OwnerID)
	var reply struct {
		CredentialID, LeaseToken string
		// The rest is read loosely: a lease with an id and a token must reach the caller, to be released.
		Payload                         json.RawMessage
		LeaseTTLMs, HeartbeatIntervalMs any
	}
	err := c.do(ctx, call{path: "acquire", reply: &reply, request: map[string]any{
		"kind": kind, "ownerId": ownerID, "actorRole": c.settings.Role,
		"leaseTtlMs": c.settings.LeaseTTL.Milliseconds(), "heartbeatIntervalMs": c.settings.HeartbeatInterval.Milliseconds(),
	}})
	if err != nil {
		return Acquired{}, err
	}
	if reply.CredentialID == "" || reply.LeaseToken == "" {
		return Acquired{}, &Error{Call: "acquire", Message: "the reply lacks credentialId or leaseToken", MayHaveArrived: true}
	}
	return Acquired{
		Handle:            Handle{Kind: kind, OwnerID: ownerID, CredentialID: reply.CredentialID, Token: credential.Hide(reply.LeaseToken)},
		TTL:               milliseconds(reply.LeaseTTLMs, c.settings.LeaseTTL),
		HeartbeatInterval: milliseconds(reply.HeartbeatIntervalMs, c.settings.HeartbeatInterval),
		Payload:           credential.Hide(string(reply.Payload)),
	}, nil
}

// Heartbeat moves the lease's expiry to ttl from now; zero means the TTL of the settings.
// After an error that is not transient, the lease must be taken as lost.
func (c *Client) Heartbeat(ctx context.Context, handle Handle, ttl time.Duration) error {
	heartbeat := c.leaseCall("heartbeat", handle)
	heartbeat.request["leaseTtlMs"] = cmp.Or(ttl, c.settings.LeaseTTL).Milliseconds()
	return c.do(ctx, heartbeat)
}

// Release ends the lease. It may be repeated, and never frees another holder's: see NothingToRelease.
func (c *Client) Release(ctx context.Context, handle Handle) error {
	return c.do(ctx, c.leaseCall("release", handle))
}

func (c *Client) leaseCall(path string, handle Handle) call {
	return call{path: path, secrets: []string{handle.Token.Reveal()}, request: map[string]any{
		"kind": handle.Kind, "ownerId": handle.OwnerID, "actorRole": c.settings.Role,
		"credentialId": handle.CredentialID, "leaseToken": handle.Token.Reveal(),
	}}
}
