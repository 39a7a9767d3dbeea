package relay

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/clawqa/clawqa/qa/transport"
)

// Forwarder is the relay as clients see it: the socket and media, and no other route, on a loopback port.
// It speaks TLS, because Baileys moves media over nothing else.
type Forwarder struct {
	server *transport.TLSLoopback
	stop   context.CancelFunc
}

// Forward opens a Forwarder, which lives until it is closed; ctx limits only the start.
func (c *Client) Forward(ctx context.Context) (*Forwarder, error) {
	target, err := url.Parse(c.url)
	if err != nil {
		return nil, err
	}
	// Closing a server would leave its WebSockets open.
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	proxy := transport.Peer{Transport: cmp.Or(c.http.Transport, http.DefaultTransport), URL: target, OnCut: c.OnCut}.Proxy("")
	routes := http.NewServeMux()
	for _, route := range []string{socketRoute, uploadRoute, downloadRoute} {
		routes.HandleFunc(route, func(w http.ResponseWriter, request *http.Request) {
			asked, cancel := context.WithCancel(request.Context())
			defer cancel()
			defer context.AfterFunc(life, cancel)()
			proxy.ServeHTTP(w, request.WithContext(asked))
		})
	}
	server, err := transport.ServeLoopbackTLS(ctx, routes)
	if err != nil {
		stop()
		return nil, err
	}
	return &Forwarder{server, stop}, nil
}

// Env returns the environment that points a Node client at the forwarder. It writes the certificate, which is
// public, into dir, where that client must be able to read it.
func (f *Forwarder) Env(dir string) (map[string]string, error) {
	path, err := f.server.Trust(dir)
	if err != nil {
		return nil, err
	}
	return map[string]string{"OPENCLAW_WHATSAPP_WEB_SOCKET_URL": "wss://" + f.server.Address + socketPath, "NODE_EXTRA_CA_CERTS": path}, nil
}

// Close ends the forwarder and its connections.
func (f *Forwarder) Close() error {
	f.stop()
	return f.server.Close()
}
