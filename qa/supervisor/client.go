package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/clawqa/clawqa/internal/pause"
)

const dialInterval = 20 * time.Millisecond

// ErrGone means that the control connection has ended. It is no proof that any process has.
var ErrGone = errors.New("the Gateway's supervisor is gone")

// Client is the runner's handle on its supervisor. Closing it stops the lab.
type Client struct {
	Hello Hello

	conn net.Conn
	gone chan struct{}
	// stopped may be read once gone is closed.
	stopped bool

	sendMu  sync.Mutex
	encoder *json.Encoder

	mu      sync.Mutex
	lastID  int64
	pending map[int64]*exchange
}

// exchange receives the messages that answer one request.
type exchange struct {
	id             int64
	reply          chan message
	stdout, stderr io.Writer
	exit           Exit
	exited         chan struct{}
}

// Dial waits until a supervisor listens on the socket. Its container may start later than the runner's.
func Dial(ctx context.Context, socket string) (net.Conn, error) {
	for {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
		if err == nil {
			return conn, nil
		}
		if pause.For(ctx, dialInterval) != nil {
			return nil, fmt.Errorf("reach the Gateway's supervisor: %w", err)
		}
	}
}

// NewClient takes over a control connection and reads the supervisor's greeting.
func NewClient(ctx context.Context, conn net.Conn) (*Client, error) {
	c := &Client{conn: conn, gone: make(chan struct{}), encoder: json.NewEncoder(conn), pending: map[int64]*exchange{}}
	defer context.AfterFunc(ctx, c.Close)()
	decoder := json.NewDecoder(conn)
	if err := decoder.Decode(&c.Hello); err != nil {
		c.Close()
		return nil, fmt.Errorf("%w: %w", ErrGone, err)
	}
	go c.receive(decoder)
	return c, nil
}

// Close drops the connection, upon which the supervisor stops everything and exits.
func (c *Client) Close() { _ = c.conn.Close() }

// SetKey sets what the key socket hands out.
func (c *Client) SetKey(ctx context.Context, key string) error {
	_, err := c.call(ctx, request{Op: opSetKey, Key: key})
	return err
}

// Heartbeat tells the supervisor to stop everything and exit after fenceAfter, unless another heartbeat comes first. A
// supervisor that never gets a heartbeat has no such deadline.
func (c *Client) Heartbeat(ctx context.Context, fenceAfter time.Duration) error {
	_, err := c.call(ctx, request{Op: opBeat, FenceAfter: fenceAfter})
	return err
}

// Descendants lists every live process of the lab.
func (c *Client) Descendants(ctx context.Context) ([]Descendant, error) {
	m, err := c.call(ctx, request{Op: opList})
	return m.Descendants, err
}

// Sweep kills what the programs that have ended left behind. It returns nil only when all of that is gone.
func (c *Client) Sweep(ctx context.Context) error {
	_, err := c.call(ctx, request{Op: opSweep})
	return err
}

// Shutdown refuses new programs, stops every process and ends the supervisor. Only nil confirms the stop.
func (c *Client) Shutdown(ctx context.Context, grace time.Duration) error {
	_, err := c.call(ctx, request{Op: opShutdown, Grace: grace})
	if !errors.Is(err, ErrGone) {
		return err
	}
	select {
	case <-c.gone:
		if c.stopped || c.Hello.Init {
			return nil
		}
	case <-ctx.Done():
	}
	return err
}

// Start starts a program. The writers get its output until it has exited, and must not block.
func (c *Client) Start(spec Spec, stdout, stderr io.Writer) (*Process, error) {
	e := &exchange{stdout: stdout, stderr: stderr, exited: make(chan struct{})}
	// No context: a caller that left early would not know that it has a process to stop.
	m, err := c.exchange(context.Background(), request{Op: opStart, Spec: spec}, e)
	if err != nil {
		return nil, err
	}
	return &Process{PID: m.PID, client: c, exchange: e}, nil
}

func (c *Client) call(ctx context.Context, r request) (message, error) {
	return c.exchange(ctx, r, &exchange{})
}

func (c *Client) exchange(ctx context.Context, r request, e *exchange) (message, error) {
	c.mu.Lock()
	c.lastID++
	r.ID, e.id, e.reply = c.lastID, c.lastID, make(chan message, 1)
	c.pending[r.ID] = e
	c.mu.Unlock()

	c.sendMu.Lock()
	err := c.encoder.Encode(r)
	c.sendMu.Unlock()
	if err != nil {
		return message{}, ErrGone
	}
	var m message
	select {
	case m = <-e.reply:
	case <-ctx.Done():
		return m, context.Cause(ctx)
	case <-c.gone:
		if len(e.reply) == 0 {
			return m, ErrGone
		}
		m = <-e.reply
	}
	if m.Error != "" {
		return m, errors.New(m.Error)
	}
	return m, nil
}

func (c *Client) receive(decoder *json.Decoder) {
	defer close(c.gone)
	for {
		var m message
		if decoder.Decode(&m) != nil {
			return
		}
		c.stopped = c.stopped || m.Stopped
		c.mu.Lock()
		e := c.pending[m.ID]
		if m.PID == 0 && m.Stdout == nil && m.Stderr == nil {
			delete(c.pending, m.ID)
		}
		c.mu.Unlock()
		switch {
		case e == nil:
		case m.Stdout != nil:
			_, _ = e.stdout.Write(m.Stdout)
		case m.Stderr != nil:
			_, _ = e.stderr.Write(m.Stderr)
		case m.Exit != nil:
			e.exit = *m.Exit
			close(e.exited)
		default:
			e.reply <- m
		}
	}
}

// Process is a program that the supervisor has started.
type Process struct {
	// PID is as the Gateway's container sees it.
	PID      int
	client   *Client
	exchange *exchange
}

// Wait returns once the program has exited and its output has been written.
func (p *Process) Wait(ctx context.Context) (Exit, error) {
	select {
	case <-p.exchange.exited:
	case <-p.client.gone:
	case <-ctx.Done():
	}
	select {
	case <-p.exchange.exited:
		return p.exchange.exit, nil
	default:
		if ctx.Err() != nil {
			return Exit{}, context.Cause(ctx)
		}
		return Exit{}, ErrGone
	}
}

// Stop sends SIGTERM to the program's group, SIGKILL after grace, and then waits as Wait does.
func (p *Process) Stop(ctx context.Context, grace time.Duration) (Exit, error) {
	if _, err := p.client.call(ctx, request{Op: opStop, Target: p.exchange.id, Grace: grace}); err != nil {
		return Exit{}, err
	}
	return p.Wait(ctx)
}
