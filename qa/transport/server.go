package transport

import (
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/internal/nodepkg"
)

// Server is a stand-in for a channel's service. Only the lab's runner can call it, and it outlives the Gateway.
type Server struct {
	// Packages are what it runs with Node. A server with none runs in our own image.
	Packages []nodepkg.Package
}

// ServerOptions is what a lab gives to its server.
type ServerOptions struct {
	Packages nodepkg.Store
	// Dir is an empty directory of the server's own.
	Dir string
}

// Service is a server that has started. Close ends its processes.
type Service interface {
	http.Handler
	io.Closer
}

// Peer is the runner's link to the lab's server, which accepts connections by the time that an adapter is made.
type Peer struct {
	// Transport speaks HTTP/1.1 over the lab's mutual TLS.
	Transport http.RoundTripper
	URL       *url.URL
	// OnCut ends the lab, for a reply that a Proxy lost through its own fault.
	OnCut func(error)
}

// Client returns a client for requests below URL.
func (p Peer) Client() *http.Client { return &http.Client{Transport: p.Transport} }

// Proxy returns a handler that passes requests and WebSockets on to the server, below a path prefix and with their Host.
// The Gateway's agent can call whatever listens on loopback, so give it a prefix that holds no control route.
func (p Peer) Proxy(prefix string) http.Handler {
	target := p.URL.ResolveReference(&url.URL{Path: path.Join("/", p.URL.Path, prefix)})
	proxy := httpx.Proxy{
		Transport: p.Transport, OnCut: p.OnCut,
		Rewrite: func(request *httpx.Request) {
			request.SetURL(target)
			request.Out.Host = request.In.Host
		},
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if climbs(request.URL.Path) {
			http.Error(w, "the path has a .. segment", http.StatusBadRequest)
			return
		}
		proxy.ServeHTTP(w, request)
	})
}

func climbs(path string) bool { return slices.Contains(strings.Split(path, "/"), "..") }
