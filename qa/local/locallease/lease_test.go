package locallease

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/labapi"
	"github.com/clawqa/clawqa/qa/verdict"
)

const kind = "telegram"

// runner keeps the fence as a lab's runner does: once it has passed, nothing moves it.
type runner struct {
	mu    sync.Mutex
	fence time.Time
}

func (r *runner) HandOver(ctx context.Context, given labapi.Credential) error {
	return r.Heartbeat(ctx, given.Heartbeat)
}

func (r *runner) Heartbeat(_ context.Context, beat labapi.Heartbeat) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.fence.IsZero() || time.Now().Before(r.fence) {
		r.fence = time.Now().Add(time.Duration(beat.FenceAfterMs) * time.Millisecond)
	}
	return nil
}

func (r *runner) fenced() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !time.Now().Before(r.fence)
}

func reasonOf(err error) string {
	if failed, ok := errors.AsType[*verdict.Failure](err); ok {
		return failed.Reason
	}
	return ""
}

func acquire(t *testing.T, source *Source, dir string) (*Lease, *runner) {
	t.Helper()
	lease, err := source.Acquire(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	lab := &runner{}
	if err := lease.HandOver(t.Context(), lab); err != nil {
		t.Fatal(err)
	}
	return lease, lab
}

// withBroker runs a test on a fake clock, with a broker that has one credential.
func withBroker(t *testing.T, test func(t *testing.T, broker *brokertest.Broker, id string, source *Source)) {
	synctest.Test(t, func(t *testing.T) {
		broker := brokertest.New(time.Now)
		test(t, broker, broker.Add(credentialtest.New(kind, 1, 2)), &Source{Broker: broker.Client(), Kind: kind})
	})
}

func TestAnAccountHasOneHolderWhateverItsSourceOrRole(t *testing.T) {
	withBroker(t, func(t *testing.T, _ *brokertest.Broker, _ string, source *Source) {
		dir := t.TempDir()
		first, _ := acquire(t, source, dir)
		unrelated, _ := acquire(t, &Source{Given: credentialtest.New(kind, 8, 9)}, dir)

		var told string
		rival := &Source{Given: credentialtest.New(kind, 2, 3), Waiting: func(why string) { told = why }}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := rival.Acquire(brief, dir); reasonOf(err) != verdict.ReasonCredentialUnavailable || !strings.Contains(told, "another run") {
			t.Errorf("the rival got %v, and was told %q", err, told)
		}
		if err := errors.Join(first.Release(brief), unrelated.Release(brief)); err != nil {
			t.Error(err)
		}
		_, lab := acquire(t, rival, dir)
		if time.Sleep(1000 * time.Hour); lab.fenced() {
			t.Error("a lab with only file locks was fenced")
		}
	})
}

func TestALeaseOutlivesItsTTLUntilItIsReleased(t *testing.T) {
	withBroker(t, func(t *testing.T, broker *brokertest.Broker, _ string, source *Source) {
		lease, lab := acquire(t, source, t.TempDir())
		broker.Inject(brokertest.Fault{Call: "heartbeat", Effect: brokertest.Unavailable, Times: 10})
		time.Sleep(time.Hour)
		_, err := (&Source{Broker: broker.Client(), Kind: kind}).Acquire(t.Context(), t.TempDir())
		if lab.fenced() || reasonOf(err) != verdict.ReasonCredentialUnavailable || !strings.Contains(err.Error(), "exhausted") {
			t.Errorf("fenced is %t, and a rival got %v", lab.fenced(), err)
		}
		broker.Inject(brokertest.Fault{Call: "release", Effect: brokertest.Unreachable, Times: 2})
		if err := lease.Release(t.Context()); err != nil || len(broker.Holders()) != 0 {
			t.Errorf("the release gave %v, and left %v", err, broker.Holders())
		}
	})
}

func TestALabIsFencedWhenTheBrokerEndsItsLease(t *testing.T) {
	withBroker(t, func(t *testing.T, broker *brokertest.Broker, id string, source *Source) {
		lease, lab := acquire(t, source, t.TempDir())
		broker.Expire(id)
		time.Sleep(source.Broker.Settings().HeartbeatInterval + time.Second)
		if err := lease.HandOver(t.Context(), &runner{}); !lab.fenced() || reasonOf(err) != verdict.ReasonLeaseLost {
			t.Errorf("fenced is %t, and a late hand-over gave %v", lab.fenced(), err)
		}
		next, _ := acquire(t, &Source{Broker: broker.Client(), Kind: kind}, t.TempDir())
		if err := lease.Release(t.Context()); err != nil || len(broker.Holders()) != 1 {
			t.Errorf("the late release gave %v, and left %v", err, broker.Holders())
		}
		if err := next.Release(t.Context()); err != nil {
			t.Error(err)
		}
	})
}

func TestALabHasTimeToStopBeforeASilentBrokerLeasesItAgain(t *testing.T) {
	withBroker(t, func(t *testing.T, broker *brokertest.Broker, _ string, source *Source) {
		lease, lab := acquire(t, source, t.TempDir())
		broker.Inject(brokertest.Fault{Effect: brokertest.Unreachable})
		time.Sleep(source.Broker.Settings().LeaseTTL - convex.StopTime)
		if !lab.fenced() || len(broker.Holders()) != 1 {
			t.Errorf("fenced is %t, and the holders are %v", lab.fenced(), broker.Holders())
		}
		if err := lease.Release(t.Context()); err == nil || !strings.Contains(err.Error(), "stays leased") {
			t.Errorf("a release that failed gave %v", err)
		}
	})
}

func TestAnInvalidPayloadIsReleasedAtOnce(t *testing.T) {
	withBroker(t, func(t *testing.T, broker *brokertest.Broker, _ string, source *Source) {
		source.Kind = "slack"
		broker.AddJSON("slack", []byte(`{"channelId":"C1"}`))
		if _, err := source.Acquire(t.Context(), t.TempDir()); reasonOf(err) != verdict.ReasonCredentialInvalid || len(broker.Holders()) != 0 {
			t.Errorf("got %v, and the holders are %v", err, broker.Holders())
		}
	})
}

func TestAKeptLeaseStaysHeldAndNoLabGetsAnother(t *testing.T) {
	withBroker(t, func(t *testing.T, broker *brokertest.Broker, _ string, source *Source) {
		broker.Add(credentialtest.New(kind, 3, 4))
		lease, _ := acquire(t, source, t.TempDir())
		defer lease.broker.stopBeating()
		kept := lease.Keep()
		time.Sleep(time.Hour)
		_, err := source.Acquire(t.Context(), t.TempDir())
		if reasonOf(kept) != verdict.ReasonStopUnconfirmed || reasonOf(err) != verdict.ReasonStopUnconfirmed || len(broker.Holders()) != 1 {
			t.Errorf("got %v, then %v, and the holders are %v", kept, err, broker.Holders())
		}
	})
}
