package relay

import (
	"maps"
	"slices"
	"time"

	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay/stanza"
)

const (
	maxInboxMessages = 1024
	maxInboxBytes    = 8 << 20
)

// inbox holds an account's messages until its client confirms them, across its connections.
type inbox struct {
	messages []stanza.Node
	bytes    int
}

// add reports whether there was room. It keeps a copy, so that what it counts is all that it holds.
func (i *inbox) add(message stanza.Node) bool {
	encoded := stanza.Marshal(message)
	own, err := stanza.Unmarshal(encoded)
	if err != nil || len(i.messages) == maxInboxMessages || i.bytes+len(encoded) > maxInboxBytes {
		return false
	}
	i.messages, i.bytes = append(i.messages, own), i.bytes+len(encoded)
	return true
}

func (i *inbox) dropFirst() {
	i.bytes -= len(stanza.Marshal(i.messages[0]))
	i.messages = slices.Delete(i.messages, 0, 1)
}

// listenSoon starts the deliveries after a delay from the client's first presence stanza. The driver is ready at once,
// but OpenClaw's plugin sets its listener later, just before it asks for its groups, and would lose a message until
// then.
func (s *Server) listenSoon(client *session) {
	if client.readyTimer != nil {
		return
	}
	client.readyTimer = time.AfterFunc(client.account.maxReadyDelay, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if client.account.session == client {
			client.listen()
		}
	})
}

// listen starts the deliveries.
func (s *session) listen() {
	if s.listening {
		return
	}
	s.listening, s.backlog = true, len(s.account.inbox.messages)
	if s.backlog == 0 {
		s.endBacklog()
	}
	s.deliver()
}

func (s *session) endBacklog() {
	s.send(stanza.New("ib", nil, stanza.New("offline", nil)))
}

// deliver hands over one message at a time, since a client may reorder those that arrive together.
func (s *session) deliver() {
	waiting := s.account.inbox.messages
	if !s.listening || s.awaited != "" || len(waiting) == 0 {
		return
	}
	next := waiting[0]
	if s.backlog > 0 {
		next.Attrs = maps.Clone(next.Attrs)
		next.Attrs["offline"] = "1"
	}
	s.awaited = next.Attrs["id"]
	s.send(next)
}

// confirm reports whether id is that of the message under way, and if so goes on to the next.
func (s *session) confirm(id string) bool {
	if id == "" || id != s.awaited {
		return false
	}
	s.awaited = ""
	s.account.inbox.dropFirst()
	if s.backlog > 0 {
		if s.backlog--; s.backlog == 0 {
			s.endBacklog()
		}
	}
	s.deliver()
	return true
}
