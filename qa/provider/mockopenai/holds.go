package mockopenai

import (
	"context"
	"net/http"
	"sync"
)

// hold keeps the answer to a session's next request with a tool result back, so that a flow can act in mid-turn.
type hold struct {
	// reached is closed once request is set.
	reached, released chan struct{}
	request           object
	taken             sync.Once
}

// holds has each session's hold. Its zero value is empty.
type holds struct{ bySession sync.Map }

func (h *holds) of(session string) *hold {
	found, _ := h.bySession.Load(session)
	one, _ := found.(*hold)
	return one
}

func (h *holds) wait(ctx context.Context, entry record) {
	one := h.of(entry.SessionID)
	if one == nil || entry.ToolOutputCallID == "" {
		return
	}
	one.taken.Do(func() {
		one.request = object{"cursor": entry.Cursor, "sessionId": entry.SessionID, "toolOutputCallId": entry.ToolOutputCallID}
		close(one.reached)
	})
	select {
	case <-one.released:
	case <-ctx.Done():
	}
}

func (h *holds) release(session any) {
	if found, held := h.bySession.LoadAndDelete(session); held {
		close(found.(*hold).released)
	}
}

func (h *holds) releaseAll() {
	for session := range h.bySession.Range {
		h.release(session)
	}
}

func (s *Server) putHold(w http.ResponseWriter, r *http.Request) {
	fresh := &hold{reached: make(chan struct{}), released: make(chan struct{})}
	if _, held := s.journal.Load().holds.bySession.LoadOrStore(r.FormValue("session"), fresh); held {
		writeError(w, http.StatusConflict, "the session is held already")
		return
	}
	s.probe(w, r)
}

// awaitHold answers with the held request, or with null once the hold is released without one.
func (s *Server) awaitHold(w http.ResponseWriter, r *http.Request) {
	var request object
	if one := s.journal.Load().holds.of(r.FormValue("session")); one != nil {
		select {
		case <-one.reached:
			request = one.request
		case <-one.released:
		case <-r.Context().Done():
		}
	}
	writeJSON(w, http.StatusOK, request)
}

func (s *Server) releaseHold(w http.ResponseWriter, r *http.Request) {
	s.journal.Load().holds.release(r.FormValue("session"))
	s.probe(w, r)
}
