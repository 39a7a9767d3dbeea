package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const (
	// ShortGrace is the time between SIGTERM and SIGKILL for a process that has nothing to save.
	ShortGrace = 1500 * time.Millisecond
	// terminateGrace applies when the supervisor itself is told to terminate.
	terminateGrace = 10 * time.Second
)

// Options configure Serve.
type Options struct {
	InstallDir string
	// KeySocket is the path of the unix socket on which the key is handed out.
	KeySocket string
}

// Accept waits for the runner on a unix socket, and removes the socket before it returns. Nothing has been
// spawned by then, so the agent never gets a chance to connect.
func Accept(ctx context.Context, socket string) (net.Conn, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return nil, err
	}
	defer func() { _ = listener.Close() }()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	return listener.Accept()
}

// Serve carries out the runner's requests on conn until it orders a shutdown or goes, its heartbeats cease, or ctx
// ends. It then stops every descendant, and fails if one survives. It reaps every child of this process, so it must be
// the process's only job.
func Serve(ctx context.Context, conn net.Conn, options Options) error {
	defer func() { _ = conn.Close() }()
	if err := becomeOwner(); err != nil {
		return fmt.Errorf("become the owner of the lab's processes: %w", err)
	}
	keys, err := new(net.ListenConfig).Listen(ctx, "unix", options.KeySocket)
	if err != nil {
		return fmt.Errorf("open the key socket: %w", err)
	}
	defer func() { _ = keys.Close() }()

	s := &server{encoder: json.NewEncoder(conn), children: map[int]*child{}, fence: time.NewTimer(math.MaxInt64)}
	exited := make(chan os.Signal, 1)
	signal.Notify(exited, syscall.SIGCHLD)
	go func() {
		for range exited {
			s.reap()
		}
	}()
	_ = s.encoder.Encode(describe(options)) // handleRequests notices a runner that has gone already.
	go s.handOutKeys(keys)

	last := make(chan request, 1)
	go func() { last <- s.handleRequests(json.NewDecoder(conn)) }()
	order := request{Grace: terminateGrace}
	select {
	case order = <-last:
	case <-s.fence.C:
		order.Grace = ShortGrace
	case <-ctx.Done():
	}
	// A runner that no longer reads must not hold up the exit.
	_ = conn.SetWriteDeadline(time.Now().Add(order.Grace + 2*killWait))
	err = s.shutdown(order.Grace)
	if err == nil {
		s.send(message{ID: order.ID, Stopped: true})
	} else {
		s.answer(order.ID, err)
	}
	return err
}

type server struct {
	sendMu  sync.Mutex
	encoder *json.Encoder
	// fence runs here, so that a runner which is frozen cannot leave a Gateway on a lease that has expired.
	fence *time.Timer

	mu  sync.Mutex
	key string
	// children holds, by PID, the processes that were started here and are not yet reaped.
	children map[int]*child
	closed   bool
	// settling counts the children whose exit has not been reported.
	settling sync.WaitGroup
}

// handleRequests carries out requests, and returns the one that ends the supervisor.
func (s *server) handleRequests(decoder *json.Decoder) request {
	for {
		var r request
		if decoder.Decode(&r) != nil {
			return request{Grace: ShortGrace}
		}
		switch r.Op {
		case opShutdown:
			return r
		case opSetKey:
			s.mu.Lock()
			s.key = r.Key
			s.mu.Unlock()
			s.answer(r.ID, nil)
		case opBeat:
			s.fence.Reset(r.FenceAfter)
			s.answer(r.ID, nil)
		case opStart:
			if err := s.start(r.ID, r.Spec); err != nil {
				s.answer(r.ID, err)
			}
		case opStop:
			go func() { s.answer(r.ID, s.stopByID(r.Target, r.Grace)) }()
		case opSweep:
			go func() { s.answer(r.ID, s.sweep()) }()
		case opList:
			if all, err := descendantsOf(os.Getpid()); err != nil {
				s.answer(r.ID, err)
			} else {
				s.send(message{ID: r.ID, Descendants: all})
			}
		default:
			s.answer(r.ID, fmt.Errorf("unknown operation %q", r.Op))
		}
	}
}

func (s *server) answer(id int64, err error) {
	m := message{ID: id}
	if err != nil {
		m.Error = err.Error()
	}
	s.send(m)
}

// send drops what it cannot deliver: handleRequests notices a lost runner.
func (s *server) send(m message) {
	s.sendMu.Lock()
	defer s.sendMu.Unlock()
	_ = s.encoder.Encode(m)
}

func (s *server) shutdown(grace time.Duration) error {
	s.mu.Lock()
	s.closed = true
	results := make(chan error, len(s.children))
	for _, c := range s.children {
		go func() { results <- c.stop(grace) }()
	}
	s.mu.Unlock()
	var err error
	for range cap(results) {
		err = errors.Join(err, <-results)
	}
	if err = errors.Join(err, s.sweep()); err == nil {
		s.settling.Wait()
	}
	return err
}

// handOutKeys gives the key to the processes that the supervisor started, and to none of their descendants:
// the agent's shell is one of those.
func (s *server) handOutKeys(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		pid, err := peerOf(conn)
		s.mu.Lock()
		key, started := s.key, s.children[pid] != nil
		s.mu.Unlock()
		if err == nil && started {
			_, _ = fmt.Fprintln(conn, key)
		}
		_ = conn.Close()
	}
}

func peerOf(conn net.Conn) (pid int, err error) {
	raw, err := conn.(*net.UnixConn).SyscallConn()
	if err != nil {
		return 0, err
	}
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil {
		return 0, controlErr
	}
	return pid, err
}
