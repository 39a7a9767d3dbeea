package relay

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"github.com/clawqa/clawqa/qa/transport/whatsapp/relay/stanza"
)

const (
	maxFrameBytes  = 512 << 10
	handshakeLimit = time.Minute
	maxSockets     = 16
	// A client that leaves more than this unread is cut off.
	maxUnsent, maxUnsentBytes = 1024, 4 << 20
)

// session is one login of an account. The server's mutex guards the fields from listening on.
type session struct {
	account *account
	// host is where this client reaches the relay, and so where it sends media.
	host        string
	unsent      chan []byte
	unsentBytes atomic.Int64
	cut         context.CancelFunc

	// listening is set once the client is ready for messages. readyTimer sets it if the client never shows that.
	listening  bool
	readyTimer *time.Timer
	// backlog counts the messages from before that moment that it has yet to confirm.
	backlog int
	// awaited is the id of the message that it was given and has not confirmed.
	awaited string
}

func (s *session) send(node stanza.Node) {
	encoded := stanza.Marshal(node)
	if s.unsentBytes.Add(int64(len(encoded))) > maxUnsentBytes || len(s.unsent) == maxUnsent {
		s.cut()
		return
	}
	s.unsent <- encoded // There is room: every sender holds the server's mutex.
}

// end tells a client why it is dropped. It must no longer be its account's session.
func (s *session) end(reason stanza.Node) {
	s.send(reason)
	close(s.unsent)
}

func (s *Server) serveSocket(w http.ResponseWriter, request *http.Request) {
	defer s.sockets.Add(-1)
	if s.sockets.Add(1) > maxSockets {
		http.Error(w, "the relay has too many connections", http.StatusServiceUnavailable)
		return
	}
	socket, err := websocket.Accept(w, request, &websocket.AcceptOptions{OriginPatterns: []string{"web.whatsapp.com"}})
	if err != nil {
		return // Accept has answered.
	}
	defer socket.CloseNow() //nolint:errcheck // The connection is over either way.
	socket.SetReadLimit(maxFrameBytes)
	ctx, cut := context.WithCancel(s.life)
	defer cut()

	link := &wire{socket: socket}
	owner := s.authenticate(ctx, link)
	if owner == nil {
		return
	}
	client := &session{account: owner, host: request.Host, unsent: make(chan []byte, maxUnsent), cut: cut}
	s.logIn(client)
	defer s.logOut(client)
	go func() {
		defer cut()
		for {
			node, err := link.read(ctx)
			if err != nil {
				return
			}
			s.handle(client, node)
		}
	}()
	for {
		select {
		case <-ctx.Done():
			return
		case encoded, open := <-client.unsent:
			if !open {
				_ = socket.Close(websocket.StatusNormalClosure, "")
			}
			if !open || link.write(ctx, encoded) != nil {
				return
			}
			client.unsentBytes.Add(-int64(len(encoded)))
		}
	}
}

// authenticate returns the account whose minted key the client holds, or nil.
func (s *Server) authenticate(ctx context.Context, link *wire) *account {
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	phone, key, err := link.handshake(ctx, s.key)
	if err != nil {
		return nil
	}
	if owner := s.find(phone + "@" + phoneServer); owner != nil && bytes.Equal(key, owner.noise.PublicKey().Bytes()) {
		return owner
	}
	if link.write(ctx, stanza.Marshal(stanza.New("failure", stanza.Attrs{"reason": "401"}))) == nil {
		_ = link.socket.Close(websocket.StatusPolicyViolation, "")
	}
	return nil
}

// logIn replaces an earlier login of the account, as WhatsApp does.
func (s *Server) logIn(client *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier := client.account.session; earlier != nil {
		earlier.end(stanza.New("stream:error", nil, stanza.New("conflict", stanza.Attrs{"type": "replaced"})))
	}
	client.account.session = client
	client.send(stanza.New("success", stanza.Attrs{"t": now(), "lid": client.account.sendingLID()}))
}

func (s *Server) logOut(client *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if client.account.session == client {
		client.account.session = nil
	}
}

func (s *Server) handle(client *session, node stanza.Node) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if client.account.session != client {
		return
	}
	switch node.Tag {
	case "iq":
		client.send(s.answer(client, node))
		if node.Has("participating") {
			client.listen()
		}
	case "presence":
		s.listenSoon(client)
	case "message":
		client.send(s.route(client.account, node))
	case "receipt":
		s.takeReceipt(client, node)
	case "ack":
		// A client answers a message with an ack, not a receipt, when it cannot read it.
		if node.Attrs["class"] == "message" && client.confirm(node.Attrs["id"]) {
			s.stats.Unreadable++
		}
	}
}

func now() string { return strconv.FormatInt(time.Now().Unix(), 10) }
