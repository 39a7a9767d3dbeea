package buzz

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/clawqa/clawqa/internal/testing/livetest"
)

// server is a relay for the driver alone, with the faults that a real one cannot be made to show. It checks no signature.
type server struct {
	*livetest.Room
	sutRole string
	// ids has the events that the driver has sent, by their number in the room. mu guards it.
	ids   map[int]string
	mu    sync.Mutex
	epoch int64
}

var (
	accounts = livetest.Credential("buzz")
	keys     = map[livetest.Account]string{
		livetest.Driver: publicKey(accounts.NostrKey("driverPrivateKey")), livetest.SUT: publicKey(accounts.NostrKey("sutPrivateKey")),
	}
	reasons = map[livetest.Fault]string{
		livetest.Revoked: "restricted: " + livetest.RevokedWords + " " + accounts.Get("driverAuthTag"),
		livetest.Banned:  "rate-limited: quota exceeded; retry in 3600s",
		livetest.Broken:  "error: database error",
	}
)

func serve(room *livetest.Room) http.Handler { return newServer(room, "bot") }

func newServer(room *livetest.Room, sutRole string) *server {
	// Dated an hour ahead, no message is older than the driver's opening.
	return &server{Room: room, sutRole: sutRole, ids: map[int]string{}, epoch: time.Now().Unix() + 3600}
}

func (s *server) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	conn, err := websocket.Accept(w, request, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	ctx := context.WithoutCancel(request.Context())
	for answers, open := [][]any{{"AUTH", "challenge"}}, true; open; {
		for _, answer := range answers {
			_ = wsjson.Write(ctx, conn, answer) // The next read fails too.
		}
		var items []json.RawMessage
		if wsjson.Read(ctx, conn, &items) != nil {
			return
		}
		s.mu.Lock()
		answers, open = s.answer(items)
		s.mu.Unlock()
	}
}

func (s *server) answer(items []json.RawMessage) (answers [][]any, open bool) {
	var (
		e     event
		match filter
		op    livetest.Op
		serve func() [][]any
		deny  = func(reason string) []any { return []any{"OK", e.ID, false, reason} }
	)
	switch label := string(items[0]); {
	case label == `"CLOSE"`:
		return nil, true
	case label == `"REQ"` && json.Unmarshal(items[2], &match) == nil:
		op, serve = livetest.Read, func() [][]any { return s.query(items[1], match) }
		deny = func(reason string) []any { return []any{"CLOSED", items[1], reason} }
	case json.Unmarshal(items[1], &e) == nil:
		op = map[int]livetest.Op{kindMessage: livetest.Post, kindDeletion: livetest.Delete}[e.Kind]
		serve = func() [][]any {
			reason := s.accept(e)
			return [][]any{{"OK", e.ID, reason == "", reason}}
		}
	default:
		return nil, false
	}
	switch fault := s.Meet(livetest.Driver, op); fault {
	case livetest.None:
		return serve(), true
	case livetest.Hung:
		return nil, true
	case livetest.Limited:
		return [][]any{{"NOTICE", "rate-limited: quota exceeded; retry in 1s"}}, true
	case livetest.Dropped, livetest.Broken:
		serve()
		return [][]any{deny(reasons[fault])}, fault == livetest.Broken
	default:
		return [][]any{deny(reasons[fault])}, true
	}
}

func (s *server) number(id string) int {
	for number, known := range s.ids {
		if known == id {
			return number
		}
	}
	return 0
}

func (s *server) accept(e event) (refusal string) {
	switch {
	case e.Kind == kindAuth && e.marks("auth")["owner"] == "":
		return "auth-required: no owner vouches for this key"
	case e.Kind == kindMessage && s.number(e.ID) != 0:
		return "duplicate: already stored"
	case e.Kind == kindMessage:
		s.ids[s.Say(livetest.Driver, s.number(toLive(e).Thread), e.Content).ID] = e.ID
	case e.Kind == kindDeletion:
		for id := range e.marks("e") {
			if !s.Delete(s.number(id)) {
				return "invalid: target event not found"
			}
		}
	}
	return ""
}

// query gives the newest events first. Thirty share each second, so that a page ends in the middle of one.
func (s *server) query(subscription json.RawMessage, match filter) (answers [][]any) {
	var events []event
	for _, m := range slices.Backward(s.Undeleted(func(livetest.Message) bool { return true })) {
		e := event{ID: cmp.Or(s.ids[m.ID], strconv.Itoa(m.ID)), PublicKey: keys[m.From], CreatedAt: s.epoch + int64(m.ID/30), Content: m.Text}
		if m.Thread != 0 {
			e.Tags = [][]string{{"e", s.ids[m.Thread], "", "reply"}}
		}
		if match.Until == 0 || e.CreatedAt <= match.Until {
			events = append(events, e)
		}
	}
	if match.Kinds[0] == kindRoster {
		events = []event{{Tags: [][]string{{"p", keys[livetest.Driver]}, {"p", keys[livetest.SUT], "", s.sutRole}}}}
	}
	for _, e := range events[:min(match.Limit, len(events))] {
		answers = append(answers, []any{"EVENT", subscription, e})
	}
	return append(answers, []any{"EOSE", subscription})
}
