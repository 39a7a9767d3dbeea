package local

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"

	"github.com/clawqa/clawqa/api/v1alpha1"
	"github.com/clawqa/clawqa/internal/httpx"
	"github.com/clawqa/clawqa/qa/lab/checkout"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/local/inside"
	"github.com/clawqa/clawqa/qa/provider"
	"github.com/clawqa/clawqa/qa/transport"
)

// server does the job of a pod that a lab on a cluster has beside the Gateway's. It serves until ctx ends.
type server func(ctx context.Context, listener net.Listener) error

// serverDir is the directory, in the lab's, of the channel's server or of the one that copies a user's state.
const serverDir = "server"

// startPeers starts the servers that the lab needs, and puts in spec how its runner reaches them.
func (l *ProcessLab) startPeers(ctx context.Context, options Options, model provider.Provider, factory transport.Factory, spec *inside.Spec) (err error) {
	rootKey := []byte(rand.Text())
	if spec.Identity, err = labapi.DeriveIdentity(rootKey, l.Dir, labapi.RoleRunner); err != nil {
		return err
	}
	servers := map[labapi.Role]server{}
	if !options.Setup.Tests {
		servers[labapi.RoleProvider] = func(ctx context.Context, listener net.Listener) error {
			return provider.Run(ctx, listener, model.NewServer(options.Install.Packages()))
		}
	}
	if options.Setup.Checkout != nil {
		servers[labapi.RoleCheckout] = func(ctx context.Context, listener net.Listener) error {
			return checkout.Serve(ctx, listener, options.CheckoutDir)
		}
	}
	if options.Setup.OwnState {
		scratch := filepath.Join(l.Dir, serverDir)
		if err := os.Mkdir(scratch, 0o700); err != nil {
			return err
		}
		servers[labapi.RoleCheckout] = func(ctx context.Context, listener net.Listener) error {
			return checkout.ServeState(ctx, listener, func(ctx context.Context, to io.Writer) error { return options.State(ctx, to, scratch) })
		}
	}
	if factory.Server != nil && !options.Setup.Tests {
		if servers[labapi.RoleServer], err = l.startChannelServer(ctx, factory, options.Install); err != nil {
			return err
		}
	}
	spec.Peers = map[labapi.Role]string{}
	for role, serve := range servers {
		if spec.Peers[role], err = l.startPeer(ctx, role, serve, rootKey); err != nil {
			return err
		}
	}
	return nil
}

func (l *ProcessLab) startPeer(ctx context.Context, role labapi.Role, serve server, rootKey []byte) (socket string, err error) {
	identity, err := labapi.DeriveIdentity(rootKey, l.Dir, role)
	if err != nil {
		return "", err
	}
	pinned, err := identity.TLS(labapi.RoleRunner)
	if err != nil {
		return "", err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", filepath.Join(l.Dir, string(role)+".io"))
	if err != nil {
		return "", err
	}
	serving, stop := context.WithCancel(context.WithoutCancel(ctx))
	served := make(chan error, 1)
	go func() { served <- serve(serving, tls.NewListener(listener, pinned)) }()
	l.undo = append(l.undo, func() error {
		stop()
		return <-served
	})
	return listener.Addr().String(), nil
}

// startChannelServer starts the stand-in for a channel's service.
func (l *ProcessLab) startChannelServer(ctx context.Context, factory transport.Factory, install Install) (server, error) {
	dir := filepath.Join(l.Dir, serverDir)
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	service, err := factory.StartServer(ctx, transport.ServerOptions{Packages: install.Packages(), Dir: dir})
	if err != nil {
		return nil, err
	}
	l.undo = append(l.undo, service.Close)
	return func(ctx context.Context, listener net.Listener) error { return httpx.Serve(ctx, listener, service) }, nil
}

// openTransport returns the transport's factory. It reads a companion's image as a directory, since no container runs
// here.
func openTransport(options Options) (transport.Factory, error) {
	factory, err := transport.Open(v1alpha1.Transport{Driver: options.Driver, Channel: options.Channel, Adapter: options.Adapter})
	if err != nil || factory.Companion == nil || factory.Companion.Image == "" {
		return factory, err
	}
	companion := *factory.Companion
	if companion.Dir, err = realPath(companion.Image); err != nil {
		return factory, fmt.Errorf("in a local run, adapter.image must be a directory: %w", err)
	}
	factory.Companion = &companion
	return factory, factory.CheckCompanion()
}
