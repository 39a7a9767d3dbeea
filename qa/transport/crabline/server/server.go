// Package server runs one of Crabline's provider servers for a lab, and keeps a journal of what the Gateway does there.
package server

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	startLimit    = 2 * time.Minute
	pollLimit     = 10 * time.Second
	recorderBytes = 512 << 10
)

// Spec chooses a server.
type Spec struct {
	// Package is the version of Crabline to run.
	Package nodepkg.Package
	// Starter is the function that Crabline exports for it, such as startSlackServer.
	Starter string
	Params  map[string]any
	// WebhookParam names the parameter for the URL to which the server posts events, if it does.
	WebhookParam string
	// TLS is true if the Gateway reaches the server over TLS.
	TLS bool
}

// Server is a running Crabline server behind a lab's routes.
type Server struct {
	http.Handler
	// URL is Crabline's own, on loopback and with its admin ingress.
	URL      *url.URL
	Manifest json.RawMessage

	spec     Spec
	recorder string
	journal  *journal
	process  *process
	webhooks *transport.Loopback
	upstream *http.Transport
}

// Start runs a server until Close; ctx limits only the start.
func Start(ctx context.Context, spec Spec, options transport.ServerOptions) (_ *Server, err error) {
	s := &Server{spec: spec, recorder: filepath.Join(options.Dir, "recorder.jsonl"), journal: new(journal), upstream: &http.Transport{DisableKeepAlives: true}}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	params := map[string]any{"recorderPath": s.recorder}
	maps.Copy(params, spec.Params)
	if spec.WebhookParam != "" {
		// In a local lab the agent can reach this port, but cannot guess the path.
		path, routes := "/"+rand.Text(), http.NewServeMux()
		routes.HandleFunc("POST "+path, s.keepWebhook)
		if s.webhooks, err = transport.ServeLoopback(ctx, routes, nil); err != nil {
			return nil, err
		}
		params[spec.WebhookParam] = "http://" + s.webhooks.Address + path
	}
	if s.process, err = startProcess(ctx, spec, params, options, s.journal); err != nil {
		return nil, err
	}
	select {
	case s.Manifest = <-s.process.manifest:
	case <-s.process.exited:
		return nil, s.process.cause()
	case <-time.After(startLimit):
		return nil, fmt.Errorf("the Crabline server did not start within %s", startLimit)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	return s, s.route()
}

// Close ends Crabline's process.
func (s *Server) Close() error {
	if s.process != nil {
		s.process.stop()
	}
	if s.webhooks != nil {
		return s.webhooks.Close()
	}
	return nil
}
