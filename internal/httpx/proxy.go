// Package httpx has clawqa's HTTP server, its client for JSON calls and its only reverse proxy.
// The proxy passes every reply on whole, or says that it did not.
package httpx

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"
	"sync/atomic"
	"syscall"
)

// silent stands in for the logs of HTTP servers, which would print text that the agent chose, past the redactor.
var silent = log.New(io.Discard, "", 0)

// Request is a caller's request, and the one that the server gets in its place.
type Request = httputil.ProxyRequest

// Proxy passes requests and WebSockets to a server, and each part of a reply back as it comes.
type Proxy struct {
	Transport http.RoundTripper
	Rewrite   func(*Request)
	// ModifyResponse may be nil.
	ModifyResponse func(*http.Response) error
	// NoReply answers a request to which the server gave no reply. Nil means status 502.
	NoReply func(http.ResponseWriter, *http.Request, error)
	// OnCut is told of a reply that was lost through the proxy's own fault, before the caller can notice.
	// A server or a caller that hangs up is no such fault. It may be nil.
	OnCut func(error)
	// Steady says that the server never hangs up on purpose, so that OnCut is told of that too.
	Steady bool
}

// HangUp is a NoReply that drops the caller's connection.
func HangUp(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }

func (p Proxy) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// Otherwise the server closes the request's body when the reply begins. The transport may still be reading
	// it, and then drops the connection on which the reply is arriving. HTTP/2 refuses the call, and needs none.
	_ = http.NewResponseController(w).EnableFullDuplex()

	e := &exchange{Proxy: p, in: request}
	defer func() {
		if fault := recover(); fault != nil {
			if fault != http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way.
				e.cut(fmt.Errorf("it panicked: %v", fault))
			}
			panic(http.ErrAbortHandler)
		}
	}()
	forwarded := request.WithContext(request.Context())
	if request.ContentLength != 0 {
		e.unread.Store(true)
		forwarded.Body = watched{request.Body, e.requestEnded}
	}
	proxy := httputil.ReverseProxy{
		Transport: e, Rewrite: p.Rewrite, ModifyResponse: p.ModifyResponse, ErrorHandler: p.NoReply, FlushInterval: -1, ErrorLog: silent,
	}
	e.header = w.Header()
	proxy.ServeHTTP(w, forwarded)
}

// exchange is one request and its reply.
type exchange struct {
	Proxy
	in *http.Request
	// header is that of the reply to the caller.
	header http.Header
	// unread is true until the request's body has been read to its end, and broken if the caller left it unfinished.
	unread, broken atomic.Bool
}

func (e *exchange) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := e.Transport.RoundTrip(request)
	if e.unread.Load() {
		// In full duplex, net/http panics on the next request of a connection whose last body was left unread.
		e.header.Set("Connection", "close")
	}
	if err != nil {
		e.replyEnded(err, true)
		return nil, err
	}
	if response.StatusCode != http.StatusSwitchingProtocols {
		response.Body = watched{response.Body, func(err error) { e.replyEnded(err, !errors.Is(err, io.EOF)) }}
	}
	return response, nil
}

func (e *exchange) requestEnded(err error) {
	if errors.Is(err, io.EOF) {
		e.unread.Store(false)
	} else if !isOurs(err) {
		e.broken.Store(true)
	}
}

func (e *exchange) replyEnded(err error, early bool) {
	callerLeft := e.in.Context().Err() != nil || e.broken.Load()
	if early && !callerLeft && (e.Steady || isOurs(err)) {
		e.cut(err)
	}
}

func (e *exchange) cut(err error) {
	if e.OnCut != nil {
		e.OnCut(fmt.Errorf("a reply was cut in clawqa's own proxy: %w", err))
	}
}

// ourFaults arise on this side of a connection: something was closed while in use, or ran out.
var ourFaults = []error{
	net.ErrClosed, http.ErrBodyReadAfterClose,
	syscall.EMFILE, syscall.ENFILE, syscall.EADDRNOTAVAIL, syscall.ENOBUFS, syscall.ENOMEM,
}

func isOurs(err error) bool {
	return slices.ContainsFunc(ourFaults, func(fault error) bool { return errors.Is(err, fault) })
}

// watched is a body that tells how reading it ended.
type watched struct {
	io.ReadCloser
	ended func(error)
}

func (w watched) Read(buffer []byte) (int, error) {
	n, err := w.ReadCloser.Read(buffer)
	if err != nil {
		w.ended(err)
	}
	return n, err
}
