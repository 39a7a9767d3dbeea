package brokertest

import "slices"

// Effect is what goes wrong with one request.
type Effect int

// The effects. Those that say "commits" act on the request as usual first.
const (
	// None lets the request through.
	None Effect = iota
	// Unreachable refuses the connection. A loopback server can only close it, which a client cannot tell from DropReply.
	Unreachable
	// DropReply commits, then closes the connection.
	DropReply
	// Slow commits, then holds the reply back until the client gives up.
	Slow
	// Unavailable answers HTTP 503 with a proxy's page.
	Unavailable
	// BadGateway commits, then answers HTTP 502 with a proxy's page.
	BadGateway
	// InternalError answers with the broker's INTERNAL_ERROR, whose message repeats the request and its secret.
	InternalError
	// ShortChunk leaves out the last character of a chunk, and does nothing to other calls.
	ShortChunk
)

// Fault applies an effect to the next requests to an endpoint.
type Fault struct {
	// Call is the endpoint, such as "acquire" or "admin/list". Empty means any.
	Call   string
	Effect Effect
	// Times is how many requests it hits. Zero means all, until Heal.
	Times int
}

// Inject adds a fault. A request is hit by the earliest one that matches it.
func (b *Broker) Inject(fault Fault) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, fault)
}

// Chaos lets choose pick the effect of each request that no fault hits. Its calls never overlap, so it may use a
// seeded generator; it must not call the broker.
func (b *Broker) Chaos(choose func(call string) Effect) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.chaos = choose
}

// Heal ends all faults and chaos.
func (b *Broker) Heal() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults, b.chaos = nil, nil
}

func (b *Broker) nextEffect(call string) Effect {
	for i, fault := range b.faults {
		if fault.Call != "" && fault.Call != call {
			continue
		}
		if b.faults[i].Times--; fault.Times == 1 {
			b.faults = slices.Delete(b.faults, i, i+1)
		}
		return fault.Effect
	}
	if b.chaos != nil {
		return b.chaos(call)
	}
	return None
}
