package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/clawqa/clawqa/internal/wakeup"
)

// maxUnreadBytes bounds the journal, which the Gateway's agent can write to by calling the server.
const maxUnreadBytes = 64 << 20

// The types of event that the server adds to Crabline's own, which hold a request but not its answer.
const (
	// Request is an HTTP request of the Gateway's that has just arrived.
	Request = "request"
	// Answer is such a request with Crabline's successful answer, before the Gateway has that.
	Answer = "answer"
	// Pushed is a message on a WebSocket or an event stream that has reached the Gateway.
	Pushed = "pushed"
	// Webhook is a request of Crabline's that is meant for the Gateway, which only the runner can reach.
	Webhook = "webhook"
	// Recorded is Crabline's name for its record of something that a client did.
	Recorded = "api"
)

// Event is one thing that passed between Crabline and the Gateway.
type Event struct {
	Type     string          `json:"type"`
	Method   string          `json:"method,omitempty"`
	Path     string          `json:"path,omitempty"`
	Header   http.Header     `json:"header,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
	Answer   json.RawMessage `json:"answer,omitempty"`
	Accepted bool            `json:"accepted,omitempty"`
	// Signed is a webhook's body, byte for byte.
	Signed []byte `json:"signed,omitempty"`
}

func (e Event) size() int { return 200 + len(e.Path) + len(e.Body) + len(e.Answer) + len(e.Signed) }

// journal numbers events from 0, and keeps each until its one reader asks for later ones.
type journal struct {
	mu      sync.Mutex
	first   int
	unread  []Event
	bytes   int
	err     error
	changed wakeup.Signal
}

func (j *journal) change(edit func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.err != nil {
		return
	}
	edit()
	j.changed.Announce()
}

func (j *journal) add(event Event) {
	j.change(func() {
		j.unread = append(j.unread, event)
		if j.bytes += event.size(); j.bytes > maxUnreadBytes {
			j.err = fmt.Errorf("more than %d MiB of events are unread", maxUnreadBytes>>20)
		}
	})
}

// end says why no more events will come.
func (j *journal) end(err error) { j.change(func() { j.err = err }) }

// length counts every event so far.
func (j *journal) length() (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.first + len(j.unread), j.err
}

// read waits for the events from a number on, and returns none if ctx ends first.
func (j *journal) read(ctx context.Context, from int) ([]Event, error) {
	for {
		events, changed, err := j.take(from)
		if len(events) > 0 {
			return events, nil
		}
		if err != nil {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, nil
		case <-changed:
		}
	}
}

func (j *journal) take(from int) ([]Event, <-chan struct{}, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	seen := from - j.first
	if seen < 0 || seen > len(j.unread) {
		return nil, nil, fmt.Errorf("the journal holds events %d to %d, and not %d", j.first, j.first+len(j.unread), from)
	}
	for _, event := range j.unread[:seen] {
		j.bytes -= event.size()
	}
	j.first, j.unread = from, slices.Delete(j.unread, 0, seen)
	return slices.Clone(j.unread), j.changed.Next(), j.err
}
