package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/clawqa/clawqa/internal/safefs"
)

// spawnedName is the argv[0] under which any program that links this package is a supervisor. Test binaries
// then need no built clawqa.
const spawnedName = "clawqa-supervisor"

// controlDescriptor is the first of exec.Cmd.ExtraFiles.
const controlDescriptor = 3

func init() {
	if len(os.Args) != 3 || os.Args[0] != spawnedName {
		return
	}
	// If memory runs out, Linux is to kill a lab and not the user's real bot. Other systems have no such file.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0o600)
	if err := serveParent(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Spawned is a supervisor that runs as a child of this process.
type Spawned struct {
	// Conn is its control connection.
	Conn net.Conn

	command  *exec.Cmd
	lifeline io.Closer
	stderr   strings.Builder
}

// Spawn starts a supervisor with exactly the given environment. When it is closed or this process dies,
// even by SIGKILL, it stops everything and removes stateDir. It and the programs that it starts inherit the locks.
func Spawn(installDir, stateDir string, env []string, locks ...*os.File) (*Spawned, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _, _ = ours.Close(), theirs.Close() }()
	s := &Spawned{}
	s.command = &exec.Cmd{
		Path: self, Args: []string{spawnedName, installDir, stateDir}, Env: env, Dir: "/",
		ExtraFiles: append([]*os.File{theirs}, locks...), Stderr: &s.stderr,
		// In its own session it outlives a signal to our process group.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if s.lifeline, err = s.command.StdinPipe(); err != nil {
		return nil, err
	}
	if s.Conn, err = net.FileConn(ours); err != nil {
		return nil, err
	}
	if err := s.command.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("start the supervisor: %w", err), s.Conn.Close())
	}
	return s, nil
}

// Close returns once every process of the lab and its state directory are gone.
func (s *Spawned) Close() error {
	_, _ = s.Conn.Close(), s.lifeline.Close()
	if err := s.command.Wait(); err != nil {
		return fmt.Errorf("the supervisor failed (%w): %s", err, strings.TrimSpace(s.stderr.String()))
	}
	return nil
}

func socketPair() (ours, theirs *os.File, err error) {
	// No other lab's supervisor may inherit an end, and macOS cannot set close-on-exec atomically.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("make the control connection: %w", err)
	}
	syscall.CloseOnExec(pair[0])
	syscall.CloseOnExec(pair[1])
	return os.NewFile(uintptr(pair[0]), "control"), os.NewFile(uintptr(pair[1]), "control"), nil
}

func serveParent(installDir, stateDir string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	defer stop()
	inherited := os.NewFile(controlDescriptor, "control")
	conn, err := net.FileConn(inherited)
	// FileConn's copy is closed on exec. The original would reach the Gateway.
	if err = errors.Join(err, inherited.Close()); err == nil {
		err = Serve(ctx, conn, Options{InstallDir: installDir, KeySocket: filepath.Join(stateDir, "key.sock")})
	}
	// The parent may still take evidence from the state, until it closes the lifeline.
	_, _ = io.Copy(io.Discard, os.Stdin)
	return errors.Join(err, safefs.Destroy(stateDir))
}
