package aimock

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/provider/upstream"
)

const (
	// aimockGrace is added to AIMock's timeout, so that the relay times out first and can report the cause.
	aimockGrace = 10 * time.Second
	// settleLimit is how long to wait for AIMock to record an answer after the model has finished it.
	settleLimit = 5 * time.Second
)

// recorder sits between AIMock and the real models. It adds the API keys, so that AIMock never sees or records one.
type recorder struct {
	service upstream.Service
	relay   *upstream.Relay
	// url has a secret in its path, since on one machine the agent could reach the port.
	url   string
	close func() error
	// recording is read-locked by each request until AIMock has finished with it.
	recording sync.RWMutex
}

func startRecorder(ctx context.Context, service upstream.Service, keys map[string]string) (*recorder, error) {
	relay, err := upstream.NewRelay(ctx, service, keys)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	secret := "/" + rand.Text()
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	served := make(chan error, 1)
	go func() { served <- httpx.Serve(serving, listener, http.StripPrefix(secret, relay.Signing())) }()
	return &recorder{service: service, relay: relay, url: httpx.URL(listener) + secret, close: func() error {
		stop()
		return errors.Join(<-served, relay.Close())
	}}, nil
}

// options returns AIMock's options for recording. AIMock names each upstream after the vendor whose protocol it speaks.
func (r *recorder) options(dir string) map[string]any {
	urls, keys := map[string]string{}, map[string]string{}
	for name, vendor := range r.service.Vendors {
		protocol := "openai"
		if vendor.API == upstream.Messages {
			protocol = "anthropic"
		}
		urls[protocol], keys[protocol] = r.url+upstream.Prefix+name, provider.PlaceholderKey
	}
	limit := (r.service.Silence + aimockGrace).Milliseconds()
	return map[string]any{
		"providers": urls, "providerKeys": keys, "fixturePath": filepath.Join(dir, "recorded"),
		"upstreamTimeoutMs": limit, "bodyTimeoutMs": limit,
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (r roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return r(request) }

// readingToEnd reads each answer to its end. AIMock does not record an answer whose client disconnects early, as a Gateway
// may after the last event.
func (r *recorder) readingToEnd(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		r.recording.RLock()
		response, err := next.RoundTrip(request.WithContext(context.WithoutCancel(request.Context())))
		if err != nil {
			r.recording.RUnlock()
			return nil, err
		}
		response.Body = drained{response.Body, r.recording.RUnlock}
		return response, nil
	})
}

type drained struct {
	io.ReadCloser
	done func()
}

func (d drained) Close() error {
	defer d.done()
	_, _ = io.Copy(io.Discard, d.ReadCloser) // The relay accounts for a broken answer.
	return d.ReadCloser.Close()
}

// settle waits until AIMock has recorded the answers in flight.
func (r *recorder) settle(ctx context.Context) {
	ctx, idle := context.WithTimeout(ctx, settleLimit)
	go func() {
		r.recording.Lock()
		defer r.recording.Unlock()
		idle()
	}()
	<-ctx.Done()
}
