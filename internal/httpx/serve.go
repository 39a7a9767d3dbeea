package httpx

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"time"
)

// NewServer returns a server that logs nothing, and drops a caller that is slow to send its headers.
func NewServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, ErrorLog: silent}
}

// Serve answers on the listener until ctx ends. It then drops the requests in flight, and returns nil.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := NewServer(handler)
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// URL returns the plain HTTP address of a listener, with an IPv6 host in brackets.
func URL(listener net.Listener) string {
	return (&url.URL{Scheme: "http", Host: listener.Addr().String()}).String()
}
