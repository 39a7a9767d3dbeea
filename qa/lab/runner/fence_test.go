package runner

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

var leased = credentialtest.New("slack", 1, 2)

func beat(after time.Duration) labapi.Heartbeat {
	return labapi.Heartbeat{FenceAfterMs: after.Milliseconds()}
}

func leaseFor(after time.Duration) labapi.Credential {
	given := labapi.Credential{Kind: leased.Kind(), Fields: map[string]string{}, Heartbeat: beat(after)}
	for name, value := range leased.Fields() {
		given.Fields[name] = string(value)
	}
	return given
}

func leasedLab(t *testing.T) (*testLab, *hooked) {
	t.Helper()
	l := newLab(t, "")
	must(t, l.HandOver(t.Context(), leaseFor(time.Hour)))
	return l, l.bootHooked()
}

// leasedSecret has no shape or name that a pattern would know.
func leasedSecret() string {
	token := leased.Get("sutAppToken")
	return token[strings.LastIndex(token, "-")+1:]
}

func TestOnlyTheFirstHandOverCountsAndOnlyBeforeTheBoot(t *testing.T) {
	l, h := leasedLab(t)
	must(t, l.HandOver(t.Context(), leaseFor(0)))
	if !h.options.Credential.Equal(leased) {
		t.Errorf("the adapter was given %v", h.options.Credential)
	}
	expect(t, l.run(holds), verdict.Passed, "", "")

	expectWords(t, bootedLab(t).HandOver(t.Context(), leaseFor(time.Hour)), "without a credential")
	invalid := leaseFor(time.Hour)
	delete(invalid.Fields, "sutBotToken")
	expectWords(t, newLab(t, "").HandOver(t.Context(), invalid), "sutBotToken")
}

func TestALabFencesItself(t *testing.T) {
	for name, c := range map[string]struct {
		after time.Duration
		cause error
	}{"heartbeats cease": {20 * time.Millisecond, errLeaseUnconfirmed}, "the lease is taken away": {0, errLeaseRevoked}} {
		t.Run(name, func(t *testing.T) {
			l, h := leasedLab(t)
			id := l.start(scenario(say("slow"), silence))
			h.await(t, "POST /slow")
			must(t, l.Heartbeat(t.Context(), beat(c.after)))
			expect(t, l.outcome(id), verdict.Error, verdict.ReasonLeaseLost, c.cause.Error())
			eventually(t, "the Gateway stopped", func() bool { return !running(h.gatewayPID) })
			h.await(t, closed)

			must(t, l.Heartbeat(t.Context(), beat(time.Hour)))
			expectWords(t, h.options.Writes.Undo(t.Context(), "a removal", failing("it was sent")), "was not sent")
			stages := l.tearDown(labapi.Release)
			for _, stage := range []labapi.Stage{labapi.Drain, labapi.Capture, labapi.Release} {
				expectWords(t, stages[stage].Errors, "hook did not run: "+c.cause.Error())
			}
			expectWords(t, stages[labapi.Release].Errors, "the outcome of message slow is unknown")
			if state, _ := l.State(t.Context(), 0); state.Phase != labapi.Failed || len(stages[labapi.StopGateway].Errors) > 0 {
				t.Errorf("state = %+v", state)
			}
			h.expect(t, "POST /slow", closed)
		})
	}
}

func TestTheSupervisorStopsTheGatewayOfAFrozenRunner(t *testing.T) {
	t.Parallel()
	l, h := leasedLab(t)
	id := l.startSilence()
	must(t, l.Heartbeat(t.Context(), beat(3*time.Second)), l.armSupervisor(t.Context()))
	// With its lock taken, the runner can do nothing.
	l.update(func() {
		l.lease.alarm.Stop()
		eventually(t, "the Gateway stopped", func() bool { return !running(h.gatewayPID) })
	})
	must(t, l.Heartbeat(t.Context(), beat(time.Hour)))
	expect(t, l.outcome(id), verdict.Error, verdict.ReasonLeaseLost, "")
}

func TestTheFenceEndsARunningHook(t *testing.T) {
	l, h := leasedLab(t)
	ended := make(chan struct{})
	h.during[release] = func(ctx context.Context) error {
		defer close(ended)
		err := l.Heartbeat(ctx, beat(0))
		<-ctx.Done()
		return errors.Join(context.Cause(ctx), err)
	}
	expectWords(t, l.Close(), "release: "+errLeaseRevoked.Error())
	<-ended
}

func TestALabThatLostItsLeaseBeforeTheBootStartsNothing(t *testing.T) {
	l := newLab(t, "")
	must(t, l.HandOver(t.Context(), leaseFor(0)))
	expect(t, l.configure(labapi.Config{}).run(holds), verdict.Error, verdict.ReasonLeaseLost, "")
	if must(t, l.Close()); l.hasRuntime() {
		t.Error("the lab booted")
	}
}

func TestHeartbeatsCarryALabPastItsDeadlineAndOneWithNoLeaseHasNone(t *testing.T) {
	t.Parallel()
	l, _ := leasedLab(t)
	unleased := bootedLab(t)
	must(t, unleased.Heartbeat(t.Context(), beat(0)))
	const deadline = 3 * time.Second
	for start := time.Now(); time.Since(start) < 2*deadline; time.Sleep(50 * time.Millisecond) {
		must(t, l.Heartbeat(t.Context(), beat(deadline)))
	}
	must(t, l.Heartbeat(t.Context(), beat(time.Hour)))
	expect(t, l.run(holds), verdict.Passed, "", "")
	expect(t, unleased.run(holds), verdict.Passed, "", "")
}

func TestALeasedValueIsMaskedEverywhere(t *testing.T) {
	l, h := leasedLab(t)
	secret := leasedSecret()
	encoded := base64.StdEncoding.EncodeToString([]byte(secret))
	l.tell(map[string]any{"print": "raw " + secret + " encoded " + encoded + " split " + secret[:20]})
	l.tell(map[string]any{"print": secret[20:] + " end\n"})
	outcome := l.run(fmt.Sprintf("%q === ''", secret))
	h.during[release] = failing("saw " + secret)
	var output strings.Builder
	logged := l.Redacting(&output)
	for _, part := range []string{"saw " + secret[:20], secret[20:] + "\n"} {
		_, _ = logged.Write([]byte(part))
	}
	expectWords(t, l.Close(), "saw <redacted>")
	expectWords(t, output.String(), "saw <redacted>\n")
	expectWords(t, l.captured(LogFile), "raw <redacted> encoded <redacted> split <redacted> end")
	expect(t, outcome, verdict.Failed, verdict.ReasonStepFailed, "<redacted>")
}
