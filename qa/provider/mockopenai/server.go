package mockopenai

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/provider"
)

type endpoint struct {
	method string
	handle func(*Server, http.ResponseWriter, *http.Request)
}

// modelEndpoints are all that the Gateway may call.
var modelEndpoints = map[string]endpoint{
	"/v1/responses":            {http.MethodPost, responsesDialect.serve},
	"/v1/messages":             {http.MethodPost, messagesDialect.serve},
	"/v1/chat/completions":     {http.MethodPost, completionsDialect.serve},
	"/api/chat":                {http.MethodPost, ollamaDialect.serve},
	"/v1/embeddings":           {http.MethodPost, (*Server).embed},
	"/v1/images/generations":   {http.MethodPost, (*Server).generateImage},
	"/v1/audio/transcriptions": {http.MethodPost, (*Server).transcribe},
	"/v1/models":               {http.MethodGet, (*Server).listModels},
}

// Server is the mock model. It is safe for concurrent use.
type Server struct {
	mux *http.ServeMux
	// A reset replaces both, so a request that straddles it leaves nothing in the next scenario's.
	engine  atomic.Pointer[engine]
	journal atomic.Pointer[journal]
}

// NewServer returns a server that has only the built-in scripts.
func NewServer() *Server {
	s := &Server{mux: http.NewServeMux()}
	s.reset()
	for _, endpoints := range []map[string]endpoint{modelEndpoints, controlEndpoints} {
		for path, e := range endpoints {
			s.mux.HandleFunc(e.method+" "+path, func(w http.ResponseWriter, r *http.Request) { e.handle(s, w, r) })
		}
	}
	s.mux.HandleFunc("GET /v1/responses", s.serveSocket)
	return s
}

// ServeHTTP answers the model endpoints, the probes and /debug.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Close does nothing, since the server holds only memory.
func (*Server) Close() error { return nil }

// LoadRules replaces the rules that come before the built-in scripts. If they have problems, the old ones stay.
func (s *Server) LoadRules(data []byte) error {
	rules, problems := compileRules(data)
	if len(problems) > 0 {
		errs := make([]error, len(problems))
		for i, problem := range problems {
			errs[i] = errors.New(problem.String())
		}
		return errors.Join(errs...)
	}
	s.engine.Store(newEngine(rules))
	return nil
}

func (s *Server) reset() {
	s.engine.Store(newEngine(script{}))
	if old := s.journal.Swap(newJournal()); old != nil {
		old.holds.releaseAll()
	}
}

func (d dialect) serve(s *Server, w http.ResponseWriter, r *http.Request) {
	rules, log := s.engine.Load(), s.journal.Load()
	body, err := readBody(w, r, maxRequestBytes)
	if err != nil {
		log.addRefusal(r.URL.Path, err)
		return
	}
	asked, err := d.parse(body)
	if err != nil {
		log.addRefusal(r.URL.Path, err)
		writeError(w, http.StatusBadRequest, "the body is not a model request: "+err.Error())
		return
	}
	// A recap quotes the conversation, so it would trigger the scenario's rules a second time.
	if asked.isRecap() || asked.asksToCompact {
		d.respond(r.Context(), w, asked, answer{text: provider.RecapAnswer})
		return
	}
	asked.session, asked.size = sessionOf(asked), len(body)
	log.saboteur.spoilResults(asked)
	triedToPost, posted := asked.takePost()
	t := newTurn(asked)
	decided := decision{answer: answer{text: wording.Silence}}
	if !posted {
		decided = rules.decide(t)
		decided.address(asked, body)
		log.saboteur.spoil(t, &decided)
	}
	if rules.postsByTool && !triedToPost {
		decided.post(asked, body)
	}
	log.noteMiss(t, decided)
	entry := newRecord(body, t, decided)
	defer log.add(&entry)()
	log.holds.wait(r.Context(), entry)
	if pause.For(r.Context(), decided.delay) == nil {
		d.respond(r.Context(), w, asked, decided.answer)
	}
}

func (d dialect) respond(ctx context.Context, w http.ResponseWriter, asked *request, a answer) {
	switch {
	case a.failure != "" && (a.status != 0 || !asked.stream):
		writeFailure(w, a)
	case asked.stream:
		d.stream(openEventStream(w, func() { _ = pause.For(ctx, a.pause) }), asked, a)
	default:
		writeJSON(w, http.StatusOK, d.whole(asked, a))
	}
}

// sessionOf reads the session from the system prompt, since the Gateway sends a cache key only to endpoints that it knows.
func sessionOf(asked *request) string {
	if groups := wording.SessionID.FindStringSubmatch(asked.instructions); groups != nil {
		return groups[1]
	}
	return asked.session
}
