package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/clawqa/clawqa/internal/httpx"
)

// The routes of a Server. The Gateway may be given only what is below ProviderPrefix.
const (
	ProviderPrefix = "/provider"
	// ManifestPath gives Crabline's manifest, which has the tokens.
	ManifestPath = "/control/manifest"
	// InboundPath takes the body of Crabline's admin ingress.
	InboundPath = "/control/inbound"
	// EventsPath waits briefly for the events from the number in the query's "from", and forgets earlier ones.
	EventsPath = "/control/events"
	// FlushPath gives the number of events, once the journal has all that has happened.
	FlushPath = "/control/flush"
	// RecorderPath gives the end of Crabline's recorder file.
	RecorderPath = "/control/recorder"
)

func (s *Server) route() error {
	var manifest struct {
		AdminToken string
		Endpoints  struct{ AdminInboundURL string }
	}
	if err := json.Unmarshal(s.Manifest, &manifest); err != nil {
		return fmt.Errorf("read Crabline's manifest: %w", err)
	}
	ingress, err := url.Parse(manifest.Endpoints.AdminInboundURL)
	if err != nil {
		return fmt.Errorf("read Crabline's manifest: %w", err)
	}
	s.URL = &url.URL{Scheme: ingress.Scheme, Host: ingress.Host}

	routes := http.NewServeMux()
	routes.Handle(ProviderPrefix+"/", http.StripPrefix(ProviderPrefix, s.provider(ingress.Path)))
	routes.Handle("POST "+InboundPath, httpx.Proxy{
		Transport: s.upstream, NoReply: s.unreachable, OnCut: s.journal.end,
		Rewrite: func(request *httpx.Request) {
			request.Out.URL, request.Out.Host = ingress, ingress.Host
			request.Out.Header.Set("X-Crabline-Admin-Token", manifest.AdminToken)
		},
	})
	routes.Handle("GET "+ManifestPath, control(func(*http.Request) (any, error) { return s.Manifest, nil }))
	routes.Handle("GET "+EventsPath, control(s.events))
	routes.Handle("POST "+FlushPath, control(s.flush))
	routes.Handle("GET "+RecorderPath, control(func(*http.Request) (any, error) { return lastLines(s.recorder, recorderBytes) }))
	s.Handler = routes
	return nil
}

// control answers with JSON, or with the cause as text.
func control(answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		value, err := answer(request)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_ = json.NewEncoder(w).Encode(value) // The caller sees an answer that is cut short.
	}
}

func (s *Server) events(request *http.Request) (any, error) {
	from, err := strconv.Atoi(request.URL.Query().Get("from"))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), pollLimit)
	defer cancel()
	return s.journal.read(ctx, from)
}

func (s *Server) flush(request *http.Request) (any, error) {
	if err := s.process.flush(request.Context()); err != nil {
		return nil, err
	}
	return s.journal.length()
}

func (s *Server) keepWebhook(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxEventBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.journal.add(Event{Type: Webhook, Header: request.Header, Signed: body})
}

func (s *Server) unreachable(w http.ResponseWriter, _ *http.Request, err error) {
	http.Error(w, errors.Join(s.process.cause(), err).Error(), http.StatusBadGateway)
}
