// Package inside is the part of a local lab that stands for the Gateway's pod: the runner, in a process of its own,
// and the supervisors that it starts. A flow that kills that process ends only its own lab.
package inside

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"net/rpc/jsonrpc"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/clawqa/clawqa/qa/lab/runner"
	"github.com/clawqa/clawqa/qa/labapi"
	_ "github.com/clawqa/clawqa/qa/lanes/drivers" // The runner opens providers and transports by name.
	"github.com/clawqa/clawqa/qa/supervisor"
)

// Spec says what runs inside.
type Spec struct {
	// Dir is the lab's directory, and InstallDir holds openclaw.mjs.
	Dir, InstallDir string
	// Path is the PATH of every program, and GatewayEnv is added to the Gateway's environment.
	Path       string
	GatewayEnv []string
	// Baseline is nil unless the lab rehearses an upgrade.
	Baseline *Baseline
	// RunnerEnv is for the runner alone.
	RunnerEnv []string
	// Browser is Chromium's program, and CompanionInstall the install of a companion. Each is empty in a lab that has none.
	Browser, CompanionInstall string
	// Sandboxed is true if all this runs in a sandbox.
	Sandboxed bool
	Identity  labapi.Identity
	// ModelKeys are API keys by name.
	ModelKeys map[string]string
	// Peers has the Unix socket of each server outside.
	Peers map[labapi.Role]string
}

// Baseline is where a rehearsal's other Gateway is installed, and its whole environment.
type Baseline struct {
	InstallDir string
	Env        []string
}

// none is the argument or the answer of a call that has none.
type none = struct{}

// service is a runner as net/rpc calls it. Open comes first.
type service struct {
	// ctx ends with the connection.
	ctx    context.Context
	runner *runner.Runner
	peers  map[labapi.Role]string
	// undo holds what Close runs, last first.
	undo  []func() error
	close func() error
}

// serve answers a Runner's calls until it hangs up.
func serve(conn net.Conn) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	s := &service{ctx: ctx, peers: map[labapi.Role]string{}}
	s.close = sync.OnceValue(func() (err error) {
		for _, undo := range slices.Backward(s.undo) {
			err = errors.Join(err, undo())
		}
		return err
	})
	server := rpc.NewServer()
	if err := server.RegisterName(serviceName, s); err != nil {
		return err
	}
	server.ServeCodec(hangUpCodec{jsonrpc.NewServerCodec(conn), cancel})
	return s.close()
}

// hangUpCodec cancels the pending calls when the client disconnects. net/rpc would otherwise wait for them to finish.
type hangUpCodec struct {
	rpc.ServerCodec
	cancel context.CancelFunc
}

func (c hangUpCodec) ReadRequestHeader(request *rpc.Request) error {
	err := c.ServerCodec.ReadRequestHeader(request)
	if err != nil {
		c.cancel()
	}
	return err
}

func (s *service) Open(spec Spec, _ *none) (err error) {
	for _, variable := range spec.RunnerEnv {
		name, value, _ := strings.Cut(variable, "=")
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	options := runner.Options{
		Identity: spec.Identity, StateDir: filepath.Join(spec.Dir, "state"), PrivateDir: filepath.Join(spec.Dir, "private"),
		ModelKey: func(name string) (string, error) {
			if value := spec.ModelKeys[name]; value != "" {
				return value, nil
			}
			return "", errors.New("the environment has no such variable")
		},
	}
	env := Environment(spec.Dir, spec.Path)
	gateway, err := s.spawn(spec.InstallDir, filepath.Join(spec.Dir, "run"), slices.Concat(env, spec.GatewayEnv))
	if err != nil {
		return err
	}
	options.Supervisor = func(context.Context) (net.Conn, error) { return gateway.Conn, nil }
	if spec.Baseline != nil {
		baseline, err := s.spawn(spec.Baseline.InstallDir, filepath.Join(spec.Dir, "run-baseline"), spec.Baseline.Env)
		if err != nil {
			return err
		}
		options.Baseline = func(context.Context) (net.Conn, error) { return baseline.Conn, nil }
	}
	if spec.Browser != "" {
		if options.BrowserCDP, err = s.startBrowser(s.ctx, spec); err != nil {
			return err
		}
	}
	if spec.CompanionInstall != "" {
		options.CompanionDir = filepath.Join(spec.Dir, "companion")
		companion, err := s.spawn(spec.CompanionInstall, options.CompanionDir, env)
		if err != nil {
			return err
		}
		options.Companion = func(context.Context) (net.Conn, error) { return companion.Conn, nil }
	}
	for role, socket := range spec.Peers {
		if s.peers[role], err = bridge(s.ctx, socket); err != nil {
			return fmt.Errorf("open a port for the %s: %w", role, err)
		}
	}
	s.runner = runner.New(options)
	s.undo = append(s.undo, s.runner.Close)
	return nil
}

// Environment returns the environment of a lab's processes. It takes only PATH from the user's, which may have API keys
// that the agent must not find.
func Environment(labDir, path string) []string {
	tmp := filepath.Join(labDir, "tmp")
	return []string{"PATH=" + path, "HOME=" + tmp, "TMPDIR=" + tmp, "LANG=C.UTF-8"}
}

// spawn starts a supervisor in a new directory, which the supervisor removes when it ends.
func (s *service) spawn(installDir, dir string, env []string) (*supervisor.Spawned, error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	owner, err := supervisor.Spawn(installDir, dir, env)
	if err == nil {
		s.undo = append(s.undo, owner.Close)
	}
	return owner, err
}

func (s *service) Close(none, *none) error { return s.close() }

func (s *service) Configure(config labapi.Config, _ *none) error {
	config.Peers = s.peers
	return s.runner.Configure(s.ctx, config)
}

func (s *service) HandOver(credential labapi.Credential, _ *none) error {
	return s.runner.HandOver(s.ctx, credential)
}

func (s *service) Heartbeat(beat labapi.Heartbeat, _ *none) error {
	return s.runner.Heartbeat(s.ctx, beat)
}

func (s *service) State(after int64, state *labapi.State) (err error) {
	*state, err = s.runner.State(s.ctx, after)
	return err
}

func (s *service) Start(attempt labapi.Attempt, _ *none) error { return s.runner.Start(s.ctx, attempt) }

func (s *service) Outcome(attemptID string, outcome *labapi.Outcome) (err error) {
	*outcome, err = s.runner.Outcome(s.ctx, attemptID)
	return err
}

func (s *service) Forget(attemptID string, _ *none) error { return s.runner.Forget(s.ctx, attemptID) }

func (s *service) Reset(none, *none) error { return s.runner.Reset() }

func (s *service) Teardown(stage labapi.Stage, _ *none) error { return s.runner.Teardown(s.ctx, stage) }

// FinalState is a runner's state and captured files, which stay readable after it is closed.
type FinalState struct {
	State labapi.State
	Files map[string][]byte
}

func (s *service) FinalState(_ none, final *FinalState) (err error) {
	if s.runner == nil {
		return nil
	}
	final.Files, err = s.runner.Captured(s.ctx)
	return errors.Join(err, s.State(0, &final.State))
}
