package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// TestMain lets the test binary play the programs that a shell cannot.
func TestMain(m *testing.M) {
	switch os.Getenv("ROLE") {
	case "fetch-key":
		if conn, err := net.Dial("unix", os.Getenv("SOCKET")); err == nil {
			_, _ = io.Copy(os.Stdout, conn)
		}
	case "leave-group":
		_, _ = syscall.Setsid()
		fmt.Println(os.Getpid())
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

type lab struct {
	*Client
	owner *Spawned
	dir   string
}

func newLab(t *testing.T, env ...string) lab {
	t.Helper()
	dir, err := os.MkdirTemp("", "supervisor-")
	self, selfErr := os.Executable()
	must(t, errors.Join(err, selfErr))
	owner, err := Spawn(dir, dir, append(env, "PATH="+os.Getenv("PATH"), "SELF="+self))
	must(t, err)
	t.Cleanup(func() { _ = owner.Close() })
	client, err := NewClient(t.Context(), owner.Conn)
	must(t, err)
	return lab{client, owner, dir}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened: " + what)
		}
	}
}

func shell(script string) Spec { return Spec{Argv: []string{"sh", "-c", script}} }

func (l lab) run(t *testing.T, spec Spec) (exit Exit, stdout, stderr string) {
	t.Helper()
	var out, errOut output
	process, err := l.Start(spec, &out, &errOut)
	must(t, err)
	exit, err = process.Wait(t.Context())
	must(t, err)
	return exit, out.String(), errOut.String()
}

// startFamily starts a script that prints the PID of a descendant.
func (l lab) startFamily(t *testing.T, script string) (process *Process, descendant int) {
	t.Helper()
	var out output
	process, err := l.Start(shell(script), &out, io.Discard)
	must(t, err)
	eventually(t, "a PID was printed", func() bool { return strings.HasSuffix(out.String(), "\n") })
	descendant, err = strconv.Atoi(strings.TrimSpace(out.String()))
	must(t, err)
	return process, descendant
}

func alive(t *testing.T, pid int) bool {
	t.Helper()
	table, err := processTable()
	must(t, err)
	return slices.ContainsFunc(table, func(p Descendant) bool { return p.PID == pid })
}

// stubborn ignores SIGTERM, as does its child in another group.
const stubborn = `trap '' TERM; ROLE=leave-group "$SELF" & wait; wait`

func TestCommandGetsItsInputAndReturnsItsOutput(t *testing.T) {
	l := newLab(t, "INHERITED=yes", "NODE_COMPILE_CACHE=/somewhere")
	spec := shell(`cat; echo "$INHERITED $ADDED [$NODE_COMPILE_CACHE]"; echo oops >&2; exit 3`)
	spec.Env, spec.Stdin = map[string]string{"ADDED": "too"}, bytes.Repeat([]byte("x"), 1<<20)
	exit, stdout, stderr := l.run(t, spec)
	if diff := cmp.Diff([]any{3, "yes too []\n", 1<<20 + 11, "oops\n"}, []any{exit.Code, strings.TrimLeft(stdout, "x"), len(stdout), stderr}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if _, err := l.Start(Spec{Argv: []string{"no-such-program"}}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "no-such-program") {
		t.Errorf("a missing program gave %v", err)
	}
}

func TestHelloNamesAWrongInstallDirAndTheSecrets(t *testing.T) {
	l := newLab(t, "MY_API_KEY=long-enough-value", "USE_TOKEN=1", "KEYBOARD=international")
	if !strings.Contains(l.Hello.InstallProblem, l.dir) {
		t.Errorf("the problem %q does not name %s", l.Hello.InstallProblem, l.dir)
	}
	if diff := cmp.Diff([]string{"long-enough-value"}, l.Hello.Secrets); diff != "" {
		t.Errorf("secrets (-want +got):\n%s", diff)
	}
}

func TestKeyGoesToAChildAndNotToItsDescendants(t *testing.T) {
	l := newLab(t)
	must(t, l.SetKey(t.Context(), "the-key"))
	for script, want := range map[string]string{`exec "$SELF"`: "the-key\n", `"$SELF"; echo done`: "done\n"} {
		spec := shell(script)
		spec.Env = map[string]string{"ROLE": "fetch-key", "SOCKET": l.Hello.KeySocket}
		if _, got, _ := l.run(t, spec); got != want {
			t.Errorf("%s printed %q, want %q", script, got, want)
		}
	}
}

func TestChildDoesNotInheritTheControlConnection(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("reads /proc")
	}
	if _, open, _ := newLab(t).run(t, shell(`ls -l /proc/self/fd/`)); strings.Contains(open, "socket:") || !strings.Contains(open, "pipe:") {
		t.Errorf("a child has these descriptors:\n%s", open)
	}
}

func TestStopEndsAStubbornFamily(t *testing.T) {
	process, descendant := newLab(t).startFamily(t, stubborn)
	exit, err := process.Stop(t.Context(), time.Millisecond)
	must(t, err)
	if exit.Code != -int(syscall.SIGKILL) {
		t.Errorf("exit = %+v", exit)
	}
	eventually(t, "the descendant ended", func() bool { return !alive(t, descendant) })
}

func TestOrphanThatHoldsThePipeDelaysNoExitAndIsSwept(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs a subreaper")
	}
	l := newLab(t)
	bystander, kept := l.startFamily(t, stubborn)
	process, orphan := l.startFamily(t, `ROLE=leave-group "$SELF" & wait`)
	must(t, syscall.Kill(process.PID, syscall.SIGKILL))
	_, err := process.Wait(t.Context())
	must(t, err)
	if !alive(t, orphan) {
		t.Fatal("there is no orphan to sweep")
	}
	must(t, l.Sweep(t.Context()))
	if alive(t, orphan) || !alive(t, bystander.PID) || !alive(t, kept) {
		t.Errorf("alive: orphan %t, bystander %t, its child %t", alive(t, orphan), alive(t, bystander.PID), alive(t, kept))
	}
	eventually(t, "the orphan was reaped", func() bool { return syscall.Kill(orphan, 0) != nil })
}

func TestTimeLimitEndsOneCommandOnly(t *testing.T) {
	l := newLab(t)
	bystander, _ := l.startFamily(t, stubborn)
	spec := shell("sleep 1000")
	spec.Timeout = 10 * time.Millisecond
	if exit, _, _ := l.run(t, spec); !exit.TimedOut || !alive(t, bystander.PID) {
		t.Errorf("exit = %+v, bystander alive: %t", exit, alive(t, bystander.PID))
	}
}

func TestEveryEndingLeavesNothing(t *testing.T) {
	for name, end := range map[string]func(*testing.T, lab){
		"shutdown": func(t *testing.T, l lab) {
			must(t, l.Shutdown(t.Context(), time.Millisecond))
			if _, err := l.Start(shell("true"), io.Discard, io.Discard); err == nil {
				t.Error("a program started after the shutdown")
			}
		},
		"the runner goes": func(_ *testing.T, l lab) { l.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			process, descendant := l.startFamily(t, stubborn)
			end(t, l)
			must(t, l.owner.Close())
			if _, err := os.Stat(l.dir); err == nil || alive(t, process.PID) || alive(t, descendant) {
				t.Errorf("left: directory %t, child %t, descendant %t", err == nil, alive(t, process.PID), alive(t, descendant))
			}
		})
	}
}

func TestOnlyTheSupervisorsWordConfirmsAStop(t *testing.T) {
	for signal, want := range map[syscall.Signal]error{syscall.SIGTERM: nil, syscall.SIGKILL: ErrGone} {
		l := newLab(t)
		process, _ := l.startFamily(t, "echo $$; exec sleep 30")
		must(t, l.owner.command.Process.Signal(signal))
		<-l.gone
		if err := l.Shutdown(t.Context(), 0); !errors.Is(err, want) || (want == nil && alive(t, process.PID)) {
			t.Errorf("after %s: Shutdown = %v, want %v; child alive: %t", signal, err, want, alive(t, process.PID))
		}
		must(t, os.RemoveAll(l.dir))
	}
}

func TestAcceptTakesOneConnection(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	accepted := make(chan error)
	go func() {
		conn, err := Accept(t.Context(), socket)
		if err == nil {
			err = conn.Close()
		}
		accepted <- err
	}()
	conn, err := Dial(t.Context(), socket)
	must(t, errors.Join(err, <-accepted))
	must(t, conn.Close())
	if _, err := net.Dial("unix", socket); err == nil {
		t.Error("a second connection was taken")
	}
}
