package aimock

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"strings"
	"sync/atomic"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/nodepkg"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

// RecordingFile names what AIMock has recorded among an attempt's files.
const RecordingFile = "aimock-recording.json"

// Server is a proxy in front of AIMock, whose own port needs a token that only the Server has.
type Server struct {
	dir       string
	token     string
	process   *process
	recorder  *recorder
	transport *http.Transport
	// cut is the first reply that the Server itself lost.
	cut atomic.Pointer[verdict.Failure]
}

// Start runs AIMock until the Server is closed. ctx limits only this call.
func Start(ctx context.Context, packages nodepkg.Store, setup provider.Setup) (*Server, error) {
	s := newServer()
	if err := s.start(ctx, packages, setup); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func newServer() *Server {
	return &Server{token: rand.Text(), transport: &http.Transport{DisableKeepAlives: true}}
}

func (s *Server) start(ctx context.Context, packages nodepkg.Store, setup provider.Setup) error {
	a, err := open(setup.Settings)
	if err != nil {
		return err
	}
	files, err := readFixtures(setup.Fixtures)
	if err != nil {
		return badFixtures(err)
	}
	if s.dir, err = os.MkdirTemp("", "clawqa-aimock-"); err != nil {
		return err
	}
	chaos := a.settings.Chaos
	rates := map[string]any{
		"dropRate": float64(chaos.ErrorPercent) / 100, "malformedRate": float64(chaos.MalformedPercent) / 100,
		"rateLimitRate": float64(chaos.RateLimitPercent) / 100, "disconnectRate": float64(chaos.DisconnectPercent) / 100,
	}
	if chaos.Latency != nil {
		rates["latencyMs"] = chaos.Latency.Milliseconds()
	}
	options := map[string]any{"host": "127.0.0.1", "auth": map[string]any{"apiKeys": []string{s.token}}, "chaos": rates, "journalMaxEntries": 1000}
	if a.settings.Record {
		if s.recorder, err = startRecorder(ctx, a.service, setup.Keys); err != nil {
			return err
		}
		options["record"] = s.recorder.options(s.dir)
	}
	s.process, err = startProcess(ctx, packages, s.dir, options, files)
	return err
}

// ServeHTTP passes on every route, AIMock's own controls too.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isModelPath := aimock{}.IsModelPath(r.URL.Path)
	proxy := httpx.Proxy{
		Transport: s,
		Rewrite: func(p *httpx.Request) {
			p.SetURL(s.process.url)
			if isModelPath {
				// Headers and the query can turn chaos off, or choose other fixtures.
				p.Out.Header, p.Out.URL.RawQuery = http.Header{}, ""
				for _, name := range []string{"Accept", "Content-Type", "Anthropic-Version", "Anthropic-Beta"} {
					if values := p.In.Header[name]; values != nil {
						p.Out.Header[name] = values
					}
				}
			}
		},
		// A connection that AIMock drops is a fault to pass on.
		NoReply: httpx.HangUp,
		OnCut: func(err error) {
			s.cut.CompareAndSwap(nil, &verdict.Failure{Reason: verdict.ReasonProviderUnavailable, Message: err.Error()})
		},
	}
	if isModelPath && s.recorder != nil {
		proxy.Transport = s.recorder.readingToEnd(s)
	}
	proxy.ServeHTTP(w, r)
}

// RoundTrip sends a request to AIMock with its token.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+s.token)
	return s.transport.RoundTrip(request)
}

// Health returns why AIMock, or the model that it records, can answer no more.
func (s *Server) Health() error {
	if cut := s.cut.Load(); cut != nil {
		return cut
	}
	if err := context.Cause(s.process.exited); err != nil || s.recorder == nil {
		return err
	}
	return s.recorder.relay.Health()
}

// Account fails a scenario in which a turn found no fixture, and returns what was recorded.
func (s *Server) Account(ctx context.Context) (account provider.Account, err error) {
	control := provider.Control{Client: &http.Client{Transport: s}, BaseURL: s.process.url.String()}
	if s.recorder == nil {
		misses, err := control.Notes(ctx)
		if len(misses) > 0 {
			account.Failure = &verdict.Failure{Reason: verdict.ReasonFixtureMissing, Message: strings.TrimPrefix(misses[0], "AIMock: ")}
		}
		return account, err
	}
	account.Failure = s.recorder.relay.Outage(ctx)
	s.recorder.settle(ctx)
	var recording json.RawMessage
	var indented bytes.Buffer
	if err := control.Get(ctx, "/debug/recording", &recording); err != nil {
		return account, err
	}
	err = json.Indent(&indented, recording, "", "  ")
	account.Files = map[string][]byte{RecordingFile: indented.Bytes()}
	return account, err
}

// Close ends AIMock and removes its files.
func (s *Server) Close() (err error) {
	if s.process != nil {
		s.process.stop()
	}
	if s.recorder != nil {
		err = s.recorder.close()
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}
