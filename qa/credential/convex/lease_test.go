package convex_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/internal/testing/credentialtest"
	"github.com/clawqa/clawqa/qa/credential/convex"
)

func TestHeartbeatsKeepALeaseAndSilenceEndsIt(t *testing.T) {
	w := newWorld(t, func(s *convex.Settings) { s.LeaseTTL = time.Minute })
	want := credentialtest.New("slack", 1, 2)
	id := w.Add(want)
	acquired := w.acquire("slack", "lab-a")
	if got, err := w.client.Credential(t.Context(), acquired); err != nil || !got.Equal(want) || acquired.TTL != time.Minute {
		t.Fatalf("got %+v, %v", acquired, err)
	}
	if printed := fmt.Sprintf("%+v %#v", acquired, w.client); strings.Contains(printed, "brokertest-") || strings.Contains(printed, "xoxb") {
		t.Errorf("a secret is printed: %s", printed)
	}
	for range 5 {
		w.pass(59 * time.Second)
		expect(t, "heartbeat", w.client.Heartbeat(t.Context(), acquired.Handle, acquired.TTL), "ok")
	}
	if diff := cmp.Diff(map[string]string{id: "lab-a"}, w.Holders()); diff != "" {
		t.Errorf("holders (-want +got):\n%s", diff)
	}
	w.pass(time.Minute) // Had the TTL been left out, the broker would allow 20 minutes.
	expect(t, "late heartbeat", w.client.Heartbeat(t.Context(), acquired.Handle, acquired.TTL), "LEASE_EXPIRED")
	expect(t, "late release", w.client.Release(t.Context(), acquired.Handle), "ok")
}

func TestReleaseIsRepeatableAndNeverFreesAnotherHolder(t *testing.T) {
	w := newWorld(t)
	id := w.Add(credentialtest.New("telegram", 1, 2))
	first := w.acquire("telegram", "lab").Handle
	w.Inject(brokertest.Fault{Call: "release", Effect: brokertest.DropReply, Times: 1})
	expect(t, "dropped release", w.client.Release(t.Context(), first), "uncertain")
	expect(t, "repeated release", w.client.Release(t.Context(), first), "ok")
	expect(t, "heartbeat after release", w.client.Heartbeat(t.Context(), first, 0), "LEASE_NOT_FOUND")

	w.acquire("telegram", "lab")
	if err := w.client.Release(t.Context(), first); !convex.NothingToRelease(err) || w.Holders()[id] != "lab" {
		t.Errorf("a stale release gave %v and left %v", err, w.Holders())
	}
	expect(t, "stale heartbeat", w.client.Heartbeat(t.Context(), first, 0), "LEASE_NOT_OWNER")
	first.Kind = "slack"
	if err := w.client.Release(t.Context(), first); outcome(err) != "KIND_MISMATCH" || convex.NothingToRelease(err) {
		t.Errorf("the wrong kind gave %v", err)
	}
	first.CredentialID = "gone"
	if err := w.client.Release(t.Context(), first); !convex.NothingToRelease(err) {
		t.Errorf("a missing row gave %v", err)
	}
}

func TestLeastRecentlyLeasedGoesFirst(t *testing.T) {
	w := newWorld(t)
	a, b := w.Add(credentialtest.New("telegram", 1, 2)), w.Add(credentialtest.New("telegram", 3, 4))
	var got []string
	for range 4 {
		w.pass(time.Second)
		handle := w.acquire("telegram", "").Handle
		got = append(got, handle.CredentialID)
		expect(t, "release", w.client.Release(t.Context(), handle), "ok")
	}
	if !slices.Equal(got, []string{a, b, a, b}) {
		t.Errorf("got %v", got)
	}
}

// acquireWithin drives Attempts as a controller would, on the world's clock.
func (w *world) acquireWithin(client *convex.Client, left time.Duration) (waits []time.Duration, err error) {
	var attempts convex.Attempts
	for {
		if _, err = client.Acquire(w.t.Context(), "telegram", "lab"); err == nil {
			return waits, nil
		}
		wait, err := attempts.Next(err, left)
		if err != nil {
			return waits, err
		}
		w.pass(wait)
		waits, left = append(waits, wait), left-wait
	}
}

func TestAnExhaustedPoolIsRetriedAsAskedUntilTheTimeout(t *testing.T) {
	w := newWorld(t)
	waits, err := w.acquireWithin(w.client, 5*time.Second)
	if want := []time.Duration{2 * time.Second, 2 * time.Second, time.Second}; !slices.Equal(waits, want) ||
		!convex.IsExhausted(err) || !strings.Contains(err.Error(), "still exhausted") {
		t.Errorf("waited %v, then %v", waits, err)
	}
	w.Add(credentialtest.New("telegram", 1, 2))
	w.acquire("telegram", "other")
	if waits, err := w.acquireWithin(w.Client(), time.Hour); err != nil || len(waits) != 600 {
		t.Errorf("want the row when its 20 minutes end, got %d waits and %v", len(waits), err)
	}
}

func TestAnUnreachableBrokerIsRetriedWithBackoff(t *testing.T) {
	w := newWorld(t)
	w.Inject(brokertest.Fault{Effect: brokertest.Unreachable})
	waits, err := w.acquireWithin(w.Client(), 90*time.Second)
	if !convex.IsTransient(err) || !strings.Contains(err.Error(), "still unreachable") {
		t.Fatal(err)
	}
	for i, seconds := range []float64{0.5, 1, 2, 4, 5, 5, 5} {
		if got := waits[i].Seconds(); got < seconds*0.75 || got > seconds*1.25 {
			t.Errorf("wait %d is %v, want about %v s", i, waits[i], seconds)
		}
	}
	if total := time.Duration(w.elapsed.Load()); total != 90*time.Second || waits[4] == waits[5] {
		t.Errorf("waited %v in all, as %v; want the timeout, with jitter", total, waits)
	}
}

func TestLostRepliesStrandOnlyAFewRows(t *testing.T) {
	for name, effect := range map[string]brokertest.Effect{"dropped": brokertest.DropReply, "slow": brokertest.Slow, "502": brokertest.BadGateway} {
		w := newWorld(t)
		for i := range 10 {
			w.Add(credentialtest.New("telegram", 2*i, 2*i+1))
		}
		w.Inject(brokertest.Fault{Call: "acquire", Effect: effect})
		client := w.client
		if effect == brokertest.Slow { // In process, the request has arrived before any timeout can end it.
			client = w.Client(func(s *convex.Settings) { s.HTTPTimeout = 10 * time.Millisecond })
		}
		_, err := w.acquireWithin(client, time.Minute)
		if err == nil || !strings.Contains(err.Error(), "gave up after 3") || len(w.Holders()) != convex.MaxUncertain {
			t.Errorf("%s: got %v with %d rows held", name, err, len(w.Holders()))
		}
	}
}

func TestAcquireRecoversFromTransientFaultsOnly(t *testing.T) {
	for effect, want := range map[brokertest.Effect]string{brokertest.Unavailable: "ok", brokertest.InternalError: "INTERNAL_ERROR"} {
		w := newWorld(t)
		w.Add(credentialtest.New("telegram", 1, 2))
		w.Inject(brokertest.Fault{Effect: effect, Times: 2})
		_, err := w.acquireWithin(w.client, time.Minute)
		expect(t, "acquire", err, want)
	}
	for want, edit := range map[string]func(*convex.Settings){
		"INVALID_LEASE_TTL":          func(s *convex.Settings) { s.LeaseTTL = 3 * time.Hour },
		"INVALID_HEARTBEAT_INTERVAL": func(s *convex.Settings) { s.HeartbeatInterval = time.Second },
		"AUTH_ROLE_MISMATCH":         func(s *convex.Settings) { s.Role = convex.RoleMaintainer },
	} {
		w := newWorld(t, edit)
		_, err := w.acquireWithin(w.client, time.Minute)
		if outcome(err) != want || w.Calls("acquire") != 1 {
			t.Errorf("got %v after %d calls, want %s after one", err, w.Calls("acquire"), want)
		}
	}
}

func TestACancelledCallIsNotSent(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := w.Client().Acquire(ctx, "telegram", "lab")
	if outcome(err) != "unsent" || w.Calls("acquire") != 0 {
		t.Errorf("got %v after %d calls", err, w.Calls("acquire"))
	}
}
