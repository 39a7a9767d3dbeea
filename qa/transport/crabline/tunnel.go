package crabline

import (
	"context"
	"io"
	"net"
	"net/http"

	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/crabline/server"
)

// standIn serves a plugin that cannot be given the server's address, but can be given a proxy. It returns that of
// a proxy on which the server answers as host, and which leads nowhere else.
func (a *adapter) standIn(ctx context.Context, host string) (proxyURL string, err error) {
	provider, plain := a.options.Server.Proxy(server.ProviderPrefix), a.forwarder.Address
	secure, err := transport.ServeLoopbackTLS(ctx, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		// The server makes the address of its WebSocket from this.
		request.Host = plain
		provider.ServeHTTP(w, request)
	}), host)
	if err != nil {
		return "", err
	}
	a.listeners = append(a.listeners, secure.Loopback)
	if a.env[trustEnv], err = secure.Trust(a.options.GatewayDir); err != nil {
		return "", err
	}
	proxy, err := transport.ServeLoopback(ctx, tunnels{host + ":443": secure.Address, plain: plain}, nil)
	if err != nil {
		return "", err
	}
	a.listeners = append(a.listeners, proxy)
	return "http://" + proxy.Address, nil
}

// tunnels is an HTTP proxy that takes a CONNECT for each of its keys to that key's value.
type tunnels map[string]string

func (t tunnels) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	address, known := t[request.Host]
	if !known || request.Method != http.MethodConnect {
		http.Error(w, "this proxy leads only to the lab's own server", http.StatusForbidden)
		return
	}
	far, err := new(net.Dialer).DialContext(request.Context(), "tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = far.Close() }()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = near.Close() }()
	// A tunnel that breaks shows as the plugin's own error.
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
