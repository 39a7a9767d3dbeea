package upstream

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/openclaw/wording"
	"github.com/clawqa/clawqa/qa/verdict"
)

// Prefix starts the relay's paths, which go on with <vendor>/v1/ and the vendor's own route.
const Prefix = "/upstream/"

const maxRequestBytes = 64 << 20

// turnRoutes are those on which a model takes a turn. A Gateway gets by when any other fails.
var turnRoutes = []string{"responses", "chat/completions", "messages"}

// Relay passes requests to the vendors with the caller's own credential, and never repeats one.
type Relay struct {
	outageTracker
	service   Service
	keys      map[string]string
	transport *http.Transport
}

// NewRelay returns a relay once each vendor has answered and has not refused its key. Its error is a *verdict.Failure.
func NewRelay(ctx context.Context, service Service, keys map[string]string) (*Relay, error) {
	r := &Relay{service: service, keys: keys, transport: http.DefaultTransport.(*http.Transport).Clone()}
	r.redactor = redact.New(slices.Collect(maps.Values(keys))...)
	for _, name := range slices.Sorted(maps.Keys(service.Vendors)) {
		if err := r.checkVendor(ctx, name); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// checkVendor checks a vendor's address and key by listing its models, which is free. Only status 401 counts as a refusal,
// since a server may have no such list or may forbid it.
func (r *Relay) checkVendor(ctx context.Context, name string) error {
	vendor := r.service.Vendors[name]
	ctx, cancel := context.WithTimeoutCause(ctx, r.service.Silence, silenceError(r.service.Silence))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, vendor.Root.JoinPath("models").String(), nil)
	if err != nil {
		return err
	}
	vendor.Sign(request.Header, r.keys[name])
	response, err := r.transport.RoundTrip(request)
	if err != nil {
		return r.failure(verdict.ReasonProviderUnavailable, fmt.Sprintf("%s at %s gave no answer: %v", name, vendor.Root.Host, err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusUnauthorized {
		return nil
	}
	said, _ := io.ReadAll(io.LimitReader(response.Body, maxQuoteBytes)) // The status says enough.
	return r.failure(verdict.ReasonCredentialInvalid, fmt.Sprintf("%s at %s refused the key with %s: %s", name, vendor.Root.Host, response.Status, said))
}

// Signing returns a relay that puts the vendor's key in place of the caller's credential.
func (r *Relay) Signing() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if name, _, ok := r.route(request); ok {
			r.service.Vendors[name].Sign(request.Header, r.keys[name])
		}
		r.ServeHTTP(w, request)
	})
}

func (r *Relay) route(request *http.Request) (vendor, route string, ok bool) {
	vendor, route, ok = strings.Cut(strings.TrimPrefix(request.URL.Path, Prefix), "/v1/")
	return vendor, route, ok && r.service.Vendors[vendor] != nil && !slices.Contains(strings.Split(route, "/"), "..")
}

func (r *Relay) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name, route, ok := r.route(request)
	if !ok {
		http.NotFound(w, request)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, request.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	root := r.service.Vendors[name].Root
	proxy := httpx.Proxy{
		Transport: r.transport, OnCut: r.cut,
		Rewrite: func(p *httpx.Request) {
			p.Out.URL.Path, p.Out.URL.RawPath = "/"+route, ""
			p.SetURL(root)
			p.Out.Body, p.Out.ContentLength, p.Out.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
			if len(body) == 0 {
				p.Out.Body = nil
			}
			// The tracker must be able to read the answer.
			p.Out.Header.Del("Accept-Encoding")
			p.Out.Header.Del("Upgrade")
		},
		ModifyResponse: func(response *http.Response) error {
			response.Header.Del("Location") // The caller would take its key there.
			return nil
		},
	}
	if model, isTurn := turnOf(route, body); isTurn {
		proxy.Transport = &call{
			tracker: &r.outageTracker, next: r.transport, limit: r.service.Silence,
			model: fmt.Sprintf("the model %s/%.100s at %s", name, model, root.Host),
		}
	}
	proxy.ServeHTTP(w, request)
}

// turnOf reports whether a request is a turn of the conversation, and for which model. The recaps that the Gateway
// requests in the background do not count.
func turnOf(route string, body []byte) (model string, isTurn bool) {
	var asked struct {
		Model string
		Tools []json.RawMessage
	}
	_ = json.Unmarshal(body, &asked) // The vendor refuses what does not parse.
	isRecap := len(asked.Tools) == 0 && bytes.Contains(body, []byte(`"`+wording.RecapOpening))
	return asked.Model, slices.Contains(turnRoutes, route) && !isRecap
}

// Close drops the idle connections.
func (r *Relay) Close() error {
	r.transport.CloseIdleConnections()
	return nil
}
