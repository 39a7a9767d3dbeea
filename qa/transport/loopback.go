package transport

import (
	"context"
	"net"
	"net/http"

	"github.com/clawqa/clawqa/internal/httpx"
)

// Loopback is a server on a free port of 127.0.0.1.
type Loopback struct {
	// Address is its host:port.
	Address string
	server  *http.Server
}

// ServeLoopback serves until Close. wrap, unless nil, is laid over the listener, as for TLS.
func ServeLoopback(ctx context.Context, handler http.Handler, wrap func(net.Listener) net.Listener) (*Loopback, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	l := &Loopback{Address: listener.Addr().String(), server: httpx.NewServer(handler)}
	if wrap != nil {
		listener = wrap(listener)
	}
	// A listener that fails shows as a channel that is not connected.
	go func() { _ = l.server.Serve(listener) }()
	return l, nil
}

// Close stops the server.
func (l *Loopback) Close() error { return l.server.Close() }
