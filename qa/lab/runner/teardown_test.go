package runner

import (
	"context"
	"net"
	"syscall"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/labapi"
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
