package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/transport"
	"github.com/clawqa/clawqa/qa/transport/bus"
	"github.com/clawqa/clawqa/qa/verdict"
)

func TestHooksRunOnceAndInOrderHoweverTheyAreAskedFor(t *testing.T) {
	l, h := hookedLab(t)
	for _, stage := range []labapi.Stage{labapi.Capture, labapi.Drain, labapi.StopGateway, labapi.Capture} {
		l.tearDown(stage)
	}
	must(t, l.Close(), l.Close())
	h.expect(t, cleanup, capture, release, closed)
	if l.captured("receipts/last") != "<redacted>" {
		t.Errorf("the receipt is %q", l.captured("receipts/last"))
	}
}

func TestCleanupRefusesNewWritesAndKeepsThoseInFlight(t *testing.T) {
	l, h := hookedLab(t)
	inFlight := make(chan error)
	go func() { inFlight <- h.post(t.Context(), "slow") }()
	h.await(t, "POST /slow")
	h.during["cleanup"] = func(ctx context.Context) error { return h.post(ctx, "late") }
	expectWords(t, l.tearDown(labapi.Drain)[labapi.Drain].Errors, "message late was not sent: "+transport.ErrDraining.Error())
	close(h.answer)
	must(t, <-inFlight)
	h.expect(t, "POST /slow", cleanup)
}

func TestCaptureSeesWhatTheGatewayDidAsItStopped(t *testing.T) {
	l, h := hookedLab(t)
	l.tell(map[string]any{"farewell": []string{l.lab.model.url + "/v1/models", h.Adapter.(server).BaseURL() + "/v1/state"}})
	var receipt []byte
	h.during[capture] = func(context.Context) (err error) {
		receipt, err = os.ReadFile(l.gatewayFile("receipt"))
		return err
	}
	must(t, l.Close())
	expectWords(t, receipt, "200 401")
	expectWords(t, l.captured(LogFile), "farewell")
}

const impatient = "title: t\nscenario: {id: t, surface: dm, execution: {timeoutMs: 1}}\nflow: {steps: [{name: s, actions: [{assert: %q}]}]}"

func TestADeadlineSettlesNoWriteAndTheAttemptOutlastsIt(t *testing.T) {
	t.Parallel()
	l := newLimitedLab(t, "", limits{step: time.Minute, write: time.Minute})
	h := l.bootHooked()
	id := l.start(fmt.Sprintf(impatient, say("slow")))
	eventually(t, "the flow timed out", h.abandoned.Load)
	waiting, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if l.await(waiting, func(s labapi.State) bool { return s.Attempts[id].Done }).Attempts[id].Done {
		t.Error("the attempt ended, and could be retried, with its write in flight")
	}
	close(h.answer)
	expect(t, l.outcome(id), verdict.Failed, verdict.ReasonFlowTimedOut, "")
	must(t, l.Close())
	h.expect(t, "POST /slow", cleanup, capture, release, "DELETE /slow", closed)
}

func TestAWriteEndsAtItsOwnLimit(t *testing.T) {
	l := newLimitedLab(t, "", limits{step: time.Minute, write: 50 * time.Millisecond})
	l.bootHooked()
	expect(t, l.run(say("slow")), verdict.Error, verdict.ReasonWriteOutcomeUnknown, "message slow is unknown")
}

func TestEveryHookRunsAndTheErrorsAddUp(t *testing.T) {
	l, h := hookedLab(t)
	h.during["cleanup"] = failing(strings.Repeat("x", maxErrorBytes-15) + envSecret + strings.Repeat("y", 10))
	h.during[capture] = func(context.Context) error { panic("no " + envSecret) }
	h.during[release] = func(context.Context) error { return errors.Join(errors.New("one"), errors.New("two")) }
	h.during[closed] = failing("three")
	want := strings.Join([]string{
		"drain: " + strings.Repeat("x", maxErrorBytes-15) + "<redacted>yyyyy… [5 more bytes cut]",
		"capture: it panicked: no <redacted>", "release: one", "release: two", "release: three",
	}, "\n")
	if diff := cmp.Diff(want, fmt.Sprint(l.Close())); diff != "" {
		t.Errorf("errors (-want +got):\n%s", diff)
	}
	h.expect(t, cleanup, capture, release, closed)
	if !l.hasRuntime() || l.captured(LogFile) == "" {
		t.Error("the failed capture cost the runtime or the log")
	}
}

func TestAHookThatHangsHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	l := newLimitedLab(t, "", limits{step: 3 * time.Second, write: time.Minute})
	h := l.bootHooked()
	h.during[capture] = func(context.Context) error {
		<-t.Context().Done()
		return nil
	}
	expectWords(t, l.Close(), "capture: it did not finish within 3s")
	h.expect(t, cleanup, capture, release, closed)
}

func TestReleaseWaitsForAPendingWriteAndRemovesItsFixture(t *testing.T) {
	l, h := hookedLab(t)
	abandoned, abandon := context.WithCancel(t.Context())
	left := make(chan error)
	go func() { left <- h.post(abandoned, "slow") }()
	h.await(t, "POST /slow")
	abandon()
	expectWords(t, <-left, "still in flight")
	l.tearDown(labapi.Capture)
	must(t, l.Teardown(t.Context(), labapi.Release))
	time.Sleep(100 * time.Millisecond) // A release that does not wait has the time to show it.
	h.expect(t, "POST /slow", cleanup, capture)
	close(h.answer)
	must(t, l.Close())
	h.expect(t, "POST /slow", cleanup, capture, release, "DELETE /slow", closed)
}

func TestASurvivorHoldsBackTheHooksAndItsLogGrows(t *testing.T) {
	l, h := hookedLab(t)
	l.makeUnkillable()
	stages := l.tearDown(labapi.Capture)
	expectWords(t, stages[labapi.StopGateway].Errors, fmt.Sprintf("process group %d is unconfirmed", h.gatewayPID))
	for _, line := range []string{"still here", "and later"} {
		l.tell(map[string]any{"print": line + " " + envSecret + "\n"})
		eventually(t, "the snapshot has: "+line, func() bool { return strings.Contains(l.captured(LogFile), line+" <redacted>") })
	}
	stages = l.tearDown(labapi.Release)
	expectWords(t, stages[labapi.Capture].Errors, errUnconfirmed.Error())
	expectWords(t, stages[labapi.Release].Errors, errUnconfirmed.Error())
	h.expect(t, cleanup, closed)
	if !l.hasRuntime() {
		t.Error("the runtime has gone")
	}
}

func TestALostSupervisorIsNoProofOfAStop(t *testing.T) {
	l, h := hookedLab(t)
	h.during["cleanup"] = func(context.Context) error { return l.control.Close() }
	expectWords(t, l.Close(), "stop-gateway: ", "release: "+errUnconfirmed.Error())
	h.expect(t, cleanup, closed)
}

func TestAGatewayThatIgnoresSIGTERMIsGoneBeforeTheLaterHooks(t *testing.T) {
	t.Parallel()
	l, h := hookedLab(t)
	l.tell(map[string]any{"ignoreTerm": true})
	must(t, l.Close())
	h.expect(t, cleanup, capture, release, closed)
}

func TestAnAdapterWithNoHooksIsTornDownAllTheSame(t *testing.T) {
	l := bootedLab(t)
	skipped := labapi.StageState{Done: true, Skipped: true}
	want := map[labapi.Stage]labapi.StageState{labapi.Drain: skipped, labapi.StopGateway: {Done: true}, labapi.Capture: skipped, labapi.Release: skipped}
	if diff := cmp.Diff(want, l.tearDown(labapi.Release)); diff != "" || running(l.gateway().Info().PID) || l.captured(LogFile) == "" {
		t.Errorf("the Gateway runs, has no log, or the stages differ (-want +got):\n%s", diff)
	}
}

func TestAnUnknownOutcomeIsRecordedAndNeitherReplayedNorOwned(t *testing.T) {
	l, h := hookedLab(t)
	outcome := l.run(say("refused"), say("refused"), say("fine"), say("dropped"))
	expectWords(t, h.post(t.Context(), "dropped"), "it was sent before")
	expect(t, outcome, verdict.Error, verdict.ReasonWriteOutcomeUnknown, "the outcome of message dropped is unknown")
	expectWords(t, l.Close(), "release: the outcome of message dropped is unknown")
	h.expect(t, "POST /refused", "POST /refused", "POST /fine", "POST /dropped", cleanup, capture, release, "DELETE /fine", closed)
}

func TestAnUnhealthyAdapterEndsTheFlowAndStillSettles(t *testing.T) {
	l, h := hookedLab(t)
	id := l.startSilence()
	must(t, h.post(t.Context(), "fine"))
	h.unhealthy <- errors.New("the driver died")
	expect(t, l.outcome(id), verdict.Error, verdict.ReasonTransportUnavailable, "the driver died")
	expect(t, l.run(say("more")), verdict.Error, verdict.ReasonTransportUnavailable, "the driver died")
	must(t, l.Close())
	h.expect(t, "POST /fine", cleanup, capture, release, "DELETE /fine", closed)
}

// The fake Gateway takes no message, so the default adapter is a silent driver that reports no fault.
func TestASilentDriverMeetsTheDeadlineAndTheHealthCheck(t *testing.T) {
	t.Parallel()
	l := bootedLab(t)
	expect(t, l.outcome(l.start(fmt.Sprintf(impatient, "("+say("hello")+", "+silence+")"))), verdict.Failed, verdict.ReasonFlowTimedOut, "")

	l = bootedLab(t)
	for text := strings.Repeat("x", 1<<20); l.lab.adapter.State().Err() == nil; {
		_, _ = l.lab.adapter.Inject(t.Context(), bus.Inbound{Conversation: bus.Conversation{ID: "a", Kind: "direct"}, SenderID: "a", Text: text})
	}
	expect(t, l.run(holds), verdict.Error, verdict.ReasonTransportUnavailable, "")
}
