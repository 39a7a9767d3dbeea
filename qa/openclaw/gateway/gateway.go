// Package gateway runs one OpenClaw Gateway through a supervisor: its config and files, its starts and stops,
// and its reset between scenarios.
package gateway

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/internal/safefs"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/openclaw/client"
	"github.com/clawqa/clawqa/qa/openclaw/rpc"
	"github.com/clawqa/clawqa/qa/scenario/catalog"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/verdict"
)

const loopback = "127.0.0.1"

// Options describe a Gateway.
type Options struct {
	Supervisor *supervisor.Client
	// StateDir has the same path for the runner and the Gateway.
	StateDir string
	Layers   Layers
	// SkipEntrypoint starts the Gateway directly, even if its install has an openclaw.Entrypoint.
	SkipEntrypoint bool
	// Offline is true if the lab is known to reach nothing outside.
	Offline bool
	// BootLimit is how long a boot may take. Zero means five minutes.
	BootLimit time.Duration
	// FillRepo makes the directory of the flows' repoRoot. Nil means the fixture tree.
	FillRepo func(dir string) error
	// ModelKeys are the API keys that become the Gateway's auth profiles, by vendor.
	ModelKeys map[string]string
	// Redactor learns the Gateway's secrets.
	Redactor *redact.Redactor
	// Log, unless nil, gets the Gateway's output as it comes, redacted.
	Log io.Writer
	// TransportEnv is what the channel needs in the Gateway's environment.
	TransportEnv map[string]string
	// ChannelReady returns once the Gateway has the lab's channel connected.
	ChannelReady func(context.Context, *client.Client) error
	// OnExit is called if a Gateway that was ready ends unasked.
	OnExit func(*verdict.Failure)
}

// Layers are what makes openclaw.json, in the order in which they are laid over the base.
type Layers struct {
	// Own, if it has settings, replaces the scenarios' defaults and the transport's layer.
	Own       Own
	Provider  map[string]any
	Transport map[string]any
	User      map[string]any
	Setup     catalog.Setup
	// Plugins are the transport's, which the Gateway must allow.
	Plugins []string
	// BrowserCDP is the URL of the lab's Chromium, if it has one.
	BrowserCDP string
}

// site is what the two Gateways of a rehearsal share.
type site struct {
	port        int
	reservation net.PacketConn
	token       string
	files       *safefs.Dir
	output      *output
}

// Gateway is the Gateway under test.
type Gateway struct {
	site
	options Options
	info    openclaw.Info
	rpc     *rpc.Client
	probes  *http.Client
	// inherited is what another Gateway has written into this one's config.
	inherited object

	// restarting keeps two restarts from overlapping.
	restarting  sync.Mutex
	life        atomic.Pointer[life]
	baseline    baseline
	startTook   time.Duration
	unsavedKeys map[string]string
	// unfetched are the plugins that it has tried to fetch in a lab with no network.
	unfetched []string
}

// New lays out a Gateway's files. Nothing runs until Start.
func New(ctx context.Context, options Options) (*Gateway, error) {
	port, reservation, err := reservePort(ctx)
	if err != nil {
		return nil, err
	}
	g, err := describe(options, site{port: port, reservation: reservation, token: rand.Text(), output: newOutput(options.Redactor, options.Log)})
	if err != nil {
		return nil, errors.Join(err, reservation.Close())
	}
	if err = seed(options.StateDir, g.info.Config, options.FillRepo); err == nil {
		g.files, err = safefs.Open(options.StateDir)
	}
	if err == nil {
		err = g.bringFiles(Own{})
	}
	if err == nil && len(options.Layers.Own.Includes) > 0 {
		err = g.writeConfig(g.writtenConfig())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("lay out the Gateway's files: %w", err), reservation.Close())
	}
	return g, nil
}

// describe returns a Gateway that has written nothing.
func describe(options Options, at site) (g *Gateway, err error) {
	hello := options.Supervisor.Hello
	if hello.InstallProblem != "" {
		return nil, &verdict.Failure{Reason: verdict.ReasonInstallDirInvalid, Message: hello.InstallProblem}
	}
	if err := openclaw.CheckSupported(hello.Version); err != nil {
		return nil, rpc.Unsupported("%v", err)
	}
	if err := options.Layers.checkPlugins(hello); err != nil {
		return nil, err
	}
	address := net.JoinHostPort(loopback, strconv.Itoa(at.port))
	g = &Gateway{options: options, site: at, unsavedKeys: maps.Clone(options.ModelKeys)}
	g.info = openclaw.Info{
		Profile:  openclaw.ProfileOf(hello.Version),
		TempRoot: g.path(tempRoot), StateDir: g.path(stateDir), WorkspaceDir: g.path(workspaceDir), ConfigPath: g.path(configFile),
		InstallDir: hello.InstallDir, Node: "node", BaseURL: "http://" + address, WSURL: "ws://" + address, Token: at.token,
	}
	g.info.Env, g.info.AgentID = g.environment(), g.agentID()
	for _, plugin := range options.Layers.Own.Plugins {
		g.info.OwnPlugins = append(g.info.OwnPlugins, plugin.ID)
	}
	maps.Copy(g.info.Env, options.TransportEnv)
	g.rpc = rpc.New(g.info.WSURL, g.info.Token, g.info.Profile)
	g.probes = &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	options.Redactor.Add(append(options.Layers.secrets(), g.info.Token)...)
	options.Redactor.Add(hello.Secrets...)
	g.info.Config, err = json.MarshalIndent(g.config(at.port), "", "  ")
	return g, err
}

// Close frees what the runner holds for a Gateway that has stopped.
func (g *Gateway) Close() error {
	g.rpc.Disconnect()
	return errors.Join(g.reservation.Close(), g.files.Close())
}

func (g *Gateway) path(name string) string { return filepath.Join(g.options.StateDir, name) }

// RepoDir is the flows' repoRoot, which the workspace links to.
func (g *Gateway) RepoDir() string { return g.path(repoDir) }

// Info says where the Gateway is.
func (g *Gateway) Info() openclaw.Info {
	info := g.info
	if l := g.life.Load(); l != nil {
		info.PID = l.process.PID
	}
	return info
}

// Call makes any RPC call, as rpc.Client does.
func (g *Gateway) Call(ctx context.Context, method string, params json.RawMessage, expectFinal bool) (json.RawMessage, error) {
	if len(params) == 0 {
		params = json.RawMessage("{}")
	}
	return g.rpc.Call(ctx, method, params, expectFinal)
}

// Client makes the lab's own calls.
func (g *Gateway) Client() *client.Client {
	return client.New(func(ctx context.Context, method string, params any) (json.RawMessage, error) {
		payload, err := g.rpc.Call(ctx, method, params, false)
		if err != nil {
			return nil, fmt.Errorf("call %s: %w", method, err)
		}
		return payload, nil
	})
}
