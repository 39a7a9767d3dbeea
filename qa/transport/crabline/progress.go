package crabline

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/internal/wakeup"
)

// progress tracks how many of the server's events the adapter has read, and which messages the Gateway has received.
type progress struct {
	mu     sync.Mutex
	events int
	// waiting holds the ids of the messages that were sent. One may be taken before its id is known here.
	waiting []string
	taken   map[string]bool
	// offered holds the messages in the answer to the Gateway's last poll.
	offered []string
	changed wakeup.Signal
}

func newProgress() *progress {
	return &progress{taken: map[string]bool{}}
}

func (p *progress) change(edit func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	edit()
	p.waiting = slices.DeleteFunc(p.waiting, func(id string) bool { return p.taken[id] })
	p.changed.Announce()
}

func (p *progress) observed(events int) { p.change(func() { p.events = events }) }
func (p *progress) sent(id string)      { p.change(func() { p.waiting = append(p.waiting, id) }) }
func (p *progress) took(id string)      { p.change(func() { p.taken[id] = true }) }

// offer notes a message in the answer to a poll. It counts as taken only once the Gateway polls again.
func (p *progress) offer(id string) { p.change(func() { p.offered = append(p.offered, id) }) }

func (p *progress) polled() {
	p.change(func() {
		for _, id := range p.offered {
			p.taken[id] = true
		}
		p.offered = nil
	})
}

func (p *progress) waitObserved(ctx context.Context, events int) error {
	return p.until(ctx, func() bool { return p.events >= events })
}

func (p *progress) waitTaken(ctx context.Context) error {
	if err := p.until(ctx, func() bool { return len(p.waiting) == 0 }); err != nil {
		return fmt.Errorf("the Crabline server has not seen the Gateway take every message: %w", err)
	}
	return nil
}

func (p *progress) until(ctx context.Context, holds func() bool) error {
	for {
		p.mu.Lock()
		done, changed := holds(), p.changed.Next()
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-changed:
		}
	}
}
