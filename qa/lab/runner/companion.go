package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/clawqa/clawqa/internal/redact"
	"github.com/clawqa/clawqa/qa/supervisor"
	"github.com/clawqa/clawqa/qa/transport"
)

const (
	companionTailBytes = 2 << 10
	// companionGrace lets a driver log out of its connection.
	companionGrace = 3 * time.Second
)

// companion implements transport.Companion through a supervisor of its own, which ends all that it started when the runner goes.
type companion struct {
	supervisor *supervisor.Client
	dir        string
	redactor   *redact.Redactor
}

func (r *Runner) linkCompanion(ctx context.Context) (*companion, error) {
	if r.options.Companion == nil {
		return nil, errors.New("the transport needs a companion, and the lab has none")
	}
	conn, err := r.options.Companion(ctx)
	if err != nil {
		return nil, fmt.Errorf("reach the companion: %w", err)
	}
	client, err := supervisor.NewClient(ctx, conn)
	if err != nil {
		return nil, fmt.Errorf("reach the companion: %w", err)
	}
	return &companion{supervisor: client, dir: r.options.CompanionDir, redactor: r.redactor}, nil
}

func (c *companion) Dir() string { return c.dir }

func (c *companion) Installed() (dir string, manifest []byte) {
	return c.supervisor.Hello.InstallDir, c.supervisor.Hello.Manifest
}

func (c *companion) Start(ctx context.Context, argv []string, env map[string]string) (io.ReadWriteCloser, error) {
	socket := filepath.Join(c.dir, rand.Text()[:6]+".sock")
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	spec := supervisor.Spec{Argv: argv, Dir: c.dir, MergeOutput: true, Env: map[string]string{
		transport.SocketEnv: socket, transport.InstallDirEnv: c.supervisor.Hello.InstallDir,
	}}
	maps.Copy(spec.Env, env)
	outputTail := c.redactor.Tail(companionTailBytes)
	process, err := c.supervisor.Start(spec, outputTail, io.Discard)
	if err != nil {
		return nil, fmt.Errorf("start %s: %w", argv[0], err)
	}
	p := &companionProgram{process: process}
	var end context.CancelCauseFunc
	p.running, end = context.WithCancelCause(context.WithoutCancel(ctx))
	go func() {
		exit, err := process.Wait(context.WithoutCancel(ctx))
		if err == nil {
			err = fmt.Errorf("exit code %d: %s", exit.Code, strings.TrimSpace(outputTail.String()))
		}
		end(fmt.Errorf("its process has ended: %w", err))
	}()
	for _, limit := range []context.Context{ctx, p.running} {
		defer context.AfterFunc(limit, func() { _ = listener.Close() })()
	}
	if p.Conn, err = listener.Accept(); err != nil {
		err = errors.Join(context.Cause(ctx), context.Cause(p.running))
		return nil, errors.Join(fmt.Errorf("%s did not connect to %s: %w", argv[0], transport.SocketEnv, err), p.stop())
	}
	return p, nil
}

func (c *companion) close(ctx context.Context) error {
	defer c.supervisor.Close()
	return c.supervisor.Shutdown(ctx, companionGrace)
}

type companionProgram struct {
	net.Conn
	process *supervisor.Process
	// running ends when the program exits. Its cause says how.
	running context.Context
}

func (p *companionProgram) Read(buffer []byte) (int, error) {
	n, err := p.Conn.Read(buffer)
	if err == nil || errors.Is(err, net.ErrClosed) {
		return n, err
	}
	select {
	case <-p.running.Done():
		return n, context.Cause(p.running)
	case <-time.After(exitReportLimit):
		return n, errors.New("its process has closed the connection")
	}
}

func (p *companionProgram) Close() error {
	_ = p.Conn.Close()
	return p.stop()
}

func (p *companionProgram) stop() error {
	if p.running.Err() != nil {
		return nil
	}
	_, err := p.process.Stop(context.WithoutCancel(p.running), companionGrace)
	return err
}
