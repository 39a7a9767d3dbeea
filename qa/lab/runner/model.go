package runner

import (
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/pause"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/verdict"
)

const (
	healthLimit    = 10 * time.Second
	healthInterval = time.Second
)

// modelLink connects the lab to its provider: directly for the runner, and through a proxy on loopback for the Gateway
// and flows.
type modelLink struct {
	control provider.Control
	// url is the address of the proxy.
	url      string
	server   *http.Server
	upstream *http.Transport
	// stagedKeys are the API keys that the Gateway gets, by vendor.
	stagedKeys map[string]string
	// reached is set once the provider has answered. Before that it may still be starting.
	reached atomic.Bool
}

func (r *Runner) linkModel(ctx context.Context, address string) (*modelLink, error) {
	if address == "" {
		return nil, errors.New("the lab was given no address for its provider")
	}
	pinned, err := r.options.Identity.TLS(labapi.RoleProvider)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	target := &url.URL{Scheme: "https", Host: address}
	m := &modelLink{url: httpx.URL(listener), stagedKeys: map[string]string{}, upstream: &http.Transport{
		TLSClientConfig: pinned, TLSHandshakeTimeout: healthLimit, MaxIdleConnsPerHost: 8,
		DialContext: (&net.Dialer{Timeout: healthLimit}).DialContext,
	}}
	m.control = provider.Control{Client: &http.Client{Transport: m.upstream}, BaseURL: target.String()}
	proxy := httpx.Proxy{
		Transport: m.upstream, Steady: r.lab.provider.Capabilities().Steady,
		Rewrite: func(request *httpx.Request) {
			request.SetURL(target)
			if bearsToken(request.In, r.lab.token) {
				request.Out.Header.Del("Authorization")
			}
		},
		OnCut: func(err error) {
			if m.reached.Load() && !isDialError(err) {
				r.fail(failureOf(err, verdict.ReasonProviderUnavailable))
			}
		},
		NoReply: func(w http.ResponseWriter, request *http.Request, err error) {
			// A turn that had no model proves nothing.
			if isDialError(err) && request.Context().Err() == nil && m.reached.Load() {
				r.fail(providerFailure(err))
			}
			if errors.Is(err, io.EOF) {
				httpx.HangUp(w, request, err) // The provider hung up, and the Gateway must see just that.
			}
			http.Error(w, "the lab's provider does not answer", http.StatusBadGateway)
		},
	}
	m.server = httpx.NewServer(guard(proxy, r.lab.provider.IsModelPath, r.lab.token))
	go func() {
		if err := m.server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			r.fail(providerFailure(err))
		}
	}()
	return m, nil
}

func isDialError(err error) bool {
	failed, ok := errors.AsType[*net.OpError](err)
	return ok && failed.Op == "dial"
}

func (m *modelLink) close() error {
	defer m.upstream.CloseIdleConnections()
	return m.server.Close()
}

// guard lets anyone reach the model endpoints, and only the token's holder reach the rest.
func guard(next http.Handler, isModelPath func(string) bool, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		asked := request.URL.EscapedPath()
		open := asked == path.Clean(asked) && isModelPath(asked)
		if !open && !bearsToken(request, token) {
			http.Error(w, "only the model endpoints are open to the Gateway", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, request)
	})
}

func bearsToken(request *http.Request, token string) bool {
	return subtle.ConstantTimeCompare([]byte(request.Header.Get("Authorization")), []byte("Bearer "+token)) == 1
}

func providerFailure(err error) error {
	if known, ok := errors.AsType[*verdict.Failure](err); ok {
		return known
	}
	return &verdict.Failure{Reason: verdict.ReasonProviderUnavailable, Message: "the model provider does not answer: " + err.Error()}
}

// watchProvider fails the lab when the provider goes, even while no one calls it.
func (r *Runner) watchProvider(ctx context.Context) {
	r.lab.model.reached.Store(true)
	for pause.For(ctx, healthInterval) == nil {
		if err := r.checkProvider(ctx); err != nil {
			r.fail(err)
		}
	}
}

// checkProvider asks twice, so that one slow answer from a busy node does not cost the lab.
func (r *Runner) checkProvider(ctx context.Context) error {
	health := r.lab.model.control.Health
	if within(ctx, healthLimit, health) == nil {
		return nil
	}
	if err := within(ctx, healthLimit, health); err != nil {
		return providerFailure(err)
	}
	return nil
}
