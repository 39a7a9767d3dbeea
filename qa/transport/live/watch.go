package live

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/transport/remote"
)

// maxFailures is how many reads in a row may fail. A read covers all that the earlier ones missed.
const maxFailures = 3

var (
	errStopped   = errors.New("it has stopped reading the room")
	errNoHistory = errors.New("it cannot see its own messages in the room: it needs the right to read the history")
)

// watch is the only reader of the room, so that no number of waits makes the driver read faster than its pace.
type watch struct {
	*adapter
	running context.Context
	stop    context.CancelFunc
	// syncs takes channels, each of which closes after a read that began later.
	syncs chan chan struct{}
	// earlier has the ids of the messages from before the lab, and present those of the bot's messages in the last
	// read.
	earlier, present map[string]bool
}

func (a *adapter) startWatch(ctx context.Context) (*watch, error) {
	messages, err := a.service.Read(ctx)
	if err != nil {
		return nil, err
	}
	w := &watch{adapter: a, syncs: make(chan chan struct{}), earlier: map[string]bool{}}
	for _, message := range messages {
		w.earlier[message.ID] = true
	}
	w.running, w.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer w.stop()
		if err := transport.Guarded(w.running, w.run); w.running.Err() == nil {
			a.Fail(err)
		}
	}()
	return w, nil
}

func (w *watch) run(ctx context.Context) error {
	var waiting []chan struct{}
	failures := 0
	for due := time.After(w.link.Pace.Poll); ; {
		select {
		case <-ctx.Done():
			return errStopped
		case done := <-w.syncs:
			waiting = append(waiting, done)
			continue
		case <-due:
		}
		err := w.read(ctx)
		due = time.After(w.link.Pace.Poll)
		if err != nil {
			if failures++; failures == maxFailures || errors.Is(err, transport.ErrNotApplied) {
				return err
			}
			continue
		}
		for _, done := range waiting {
			close(done)
		}
		waiting, failures = nil, 0
	}
}

func (w *watch) read(ctx context.Context) error {
	posted := w.fixtures.messageIDs()
	messages, err := w.service.Read(ctx)
	if err != nil {
		return err
	}
	// A service may answer with an empty room where it should refuse, and that would look like silence.
	kept := w.fixtures.messageIDs()
	posted = slices.DeleteFunc(posted, func(id string) bool { return !slices.Contains(kept, id) })
	if len(posted) > 0 && !slices.ContainsFunc(messages, func(m Message) bool { return slices.Contains(posted, m.ID) }) {
		return errNoHistory
	}
	_, sut := w.service.Accounts()
	present := map[string]bool{}
	for _, m := range messages {
		if m.Sender == sut && !w.earlier[m.ID] {
			present[m.ID] = true
			w.Saw(remote.Said{
				Ref: remote.Ref{Chat: room, ID: m.ID}, Kind: bus.Channel, Thread: m.Thread, ReplyTo: m.ReplyTo, Text: m.Text, Attachments: m.Attachments,
			})
		}
	}
	for id := range w.present {
		if !present[id] {
			w.SawDeletion(remote.Ref{Chat: room, ID: id})
		}
	}
	w.present = present
	return nil
}

func (w *watch) sync(ctx context.Context) error {
	done := make(chan struct{})
	for syncs := w.syncs; ; syncs = nil {
		select {
		case syncs <- done:
		case <-done:
			return nil
		case <-w.running.Done():
			return errStopped
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
