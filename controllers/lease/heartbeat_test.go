package lease

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/clawqa/clawqa/internal/testing/brokertest"
	"github.com/clawqa/clawqa/qa/credential"
	"github.com/clawqa/clawqa/qa/credential/convex"
	"github.com/clawqa/clawqa/qa/credential/leasestore"
	"github.com/clawqa/clawqa/qa/verdict"
)

const ttl = 20 * time.Minute

// withBrokerLease returns a fixture whose one broker row has been handed to a lab.
func withBrokerLease(t *testing.T) (d *fixture, holder RequestID, row string) {
	d = newFixture(t)
	row = d.convex.Add(bots(1, 2))
	holder = d.ask("holder", brokered)
	d.expect(holder, "holds "+credential.Fingerprint(row))
	d.handOver(holder)
	return d, holder, row
}

func (d *fixture) quarantine(id RequestID) {
	d.t.Helper()
	if withheld, _, err := d.Quarantine(d.ctx, id.Lab, "node-1 is silent"); err != nil || !withheld {
		d.t.Fatalf("withheld = %v, %v", withheld, err)
	}
}

func (d *fixture) beats(id RequestID) int64 { return d.snapshot().Of(id.Lab).Locks[0].Heartbeats }

func TestALeaseIsHeartbeatedForThreeTTLsAndThroughQuarantine(t *testing.T) {
	d, holder, _ := withBrokerLease(t)
	d.pass(3 * ttl)
	if d.expect(holder, "holds"); d.fences[holder.Lab] != timings.Fence {
		t.Errorf("the runner's fence is %s", d.fences[holder.Lab])
	}
	d.quarantine(holder)
	d.gone[holder.Lab] = true
	clear(d.fences)
	d.pass(3 * ttl)
	if len(d.convex.Holders()) != 1 || d.beats(holder) != int64(6*ttl/timings.Heartbeat) || len(d.fences) > 0 {
		t.Errorf("the broker has leased %v after %d heartbeats; runners were told %v", d.convex.Holders(), d.beats(holder), d.fences)
	}
}

func TestAnUnconfirmedLeaseMovesNoFence(t *testing.T) {
	d, holder, _ := withBrokerLease(t)
	d.convex.Inject(brokertest.Fault{Call: "heartbeat", Effect: brokertest.Unavailable})
	d.pass(time.Minute)
	if d.expect(holder, "holds"); d.beats(holder) != 0 || len(d.fences) > 0 {
		t.Errorf("%d heartbeats, and runners were told %v", d.beats(holder), d.fences)
	}
	d.convex.Heal()
	if d.pass(timings.Heartbeat); d.fences[holder.Lab] != timings.Fence {
		t.Errorf("after the outage the fence is %s", d.fences[holder.Lab])
	}
}

func TestALostLeaseFencesAtOnceAndFreesNothing(t *testing.T) {
	for name, takeAway := range map[string]func(d *fixture, holder *leasestore.Lease, row string){
		"the broker's lease expires": func(d *fixture, _ *leasestore.Lease, row string) { d.convex.Expire(row) },
		"the request is deleted":     func(d *fixture, holder *leasestore.Lease, _ string) { d.delete(holder.Request.Name) },
		"the locks are deleted": func(d *fixture, holder *leasestore.Lease, _ string) {
			d.delete(holder.Locks[0].Name)
			d.delete(holder.Locks[1].Name)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d, holder, row := withBrokerLease(t)
			d.must(d.api.Create(d.ctx, entry(operator, "same", bots(1, 2), tenant)))
			waiter := d.ask("waiter", pooled)
			takeAway(d, d.snapshot().Of(holder.Lab), row)
			d.pass(timings.Heartbeat)
			d.expect(holder, verdict.ReasonLeaseLost)
			if fence, told := d.fences[holder.Lab]; !told || fence != 0 {
				t.Errorf("the runner was told %v", d.fences)
			}
			d.pass(time.Hour)
			d.expect(waiter, "waits", "lab holder")
			d.finish(holder)
			d.expect(waiter, "holds")
		})
	}
}

func TestTheFenceAndTheStopFitInTheBrokersTTL(t *testing.T) {
	d := newFixture(t)
	d.convex.Add(bots(1, 2))
	d.Broker = d.convex.Client(func(s *convex.Settings) { s.LeaseTTL = 3 * time.Minute })
	first := d.ask("first", brokered)
	if fence := d.handOver(first).FenceAfterMs; fence != (2 * time.Minute).Milliseconds() {
		t.Errorf("the fence is %d ms", fence)
	}
	d.finish(first)
	d.Broker = d.convex.Client(func(s *convex.Settings) { s.LeaseTTL = time.Minute })
	if d.expect(d.ask("second", brokered), "at least 1m30s"); d.Validate() == nil || len(d.convex.Holders()) > 0 {
		t.Errorf("a TTL of a minute is accepted; the broker has leased %v", d.convex.Holders())
	}
}

func TestAnUnprovenStopNeverReleases(t *testing.T) {
	for name, end := range map[string]func(*fixture, RequestID){
		"late proof": func(d *fixture, holder RequestID) { d.must(d.Prove(d.ctx, podOf(holder).PodUID, "terminated")) },
		"override":   (*fixture).override,
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t, entry(operator, "only", bots(1, 2), tenant))
			holder, waiter := d.ask("holder", pooled), d.ask("waiter", pooled)
			d.handOver(holder)
			d.must(d.Prove(d.ctx, "another pod", "terminated"))
			if err := d.Release(d.ctx, holder.Lab); !errors.Is(err, ErrUnproven) {
				t.Fatalf("the release gave %v", err)
			}
			d.gone[holder.Lab] = true
			d.pass(time.Hour)
			d.expect(waiter, "only is quarantined", "lab holder")
			end(d, holder)
			d.pass(timings.Heartbeat)
			d.expect(waiter, "holds")
			_, word, err := d.Quarantine(d.ctx, holder.Lab, "")
			if d.must(err); strings.Contains(word, "alice vouched") != (name == "override") {
				t.Errorf("the override on record is %q", word)
			}
		})
	}
}

func TestALabThatWasHandedNothingNeedsNoProof(t *testing.T) {
	d := newFixture(t, entry(operator, "only", bots(1, 2), tenant))
	holder, waiter := d.ask("holder", pooled), d.ask("waiter", pooled)
	d.must(d.Release(d.ctx, holder.Lab))
	if err := d.HandOver(d.ctx, holder, podOf(holder), nil); err == nil {
		t.Error("a released credential was handed over")
	}
	d.gone[waiter.Lab] = true
	d.pass(timings.Heartbeat)
	d.expectEmpty()
}

func TestTheBrokerIsRetriedUntilItsTimeoutUnlessALabOfOursHoldsItsCredential(t *testing.T) {
	for name, test := range map[string]struct {
		effect brokertest.Effect
		want   string
	}{
		"exhausted":     {brokertest.None, "exhausted"},
		"unreachable":   {brokertest.Unreachable, "unreachable"},
		"lost replies":  {brokertest.DropReply, "3 unanswered requests"},
		"a final error": {brokertest.InternalError, "INTERNAL_ERROR"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t)
			d.convex.Inject(brokertest.Fault{Effect: test.effect})
			id := d.ask("lab", brokered)
			d.restart(d.api)
			d.pass(2 * time.Minute)
			if d.expect(id, verdict.ReasonCredentialUnavailable, test.want); strings.Contains(d.describe(id), brokertest.CISecret) {
				t.Error("the message holds the broker's secret")
			}
		})
	}
	d, holder, _ := withBrokerLease(t)
	waiter := d.ask("waiter", brokered)
	d.pass(time.Hour)
	d.expect(waiter, "waits", "held by lab holder")
	d.finish(holder)
	d.expect(waiter, "holds")
}

func TestABrokersBadPayloadIsReleasedAtOnceAndAFailedReleaseIsReportedWithIt(t *testing.T) {
	d := newFixture(t)
	d.convex.AddJSON(kind, []byte(`{"groupId":"1","driverToken":"`+strings.Repeat("x", 300_000)+`","sutToken":"y"}`))
	d.convex.Inject(brokertest.Fault{Call: "payload-chunk", Effect: brokertest.ShortChunk})
	first := d.ask("first", brokered)
	if d.expect(first, verdict.ReasonCredentialInvalid, "chunks"); len(d.convex.Holders()) > 0 {
		t.Errorf("the broker has still leased %v", d.convex.Holders())
	}
	d.finish(first)

	d.convex.Inject(brokertest.Fault{Call: "release", Effect: brokertest.Unavailable, Times: 2})
	second := d.ask("second", brokered)
	d.expect(second, "chunks", "releasing it failed too", "503")
	if d.Release(d.ctx, second.Lab) == nil {
		t.Error("a release that the broker refused is shown as done")
	}
	d.pass(timings.Heartbeat)
	d.expectEmpty()
}

func TestAnOutagePastTheTTLIsReportedAndAgeFreesNothing(t *testing.T) {
	d, holder, _ := withBrokerLease(t)
	d.quarantine(holder)
	d.clock = d.clock.Add(2 * ttl)
	d.restart(d.api)
	waiter := d.ask("waiter", brokered)
	d.pass(time.Minute)
	d.expect(holder, verdict.ReasonLeaseLost)
	d.expect(waiter, "waits", "quarantined")
}

func TestACrashAfterAnyWriteResumesWithoutAcquiringAgain(t *testing.T) {
	for crashAt, crashed := 1, true; crashed; crashAt++ {
		d, writes := newFixture(t), 0
		d.convex.Add(bots(1, 2))
		d.restart(hookedAPI{d.api, func(_ context.Context, write bool, call func() error) error {
			if writes >= crashAt {
				return context.Canceled
			}
			err := call()
			if write {
				if writes++; writes == crashAt {
					return context.Canceled
				}
			}
			return err
		}})
		_, _ = d.Ask(d.ctx, requestOf("lab", brokered))
		d.settle()
		crashed = writes >= crashAt

		d.restart(d.api)
		id := d.ask("lab", brokered)
		if d.expect(id, "holds"); d.convex.Calls("acquire") != 1 || d.handOver(id).Fields["sutToken"] == "" {
			t.Errorf("after a crash at write %d the broker was asked %d times", crashAt, d.convex.Calls("acquire"))
		}
		d.finish(id)
		d.expectEmpty()
	}
}
