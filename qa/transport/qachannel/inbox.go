package qachannel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/internal/wakeup"
	"github.com/clawqa/clawqa/qa/transport/bus"
)

// inbox follows each injected message from the moment it is said until the Gateway has finished with it.
// A message is offered until the plugin takes it, so a restart loses none, and it can be taken only once.
type inbox struct {
	state *bus.Bus

	mu      sync.Mutex
	changed wakeup.Signal
	lastSeq int64
	open    []delivery
}

type delivery struct {
	Seq     int64       `json:"seq"`
	Message bus.Message `json:"message"`
	Overlap bool        `json:"overlap"`
	account string
	// takenBy is the Gateway process that is working on the message.
	takenBy string
}

func (d delivery) waiting() bool { return d.takenBy == "" }

func newInbox(state *bus.Bus) *inbox { return &inbox{state: state} }

func (in *inbox) add(inbound bus.Inbound) (message bus.Message, err error) {
	in.update(func() {
		if message, err = in.state.AddInbound(inbound); err == nil {
			in.lastSeq++
			in.open = append(in.open, delivery{Seq: in.lastSeq, Message: message, Overlap: inbound.Overlap, account: cmp.Or(inbound.On, bus.DefaultAccountID)})
		}
	})
	return message, err
}

// connect drops the messages that earlier Gateway processes took and never finished.
func (in *inbox) connect(process string) {
	in.update(func() {
		in.open = slices.DeleteFunc(in.open, func(d delivery) bool { return !d.waiting() && d.takenBy != process })
	})
}

// offer waits for an account's untaken messages after a sequence number. It returns none if ctx ends first.
func (in *inbox) offer(ctx context.Context, account string, after int64) []delivery {
	offered := []delivery{}
	in.until(ctx, func() bool {
		for _, d := range in.open {
			if d.waiting() && d.Seq > after && d.account == cmp.Or(account, bus.DefaultAccountID) {
				offered = append(offered, d)
			}
		}
		return len(offered) > 0
	})
	return offered
}

// take reports whether the message was still there for the taking.
func (in *inbox) take(messageID, process string) (taken bool) {
	in.update(func() {
		if i := slices.IndexFunc(in.open, func(d delivery) bool { return d.Message.ID == messageID && d.waiting() }); i >= 0 {
			in.open[i].takenBy, taken = process, true
			in.state.Advance(messageID, bus.Adopted)
		}
	})
	return taken
}

func (in *inbox) finish(messageID string) {
	in.update(func() {
		in.open = slices.DeleteFunc(in.open, func(d delivery) bool { return d.Message.ID == messageID })
		in.state.Advance(messageID, bus.Completed)
	})
}

func (in *inbox) waitTaken(ctx context.Context) error {
	return in.waitForNone(ctx, "taken", delivery.waiting)
}

func (in *inbox) waitFinished(ctx context.Context) error {
	return in.waitForNone(ctx, "finished with", func(delivery) bool { return true })
}

func (in *inbox) waitForNone(ctx context.Context, verb string, pending func(delivery) bool) error {
	var oldest bus.Message
	if in.until(ctx, func() bool {
		i := slices.IndexFunc(in.open, pending)
		if i >= 0 {
			oldest = in.open[i].Message
		}
		return i < 0
	}) {
		return in.state.Err()
	}
	return fmt.Errorf("the Gateway has not %s message %s in conversation %q: %w", verb, oldest.ID, oldest.Conversation.ID, context.Cause(ctx))
}

// until runs done under the lock, now and after each change, and reports whether it held before ctx ended.
func (in *inbox) until(ctx context.Context, done func() bool) bool {
	for {
		stateChanged := in.state.Changed()
		in.mu.Lock()
		in.dropWithdrawn()
		held, changed := done(), in.changed.Next()
		in.mu.Unlock()
		if held {
			return true
		}
		select {
		case <-changed:
		case <-stateChanged:
		case <-ctx.Done():
			return false
		}
	}
}

func (in *inbox) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.dropWithdrawn()
	change()
	in.changed.Announce()
}

// dropWithdrawn drops the untaken messages that a reset of the bus has cleared. A turn in flight stays open.
// A reset clears all before it, so the first message that is still on the bus ends the search.
func (in *inbox) dropWithdrawn() {
	survivorSeen := false
	in.open = slices.DeleteFunc(in.open, func(d delivery) bool {
		if survivorSeen || !d.waiting() {
			return false
		}
		_, err := in.state.Read(bus.MessageRef{MessageID: d.Message.ID})
		survivorSeen = err == nil
		return !survivorSeen
	})
}
