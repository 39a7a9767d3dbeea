package runner

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/openclaw"
	"github.com/clawqa/clawqa/qa/verdict"
)

func (l *testLab) shell(ctx context.Context, script string) error {
	_, err := l.gateway().Exec(ctx, openclaw.Command{Argv: []string{"sh", "-c", script}})
	return err
}

func (l *testLab) awaitFile(name string) {
	l.t.Helper()
	eventually(l.t, name+" exists", func() bool { _, err := os.Stat(l.gatewayFile(name)); return err == nil })
}

func (l *testLab) boots() int { return strings.Count(l.captured(LogFile), "booting") }

func TestAStopThatRacesARestartLetsNothingStart(t *testing.T) {
	l := bootedLab(t)
	err := l.gateway().Restart(t.Context(), func(context.Context) error {
		l.tearDown(labapi.StopGateway)
		return nil
	})
	expectWords(t, err, "cannot be started")
	if l.shell(t.Context(), "true") == nil || l.boots() != 1 {
		t.Errorf("a command ran, or the Gateway booted %d times", l.boots())
	}
}

func TestStopEndsACommandThatIgnoresSIGTERM(t *testing.T) {
	t.Parallel()
	l := bootedLab(t)
	go func() { _ = l.shell(t.Context(), `trap '' TERM; echo $$ >pid.new; mv pid.new pid; sleep 1000`) }()
	l.awaitFile("pid")
	text, err := os.ReadFile(l.gatewayFile("pid"))
	var pid int
	_, scanErr := fmt.Sscan(string(text), &pid)
	if must(t, err, scanErr, l.Close()); running(pid) {
		t.Error("the command survived")
	}
}

func TestACommandIsEndedAfterTwoMinutesAndTheGatewayGoesOn(t *testing.T) {
	l := bootedLab(t)
	before := l.gateway().Info().PID
	l.control.edit.Store(strings.NewReplacer(fmt.Sprintf(`"timeout":%d`, 2*time.Minute), `"timeout":1000000`))
	expectWords(t, l.shell(t.Context(), "sleep 100"), "timed out after 2m0s")
	if expect(t, l.run(holds), verdict.Passed, "", ""); l.gateway().Info().PID != before {
		t.Error("the Gateway's identity has changed")
	}
}

func TestAFailedCommandCarriesTheRedactedEndOfBothStreams(t *testing.T) {
	const (
		outputTail = `trap 'echo "out $MY_TOKEN"; echo "err $MY_TOKEN" >&2; exit' TERM; `
		idle       = `touch started; while :; do sleep 0.01; done`
	)
	for name, c := range map[string]struct {
		script, cause string
		fault         func(*testLab, context.CancelFunc)
	}{
		"flood":        {`trap 'wait; echo "out $MY_TOKEN"; echo "err $MY_TOKEN" >&2; exit' TERM; touch started; yes "$(printf %0999d)" >&2 & wait`, "more than 8 MiB", func(*testLab, context.CancelFunc) {}},
		"cancellation": {outputTail + idle, "canceled", func(_ *testLab, cancel context.CancelFunc) { cancel() }},
		"stream fault": {`echo "out $MY_TOKEN"; echo "err $MY_TOKEN" >&2; sleep 0.5; ` + idle, "supervisor is gone", func(l *testLab, _ context.CancelFunc) { l.supervisor.Close() }},
	} {
		t.Run(name, func(t *testing.T) {
			l := bootedLab(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			failed := make(chan error)
			go func() { failed <- l.shell(ctx, c.script) }()
			l.awaitFile("started")
			c.fault(l, cancel)
			text := fmt.Sprint(<-failed)
			if expectWords(t, text, c.cause, "out <redacted>", "err <redacted>"); len(text) > 5<<10 {
				t.Errorf("the error has %d bytes", len(text))
			}
		})
	}
}

func TestPluginRepairTellsItsHelpFromItself(t *testing.T) {
	for fake, c := range map[string]struct {
		phase           verdict.Phase
		reason, message string
	}{
		"repair":            {phase: verdict.Passed},
		"repair-old":        {phase: verdict.Passed},
		"repair-help-fails": {verdict.Error, verdict.ReasonRepairUnsupported, "`openclaw update repair --help` failed: it exited with code 2\nstderr: refused with <redacted>"},
		"repair-fails":      {verdict.Error, verdict.ReasonRepairFailed, "`openclaw update repair --yes --no-restart --json --accept-capabilities` failed"},
	} {
		t.Run(fake, func(t *testing.T) {
			expect(t, newLab(t, "").configure(labapi.Config{ConfigPatch: "fake: " + fake}).run(holds), c.phase, c.reason, c.message)
		})
	}
}

func TestAFailedStartLeavesNoProcessAndItsEvidenceForTheStop(t *testing.T) {
	l := newLab(t, "").configure(labapi.Config{Driver: "hooked", ConfigPatch: "fake: reject"})
	expect(t, l.run(holds), verdict.Error, verdict.ReasonConfigRejected, "")
	left, err := l.supervisor.Descendants(t.Context())
	if must(t, err); len(left) > 0 || !l.hasRuntime() {
		t.Errorf("processes %v, runtime %t", left, l.hasRuntime())
	}
	h := l.lab.adapter.(*hooked)
	h.gatewayPID = l.gateway().Info().PID
	must(t, l.Close())
	expectWords(t, l.captured(LogFile), "booting with <redacted>", "Unrecognized key")
	h.expect(t, "cleanup", capture, release, closed)
}

func TestNoReplacementStartsBesideASurvivor(t *testing.T) {
	for name, config := range map[string]string{"restart": "", "second start": "fake: starve-once", "repair": "fake: repair"} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, "")
			l.makeUnkillable()
			outcome := l.configure(labapi.Config{ConfigPatch: config}).run("(await env.gateway.restartAfterStateMutation(async () => {}), true)")
			if outcome.Result.Phase == verdict.Passed || l.boots() != 1 {
				t.Errorf("%s after %d boots", outcome.Result.Phase, l.boots())
			}
		})
	}
}

func TestASlowRestartIsAwaitedByReadinessAndACallWaitsForIt(t *testing.T) {
	l := bootedLab(t)
	l.plant(map[string]string{"hold": ""})
	done := make(chan error, 2)
	go func() { done <- l.gateway().Restart(t.Context(), nil) }()
	eventually(t, "the second boot", func() bool { return l.boots() == 2 })
	go func() {
		_, err := l.gateway().Call(t.Context(), "fake.do", []byte(`{"print":"called\n"}`), false)
		done <- err
	}()
	select {
	case err := <-done:
		t.Fatalf("the restart or the call ended before the Gateway was ready: %v", err)
	case <-time.After(300 * time.Millisecond):
	}
	must(t, os.Remove(l.gatewayFile("hold")), <-done, <-done, l.Close())
	if calls := strings.Count(l.captured(LogFile), "called"); calls != 1 {
		t.Errorf("the Gateway got the call %d times", calls)
	}
}
