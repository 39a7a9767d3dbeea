package runner

import (
	"context"
	"io/fs"
	"net"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestTeardownDuringTheBootStopsTheGateway(t *testing.T) {
	l := newLab(t, "").configure(labapi.Config{ConfigPatch: "fake: hang"})
	id := l.start(scenario(holds))
	l.until(func(s labapi.State) bool { return s.OpenClawVersion != "" })
	pid := 0
	for ; pid == 0; time.Sleep(time.Millisecond) {
		all, err := l.supervisor.Descendants(t.Context())
		must(t, err)
		for _, process := range all {
			pid = process.PID
		}
	}
	must(t, l.Close())
	expect(t, l.outcome(id), verdict.Cancelled, verdict.ReasonCancelled, "")
	if syscall.Kill(pid, 0) == nil {
		t.Error("the Gateway is still there")
	}
}

func TestTeardownNeedsNeitherAConfigNorASupervisor(t *testing.T) {
	r := New(Options{Supervisor: func(ctx context.Context) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}})
	must(t, r.Start(t.Context(), labapi.Attempt{ID: "early"}), r.Close())
	outcome, err := r.Outcome(t.Context(), "early")
	must(t, err)
	expect(t, outcome, verdict.Cancelled, verdict.ReasonCancelled, "")
}

func TestTerminatedRunnerHandsOverItsCancelledAttempt(t *testing.T) {
	l := bootedLab(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, terminate := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- l.Serve(ctx, listener) }()
	manager, err := labapi.NewClient(listener.Addr().String(), identityOf(t, labapi.RoleManager))
	must(t, err)
	defer manager.Close()

	id := l.startSilence()
	terminate()
	for state := (labapi.State{}); !state.Stages[labapi.Release].Done; {
		state, err = manager.State(t.Context(), state.Revision)
		must(t, err)
	}
	outcome, err := manager.Outcome(t.Context(), id)
	must(t, err, manager.Forget(t.Context(), id), <-served)
	expect(t, outcome, verdict.Cancelled, verdict.ReasonCancelled, "")
}

func TestStagedFilesAreNotWorldWritableWhateverTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	factory, err := transport.Lookup("", "")
	dir := t.TempDir()
	// An init container that is restarted stages twice.
	must(t, err, Stage(dir, factory), Stage(dir, factory))
	modes := map[string]fs.FileMode{}
	must(t, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && name != dir {
			modes[strings.TrimPrefix(name, dir)] = info.Mode().Perm()
		}
		return err
	}))
	for name, mode := range modes {
		if mode != 0o755 && mode != 0o644 {
			t.Errorf("%s has mode %s", name, mode)
		}
	}
	if modes["/bin/clawqa"] != 0o755 || modes["/plugins/qa-channel/openclaw.plugin.json"] == 0 {
		t.Errorf("staged %v", modes)
	}
}
