package brokertest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"unicode/utf16"
)

// ChunkUnits is the longest payload that is sent whole, and the length of a chunk, in UTF-16 units.
const ChunkUnits = 256_000

// chunk is a slice of a JavaScript string, which may start or end in the middle of a surrogate pair.
type chunk []uint16

func (c chunk) MarshalJSON() ([]byte, error) {
	text := []byte{'"'}
	for _, unit := range c {
		if unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\' {
			text = append(text, byte(unit))
		} else {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return append(text, '"'), nil
}

// chunks returns none for a payload that is sent whole.
func (r *row) chunks() (chunks []chunk, units int) {
	text := chunk(utf16.Encode([]rune(string(r.payload))))
	if len(text) <= ChunkUnits {
		return nil, len(text)
	}
	return slices.Collect(slices.Chunk(text, ChunkUnits)), len(text)
}

func leaseTTL(request object) (int64, bool) {
	return request.number("leaseTtlMs", 1_200_000, 30_000, 7_200_000)
}

func (b *Broker) acquire(request object, now int64) object {
	ttl, ttlFits := leaseTTL(request)
	interval, intervalFits := request.number("heartbeatIntervalMs", 30_000, 5_000, 300_000)
	if !ttlFits {
		return refusal("INVALID_LEASE_TTL")
	}
	if !intervalFits {
		return refusal("INVALID_HEARTBEAT_INTERVAL")
	}
	var chosen *row
	for _, r := range b.rows {
		if r.kind == request.text("kind") && r.active && !r.heldAt(now) && (chosen == nil || r.leased < chosen.leased) {
			chosen = r
		}
	}
	if chosen == nil {
		reply := refusal("POOL_EXHAUSTED")
		reply["retryAfterMs"] = 2000
		return reply
	}
	b.leasesMade++
	token := fmt.Sprintf("brokertest-lease-%.12x", sha256.Sum256(fmt.Append(nil, b.leasesMade)))
	chosen.leased, chosen.updated = now, now
	chosen.lease = &lease{owner: request.text("ownerId"), role: request.text("actorRole"), token: token, acquired: now, heartbeat: now, expires: now + ttl}
	reply := object{"credentialId": chosen.id, "leaseToken": token, "payload": chosen.payload, "leaseTtlMs": ttl, "heartbeatIntervalMs": interval}
	if chunks, units := chosen.chunks(); chunks != nil {
		reply["payload"] = object{"__openclawQaCredentialPayloadChunksV1": true, "byteLength": units, "chunkCount": len(chunks)}
	}
	return reply
}

// named returns the row that a request names, or the refusal.
func (b *Broker) named(request object) (*row, object) {
	switch r := b.find(request.text("credentialId")); {
	case r == nil:
		return nil, refusal("CREDENTIAL_NOT_FOUND")
	case r.kind != request.text("kind"):
		return nil, refusal("KIND_MISMATCH")
	default:
		return r, nil
	}
}

func (l *lease) ownedBy(request object) bool {
	return l.owner == request.text("ownerId") && l.token == request.text("leaseToken")
}

func (b *Broker) chunk(request object, now int64) object {
	r, refused := b.named(request)
	switch {
	case refused != nil:
		return refused
	case !r.active:
		return refusal("CREDENTIAL_DISABLED")
	case !r.heldAt(now):
		return refusal("LEASE_NOT_FOUND")
	case !r.lease.ownedBy(request):
		return refusal("LEASE_NOT_OWNER")
	case r.lease.role != request.text("actorRole"):
		return refusal("AUTH_ROLE_MISMATCH")
	}
	chunks, _ := r.chunks()
	if chunks == nil {
		return refusal("PAYLOAD_NOT_CHUNKED")
	}
	index, fits := request.number("index", 0, 0, int64(len(chunks)-1))
	if !fits {
		return refusal("INVALID_CHUNK_INDEX")
	}
	return object{"index": index, "data": chunks[index]}
}

func (b *Broker) heartbeat(request object, now int64) object {
	ttl, fits := leaseTTL(request)
	r, refused := b.named(request)
	switch {
	case !fits:
		return refusal("INVALID_LEASE_TTL")
	case refused != nil:
		return refused
	case !r.active:
		return refusal("CREDENTIAL_DISABLED")
	case r.lease == nil:
		return refusal("LEASE_NOT_FOUND")
	case !r.lease.ownedBy(request):
		return refusal("LEASE_NOT_OWNER")
	case !r.heldAt(now):
		return refusal("LEASE_EXPIRED")
	}
	r.lease.heartbeat, r.lease.expires, r.updated = now, now+ttl, now
	return object{}
}

func (b *Broker) release(request object, now int64) object {
	r, refused := b.named(request)
	switch {
	case refused != nil:
		return refused
	case r.lease != nil && !r.lease.ownedBy(request):
		return refusal("LEASE_NOT_OWNER")
	case r.lease != nil:
		r.lease, r.updated = nil, now
	}
	return object{}
}
