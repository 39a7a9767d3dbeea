// Package bus is the record of a lab's conversation in the one shape that flows read, whatever the channel.
// Its inputs and results carry the JSON names of OpenClaw's scenario format.
package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/clawqa/clawqa/internal/wakeup"
)

// What the bus holds between two resets.
const (
	MaxEvents = 20_000
	MaxBytes  = 64 << 20
)

// ErrFull means that the bus refused a change for lack of room. It drops nothing to make room, since a
// check for silence or for duplicates would then pass on a partial record.
var ErrFull = errors.New("the conversation is too large to record")

// Bus is safe for concurrent use. Make one with New.
type Bus struct {
	// KeyByKind lets users write to conversations of different kinds that share an id. Set it before the first use.
	KeyByKind bool

	mu            sync.Mutex
	changed       wakeup.Signal
	cursor        int64
	conversations []Conversation
	threads       []Thread
	messages      []Message
	earlier       []Message
	events        []Event
	progress      map[string]Progress
	bytes         int
	overflow      error
	tamper        atomic.Pointer[Tamper]
}

// New returns an empty bus.
func New() *Bus { return &Bus{} }

// Snapshot returns everything since the last reset.
func (b *Bus) Snapshot() Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	return Snapshot{
		Cursor:        b.cursor,
		Conversations: list(b.conversations),
		Threads:       list(b.threads),
		Messages:      list(b.messages),
		Events:        list(b.events),
	}
}

// Cursor is that of the latest event.
func (b *Bus) Cursor() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.cursor
}

// Reset clears everything but the cursor, at once. Adapter.Reset waits for the Gateway first.
func (b *Bus) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.keepEarlier()
	b.conversations, b.threads, b.messages, b.events, b.progress, b.bytes = nil, nil, nil, nil, nil, 0
	b.changed.Announce()
}

// Err is ErrFull once the bus has refused a change. No verdict may rest on such a bus, so a reset does not clear it.
func (b *Bus) Err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.overflow
}

// Changed returns a channel that the next change closes. Take it before reading, so that no change is missed.
func (b *Bus) Changed() <-chan struct{} { return b.changed.Next() }

// Until calls done now and after each change. It returns nil once that is true, else Err or the cause of ctx's end.
func (b *Bus) Until(ctx context.Context, done func(Snapshot) bool) error {
	for {
		changed := b.Changed()
		if err := b.Err(); err != nil {
			return err
		}
		if done(b.Snapshot()) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// record appends an event, if there is room. The caller holds the lock, and makes its change only on success.
func (b *Bus) record(event Event) error {
	encoded, err := json.Marshal(event)
	if err != nil {
		return fmt.Errorf("record %s: %w", event.Kind, err)
	}
	defer b.changed.Announce()
	if len(b.events) >= MaxEvents || b.bytes+len(encoded) > MaxBytes {
		b.overflow = fmt.Errorf("%w: the limit is %d events and %d MiB between resets", ErrFull, MaxEvents, MaxBytes>>20)
		return b.overflow
	}
	b.bytes += len(encoded)
	b.cursor++
	event.Cursor = b.cursor
	b.events = append(b.events, event)
	return nil
}

// list copies items into a slice that is never nil, so that flows see [] and not null.
func list[T any](items []T) []T { return append(make([]T, 0, len(items)), items...) }

func last[T any](items []T, n int) []T { return slices.Clip(items[max(0, len(items)-n):]) }
