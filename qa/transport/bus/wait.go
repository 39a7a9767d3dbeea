package bus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	defaultPollLimit = 100
	maxPollTimeoutMs = 30_000
	defaultWaitMs    = 5_000
)

var errWaitOver = errors.New("the wait is over")

// PollRequest is the input of Poll.
type PollRequest struct {
	AccountID string `json:"accountId,omitempty"`
	Cursor    int64  `json:"cursor,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
}

// Page is a run of events, and the cursor from which to ask for more.
type Page struct {
	Cursor    int64   `json:"cursor"`
	Events    []Event `json:"events"`
	Adopted   []int64 `json:"adoptedEventCursors"`
	Completed []int64 `json:"completedEventCursors"`
}

// Poll returns the events after a cursor, waiting up to TimeoutMs for the first. A cursor ahead of the bus starts from 0.
func (b *Bus) Poll(ctx context.Context, request PollRequest) (Page, error) {
	if request.Cursor > b.Snapshot().Cursor {
		request.Cursor = 0
	}
	account, limit := cmp.Or(request.AccountID, DefaultAccountID), cmp.Or(max(request.Limit, 0), defaultPollLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(min(request.TimeoutMs, maxPollTimeoutMs))*time.Millisecond, errWaitOver)
	defer cancel()
	var page Page
	err := b.Until(ctx, func(snapshot Snapshot) bool {
		events := slices.DeleteFunc(snapshot.Events, func(e Event) bool { return e.Cursor <= request.Cursor || e.AccountID != account })
		page = Page{Cursor: snapshot.Cursor, Events: events}
		if len(events) > limit {
			page = Page{Cursor: events[limit-1].Cursor, Events: events[:limit]}
		}
		return len(events) > 0
	})
	if err != nil && !errors.Is(err, errWaitOver) {
		return Page{}, err
	}
	page.Adopted, page.Completed = b.Reached(Adopted), b.Reached(Completed)
	return page, nil
}

// WaitRequest is the input of WaitFor. Kind is event-kind, message-text or thread-id.
type WaitRequest struct {
	AccountID    string    `json:"accountId,omitempty"`
	Kind         string    `json:"kind"`
	EventKind    EventKind `json:"eventKind,omitempty"`
	TextIncludes string    `json:"textIncludes,omitempty"`
	Direction    Direction `json:"direction,omitempty"`
	ThreadID     string    `json:"threadId,omitempty"`
	TimeoutMs    int64     `json:"timeoutMs,omitempty"`
}

// WaitFor returns the first Event, undeleted Message or Thread that matches, past ones included.
func (b *Bus) WaitFor(ctx context.Context, request WaitRequest) (any, error) {
	find, err := request.finder()
	if err != nil {
		return nil, err
	}
	timeoutMs := cmp.Or(request.TimeoutMs, defaultWaitMs)
	ctx, cancel := context.WithTimeoutCause(ctx, time.Duration(timeoutMs)*time.Millisecond,
		fmt.Errorf("timed out after %dms waiting for %s", timeoutMs, request.Kind))
	defer cancel()
	var match any
	err = b.Until(ctx, func(snapshot Snapshot) bool {
		match = find(snapshot)
		return match != nil
	})
	return match, err
}

// Check returns why the request names nothing to wait for, or nil.
func (r WaitRequest) Check() error {
	_, err := r.finder()
	return err
}

func (r WaitRequest) finder() (func(Snapshot) any, error) {
	account := cmp.Or(r.AccountID, DefaultAccountID)
	switch {
	case r.Kind == "event-kind" && r.EventKind != "":
		return func(s Snapshot) any {
			return first(s.Events, func(e Event) bool { return e.AccountID == account && e.Kind == r.EventKind })
		}, nil
	case r.Kind == "message-text" && r.TextIncludes != "":
		return func(s Snapshot) any {
			return first(s.Messages, func(m Message) bool {
				return m.AccountID == account && !m.Deleted && strings.Contains(m.Text, r.TextIncludes) &&
					(r.Direction == "" || m.Direction == r.Direction)
			})
		}, nil
	case r.Kind == "thread-id" && r.ThreadID != "":
		return func(s Snapshot) any {
			return first(s.Threads, func(t Thread) bool { return t.AccountID == account && t.ID == r.ThreadID })
		}, nil
	}
	return nil, fmt.Errorf("cannot wait for kind %q: use event-kind with eventKind, message-text with textIncludes, or thread-id with threadId", r.Kind)
}

func first[T any](items []T, matches func(T) bool) any {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}
