package runner

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

// channelDir is the adapter's directory, in the state and in the private volume.
const channelDir = "channel"

// startAdapter starts the lab's end of the channel, with the server and the companion that its factory asks for.
func (r *Runner) startAdapter(ctx context.Context, config labapi.Config, pluginKey string) (err error) {
	l := &r.lab
	options := transport.Options{
		RunnerToken: l.token, PluginKey: pluginKey, Credential: r.credential(), Writes: r.writes, Endpoint: config.Endpoint,
		GatewayDir: filepath.Join(r.options.StateDir, channelDir), PrivateDir: filepath.Join(r.options.PrivateDir, channelDir),
		Mask:           r.redactor.Add,
		GatewayVersion: func() string { return r.supervisor.Hello.Version },
		GatewayWork:    func(ctx context.Context) (string, error) { return r.gateway().ActiveWork(ctx) },
	}
	if l.setup.TransportPolicy != nil {
		options.Policy = transport.Policy(*l.setup.TransportPolicy)
	}
	if err := errors.Join(os.Mkdir(options.GatewayDir, 0o700), os.Mkdir(options.PrivateDir, 0o700)); err != nil {
		return err
	}
	if l.factory.Server != nil {
		if options.Server, err = r.linkServer(ctx, config.Peers[labapi.RoleServer]); err != nil {
			return fmt.Errorf("the lab's %s server does not answer: %w", l.factory.Driver, err)
		}
	}
	if l.factory.Companion != nil {
		if l.companion, err = r.linkCompanion(ctx); err != nil {
			return err
		}
		options.Companion = l.companion
	}
	adapter, err := l.factory.New(ctx, options)
	if err != nil {
		return err
	}
	standIn, knows := adapter.(transport.StandIn)
	l.liveChannel = l.factory.Live && config.Endpoint == "" && (!knows || !standIn.IsStandIn())
	if limited, ok := adapter.(transport.Limited); ok {
		lacks := catalog.Gaps{}
		maps.Copy(lacks, l.factory.Lacks)
		maps.Copy(lacks, limited.Lacks())
		l.factory.Lacks = lacks
	}
	r.setAdapter(ctx, adapter)
	return nil
}

// linkServer returns once the server's pod accepts connections.
func (r *Runner) linkServer(ctx context.Context, address string) (transport.Peer, error) {
	if address == "" {
		return transport.Peer{}, errors.New("the lab was given no address for it")
	}
	pinned, err := r.options.Identity.TLS(labapi.RoleServer)
	if err != nil {
		return transport.Peer{}, err
	}
	dialer := &tls.Dialer{NetDialer: &net.Dialer{Timeout: healthLimit}, Config: pinned}
	upstream := &http.Transport{DialTLSContext: dialer.DialContext, MaxIdleConnsPerHost: 8, DisableCompression: true}
	context.AfterFunc(r.openCtx, upstream.CloseIdleConnections)
	peer := transport.Peer{
		Transport: upstream, URL: &url.URL{Scheme: "https", Host: address},
		OnCut: func(err error) { r.fail(failureOf(err, verdict.ReasonTransportUnavailable)) },
	}
	return peer, awaitPeer(ctx, func(ctx context.Context) error {
		conn, err := dialer.DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

// transportEnv is what the transport adds to the Gateway's environment.
func (r *Runner) transportEnv() map[string]string {
	env := map[string]string{}
	if environer, ok := r.lab.adapter.(transport.Environer); ok {
		maps.Copy(env, environer.GatewayEnv())
	}
	for _, preload := range r.lab.factory.Preloads {
		module := url.URL{Scheme: "file", Path: path.Join(r.supervisor.Hello.InstallDir, openclaw.PluginsDir, preload)}
		env["NODE_OPTIONS"] = strings.TrimSpace(env["NODE_OPTIONS"] + " --import=" + module.String())
	}
	if ours := env["NODE_OPTIONS"]; ours != "" {
		// The image, the suite or the scenario may have options of its own, such as a heap limit.
		theirs := cmp.Or(r.lab.setup.GatewayRuntime.Env["NODE_OPTIONS"], r.supervisor.Hello.NodeOptions)
		env["NODE_OPTIONS"] = strings.TrimSpace(theirs + " " + ours)
	}
	return env
}

// checkTransport returns an error if the driver may have missed something that the bot said.
func (r *Runner) checkTransport(ctx context.Context) error {
	if confirmer, ok := r.lab.adapter.(transport.Confirmer); ok {
		if err := confirmer.Confirm(ctx); err != nil {
			return err
		}
	}
	return r.lab.adapter.State().Err()
}

// pluginVersions leaves out our own plugins, which have clawqa's version.
func (r *Runner) pluginVersions() map[string]string {
	versions := maps.Clone(r.supervisor.Hello.PluginVersions)
	maps.DeleteFunc(versions, func(id, _ string) bool {
		return !slices.Contains(r.lab.factory.Allowed(), id) || slices.Contains(r.lab.factory.Embedded, id)
	})
	return versions
}
