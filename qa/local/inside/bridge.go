package inside

import (
	"context"
	"io"
	"net"
)

// bridge returns a loopback address that leads to a Unix socket until ctx ends. A socket in the lab's directory is the
// only way out of the lab's network.
func bridge(ctx context.Context, socket string) (address string, err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go join(ctx, conn.(*net.TCPConn), socket)
		}
	}()
	return listener.Addr().String(), nil
}

// join copies between a connection and a Unix socket. It closes each direction separately, so that a response in
// transit is not cut off.
func join(ctx context.Context, inner *net.TCPConn, socket string) {
	defer func() { _ = inner.Close() }()
	outer, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return
	}
	defer func() { _ = outer.Close() }()
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, _ = io.Copy(outer, inner)
		_ = outer.(*net.UnixConn).CloseWrite()
	}()
	_, _ = io.Copy(inner, outer)
	_ = inner.CloseWrite()
	<-sent
}
