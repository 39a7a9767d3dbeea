package supervisor

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	killWait = 10 * time.Second
	// drainWait bounds the wait for a pipe that a process outside the group still holds.
	drainWait = time.Second
)

// child is a process that the supervisor started. It leads its own session, so its PID names its group.
type child struct {
	id  int64
	pid int
	// status is set before reaped closes.
	status syscall.WaitStatus
	reaped chan struct{}
}

func (s *server) start(id int64, spec Spec) error {
	if len(spec.Argv) == 0 {
		return errors.New("the command is empty")
	}
	program, err := exec.LookPath(spec.Argv[0])
	if err != nil {
		return err
	}
	var ours, theirs [3]*os.File
	defer closeAll(&theirs)
	for i := range ours {
		if ours[i], theirs[i], err = os.Pipe(); err != nil {
			closeAll(&ours)
			return err
		}
	}
	ours[0], theirs[0] = theirs[0], ours[0]
	files := []uintptr{theirs[0].Fd(), theirs[1].Fd(), theirs[2].Fd()}
	if spec.MergeOutput {
		files[2] = files[1]
	}
	c, err := s.spawn(id, program, spec.Argv, &syscall.ProcAttr{Dir: spec.Dir, Env: environ(spec.Env), Files: files, Sys: childAttributes()})
	if err != nil {
		closeAll(&ours)
		return fmt.Errorf("start %s: %w", spec.Argv[0], err)
	}
	s.send(message{ID: id, PID: c.pid})
	go s.relay(c, spec, ours)
	return nil
}

// spawn holds the lock across the fork, so that neither the reaper nor the key socket meets an unknown child.
func (s *server) spawn(id int64, program string, argv []string, attributes *syscall.ProcAttr) (*child, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errors.New("the lab is stopping")
	}
	pid, err := syscall.ForkExec(program, argv, attributes)
	if err != nil {
		return nil, err
	}
	c := &child{id: id, pid: pid, reaped: make(chan struct{})}
	s.children[pid] = c
	s.settling.Add(1)
	return c, nil
}

// relay forwards a child's streams, enforces its time limit, and reports its exit after its last output.
func (s *server) relay(c *child, spec Spec, streams [3]*os.File) {
	defer s.settling.Done()
	defer closeAll(&streams)
	go func() {
		_, _ = streams[0].Write(spec.Stdin)
		_ = streams[0].Close()
	}()
	var relays sync.WaitGroup
	relays.Go(func() { relay(streams[1], func(data []byte) { s.send(message{ID: c.id, Stdout: data}) }) })
	relays.Go(func() { relay(streams[2], func(data []byte) { s.send(message{ID: c.id, Stderr: data}) }) })

	var exit Exit
	var limit <-chan time.Time
	if spec.Timeout > 0 {
		limit = time.After(spec.Timeout)
	}
	select {
	case <-c.reaped:
	case <-limit:
		exit.TimedOut = true
		_ = c.stop(ShortGrace) // A survivor shows when the lab shuts down.
		<-c.reaped
	}
	_ = syscall.Kill(-c.pid, syscall.SIGKILL)
	for _, stream := range streams[1:] {
		_ = stream.SetReadDeadline(time.Now().Add(drainWait))
	}
	relays.Wait()
	exit.Code = c.status.ExitStatus()
	if c.status.Signaled() {
		exit.Code = -int(c.status.Signal())
	}
	s.send(message{ID: c.id, Exit: &exit})
}

func relay(stream *os.File, send func([]byte)) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := stream.Read(buffer)
		if n > 0 {
			send(buffer[:n])
		}
		if err != nil {
			return
		}
	}
}

func closeAll(files *[3]*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func environ(overlay map[string]string) []string {
	values := map[string]string{}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	maps.Copy(values, overlay)
	// With this variable OpenClaw's launcher runs the Gateway as its child, which would get no key.
	delete(values, "NODE_COMPILE_CACHE")
	var entries []string
	for name, value := range values {
		entries = append(entries, name+"="+value)
	}
	return entries
}

// reap collects every process that has ended, orphans included.
func (s *server) reap() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		var status syscall.WaitStatus
		pid, _ := syscall.Wait4(-1, &status, syscall.WNOHANG, nil)
		if pid <= 0 {
			return
		}
		if c := s.children[pid]; c != nil {
			delete(s.children, pid)
			c.status = status
			close(c.reaped)
		}
	}
}
