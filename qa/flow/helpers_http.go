package flow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/dop251/goja"

	"github.com/clawqa/clawqa/qa/flow/script"
	"github.com/clawqa/clawqa/qa/verdict"
)

func init() {
	register("HTTP",
		helper{name: "fetchJson", signature: "(url)", fn: (*session).fetchJSON, doc: "GETs JSON. A status other than 2xx fails."},
		helper{name: "fetch", signature: "(url, options)", fn: (*session).fetch,
			doc: "The web's function. The response has `ok`, `status`, `headers.get`, `text()`, `json()` and `arrayBuffer()`."},
	)
}

const (
	// labURL is answered by the engine itself, so no server is there for the agent to find.
	labURL       = "http://lab.clawqa.invalid"
	fetchTimeout = 60 * time.Second
	maxBodySize  = 80 << 20
)

type request struct {
	method, url string
	headers     map[string]string
	body        []byte
	noRedirect  bool
}

type response struct {
	status int
	header http.Header
	body   []byte
}

func (s *session) send(ctx context.Context, limit time.Duration, r request) (answer response, err error) {
	if path, ok := strings.CutPrefix(r.url, labURL+"/"); ok {
		return s.serveLab(path)
	}
	target, err := url.Parse(r.url)
	if err != nil || target.Host == "" || target.Scheme != "http" && target.Scheme != "https" {
		return answer, mistake("cannot fetch %q: it is not an absolute HTTP URL", r.url)
	}
	err = within(ctx, limit, "an answer from "+r.url, func(ctx context.Context) (err error) {
		answer, err = s.roundTrip(ctx, r)
		return err
	})
	if err != nil && !verdict.IsFailure(err) && answer.status == 0 && ctx.Err() == nil && !s.Lane.Internet && !isLoopback(target.Hostname()) {
		return answer, skip(fmt.Sprintf("needs the internet, which this lane does not have: %v", err))
	}
	if answer.status == http.StatusConflict && s.isMock(r.url) {
		// A check over part of the journal could come out either way.
		return answer, &verdict.Failure{Reason: verdict.ReasonJournalIncomplete, Message: "the mock cannot give the requests that the flow asked for: " + s.excerpt(string(answer.body))}
	}
	if answer.status == http.StatusNotFound && s.isMock(r.url) {
		return answer, mistake("the mock has no endpoint %s", target.Path)
	}
	return answer, s.blameServer(ctx, r.url, err)
}

func (s *session) isMock(address string) bool {
	return s.Lane.MockURL != "" && strings.HasPrefix(address, s.Lane.MockURL+"/")
}

// blameServer keeps the failure of a request from being charged to the Gateway, unless the server may be its own.
func (s *session) blameServer(ctx context.Context, address string, err error) error {
	if s.isMock(address) {
		return verdict.WithReason(ctx, verdict.ReasonProviderUnavailable, err)
	}
	if target, invalid := url.Parse(address); err != nil && invalid == nil && !isLoopback(target.Hostname()) {
		return ifUncaught(verdict.ReasonScriptError, err)
	}
	return err
}

func (s *session) roundTrip(ctx context.Context, r request) (response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, strings.ToUpper(cmp.Or(r.method, http.MethodGet)), r.url, bytes.NewReader(r.body))
	if err != nil {
		return response{}, mistake("cannot fetch %s: %v", r.url, err)
	}
	for name, value := range r.headers {
		outgoing.Header.Set(name, value)
	}
	client := *s.HTTP
	if r.noRedirect {
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	incoming, err := client.Do(outgoing)
	if err != nil {
		return response{}, err
	}
	body, err := io.ReadAll(io.LimitReader(incoming.Body, maxBodySize+1))
	if len(body) > maxBodySize {
		err = runnerFault("the answer from %s is over %d MiB", r.url, maxBodySize>>20)
	}
	return response{incoming.StatusCode, incoming.Header, body}, errors.Join(err, incoming.Body.Close())
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

func (s *session) serveLab(path string) (response, error) {
	var content any
	switch info := s.Gateway.Info(); path {
	case "api/bootstrap":
		content = params{"baseUrl": labURL, "controlUiUrl": info.BaseURL + "/", "controlUiEmbeddedUrl": info.ControlUIURL()}
	case "api/state":
		content = s.snapshot()
	default:
		return response{}, mistake("lab.baseUrl has no /%s: use /api/bootstrap or /api/state", path)
	}
	return response{http.StatusOK, http.Header{"Content-Type": {"application/json"}}, []byte(compactJSON(content))}, nil
}

// address is a string or a URL object, whose JSON is its text.
type address = string

func (s *session) fetchJSON(ctx context.Context, target address) (json.RawMessage, error) {
	answer, err := s.send(ctx, fetchTimeout, request{url: target})
	switch {
	case err != nil:
		return nil, err
	case answer.status/100 != 2:
		err = fmt.Errorf("request failed %d: %s: %s", answer.status, target, s.excerpt(string(answer.body)))
	case !json.Valid(answer.body):
		err = fmt.Errorf("the answer from %s is not JSON: %s", target, s.excerpt(string(answer.body)))
	}
	return answer.body, s.blameServer(ctx, target, err)
}

type fetchOptions struct {
	Method   string            `json:"method"`
	Headers  map[string]string `json:"headers"`
	Body     script.Bytes      `json:"body"`
	Redirect string            `json:"redirect"`
	Signal   abortSignal       `json:"signal"`
}

// abortSignal is a flow's AbortSignal as Go sees it. Its zero value is never aborted.
type abortSignal struct{ aborted chan struct{} }

// DecodeValue implements script.Decoder.
func (a *abortSignal) DecodeValue(loop *script.Loop, value goja.Value) {
	signal := value.ToObject(loop.VM)
	aborted := make(chan struct{}, 1)
	abort := func() {
		select {
		case aborted <- struct{}{}:
		default:
		}
	}
	if signal.Get("aborted").ToBoolean() {
		abort()
	}
	loop.Call(signal.Get("addEventListener"), signal, loop.VM.ToValue("abort"), loop.VM.ToValue(abort))
	a.aborted = aborted
}

func (s *session) fetch(ctx context.Context, target address, options fetchOptions) (script.Builder, error) {
	if options.Redirect != "" && options.Redirect != "follow" && options.Redirect != "manual" {
		return nil, mistake("fetch: redirect is %q: use follow or manual", options.Redirect)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-options.Signal.aborted:
			cancel(fmt.Errorf("the request to %s was aborted", target))
		case <-ctx.Done():
		}
	}()
	answer, err := s.send(ctx, fetchTimeout, request{options.Method, target, options.Headers, options.Body, options.Redirect == "manual"})
	return build(func() goja.Value {
		return s.object(map[string]any{
			"ok": answer.status/100 == 2, "status": answer.status, "statusText": http.StatusText(answer.status), "url": target,
			"headers": s.object(map[string]any{
				"has": func(name required) bool { return answer.header.Values(string(name)) != nil },
				"get": func(name required) any {
					if values := answer.header.Values(string(name)); values != nil {
						return strings.Join(values, ", ")
					}
					return goja.Null()
				},
			}),
			"text": func(context.Context) string { return string(answer.body) },
			"json": func(context.Context) (content json.RawMessage, err error) {
				err = json.Unmarshal(answer.body, &content)
				return content, err
			},
			"arrayBuffer": func(context.Context) script.Builder {
				return build(func() goja.Value { return s.loop.VM.ToValue(s.loop.VM.NewArrayBuffer(answer.body)) })
			},
		})
	}), err
}
