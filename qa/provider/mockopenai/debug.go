package mockopenai

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

// controlEndpoints are for the runner and its flows.
var controlEndpoints = map[string]endpoint{
	"/healthz":                 {http.MethodGet, (*Server).probe},
	"/readyz":                  {http.MethodGet, (*Server).probe},
	"/debug/requests":          {http.MethodGet, (*Server).listRequests},
	"/debug/last-request":      {http.MethodGet, (*Server).lastRequest},
	"/debug/request-cursor":    {http.MethodGet, (*Server).requestCursor},
	"/debug/inflight-requests": {http.MethodGet, (*Server).listInflight},
	"/debug/image-generations": {http.MethodGet, (*Server).listImageRequests},
	"/debug/notes":             {http.MethodGet, (*Server).listNotes},
	"/debug/misses":            {http.MethodPost, (*Server).listMisses},
	"/debug/sabotage":          {http.MethodPut, (*Server).putSabotage},
	"/debug/usage":             {http.MethodGet, (*Server).showUsage},
	"/debug/trace":             {http.MethodGet, (*Server).listMoments},
	"/debug/rules":             {http.MethodPut, (*Server).putRules},
	"/debug/hold":              {http.MethodPut, (*Server).putHold},
	"/debug/hold/reached":      {http.MethodGet, (*Server).awaitHold},
	"/debug/hold/release":      {http.MethodPost, (*Server).releaseHold},
	// The session is read from each request, so nothing is kept of its announcement.
	"/debug/session": {http.MethodPost, (*Server).probe},
	"/debug/reset":   {http.MethodPost, (*Server).postReset},
}

func (*Server) probe(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, object{"ok": true, "status": "live"})
}

func (s *Server) listRequests(w http.ResponseWriter, r *http.Request) {
	after := 0
	if query := r.URL.Query(); query.Has("after") {
		var err error
		if after, err = strconv.Atoi(query.Get("after")); err != nil || after < 0 {
			writeError(w, http.StatusBadRequest, "after must be a cursor: a whole number from 0")
			return
		}
	}
	records, err := s.journal.Load().after(after)
	if err != nil {
		writeError(w, http.StatusConflict, err.Error())
		return
	}
	writeArray(w, records)
}

func (s *Server) lastRequest(w http.ResponseWriter, _ *http.Request) {
	log := s.journal.Load()
	records, err := log.after(max(log.lastCursor()-1, 0))
	switch {
	case err != nil:
		writeError(w, http.StatusConflict, err.Error())
	case len(records) == 0:
		writeJSON(w, http.StatusOK, object{"ok": false, "error": "no request recorded"})
	default:
		writeJSON(w, http.StatusOK, records[len(records)-1])
	}
}

func (s *Server) requestCursor(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, object{"cursor": s.journal.Load().lastCursor()})
}

func (s *Server) listInflight(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, s.journal.Load().inflightRequests())
}

func (s *Server) listImageRequests(w http.ResponseWriter, _ *http.Request) {
	writeArray(w, s.journal.Load().recentImageRequests())
}

func (s *Server) listNotes(w http.ResponseWriter, _ *http.Request) {
	notes := s.journal.Load().notes()
	for _, unused := range s.engine.Load().unusedRules() {
		notes = append(notes, fmt.Sprintf("The scenario's mock rule %q matched no request.", unused.name))
	}
	writeJSON(w, http.StatusOK, notes)
}

func (s *Server) putRules(w http.ResponseWriter, r *http.Request) {
	body, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		return
	}
	if err := s.LoadRules(body); err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	writeJSON(w, http.StatusOK, object{"ok": true})
}

func (s *Server) postReset(w http.ResponseWriter, _ *http.Request) {
	s.reset()
	writeJSON(w, http.StatusOK, object{"ok": true})
}

// writeArray sends encoded values one by one, so that a full journal is never copied.
func writeArray(w http.ResponseWriter, values []json.RawMessage) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, "[")
	for i, value := range values {
		if i > 0 {
			_, _ = io.WriteString(w, ",")
		}
		_, _ = w.Write(value)
	}
	_, _ = io.WriteString(w, "]")
}
