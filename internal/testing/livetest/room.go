// Package livetest holds every live driver to one standard. A test puts its service's protocol in front of a Room.
package livetest

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
)

// Account is who said something.
type Account int

// The accounts in a Room. The first two have these numbers in Credential too.
const (
	Driver Account = iota + 1
	SUT
	Stranger
)

// Message is numbered from 1. Thread is the number of the message that starts its thread, or 0.
type Message struct {
	ID, Thread      int
	From            Account
	Text            string
	Edited, Deleted bool
}

// Op is a kind of request.
type Op int

// The kinds of request. All that is not a read of the room, a post or a deletion is Other.
const (
	Other Op = iota
	Read
	Post
	Delete
)

// Fault is how a server meets a request of the driver's.
type Fault int

// The faults. After Dropped and Broken the request has had its effect.
const (
	None Fault = iota
	// Revoked refuses the token, and quotes it as a careless server might.
	Revoked
	// Limited names a wait of at most a second, and Banned one of an hour.
	Limited
	Banned
	// Hung never answers, Dropped cuts the connection, and Broken answers with a fault of the server's.
	Hung
	Dropped
	Broken
)

// Room is a chat room with a supply of faults. The zero value is ready to use.
type Room struct {
	mu       sync.Mutex
	messages []Message
	changes  []Message
	next     map[Op][]Fault
	requests map[Op]int
}

// Say adds a message and returns it.
func (r *Room) Say(from Account, thread int, text string) Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	message := Message{ID: len(r.messages) + 1, Thread: thread, From: from, Text: text}
	r.messages, r.changes = append(r.messages, message), append(r.changes, message)
	return message
}

// Edit changes a message's text.
func (r *Room) Edit(id int, text string) {
	r.change(id, func(m *Message) { m.Text, m.Edited = text, true })
}

// Delete reports whether the message stood. Like a moderator, anyone may delete any.
func (r *Room) Delete(id int) bool { return r.change(id, func(m *Message) { m.Deleted = true }) }

func (r *Room) change(id int, apply func(*Message)) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if id < 1 || id > len(r.messages) || r.messages[id-1].Deleted {
		return false
	}
	apply(&r.messages[id-1])
	r.changes = append(r.changes, r.messages[id-1])
	return true
}

// Undeleted returns the messages that are not deleted and that match, oldest first.
func (r *Room) Undeleted(matches func(Message) bool) []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.messages), func(m Message) bool { return m.Deleted || !matches(m) })
}

// In returns the standing messages of a thread, or for 0 those outside any.
func (r *Room) In(thread int) []Message {
	return r.Undeleted(func(m Message) bool { return m.Thread == thread })
}

// From returns the standing messages of an account.
func (r *Room) From(account Account) []Message {
	return r.Undeleted(func(m Message) bool { return m.From == account })
}

// Changes returns every state that a message has had, in order.
func (r *Room) Changes() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.changes)
}

// Break sets the faults of the driver's next requests of a kind. The last holds for all that follow.
func (r *Room) Break(op Op, faults ...Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.next == nil {
		r.next, r.requests = map[Op][]Fault{}, map[Op]int{}
	}
	r.next[op], r.requests[op] = faults, 0
}

// Requests counts the driver's requests of a kind since Break.
func (r *Room) Requests(op Op) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.requests[op]
}

// Meet counts a request and returns its fault.
func (r *Room) Meet(from Account, op Op) Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	faults := r.next[op]
	if from != Driver || len(faults) == 0 {
		return None
	}
	r.requests[op]++
	return faults[min(r.requests[op], len(faults))-1]
}

// Reply is an answer in JSON. The zero Status is 200.
type Reply struct {
	Status     int
	RetryAfter string
	Body       any
}

// Answer serves an HTTP request under a fault. refuse words a refusal, and serve does what was asked.
func Answer(w http.ResponseWriter, request *http.Request, fault Fault, refuse func(Fault) Reply, serve func() Reply) {
	var reply Reply
	switch fault {
	case None:
		reply = serve()
	case Hung:
		// Only then does the server notice that the client has left.
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
		return
	case Dropped:
		serve()
		panic(http.ErrAbortHandler)
	case Broken:
		serve()
		fallthrough
	default:
		reply = refuse(fault)
	}
	w.Header().Set("Content-Type", "application/json")
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_ = json.NewEncoder(w).Encode(reply.Body) // The client may have left.
}
